"""Saved tables and checks, rulesets, switches, and removing any named thing."""

from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import choose, fold, quoted, required_name, yes_or_no
from nkr_tui.game.book_entities import Pin
from nkr_tui.game.commands.campaign import (
    Remove,
    Reopen,
    SaveCheck,
    SaveTable,
    SetOptions,
    UseRuleset,
)
from nkr_tui.game.entities import Clock, EncounterModifier, RulesetCopy, SavedCheck, SavedTable
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.modifiers_and_clocks import is_public
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.importing.report import left_out_lines, table_words
from nkr_tui.game.options import OPTIONS, option_words
from nkr_tui.game.planning import plan_check
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.state import KINDS
from nkr_tui.game.tracks import under_ruleset
from nkr_tui.rules.loading import parse_ruleset
from nkr_tui.rules.tables import RandomTable, check_table

# The log keeps this many notes of what an import left out. Its preview has them all.
MOST_NOTES = 5


def saved_table(table: RandomTable) -> SavedTable:
    name = required_name(table.name, "table's name")
    check_table(table)
    return SavedTable(id=fold(name), table=table)


def left_out_details(left_out: tuple[str, ...]) -> tuple[Detail, ...]:
    lines = left_out_lines(left_out[:MOST_NOTES])
    if len(left_out) > MOST_NOTES:
        lines.append(f"And {len(left_out) - MOST_NOTES:,} more, which the preview lists")
    return tuple(Detail(text=line) for line in lines)


@handle.register
def save_table(command: SaveTable, transaction: Transaction) -> None:
    saved = saved_table(command.table)
    old = transaction.state.get(SavedTable, saved.id)
    if old and not saved.table.file:
        # Links to an imported table still find it after it is edited.
        found_by = old.table.model_dump(include={"file", "heading", "block_id"})
        saved = saved.but(table=saved.table.but(**found_by))
    transaction.put(saved)
    text = f"{'Replaced' if old else 'Saved'} the table {table_words(saved.table)}"
    transaction.log_line("edit", text, GM_ONLY, details=left_out_details(command.left_out))


@handle.register
def save_check(command: SaveCheck, transaction: Transaction) -> None:
    name = required_name(command.name, "saved check's name")
    draft = command.draft.but(dice="") if command.draft.faces else command.draft
    plan_check(draft, transaction.view)
    transaction.put(SavedCheck(id=fold(name), name=name, draft=draft))
    transaction.log_change(f"Saved the check {name}", public=False)


@handle.register
def remove(command: Remove, transaction: Transaction) -> None:
    entity: Any = transaction.find(KINDS[command.kind], command.id)
    public = isinstance(entity, EncounterModifier | Clock) and is_public(transaction, entity)
    name = quoted(entity.text) if isinstance(entity, Pin) else getattr(entity, "table", entity).name
    transaction.remove(entity)
    transaction.log_change(f"Removed the {command.kind} {name}", public)


@handle.register
def use_ruleset(command: UseRuleset, transaction: Transaction) -> None:
    name = required_name(command.name)
    if command.source:
        parse_ruleset(command.source, name)
        transaction.put(RulesetCopy(id=name, source=command.source))
    ruleset = transaction.gm_view.ruleset(name)
    transaction.put(transaction.state.campaign.but(ruleset=name))
    transaction.put(
        *(under_ruleset(it, ruleset) for it in transaction.gm_view.characters if it.tracks)
    )
    transaction.log_change(f"The rules are now {ruleset.name}", public=True)


@handle.register
def set_options(command: SetOptions, transaction: Transaction) -> None:
    values = {
        choose(key, OPTIONS, "/option"): yes_or_no(value, f"{key}=")
        for key, value in command.values.items()
    }
    transaction.put(transaction.state.campaign.but(**values))
    words = (option_words(key, on) for key, on in values.items())
    transaction.log_change(". ".join(words), public=True)


@handle.register
def reopen(command: Reopen, transaction: Transaction) -> None:
    if not transaction.state.campaign.closed_to_players:
        raise Refusal("No repair is keeping the players out.")
    transaction.put(transaction.state.campaign.but(closed_to_players=False))
    transaction.log_change("The repair is looked over, and players can join again", public=False)
