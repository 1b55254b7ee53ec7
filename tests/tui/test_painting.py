"""What reaches the terminal is what the screen holds."""

import inspect
import re
from pathlib import Path
from random import Random

import pyte
import pytest
from textual.app import App

from tests.tui.driver import seated
from tests.tui.test_snapshots import EXAMPLE

PACKAGE = Path(__file__).parents[2] / "nkr_tui"
STEPS = [
    *([key] for key in ("1", "2", "3", "4", "5", "tab", "up", "down", "escape", "escape")),
    *([key, "escape"] for key in ("?", "B", "r")),
    ["t", ("/check Mira leap +1 rope",), "enter"],
    ["t", ("/check Oskar ",)],
    ["t", ("/scene The belfry",), "enter"],
    ["t", ("/set Mira harm=injured",), "enter"],
    ["t", (f"/{'long ' * 40}",), "enter", "escape"],
]


class Emulator(pyte.Screen):
    """It takes all that the app would write, which with no terminal it drops."""

    def __init__(self, app):
        super().__init__(*app.size)
        self._app, self._stream = app, pyte.Stream(self)
        self.mode.add(pyte.modes.LNM)
        app._display = self._take
        app.screen.refresh()

    def _take(self, screen, update):
        if update and not self._app._batch_count:
            self._stream.feed(update.render_segments(self._app.console))


@pytest.mark.parametrize("size", [(120, 36), (60, 20)])
async def test_the_terminal_keeps_up_with_the_screen(ford, size):
    ford.gm.do(f"/import {EXAMPLE}")
    random = Random(size[0])
    async with seated(ford, size=size) as screen:
        terminal = Emulator(screen.app)
        for keys in random.choices(STEPS, k=30):
            await screen.press(*keys)
            for _ in range(100):
                if terminal.display == screen.text.split("\n"):
                    break
                await screen.pilot.pause(0.01)
            assert terminal.display == screen.text.split("\n"), keys


def test_textual_still_has_the_private_names_that_are_used():
    source = (PACKAGE / "tui/textual_internals.py").read_text("utf-8")
    used = re.findall(r"(?:self\.|def )(_[a-z]\w+)", source)
    theirs = set(re.findall(r"\b_\w+", inspect.getsource(App)))
    assert set(used) - theirs == {"_strips"}


def test_only_one_module_imports_private_modules_of_textual():
    private = re.compile(r"(from|import) textual[\w.]*\._")
    found = [it.name for it in PACKAGE.rglob("*.py") if private.search(it.read_text("utf-8"))]
    assert found == ["textual_internals.py"]
