"""The effects that follow from a result, and from the choices that it leaves."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from nkr_tui.common.text import fold
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Effect
from nkr_tui.game.pending import Pending
from nkr_tui.game.planning import Planned, Setup
from nkr_tui.game.sides import standing_sides
from nkr_tui.rules.check import OTHER, Choice, Result, Role
from nkr_tui.rules.harm import HarmStep
from nkr_tui.rules.spend import default_spend, spent_faces


def result_effects(setup: Setup, result: Result) -> Iterator[Effect]:
    for blow in result.blows:
        yield from (effect for who, effect in setup.targets.effects(blow) if who.id)
    if result.seconds:
        yield Effect(target=setup.encounter.id if setup.encounter else "", seconds=result.seconds)
    if result.beaten:
        yield _beaten(setup, result.beaten)


def _beaten(setup: Setup, loser: Role) -> Effect:
    """The encounter marks a side as beaten only if all who could fight for it were in the roll."""
    team = setup.teams[loser]
    ids, name = tuple(member.id for member in team.members), team.name or f"the {loser}"
    if not (setup.encounter and ids):
        return Effect(target="", beaten=name)
    for side, members in standing_sides(setup.view, setup.encounter).items():
        if set(ids) == {member.id for member in members}:
            return Effect(target=setup.encounter.id, beaten=side)
    return Effect(target=setup.encounter.id, beaten=name, members=ids)


def open_choice(setup: Setup, entry: Entry, choice: Choice, id: str) -> Pending:
    spend, targets, won, lost = choice.kind == "spend", setup.targets, choice.by, OTHER[choice.by]
    players = (c.player for c in setup.teams[won].front if c.player)
    heard_by = entry.insiders if entry.audience is None else entry.audience
    told = None if heard_by is None else set(map(fold, heard_by))
    return Pending(
        id=id,
        stage="choice",
        revision=entry.id,
        entry=entry,
        waiting_on=tuple(p for p in players if told is None or fold(p) in told),
        choice=choice,
        chooser=setup.teams[won].name or f"The {won}",
        winners=tuple(character.id for character in targets.hit_on(won, spend)),
        losers=tuple(character.id for character in targets.hit_on(lost, spend)),
        heads=(setup.teams[won].heads, setup.teams[lost].heads),
        lethal=targets.lethal,
    )


def spend_effects(pending: Pending, own: int, theirs: int) -> Iterator[Effect]:
    """`own` and `theirs` are what the dice show once the margin is spent."""
    sides = ((pending.winners, own, pending.heads[1]), (pending.losers, theirs, pending.heads[0]))
    for ids, attrition, strikers in sides:
        for id in ids:
            spares = Effect(target=id, spares="" if pending.lethal else "everyone")
            yield spares.but(attrition=attrition, strikers=strikers)


def fate_effects(pending: Pending, step: HarmStep) -> Iterator[Effect]:
    """After a clash's blows, a fate of no harm leaves the losers as they are."""
    for id in pending.losers if pending.lethal or step.harm != "unharmed" else ():
        yield Effect(target=id, fate=True).with_harm(step)


def consequences(planned: Planned) -> Mapping[tuple[Effect, ...], Fraction]:
    """The exact chance of each set of effects that a check can have, if every default is taken."""
    setup = planned.setup
    odds: dict[tuple[Effect, ...], Fraction] = defaultdict(Fraction)
    for result, chance in setup.ruleset.endings(setup.terms, planned.plan):
        effects, choice = list(result_effects(setup, result)), result.choice
        while choice:
            pending = open_choice(setup, planned.entry, choice, "")
            if choice.kind == "spend":
                effects += spend_effects(pending, *spent_faces(choice, default_spend(choice)))
            else:
                effects += fate_effects(pending, setup.ruleset.harm.step(choice.fallback))
            choice = choice.then
        odds[tuple(effects)] += chance
    return odds
