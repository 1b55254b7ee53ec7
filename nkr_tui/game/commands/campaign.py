"""Commands for the campaign as a whole, and the things saved in it."""

from typing import Literal

from nkr_tui.book.pages import BookPage
from nkr_tui.common.model import Line, Name, Prose
from nkr_tui.game.book_entities import WrittenPin
from nkr_tui.game.commands.command import Command
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.game.draft import Draft
from nkr_tui.rules.tables import RandomTable


class Import(Command):
    source: Name
    sheets: tuple[Sheet, ...] = ()
    tables: tuple[RandomTable, ...] = ()
    pages: tuple[BookPage, ...] = ()
    pins: tuple[WrittenPin, ...] = ()
    # The paths, within the folder, of files and folders that were skipped. Their pages stay.
    unread: tuple[str, ...] = ()
    # Whatever the files hold that is in no sheet, table or page, in words.
    left_out: tuple[Line, ...] = ()


class Remove(Command):
    kind: Literal["modifier", "clock", "table", "check", "pin"]
    id: str


class SaveTable(Command):
    table: RandomTable
    # Whatever was pasted with the rows and is not in the table, in words.
    left_out: tuple[Line, ...] = ()


class SaveCheck(Command):
    name: Name
    draft: Draft


class UseRuleset(Command):
    """Make a ruleset the campaign's default. With a source, also keep a copy of it."""

    name: Name
    source: str = ""


class SetOptions(Command):
    values: dict[Name, Line]


class Reopen(Command):
    """Let players in again, after a repair that lost changes."""


class ChangeSession(Command):
    step: Literal["new", "end", "title"]
    text: Prose = ""
