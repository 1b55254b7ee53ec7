"""A browser's seat without a browser: its frames, read as a page would read them."""

import json
from itertools import count

from bs4 import BeautifulSoup

from nkr_tui.game.seats import Seat
from nkr_tui.web.seat import BrowserSeat


class Frames:
    def __init__(self, game, name, role="player"):
        self._link = lambda: game.table.link(Seat(name=name, role=role))
        self._ids = count()
        self.received, self.parts = [], {}
        self.seat = BrowserSeat(self._link(), self._take)

    def _take(self, text):
        self.received.append(frame := json.loads(text))
        self.parts |= {
            name: BeautifulSoup(it, "html.parser") for name, it in frame["parts"].items()
        }

    async def open(self):
        await self.seat.open()
        return self

    async def reopen(self):
        await self.seat.reopen(self._link(), self._take)

    async def catch_up(self):
        """The table answers in order, so all that it has already done comes first."""
        await self.send({"part": "log", "do": "older", "values": {"entry": "1"}})

    def text(self, part):
        return " ".join(self.parts[part].text.split())

    def frame_for(self, part, control, values):
        holders = (it for it in (control, *control.parents) if it.has_attr("data-revision"))
        revision = next((it["data-revision"] for it in holders), "")
        return {"part": part, "do": control["data-do"], "revision": revision, "values": values}

    def button(self, part, words):
        """The frame that a tap on it would send."""
        buttons = self.parts[part].select("button[data-do], a[data-do]")
        found = [it for it in buttons if words in it.get("aria-label", it.text)]
        assert found, f"{words} is not in: {self.text(part)}"
        return self.frame_for(part, found[0], {})

    def form(self, part, **values):
        form = self.parts[part].form
        for field in form.select("[name]"):
            chosen = field.select_one("[selected]") or field.option
            values.setdefault(field["name"], chosen["value"] if chosen else field.text.strip())
        return self.frame_for(part, form, values)

    async def send(self, frame):
        """Returns the frame that answers it."""
        await self.seat.receive(json.dumps({"id": str(next(self._ids))} | frame))
        return self.received[-1]

    async def tap(self, part, words, *in_dialogs):
        for place, label in ((part, words), *(("dialog", it) for it in in_dialogs)):
            answer = await self.send(self.button(place, label))
            assert answer["answer"]["done"], answer
        return answer

    async def submit(self, part="dialog", **values):
        return await self.send(self.form(part, **values))

    async def say(self, text, to=""):
        return await self.submit("talk", text=text, to=to)
