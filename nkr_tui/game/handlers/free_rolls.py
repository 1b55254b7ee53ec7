"""Rolls that are not checks: free dice, the oracle and tables."""

from fractions import Fraction

from pydantic import JsonValue

from nkr_tui.game.commands.command import To
from nkr_tui.game.commands.rolls import AskOracle, DrawFromTable, RollDice
from nkr_tui.game.entries import Detail, Kind, Roll
from nkr_tui.game.free_roll_wording import draw_summary, total_words
from nkr_tui.game.handlers.rolls import check_real_dice
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.planning import unseen_in
from nkr_tui.game.seats import audience_of
from nkr_tui.rules.bands import band_for
from nkr_tui.rules.check import Chance
from nkr_tui.rules.free import parse_formula
from nkr_tui.rules.free.rolling import roll_once
from nkr_tui.rules.oracle import oracle_table
from nkr_tui.rules.tables import find_table


def _show(
    transaction: Transaction, kind: Kind, text: str, to: To, roll: Roll, *details: Detail
) -> None:
    # What players read of it may name something hidden, except where nkr wrote the words.
    own_words = {"dice": roll.summary, "table": roll.label}.get(kind, "")
    unseen = unseen_in(f"{text}\n{own_words}", transaction.view)
    audience = audience_of(transaction.seat, to)
    transaction.log_line(kind, text, audience, roll=roll, details=details, unseen=unseen)


def _with_totals(roll: Roll, totals: tuple[int, ...]) -> Roll:
    """Several rolls have no one total."""
    if len(totals) == 1:
        return roll.but(total=totals[0])
    readings: dict[str, JsonValue] = {"totals": [*totals]}
    return roll.but(readings=readings)


@handle.register
def roll_dice(command: RollDice, transaction: Transaction) -> None:
    check_real_dice(transaction, command.dice)
    formula = parse_formula(command.formula)
    rolled = roll_once(formula, command.dice, transaction.random)
    label = ", ".join(total_words(total, formula) for total in rolled.totals)
    roll = Roll(summary=str(formula), dice=rolled.dice, real=bool(command.dice), label=label)
    notes = (Detail(text=note) for note in rolled.notes)
    _show(transaction, "dice", command.label, command.to, _with_totals(roll, rolled.totals), *notes)


@handle.register
def ask_oracle(command: AskOracle, transaction: Transaction) -> None:
    table = oracle_table(command.likelihood)
    rolled = roll_once(parse_formula(table.dice), command.dice, transaction.random)
    [total] = rolled.totals
    label = band_for(table.rows, total).label
    roll = Roll(
        summary=table.name, dice=rolled.dice, real=bool(command.dice), total=total, label=label
    )
    if command.likelihood:
        yes = Fraction(command.likelihood, 10)
        roll = roll.but(
            odds=(Chance(label="No", probability=1 - yes), Chance(label="Yes", probability=yes))
        )
    _show(transaction, "oracle", command.question, command.to, roll)


@handle.register
def draw_from_table(command: DrawFromTable, transaction: Transaction) -> None:
    from nkr_tui.rules.table_draws import draw  # a launch does not need it

    tables = transaction.view.drawable_tables
    table = find_table(command.table, tables)
    drawn = draw(
        table,
        tables,
        transaction.random,
        faces=command.dice,
        modifier=command.modifier,
        count=command.count,
        column=command.column,
    )
    roll = Roll(
        summary=draw_summary(command, table.dice),
        dice=drawn.dice,
        real=bool(command.dice),
        label=" | ".join(drawn.results),
    )
    details = (
        *(Detail(text=note) for note in drawn.notes),
        *map(Detail.for_gm, drawn.gm_notes),
    )
    _show(transaction, "table", table.name, command.to, _with_totals(roll, drawn.totals), *details)
