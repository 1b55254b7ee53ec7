"""Telling the GM of a knock, and admitting it from review, a dialog or a text field."""

from functools import partial

from nkr_tui.present.dialogs import Form
from nkr_tui.present.knocks import admit_oldest, knock_words
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.tui.base_app import BaseApp, BaseScreen, Input, typed_text
from nkr_tui.tui.keys import key_name


def advice(app: BaseApp, typing: bool) -> str:
    """Where a letter may be text, it names the last key that admits, which is usually no letter."""
    admit, seats = (app.keymap.keys_of(ANYWHERE[name]) for name in ("admit", "seats"))
    words = knock_words(app.client.knocks[0], app.client.view)
    if typing:
        return f"{words} {key_name(admit[-1])} admits them."
    return f"{words} {key_name(admit[0])} admits them; {key_name(seats[0])} has more."


def tell_of_knock(app: BaseApp) -> None:
    """Seats and the table's link reload, and so show it themselves."""
    if isinstance(app.screen, BaseScreen) and not getattr(_dialog(app), "reload", None):
        app.screen.say(advice(app, typing=True))


async def admit_by_key(app: BaseApp, event: Input) -> bool:
    """For an event that the screen in front has left. Returns whether it is a key that admits."""
    key, text = getattr(event, "key", ""), typed_text(event)
    # A form's lists and boxes leave letters too, but whoever types there means no shortcut.
    if (text and isinstance(_dialog(app), Form)) or not key:
        return False
    if found := app.keymap.find([ANYWHERE["admit"]], key, text):
        await app.run_step(partial(admit_oldest, app.client))
    return bool(found)


def _dialog(app: BaseApp) -> object:
    return getattr(app.screen, "dialog", None)
