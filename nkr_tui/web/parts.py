"""A part of the page: its HTML, and what each control in it does."""

from collections.abc import Callable
from dataclasses import dataclass, field

from markupsafe import Markup

from nkr_tui.present.dialogs import Values
from nkr_tui.present.pieces import Step
from nkr_tui.web.rendering import draw

# Like a step, but given what the browser sent with the tap.
TapHandler = Callable[[Values], object]


class NotUnderstood(ValueError):
    """A frame that no page of ours would send."""


def only(values: Values, *keys: str) -> list[str]:
    """The values under these keys, which must be all that there are."""
    if values.keys() != set(keys):
        raise NotUnderstood(*values)
    return [values[key] for key in keys]


@dataclass
class Part:
    """A template offers each control as it draws it, so a browser can do only what it is shown."""

    # A tap names the revision that it saw, and is refused if that is no longer this one.
    revision: str = ""
    html: str = ""
    handlers: dict[str, TapHandler] = field(default_factory=dict)

    def offer(self, id: str, step: Step, *arguments: object) -> Markup:
        """Returns the attribute that makes a button take the step."""

        def handler(values: Values) -> object:
            only(values)
            return step(*arguments)

        self.handlers[id] = handler
        return Markup('data-do="{}"').format(id)

    def drawn(self, macro: str, *arguments: object, **named: object) -> "Part":
        self.html = draw(macro, self, *arguments, **named)
        return self
