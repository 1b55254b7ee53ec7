"""The log as a document. Each format takes entries as they come, and gives its text in pieces."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed, quoted, words_in
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import Source

__all__ = ["ENDINGS", "Source", "export", "file_name", "format_of"]

ENDINGS = {"text": ".txt", "md": ".md", "html": ".html", "json": ".json", "csv": ".csv"}


def export(source: Source, form: str) -> Iterator[str]:
    pieces: Iterator[str] = import_module(f"{__name__}.as_{form}").write(source)
    return pieces


def format_of(path: str) -> str:
    for form, ending in ENDINGS.items():
        if PurePath(path).suffix.lower() == ending:
            return form
    endings = listed(ENDINGS.values(), "or")
    raise Refusal(f"{quoted(PurePath(path).name)} must end in {endings}, to name its format.")


def file_name(view: View, session: int | None, form: str) -> str:
    stem = "-".join(words_in(fold(view.campaign.name))) or "campaign"
    return f"{stem}{f'-session-{session}' if session else ''}{ENDINGS[form]}"
