"""What a half-typed /roll, /odds or /table line would do. It is quick enough for every key."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted
from nkr_tui.game.commands.campaign import SaveTable
from nkr_tui.game.commands.rolls import DrawFromTable, RollDice
from nkr_tui.game.free_roll_wording import draw_summary, total_words
from nkr_tui.game.grammar.free_rolls import parse_odds
from nkr_tui.game.grammar.parse import parse, split_verb
from nkr_tui.game.grammar.verb import Context, LocalCommand
from nkr_tui.game.view import View
from nkr_tui.rules.check import Chance
from nkr_tui.rules.free import Formula, parse_formula
from nkr_tui.rules.free.odds import QUICK_WORK, odds_of
from nkr_tui.rules.free.rolling import roll_once
from nkr_tui.rules.table_rows import RowLookup, column_number
from nkr_tui.rules.tables import find_table

MOST_PREVIEWED_OUTCOMES = 120


@dataclass(frozen=True)
class RollPreview:
    reading: str
    # Lowest total first. Empty if they would take too long, or are too many to show.
    odds: tuple[Chance, ...] = ()


def preview_roll(line: str, view: View) -> RollPreview | None:
    """None for any other line, and for the odds of a check. A line that is wrong is refused."""
    verb, text = split_verb(line)
    if verb not in ("roll", "odds", "table"):
        return None
    match parse(line, Context(view)):
        case RollDice() as roll:
            formula = parse_formula(roll.formula)
            if roll.dice:
                roll_once(formula, roll.dice, Random(0))  # refuses faces that do not fit
            return preview_dice(formula, roll.label)
        case LocalCommand(topic="dice_odds"):
            return preview_dice(parse_odds(text), "")
        case DrawFromTable() as draw:
            return _of_draw(draw, view)
        case SaveTable(table=table):
            rows = counted(len(table.rows), "row")
            return RollPreview(f"Save the table {table.name}: {rows} on {table.dice}")
    return None


def preview_dice(formula: Formula, label: str) -> RollPreview:
    low, high = formula.bounds
    reach = [] if formula.explodes else [f"from {low} to {total_words(high, formula)}"]
    steps = [step.removeprefix(f"{formula}: ") for step in formula.steps]
    reading = "; ".join([f"Roll {formula} {label}".strip(), *steps, *reach])
    with suppress(Refusal):
        odds = odds_of(formula.root, QUICK_WORK)
        if len(odds) <= MOST_PREVIEWED_OUTCOMES:
            chances = (Chance(label=str(total), probability=p) for total, p in odds.items())
            return RollPreview(reading, tuple(chances))
    return RollPreview(reading)


def _of_draw(draw: DrawFromTable, view: View) -> RollPreview:
    table = find_table(draw.table, view.drawable_tables)
    lookup, only = RowLookup(table, draw.modifier), column_number(table, draw.column)
    lookup.check_count(draw.count)
    source = table.name if only is None else f"{table.name}, column {table.columns[only].heading}"
    reading = f"Draw from {source}: {draw_summary(draw, table.dice)}"
    chances: dict[str, Fraction] = defaultdict(Fraction)
    if draw.count == 1 and len(table.rows) <= MOST_PREVIEWED_OUTCOMES:
        with suppress(Refusal):
            for row, chance in lookup.odds(QUICK_WORK).items():
                chances[row.label if only is None else row.cells[only]] += chance
    odds = tuple(Chance(label=label, probability=chance) for label, chance in chances.items())
    return RollPreview(reading, odds)
