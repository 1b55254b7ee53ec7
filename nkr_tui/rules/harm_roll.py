"""The harm table's roll: on its own, or thrown with the dice of a fight."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from nkr_tui.common.text import signed
from nkr_tui.rules.bands import band_for, by_number
from nkr_tui.rules.blows import blow_odds, strikers
from nkr_tui.rules.check import (
    CRITICALS,
    NET_LIMIT,
    OTHER,
    Blow,
    Chance,
    Factor,
    Grade,
    Plan,
    Result,
    Role,
    Terms,
    net_of,
)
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


def _read_row(rules: HarmRules, net: int, fallen: Dice) -> tuple[Dice, HarmBand]:
    """The dice with those that are dropped marked, and the row that the others show."""
    dice = base_roll(rules.base).mark(fallen, net)
    return dice, band_for(rules.rolled_rows, sum(kept_faces(dice)))


def blow_net(rules: HarmRules, terms: Terms, striker: Role, grade: Grade | None) -> int:
    net = rules.severity(terms, striker) + rules.rolled_critical * (grade in CRITICALS)
    return max(-NET_LIMIT, min(net, NET_LIMIT))


def plan_blow(rules: HarmRules, terms: Terms, striker: Role) -> tuple[Dice, str]:
    """Enough dice for a plain blow or a critical one, and how they are read."""
    base = base_roll(rules.base)
    plain, critical = (blow_net(rules, terms, striker, it) for it in ("success", "crit_success"))
    dice = tuple(die.but(label=LABELS[striker]) for die in base.dice(max(plain, critical, key=abs)))
    note = f"For a blow on {terms.name_of(OTHER[striker])}. {base.spelled_out(plain)}"
    if critical != plain:
        note += f". A critical makes it net {signed(critical)}, and any spare dice are set aside"
    return dice, note


def read_blow(
    rules: HarmRules, terms: Terms, striker: Role, grade: Grade | None, fallen: Dice
) -> tuple[Dice, HarmBand | None]:
    """The striker's dice among those fallen, and their row if the blow lands."""
    own = [die for die in fallen if die.label == LABELS[striker]]
    read, row = Dice(), None
    if striker in strikers(terms, grade):
        net = blow_net(rules, terms, striker, grade)
        needed = zip(own, base_roll(rules.base).dice(net), strict=False)
        read, row = _read_row(rules, net, tuple(die.but(role=it.role) for die, it in needed))
    return (*read, *(die.but(kept=False) for die in own[len(read) :])), row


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
        dice, row = _read_row(rules, plan.number, fallen)
    else:
        dice, row = (), HarmBand(range="1", harm=rules.at_severity(plan.number))
    total = sum(kept_faces(dice)) if dice else None
    blows = (Blow("actor", row.harm),)
    return Result(row.title, None, dice, total, {"harm": row.harm}, blows=blows)
