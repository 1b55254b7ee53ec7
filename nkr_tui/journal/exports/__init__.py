"""The log as a document. Each format takes entries as they come, and gives its text in pieces."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed, quoted, words_in
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import Source, Story

__all__ = [
    "ENDINGS",
    "STORY_FORMS",
    "Source",
    "Story",
    "export",
    "file_name",
    "format_of",
]

ENDINGS = {"text": ".txt", "md": ".md", "html": ".html", "json": ".json", "csv": ".csv"}
STORY_FORMS = ("text", "md", "html")


def export(source: Source | Story, form: str) -> Iterator[str]:
    if isinstance(source, Story) and form not in STORY_FORMS:
        forms = listed(STORY_FORMS, "or")
        raise Refusal(f"The story is written as {forms}. Only the whole log can be {form}.")
    module = f"story_as_{form}" if isinstance(source, Story) else f"as_{form}"
    pieces: Iterator[str] = import_module(f"{__name__}.{module}").write(source)
    return pieces


def format_of(path: str) -> str:
    for form, ending in ENDINGS.items():
        if PurePath(path).suffix.lower() == ending:
            return form
    endings = listed(ENDINGS.values(), "or")
    raise Refusal(f"{quoted(PurePath(path).name)} must end in {endings}, to name its format.")


def file_name(view: View, session: int | None, form: str, story: bool = False) -> str:
    stem = "-".join(words_in(fold(view.campaign.name))) or "campaign"
    return f"{stem}{f'-session-{session}' if session else ''}{'-story' * story}{ENDINGS[form]}"
