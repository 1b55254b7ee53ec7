"""What a game's numbers mean, in plain words."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from nkr_tui.common.text import fold, listed, signed
from nkr_tui.journal.rulebook import NETS, dashed
from nkr_tui.rules.check import GRADE_LABELS, GRADES, LOSSES, WINS, Grade, Role, percent
from nkr_tui.rules.pool import hand_odds
from nkr_tui.rules.systems.nkr import MOST_HANDS_READ, Nkr
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.odds import Odds, chance_of

# A step of the net that moves the chance of success by less than this is hardly felt.
NOTICEABLE = Fraction(3, 100)
RARE = Fraction(1, 200)
MOST_NAMED = 3


class Advice(NamedTuple):
    text: str
    warning: bool = False


def advise(design: Design, odds: Odds) -> list[Advice]:
    """Warnings first."""
    success = {net: chance_of(shares) for net, shares in odds.items()}
    warnings = [*_grades(odds), *_impossible(odds), *_unread_rows(design), *_idle_tracks(design)]
    remarks = [*_steps(success), *_criticals(odds), *_stunts(design, success)]
    return [*(Advice(text, True) for text in warnings), *map(Advice, remarks)]


def _points(change: Fraction) -> str:
    points = round(abs(change) * 100)
    return "under a point" if change and not points else f"{points} point{'s' * (points != 1)}"


def _one_in(chance: Fraction) -> str:
    return (
        f"1 roll in {round(1 / chance):,}"
        if chance <= Fraction(1, 10)
        else f"{percent(chance)} of rolls"
    )


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], *[f"{more} more"] * (more > 0)])


def _steps(success: dict[int, Fraction]) -> Iterator[str]:
    if len(set(success.values())) == 1:
        return
    gain, loss = success[1] - success[0], success[0] - success[-1]
    yield (
        f"The first +1 {'adds' if gain >= 0 else 'costs'} {_points(gain)}: wins go from "
        f"{percent(success[0])} to {percent(success[1])}. "
        f"A −1 {'costs' if loss >= 0 else 'adds'} {_points(loss)}."
    )
    ends = []
    for sign in (1, -1):
        steps = [abs(success[sign * n] - success[sign * (n - 1)]) for n in range(1, NETS.stop)]
        felt = max((n for n, step in enumerate(steps, 1) if step >= NOTICEABLE), default=0)
        if felt < len(steps):
            ends.append(f"{'above' if sign > 0 else 'below'} {signed(sign * felt)}")
        else:
            yield f"The fifth {signed(sign)} is still worth {_points(steps[-1])}."
    if ends:
        yield f"{listed(ends).capitalize()}, a step hardly matters: under {_points(NOTICEABLE)}."


def _criticals(odds: Odds) -> Iterator[str]:
    criticals: dict[Grade, int] = {"crit_success": 3, "crit_failure": -3}
    for grade, net in criticals.items():
        level, pushed = (chance_of(odds[it], (grade,)) for it in (0, net))
        if level:
            also = "no more" if pushed == level else percent(pushed)
            yield f"{GRADE_LABELS[grade]}: {_one_in(level)}, and {also} at {signed(net)}."
    if mixed := chance_of(odds[0], ("mixed",)):
        yield f"At net 0, {percent(mixed)} of rolls are mixed."


def _stunts(design: Design, success: dict[int, Fraction]) -> Iterator[str]:
    cost = design.ruleset.stunt_cost
    if design.ruleset.stunts and cost and -cost in success:
        yield f"At net 0, a stunt that costs {cost} works {percent(success[-cost])} of the time."


def _grades(odds: Odds) -> Iterator[str]:
    for grades, missing in ((WINS, "succeed"), (LOSSES, "fail")):
        if not any(share.grade in grades for share in odds[0]):
            yield f"No roll can {missing}: no outcome has such a grade."
    for lower, higher in pairwise(odds[0]):
        if GRADES.index(lower.grade) > GRADES.index(higher.grade):
            yield f"{higher.label} is worse than {lower.label} below it, so a +1 can hurt."
            return


def _impossible(odds: Odds) -> Iterator[str]:
    never: dict[str, list[str]] = {}
    for at, share in enumerate(odds[0]):
        if nets := [net for net in NETS if not odds[net][at].chance]:
            where = (
                f"{signed(max(nets))} or less" if NETS[0] in nets else f"{signed(nets[0])} or more"
            )
            never.setdefault(where, []).append(share.label)
    for where, labels in never.items():
        yield f"{_some(labels)} cannot happen at {where}."
    if rare := [share for share in odds[0] if 0 < share.chance < RARE]:
        often = _one_in(max(share.chance for share in rare))
        yield f"{_some([it.label for it in rare])} may never be seen: at most {often} at net 0."


def _unread_rows(design: Design) -> Iterator[str]:
    game = design.ruleset
    if not isinstance(game, Nkr) or game.roll.hands() > MOST_HANDS_READ:
        return
    for reading in (it for it in game.readings if it.rows):
        faces = set()
        for hand in hand_odds(game.roll, 0):
            grade = game.outcome_at[sum(face for _, face in hand)].grade
            readers: dict[Role, bool] = {
                "actor": reading.when == "always" or grade not in LOSSES,
                "opponent": reading.when != "always" and grade not in WINS,
            }
            faces |= {reading.face(hand, role) for role, reads in readers.items() if reads}
        rows = [row for row in reading.rows if faces.isdisjoint(range(row.low, row.high + 1))]
        if unread := [row.label or dashed(row.range) for row in rows]:
            yield f"The {reading.name} can never be {_some(unread)}: the dice do not allow it."


def _idle_tracks(design: Design) -> Iterator[str]:
    changed = {fold(str(table.get("track"))) for _, table in design.tables()}
    if idle := [track.name for track in design.ruleset.tracks if fold(track.name) not in changed]:
        yield f"No roll changes {_some(idle)}. Add an effect, or use /track in play."
