"""Odds as lines of text, with a bar for each chance."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from nkr_tui.game.entries import Entry
from nkr_tui.journal.wording import wording
from nkr_tui.rules.check import Chance, percent
from nkr_tui.rules.free import Formula
from nkr_tui.rules.free.dice_group import MOST_EXPLOSIONS


def bar(share: Fraction | float, width: int) -> str:
    """A bar in eighths of a cell. Anything that can happen shows."""
    eighths = max(round(share * width * 8), 1) if share else 0
    cells, rest = divmod(eighths, 8)
    return "█" * cells + ("▏▎▍▌▋▊▉"[rest - 1] if rest else "")


def odds_lines(odds: Sequence[Chance]) -> Iterator[str]:
    width = max(len(chance.label) for chance in odds)
    for chance in odds:
        line = f"{chance.label:<{width}} {percent(chance.probability):>6} "
        yield f"{line} {bar(chance.probability, 30)}".rstrip()


def dice_odds_lines(formula: Formula) -> Iterator[str]:
    """Exploding dice have a long tail of totals, which shares one line."""
    from nkr_tui.rules.free.odds import odds_of  # a launch does not need it

    odds = odds_of(formula.root)
    totals, tail = list(odds), Fraction(0)
    while formula.explodes and tail + odds[totals[-1]] < Fraction(1, 1000):
        tail += odds[totals.pop()]
    chances = [Chance(label=str(total), probability=odds[total]) for total in totals]
    if tail:
        chances.append(Chance(label=f"over {totals[-1]}", probability=tail))
    yield from odds_lines(chances)
    yield from odds_notes(formula)


def odds_notes(formula: Formula) -> list[str]:
    notes = formula.steps
    if formula.repeats > 1:
        notes.append("These are the odds of each roll")
    if formula.explodes:
        notes.append(
            f"Explosions are cut off after {MOST_EXPLOSIONS} for each die, "
            "in these odds and in the roll"
        )
    return notes


def preview_lines(entry: Entry) -> Iterator[str]:
    for line in wording(entry):
        if line.part == "odds" and entry.roll:
            yield from odds_lines(entry.roll.odds[::-1])
        elif line.part != "title" or entry.who or entry.text:
            yield str(line)
