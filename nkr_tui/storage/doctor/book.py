"""Checking the book's files, and saving what can be saved of a damaged one."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from nkr_tui.book.pages import BookEdit, BookPage
from nkr_tui.common.text import counted
from nkr_tui.game.state import State
from nkr_tui.game.view import book_file_names
from nkr_tui.storage.book_files import TABLE, read_edit
from nkr_tui.storage.campaign_folder import MALFORMED, CampaignFolder, Damage
from nkr_tui.storage.checksums import content
from nkr_tui.storage.files import json_text, read_if_there


class DamagedBookFile(NamedTuple):
    path: Path
    finding: str
    salvaged: BookEdit
    # Whether every page that it held is among those salvaged.
    whole: bool

    @property
    def words(self) -> str:
        if self.whole:
            return f"{self.finding}. Its pages are kept as they now stand."
        return (
            f"{self.finding}; {counted(len(self.salvaged.pages), 'page')} recovered from it. "
            "Its other pages are gone, or back as they were before: import the adventure again."
        )


def damaged_book_files(campaign_folder: CampaignFolder, state: State) -> Iterator[DamagedBookFile]:
    for path in map(campaign_folder.book_file, book_file_names(state)):
        try:
            read_edit(path)
        except Damage as damage:
            yield DamagedBookFile(path, damage.finding, *_salvage(read_if_there(path)))


def _salvage(data: bytes) -> tuple[BookEdit, bool]:
    pages: list[BookPage] = []
    removed, count = BookEdit(), -1
    with suppress(*MALFORMED):
        first, *rows = from_json(json_text(data, "replace"), allow_partial=True)[TABLE].values()
        # The checksum comes last, so a row that was cut short has none.
        for row in (row for row in rows if "checksum" in row):
            with suppress(*MALFORMED):
                pages.append(BookPage.model_validate(content(row)))
        removed, count = BookEdit(removed=first["removed"]), first["pages"]
    return removed.but(pages=tuple(pages)), count == len(pages)
