"""Tables, saved checks and rulings are kept under their folded names, which 0.1.0 folded otherwise.

It kept "Мой" under the id that "Мои" has now. Before anything is saved by name, an entity that has
that name or that id is moved to its present id, in the same event.
"""

from collections.abc import Collection

from nkr_tui.common.text import fold
from nkr_tui.game.commands.campaign import Import, SaveCheck, SaveTable
from nkr_tui.game.commands.command import Command
from nkr_tui.game.entities import Ruling, SavedCheck, SavedTable
from nkr_tui.game.handlers.transaction import Transaction

Named = SavedTable | SavedCheck | Ruling


def ruling_id(skill: str, action: str) -> str:
    return f"{fold(skill)}|{fold(action)}"


def _present_id(entity: Named) -> str:
    if isinstance(entity, Ruling):
        return ruling_id(entity.skill, entity.action)
    return fold(entity.table.name if isinstance(entity, SavedTable) else entity.name)


def update_ids(transaction: Transaction, kind: type[Named], wanted: Collection[str]) -> None:
    # Only names beyond ASCII fold differently.
    for entity in [entity for entity in transaction.state.all(kind) if not entity.id.isascii()]:
        assert isinstance(entity, Named)
        id = _present_id(entity)
        if (id in wanted or entity.id in wanted) and id and not transaction.state.get(kind, id):
            transaction.remove(entity)
            transaction.put(entity.but(id=id))


def update_ids_for(command: Command, transaction: Transaction) -> None:
    match command:
        case SaveTable():
            update_ids(transaction, SavedTable, {fold(command.table.name)})
        case Import():
            update_ids(transaction, SavedTable, {fold(table.name) for table in command.tables})
        case SaveCheck():
            update_ids(transaction, SavedCheck, {fold(command.name)})
