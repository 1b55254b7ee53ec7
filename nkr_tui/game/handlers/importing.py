"""Bringing in a party, tables and pages."""

from collections.abc import Mapping, Sequence
from itertools import count

from nkr_tui.book.pages import BookEdit
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import fold, listed
from nkr_tui.game.book_entities import Pin, ThreadTick
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.campaign import Import
from nkr_tui.game.entities import SavedTable
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.campaign import MOST_NOTES, left_out_details, saved_table
from nkr_tui.game.handlers.joining import join_encounter
from nkr_tui.game.handlers.party import new_character
from nkr_tui.game.handlers.places import restock
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.importing.report import import_summary
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.view import book_of
from nkr_tui.rules.tables import RandomTable


@handle.register
def apply_import(command: Import, transaction: Transaction) -> None:
    view = transaction.view
    # An adventure that comes in again must not undo what play has done to its cast.
    known = [it.name for it in command.sheets if command.pages and fold(it.name) in view.by_name]
    with placed(command.source):
        characters = [
            new_character(transaction, it) for it in command.sheets if it.name not in known
        ]
    tables = [saved_table(table) for table in command.tables]
    for names in ([c.name for c in characters], [saved.table.name for saved in tables]):
        seen: set[str] = set()
        for name in names:
            if fold(name) in seen:
                raise Refusal(f"{command.source}: {name} appears twice.")
            seen.add(fold(name))
    for saved in tables:
        old = transaction.state.get(SavedTable, saved.id)
        if old and not (command.pages and _is_new_version(saved.table, old.table)):
            raise Refusal(
                f"There is already a table called {saved.table.name}. "
                "/drop it first, or give this one another name."
            )
    if not (characters or tables or command.pages):
        raise Refusal(f"{command.source} holds no characters, no table and no page.")
    transaction.put(*characters, *tables)
    if encounter := view.public_encounter:
        for character in characters:
            if not character.npc:
                join_encounter(transaction, character, encounter)
    notes, new_pages = _merge_pages(command, transaction) if command.pages else ([], {})
    notes += _add_pins(command, transaction, new_pages, characters) if command.pins else []
    if known:
        notes.append(f"Already in the campaign, and left as they are: {listed(known)}.")
    transaction.notice = " ".join(notes)
    details = (*(Detail(text=it) for it in notes[:MOST_NOTES]), *left_out_details(command.left_out))
    transaction.log_line("edit", f"Imported {import_summary(command)}", GM_ONLY, details=details)


def _is_new_version(new: RandomTable, old: RandomTable) -> bool:
    return new.file == old.file or (new.dice, new.rows) == (old.dice, old.rows)


def _merge_pages(command: Import, transaction: Transaction) -> tuple[list[str], Mapping[str, str]]:
    """Words about what has changed, and the ids that new pages were given."""
    from nkr_tui.book.merging import merge  # a launch does not need it

    book = transaction.view.book
    merged = merge(book, command.pages, transaction.new_id, command.unread)
    transaction.change_book(merged.edit)
    counts = {"new": merged.added, "updated": merged.updated, "removed": merged.removed}
    changes = ", ".join(f"{number:,} {word}" for word, number in counts.items() if number)
    summary = [f"Pages: {changes}."] if book.pages and changes else []
    return [*summary, *merged.notes, *restock(transaction, merged.edit)], merged.new_ids


def _add_pins(
    command: Import, transaction: Transaction, pages: Mapping[str, str], cast: Sequence[Character]
) -> list[str]:
    """Only with what is new here, so that importing again brings back none that was removed."""
    book = book_of([BookEdit(pages=command.pages)])
    is_all_new = 0 < len(pages) + len(cast) == len(command.pages) + len(command.sheets)
    cast_ids = {fold(it.name): it.id for it in cast}
    pinned = {pin.text for pin in transaction.view.pins}
    # A pin's id is a time, by which pins are put in order.
    times = map(str, count(transaction.id - len(command.pins)))
    ids, left = (it for it in times if not transaction.state.get(Pin, it)), 0
    for pin in command.pins:
        named = book.named(pin.page) if pin.page else []
        on = pages.get(named[0].id, "") if named else cast_ids.get(fold(pin.character), "")
        if not (on or is_all_new):
            left += pin.text not in pinned
            continue
        # The party is in no export, so a pin on one of them has only the name to go by.
        name = "" if on else pin.page or pin.character
        text, id = f"{name}: {pin.text}" if name else pin.text, next(ids)
        transaction.put(Pin(id=id, on=on, text=text, is_thread=pin.is_thread))
        transaction.put(*[ThreadTick(id=id, done=True)] * pin.done)
    words = f"Pins come only with a page or an NPC that is new here, so {left:,} did not."
    return [words] if left else []
