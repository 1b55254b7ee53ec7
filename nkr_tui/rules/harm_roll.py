"""The harm table's roll: on its own, or thrown with the dice of a fight."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from nkr_tui.common.text import signed
from nkr_tui.rules.bands import band_for, by_number
from nkr_tui.rules.blows import blow_odds
from nkr_tui.rules.check import NET_LIMIT, Blow, Chance, Factor, Plan, Result, Role, Terms, net_of
from nkr_tui.rules.dice import Dice, kept_faces
from nkr_tui.rules.harm import HarmBand, HarmRules
from nkr_tui.rules.pool import base_roll, total_odds

# How a fight's harm dice are told from its own.
LABELS: dict[Role, str] = {"actor": "blow", "opponent": "their blow"}


def _row_odds(rules: HarmRules, net: int) -> Mapping[HarmBand, Fraction]:
    rows, odds = by_number(rules.rolled_rows), defaultdict[HarmBand, Fraction](Fraction)
    for total, chance in total_odds(base_roll(rules.base), net).items():
        odds[rows[total]] += chance
    return odds


def harm_odds(rules: HarmRules, net: int) -> Mapping[str, Fraction]:
    odds = defaultdict[str, Fraction](Fraction)
    for row, chance in _row_odds(rules, net).items():
        odds[row.harm] += chance
    return odds


def read_row(rules: HarmRules, net: int, fallen: Dice) -> tuple[Dice, HarmBand]:
    """The dice with those that are dropped marked, and the row that the others show."""
    dice = base_roll(rules.base).mark(fallen, net)
    return dice, band_for(rules.rolled_rows, sum(kept_faces(dice)))


def blow_net(rules: HarmRules, terms: Terms, striker: Role) -> int:
    return max(-NET_LIMIT, min(rules.severity(terms, striker), NET_LIMIT))


def blow_dice(rules: HarmRules, terms: Terms, striker: Role) -> Dice:
    dice = base_roll(rules.base).dice(blow_net(rules, terms, striker))
    return tuple(die.but(label=LABELS[striker]) for die in dice)


def plan_harm(rules: HarmRules, factors: tuple[Factor, ...], diceless: bool) -> Plan:
    """Harm on its own, where the net is the severity of the blow."""
    net, base = net_of(factors), base_roll(rules.base)
    if diceless:
        rows = [HarmBand(range="1", harm=name) for name in rules.names]
        chances = {row: Fraction(row.harm == rules.at_severity(net)) for row in rows}
        dice, summary = Dice(), f"Severity {signed(net)}: no dice"
    else:
        rows = sorted(rules.rolled_rows, key=lambda row: (rules.rank(row.harm), row.low))
        chances = dict.fromkeys(rows, Fraction(0)) | dict(_row_odds(rules, net))
        dice, summary = base.dice(net), base.spelled_out(net)
    titled = defaultdict[str, Fraction](Fraction)
    for row, chance in chances.items():
        titled[row.title] += chance
    odds = tuple(Chance(label=title, probability=chance) for title, chance in titled.items())
    blows = blow_odds(([Blow("actor", row.harm)], chance) for row, chance in chances.items())
    return Plan(factors, dice, summary, odds, net, blows)


def resolve_harm(rules: HarmRules, plan: Plan, fallen: Dice) -> Result:
    if fallen:
        dice, row = read_row(rules, plan.number, fallen)
    else:
        dice, row = (), HarmBand(range="1", harm=rules.at_severity(plan.number))
    total = sum(kept_faces(dice)) if dice else None
    blows = (Blow("actor", row.harm),)
    return Result(row.title, None, dice, total, {"harm": row.harm}, blows=blows)
