"""Chromium, driven as a guest's phone or as the room's screen, against a table on 127.0.0.1."""

import os
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)
PHONE = "Pixel 7"
# Run before the page's own scripts, so that a test can reach the socket as a network does.
_KEEP_SOCKET = """
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(window.unplugged ? `${address}-gone` : address);
    window.socket = this;
  }
};
"""


def chromium_path():
    path = shutil.which("chromium")
    if not path:
        give_up = pytest.fail if os.environ.get("NKR_NEED_BROWSER") else pytest.skip
        give_up("The tests of the page need chromium, which is not on PATH.")
    return path


class Chromium(ExitStack):
    def __init__(self):
        super().__init__()
        path = chromium_path()
        playwright = self.enter_context(sync_playwright())
        self._devices = playwright.devices
        self._browser = self.enter_context(playwright.chromium.launch(executable_path=path))

    def device(self, size=None, **options):
        """A phone, unless it is given a size that only a larger screen has."""
        profile = {} if size and size[0] > 900 else dict(self._devices[PHONE])
        profile.pop("default_browser_type", None)
        if size:
            profile["viewport"] = {"width": size[0], "height": size[1]}
        return Device(self._browser.new_context(**profile | options))


class Device:
    """One guest's browser. `received` is every frame that it has been sent."""

    def __init__(self, context):
        self.received, self.sent, self.faults = [], [], []
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(_KEEP_SOCKET)
        self.page = page = context.new_page()
        page.on("websocket", self._watch)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._note_blocked)
        self.dialog, self.move, self.log = map(page.locator, ("#dialog", "#move", "#log"))
        self.box = page.locator("#talk textarea")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.page.context.close()

    def _watch(self, socket):
        socket.on("framereceived", lambda frame: self.received.append(frame))
        socket.on("framesent", lambda frame: self.sent.append(frame))

    def _note_blocked(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def join(self, link):
        self.page.goto(link)
        self.page.wait_for_selector("body[data-role]")
        return self

    def button(self, name):
        """The one in sight that has these words. An open dialog hides the rest."""
        within = self.page.locator("#dialog[open], body:not(:has(#dialog[open]))")
        return within.get_by_role("button", name=name).first

    def tap(self, *names):
        for name in names:
            self._click(self.button(name))

    def _click(self, button):
        """It skips the pause that guards against a double tap, but waits for the host's answer."""
        button.wait_for()
        self.page.evaluate("document.body.classList.remove('settling')")
        button.click()
        self.page.wait_for_function("() => !document.querySelector('[aria-busy]')")

    def tab(self, name):
        self._click(self.page.get_by_role("navigation").get_by_role("button", name=name))

    def fill(self, label, text):
        self.dialog.get_by_label(label, exact=True).fill(text)

    def say(self, text, to=None):
        if to:
            self.page.get_by_label("Who hears").select_option(label=to)
        self.box.fill(text)
        self.box.press("Enter")

    def sees(self, *texts, within=None):
        for text in texts:
            expect(within or self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    def accessibility_faults(self):
        """What axe finds to be serious or worse in what is now in sight."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = (it for it in found if it["impact"] in ("serious", "critical"))
        return [(it["id"], node["html"][:200]) for it in serious for node in it["nodes"]]

    def too_wide(self):
        """The parts of the page that would scroll sideways."""
        parts = self.page.locator("html, .tab, #scroller, .move > *, .dialog .scrolls")
        return parts.evaluate_all(
            "all => all.filter(it => it.scrollWidth > it.clientWidth).map(it => it.textContent)"
        )

    def unplug(self):
        """The socket drops, and no new one gets through until `plug_in`."""
        self.page.evaluate("() => { window.unplugged = true; socket.close(); }")

    def plug_in(self):
        self.page.evaluate(
            "() => { window.unplugged = false; dispatchEvent(new Event('online')); }"
        )
        self.page.wait_for_function("() => socket.readyState === WebSocket.OPEN")
