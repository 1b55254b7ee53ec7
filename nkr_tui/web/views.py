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
    folder = files(__package__) / "static"
    return {
        file.name: (file.read_bytes(), media_type)
        for file in folder.iterdir()
        if (media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]))
    }


def static_file(name: str) -> tuple[bytes, str] | None:
    """Its content and its media type."""
    return _static_files().get(name)
