"""Reading the words of /roll, of /odds for free dice, and of a draw from a table."""

import re
from collections.abc import Collection, Mapping

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, plain_signs, whole_number
from nkr_tui.game.commands.command import To
from nkr_tui.game.commands.rolls import DrawFromTable, RollDice
from nkr_tui.game.grammar.terms import parse_audience
from nkr_tui.game.grammar.words import given_keys, leading_names, refuse_unused
from nkr_tui.game.view import View
from nkr_tui.rules.free import Formula, opens_with_dice, split_formula
from nkr_tui.rules.tables import find_table

ROLL_KEYS = ("to", "dice")
DRAW_KEYS = ("count", "column", *ROLL_KEYS)
MOST_ROWS_DRAWN = 20
LARGEST_DRAW_MODIFIER = 1000

_LAST_MODIFIER = r"(?<=\S) {1,9}([+-]) ?([0-9]{1,9})$|(?<=[^\W\d])(\+)([0-9]{1,9})$"


def audience_in(values: Mapping[str, str], view: View) -> To:
    return parse_audience(values["to"], view) if "to" in values else None


def parse_roll(text: str, view: View) -> RollDice:
    words, values = given_keys(text, ROLL_KEYS)
    if not words:
        raise Refusal("Say which dice to roll, as in /roll 2d6+1.")
    formula, label = split_formula(words)
    return RollDice(
        formula=str(formula), label=label, dice=values.get("dice", ""), to=audience_in(values, view)
    )


def is_free_dice(text: str, view: View) -> bool:
    """Whether the words of /odds, `nkr odds` or `nkr roll` are dice, and not a check."""
    return opens_with_dice(text) and not leading_names(text, view.by_name)


def parse_odds(text: str) -> Formula:
    words, values = given_keys(text, ROLL_KEYS)
    refuse_unused(values, (), "the odds of free dice")
    return split_formula(words)[0]


def names_a_table(words: str, view: View) -> bool:
    """Whether the words are a saved table's whole name, with or without modifiers."""
    names = {fold(table.name) for table in view.drawable_tables}
    return fold(_without_modifiers(words, names)[0]) in names


def parse_draw(words: str, values: Mapping[str, str], view: View) -> DrawFromTable:
    """`words` is the table's name, with any modifiers after it."""
    refuse_unused(values, DRAW_KEYS, "a draw. It goes with rows, as in /table NAME: a; b roll=d6")
    names = {fold(table.name) for table in view.drawable_tables}
    name, modifier = _without_modifiers(words, names)
    table = find_table(name, view.drawable_tables)
    if (
        view.book.page_of_table(table.name)
        and fold(name) != fold(table.name)
        and "to" not in values
    ):
        raise Refusal(f"Players will see the table's name, so give it whole: {table.name}")
    values = dict(values)
    headings = {fold(column.heading) for column in table.columns}
    for key, value in values.items():
        # A modifier may come after a term, except among the faces of Fate dice.
        if key != "dice" or "dF" not in table.dice:
            values[key], more = _without_modifiers(value, headings)
            modifier += more
    limit = LARGEST_DRAW_MODIFIER
    return DrawFromTable(
        table=table.name,
        modifier=whole_number(str(modifier), "A draw's modifier", -limit, limit),
        count=whole_number(values.get("count", "1"), "count=", 1, MOST_ROWS_DRAWN),
        column=values.get("column", ""),
        dice=values.get("dice", ""),
        to=audience_in(values, view),
    )


def _without_modifiers(text: str, names: Collection[str]) -> tuple[str, int]:
    """The text less the modifiers at its end, and their sum. "Swords +1" may be a whole name."""
    modifier = 0
    for _ in range(10):
        if fold(text) in names or not (found := re.search(_LAST_MODIFIER, plain_signs(text))):
            break
        modifier += int("".join(filter(None, found.groups())))
        text = text[: found.start()]
    return text, modifier
