"""The whole pages that a browser can be sent, and the files that they load."""

from functools import cache
from importlib.resources import files

from nkr_tui.web.rendering import draw

_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def seat_page() -> str:
    """It holds nothing of the game, which comes over the socket."""
    return draw("seat.page")


def joining_page() -> str:
    return draw("joining.joining")


def knocking_page(name: str) -> str:
    return draw("joining.knocking", name)


def refusal_page(words: str) -> str:
    return draw("joining.refusal", words)


@cache
def _static_files() -> dict[str, tuple[bytes, str]]:
    found = ((it, it.name.rpartition(".")[2]) for it in (files(__package__) / "static").iterdir())
    return {
        it.name: (it.read_bytes(), _MEDIA_TYPES[end]) for it, end in found if end in _MEDIA_TYPES
    }


def static_file(name: str) -> tuple[bytes, str] | None:
    """Its content and its media type."""
    return _static_files().get(name)
