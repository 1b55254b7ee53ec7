"""Bringing in a party, tables and pages."""

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import fold
from nkr_tui.game.commands.campaign import (
    Import,
)
from nkr_tui.game.entities import SavedTable
from nkr_tui.game.handlers.campaign import (
    left_out_details,
    saved_table,
)
from nkr_tui.game.handlers.encounters import join_encounter
from nkr_tui.game.handlers.party import new_character
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.importing.report import import_summary
from nkr_tui.game.seats import GM_ONLY


@handle.register
def apply_import(command: Import, transaction: Transaction) -> None:
    with placed(command.source):
        characters = [new_character(transaction, sheet) for sheet in command.sheets]
    tables = [saved_table(table) for table in command.tables]
    for names in ([c.name for c in characters], [saved.table.name for saved in tables]):
        seen: set[str] = set()
        for name in names:
            if fold(name) in seen:
                raise Refusal(f"{command.source}: {name} appears twice.")
            seen.add(fold(name))
    for saved in tables:
        if transaction.state.get(SavedTable, saved.id):
            raise Refusal(
                f"There is already a table called {saved.table.name}. "
                "/drop it first, or give this one another name."
            )
    if not characters and not tables:
        raise Refusal(f"{command.source} holds no characters and no table.")
    transaction.put(*characters, *tables)
    if encounter := transaction.view.live_encounter:
        for character in characters:
            if not character.npc:
                join_encounter(transaction, character, encounter)
    details = left_out_details(command.left_out)
    transaction.log_line("edit", f"Imported {import_summary(command)}", GM_ONLY, details=details)
