"""The log, or its story, as a document.

Each format's module has `part`, which makes something of one session's entries, and `write`, which
puts those parts in a document. Parts depend on nothing else, so they can be made side by side.
"""

from collections.abc import Generator, Iterable, Iterator
from importlib import import_module
from itertools import groupby
from pathlib import PurePath
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed, quoted, words_in
from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import ExportSource

__all__ = ["ENDINGS", "STORY_FORMS", "ExportFormat", "ExportSource", "file_name", "format_of"]

ENDINGS = {"text": ".txt", "md": ".md", "html": ".html", "json": ".json", "csv": ".csv"}
STORY_FORMS = ("text", "md", "html")


class ExportFormat:
    def __init__(self, form: str, story: bool = False) -> None:
        if story and form not in STORY_FORMS:
            forms = listed(STORY_FORMS, "or")
            raise Refusal(f"The story is written as {forms}. Only the whole log can be {form}.")
        self._module = f"{__name__}.{'story_' * story}as_{form}"

    def parts(self, entries: Iterable[Entry], view: View) -> Iterator[Any]:
        """One for each session. The entries are the reader's, oldest first."""
        for session, there in groupby(entries, lambda entry: entry.session):
            yield import_module(self._module).part(session, there, view)

    def write(self, source: ExportSource, parts: Iterable[Any]) -> Generator[str, None, None]:
        yield from import_module(self._module).write(source, parts)


def format_of(path: str) -> str:
    for form, ending in ENDINGS.items():
        if PurePath(path).suffix.lower() == ending:
            return form
    endings = listed(ENDINGS.values(), "or")
    raise Refusal(f"{quoted(PurePath(path).name)} must end in {endings}, to name its format.")


def file_name(view: View, session: int | None, form: str, story: bool = False) -> str:
    stem = "-".join(words_in(fold(view.campaign.name))) or "campaign"
    return f"{stem}{f'-session-{session}' if session else ''}{'-story' * story}{ENDINGS[form]}"
