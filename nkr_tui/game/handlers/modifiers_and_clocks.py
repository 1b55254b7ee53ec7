"""An encounter's standing modifiers, and clocks."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, required_name
from nkr_tui.game.commands.encounters import (
    PutClock,
    PutModifier,
    Tick,
)
from nkr_tui.game.entities import Clock, Encounter, EncounterModifier
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.sheets import write_trait


def is_public(transaction: Transaction, entity: EncounterModifier | Clock) -> bool:
    """Whether those in its encounter can see it."""
    encounter = transaction.state.get(Encounter, entity.scene)
    return not (getattr(entity, "hidden", False) or (encounter and encounter.prepared))


@handle.register
def put_modifier(command: PutModifier, transaction: Transaction) -> None:
    if not command.modifiers:
        raise Refusal("Name the modifier with its number, as in -1 Rain.")
    encounter = transaction.view.encounter
    for trait in command.modifiers:
        names = (fold(trait.name), fold(command.replacing))
        transaction.remove(
            *(m for m in transaction.gm_view.modifiers(encounter) if fold(m.name) in names)
        )
        modifier = EncounterModifier(
            id=transaction.new_id(),
            scene=encounter.id if encounter else "",
            name=required_name(trait.name),
            value=trait.value,
        )
        transaction.put(modifier)
    words = ", ".join(write_trait(trait, "conditions") for trait in command.modifiers)
    transaction.log_change(f"In this encounter: {words}", is_public(transaction, modifier))


@handle.register
def put_clock(command: PutClock, transaction: Transaction) -> None:
    name, encounter = required_name(command.name, "clock's name"), transaction.view.encounter
    namesakes = (c for c in transaction.view.clocks(encounter) if fold(c.name) == fold(name))
    clock = next(namesakes, None)
    if command.replacing:
        if clock and clock.id != command.replacing:
            raise Refusal(f"There is already a clock called {clock.name}.")
        clock = transaction.find(Clock, command.replacing)
    clock = clock or Clock(
        id=transaction.new_id(), scene=encounter.id if encounter else "", name=name, size=1
    )
    hidden = clock.hidden if command.hidden is None else command.hidden
    filled = min(clock.filled, command.size)
    _save_clock(transaction, clock.but(name=name, size=command.size, filled=filled, hidden=hidden))


@handle.register
def tick(command: Tick, transaction: Transaction) -> None:
    clock = transaction.find(Clock, command.clock)
    filled = min(max(clock.filled + command.steps, 0), clock.size)
    if filled == clock.filled:
        raise Refusal(f"{clock.name} is already at {clock.filled} of {clock.size}.")
    _save_clock(transaction, clock.but(filled=filled))


def _save_clock(transaction: Transaction, clock: Clock) -> None:
    transaction.put(clock)
    full = clock.filled == clock.size
    transaction.log_line(
        "edit",
        f"{clock.name} {clock.filled}/{clock.size}{': it is full' * full}",
        None if is_public(transaction, clock) else GM_ONLY,
        milestone="ending" if full else "",
    )
