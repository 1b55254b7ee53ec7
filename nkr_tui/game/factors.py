"""The terms of a check that come from sheets: skills, ratings, numbers, conditions and harm."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character
from nkr_tui.game.draft import Draft, Pick
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import HELPS
from nkr_tui.game.sides import Team
from nkr_tui.game.tracks import gauges
from nkr_tui.game.view import View
from nkr_tui.rules.check import Factor
from nkr_tui.rules.ruleset import Ruleset

# Whether any of these is someone whom a public roll must leave unnamed.
Veil = Callable[[Sequence[Character]], bool]


def harm_factors(ours: Team, theirs: Team, ruleset: Ruleset, veil: Veil) -> Iterator[Factor]:
    """For harm on its own, where plus is a worse blow."""
    worse = ruleset.harm.group_severity(theirs.heads)
    arms = [(theirs.front, f"{c.name}'s weapon", c.weapon) for c in theirs.front]
    arms += [(theirs.members, f"{theirs.name} ×{theirs.heads}", worse)]
    arms += [(ours.front, f"{c.name}'s armour", -c.armour) for c in ours.front]
    return (
        Factor(label=label, value=value, hidden=veil(who)) for who, label, value in arms if value
    )


def standing_factors(
    draft: Draft, ours: Team, theirs: Team, encounter: Encounter | None, view: View
) -> Iterator[Factor]:
    for modifier in view.modifiers(encounter):
        yield Factor(label=modifier.name, value=modifier.value)
    if draft.purpose != "check":
        return
    ruleset = view.ruleset(draft.rules)
    for actor in ours.front:
        for condition in actor.conditions:
            yield Factor(label=condition.name, value=condition.value, hidden=actor.secret)
        yield from _hurts(actor, ruleset, view.ruleset())
    for opponent in theirs.front if ruleset.harm.hurt_opponents else ():
        for hurt in _hurts(opponent, ruleset, view.ruleset()):
            yield hurt.but(label=opponent.is_now(hurt.label), value=-hurt.value)


def _hurts(character: Character, ruleset: Ruleset, sheet_rules: Ruleset) -> Iterator[Factor]:
    """What someone's harm, and the levels of their tracks, do to their own checks."""
    if character.harm != "unharmed":
        rules = (ruleset if character.harm_word in ruleset.harm.names else sheet_rules).harm
        if modifier := rules.step_of(character.step, character.harm).modifier:
            yield Factor(label=character.harm_word, value=modifier, hidden=character.secret)
    for gauge in gauges(character, sheet_rules):
        if (level := gauge.level) and level.modifier:
            hidden = character.npc or character.secret
            yield Factor(label=level.label, value=level.modifier, hidden=hidden)


def declined(pick: Pick, team: Team) -> Factor:
    public = {fold(holding.trait.name) for holding in team.holdings if not holding.owner.npc}
    private = any(member.npc for member in team.members) and fold(pick.name) not in public
    return Factor(label=pick.name, value=0, kind="skill", worth="no help", hidden=private)


def picked(pick: Pick, team: Team, view: View) -> Factor:
    extreme = pick.relevance == "extreme"
    if view.strangers or not team.front:
        if pick.theirs:
            return Factor(label=pick.name, value=-1, kind="opposing")
        return Factor(label=pick.name, kind="skill", extreme=extreme)
    holding = team.holding(pick.name)
    trait = holding.trait
    value = 1 if holding.kind == "stats" else trait.value
    factor = Factor(label=trait.name, value=value, hidden=holding.owner.npc)
    if holding.kind == "items":
        return factor.but(value=-value if pick.theirs else value, worth="" if value else "no bonus")
    if pick.theirs:
        return factor.but(value=-value, kind="opposing")
    if holding.kind == "stats":
        return factor.but(kind="stat")
    return factor.but(kind="skill", extreme=extreme, legendary=trait.legendary)


def lesser_skills(factors: Sequence[Factor], ruleset: Ruleset) -> Iterator[Factor]:
    """All but the best of each side's skills and stats."""

    def worth(factor: Factor) -> int:
        if factor.kind == "opposing":
            return -factor.value
        return factor.extreme + factor.legendary if ruleset.relevance_counts else factor.value

    for kinds in (("skill", "stat"), ("opposing",)):
        yield from sorted((it for it in factors if it.kind in kinds), key=worth, reverse=True)[1:]


def side_factors(
    ours: Team, theirs: Team, clash: bool, ruleset: Ruleset, veil: Veil
) -> tuple[list[Factor], list[Factor]]:
    """Ratings and numbers: for the actor's side with its helpers, and for the other."""
    by_most = clash and ruleset.clash.rating == "most"

    def strength(name: str, members: Sequence[Character], against: int, sign: int) -> list[Factor]:
        heads = sum(member.count for member in members)
        value = _rating(members, by_most) + ruleset.numbers_worth(heads, against)
        label = f"{name} ×{heads}" if heads > 1 else name
        return [Factor(label=label, value=sign * value, hidden=veil(members))] if value else []

    factors = strength(ours.name, ours.front, theirs.heads, 1)
    heads = max(sum(actor.count for actor in ours.front), 1)
    # The unseen come last, so that what the others are worth does not give them away.
    for helper in sorted(ours.behind, key=lambda helper: veil([helper])):
        before = ruleset.numbers_worth(heads, theirs.heads)
        heads += helper.count if helper in ours.counted else 0
        value = ruleset.numbers_worth(heads, theirs.heads) - before
        value = 1 if ruleset.helpers == "each" else value
        label, worth = helper.name + HELPS, "" if value else "no bonus"
        factors.append(Factor(label=label, value=value, worth=worth, hidden=veil([helper])))
    return factors, strength(theirs.name, theirs.counted, heads, -1)


def _rating(members: Sequence[Character], by_most: bool) -> int:
    best = max((member.rating for member in members), default=0)
    if not by_most:
        return best
    heads: Counter[int] = Counter()
    for member in members:
        heads[member.rating] += member.count
    usual = max(heads, key=lambda rating: (heads[rating], rating))
    return usual + (best > usual)
