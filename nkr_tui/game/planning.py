"""From a draft to its dice, odds and risks. Seats preview with this, and the table rolls it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed
from nkr_tui.game.book_tables import outcome_tables
from nkr_tui.game.characters import Character
from nkr_tui.game.draft import Draft, Stunt
from nkr_tui.game.entities import Clock, Encounter
from nkr_tui.game.entries import Detail, Entry, Roll
from nkr_tui.game.factors import (
    declined,
    harm_factors,
    lesser_skills,
    picked,
    side_factors,
    standing_factors,
)
from nkr_tui.game.private_encounters import refuse_if_apart
from nkr_tui.game.risks import risks
from nkr_tui.game.seats import GM_ONLY, Audience
from nkr_tui.game.sides import Team, teams
from nkr_tui.game.targets import Targets, sheet_rules
from nkr_tui.game.tracks import gauge_of
from nkr_tui.game.veiling import names_pattern
from nkr_tui.game.view import View
from nkr_tui.rules.blows import winner
from nkr_tui.rules.check import Factor, HarmMode, Plan, Result, Role, Terms
from nkr_tui.rules.dice import Dice, read_faces
from nkr_tui.rules.harm_roll import plan_harm, resolve_harm
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.stunts import TrackCost


class Setup(NamedTuple):
    """A draft with its names looked up, before the system has had its say."""

    draft: Draft
    ruleset_name: str
    ruleset: Ruleset
    encounter: Encounter | None
    teams: dict[Role, Team]
    # What applies unless it is unticked.
    standing: tuple[Factor, ...]
    terms: Terms
    unseen: tuple[str, ...]
    # As the draft says; but a roll among the unseen alone would give away that they are there.
    to: Audience
    targets: Targets
    # Terms that were named and that add nothing.
    uncounted: tuple[Factor, ...]
    view: View


class Planned(NamedTuple):
    setup: Setup
    plan: Plan
    # The terms as everyone sees them before the roll.
    entry: Entry

    def veiling(self, names: tuple[str, ...]) -> "Planned":
        return Planned(self.setup, self.plan, self.entry.but(unseen=names))

    def resolve(self, fallen: Dice) -> Result:
        ruleset = self.setup.ruleset
        if self.setup.draft.purpose == "harm":
            return resolve_harm(ruleset.harm, self.plan, fallen)
        result = ruleset.resolve(self.setup.terms, self.plan, fallen)
        sides = self.setup.teams
        between_players = self.setup.draft.purpose == "check" and all(
            any(not character.npc for character in team.members) for team in sides.values()
        )
        if between_players and (won := winner(result.grade)):
            # "Failure" alone does not tell a reader that the other player has won.
            wins = "win" if won == "opponent" and len(sides[won].members) > 1 else "wins"
            return result._replace(details=(f"{sides[won].name} {wins}", *result.details))
        return result


def plan_check(draft: Draft, view: View) -> Planned:
    return plan_setup(set_up(draft, view))


def plan_setup(setup: Setup, earlier: Planned | None = None) -> Planned:
    """Most keys change only a draft's words, and then the `earlier` odds still hold."""
    draft, terms, view = setup.draft, setup.terms, setup.view
    _check_terms(draft, setup.ruleset)
    if earlier and _same_odds(earlier.setup, setup):
        plan, details = earlier.plan, earlier.entry.details
    else:
        plan = _plan(setup)
        details = (*(Detail(text=note) for note in plan.notes), *_risks(setup, plan))
    if draft.faces:
        read_faces(draft.faces, plan.dice)
    roll = Roll(
        ruleset=setup.ruleset_name,
        against=setup.teams["opponent"].name,
        fight=terms.fight,
        stakes=draft.stakes,
        factors=(*plan.factors, *setup.uncounted),
        private_marked=True,
        summary=plan.summary,
        odds=plan.odds,
        dice=plan.dice,
    )
    outcomes = (
        "\n".join(chance.label for chance in plan.odds if not chance.grade)
        if draft.purpose != "harm"
        else ""
    )
    unnamed_clash = draft.purpose == "clash" and not draft.action
    entry = Entry(
        kind="harm" if draft.purpose == "harm" else "check",
        scene=setup.encounter.title if setup.encounter else "",
        actor=draft.actor,
        who=setup.teams["actor"].name,
        text=draft.action or ("" if draft.purpose == "check" else draft.purpose),
        told=f"{setup.teams['actor'].name} against {roll.against}" if unnamed_clash else "",
        roll=roll,
        blind=draft.blind,
        details=details,
        unseen=tuple(dict.fromkeys((*setup.unseen, *unseen_in(outcomes, view)))),
    )
    return Planned(setup, plan, entry)


def _same_odds(one: Setup, other: Setup) -> bool:
    return (
        one.view is other.view
        and (one.draft.purpose, one.ruleset_name) == (other.draft.purpose, other.ruleset_name)
        and (one.terms, one.teams) == (other.terms, other.teams)
    )


def _plan(setup: Setup) -> Plan:
    if setup.draft.purpose == "harm":
        return plan_harm(setup.ruleset.harm, setup.terms.factors, setup.terms.diceless)
    _check_costs(setup)
    terms, plan = setup.terms, setup.ruleset.plan(setup.terms)
    ungraded = terms.harm and terms.mode == "none"
    if ungraded and plan.blows == setup.ruleset.plan(terms._replace(harm=0)).blows:
        raise Refusal(f"In {setup.ruleset.name}, harm={terms.harm:+d} changes nothing here.")
    return plan


def _check_terms(draft: Draft, ruleset: Ruleset) -> None:
    if draft.purpose == "harm":
        if not ruleset.harm.is_used:
            raise Refusal(f"{ruleset.name} has no harm roll. /track changes a track by hand.")
        extras = (draft.picks, draft.helpers, draft.stunts, draft.answers, draft.fight)
        if not draft.actor or any(extras) or draft.harm is not None:
            raise Refusal("Harm takes who is hurt, then +N or -N, vs= for the striker, and dice=.")
    for key in draft.answers:
        if key == "diff" and key not in ruleset.keys:
            raise Refusal(f"{ruleset.name} has no diff=. Make it harder with -N, as in -2 steep.")
        if key not in ruleset.keys:
            raise Refusal(f"{ruleset.name} has no {key}=. Add rules= to use a ruleset that does.")


def is_unseen(character: Character, view: View) -> bool:
    """Whether a public roll must leave them unnamed: hidden, or waiting in a prepared encounter."""
    return character.hidden or (
        character.unmet and any(encounter.side_of(character.id) for encounter in view.encounters)
    )


def unseen_in(text: str, view: View) -> tuple[str, ...]:
    """The hidden NPCs and clocks that the GM has mentioned in a roll's own words."""
    words = text.lower()
    if not view.seat.is_gm or not words.strip():
        return ()
    named = [c for c in view.state.all(Character) if c.name.lower() in words]
    names = sorted((c.name for c in named if c.secret and is_unseen(c, view)), key=fold)
    names += [clock.name for clock in view.state.all(Clock) if clock.hidden]
    if not names:
        return ()
    # "Guard Captain", who is in plain sight, is no mention of a hidden "Guard".
    public = {c.name.lower() for c in named if not c.secret}
    pattern = names_pattern((*names, *public))
    mentioned = {found.lower() for found in pattern.findall(text)} - public
    return tuple(name for name in names if name.lower() in mentioned)


def set_up(draft: Draft, view: View) -> Setup:
    ruleset = view.ruleset(draft.rules)
    ours, theirs = teams(draft, view)
    encounter = view.encounter_of(draft.actor)
    if draft.to is None:
        refuse_if_apart((*ours.members, *theirs.members), encounter, view.state)
    hidden = {c.id: c.name for c in (*ours.members, *theirs.members) if is_unseen(c, view)}

    def veil(characters: Sequence[Character]) -> bool:
        return any(character.id in hidden for character in characters)

    clash = draft.purpose == "clash"
    modifiers = tuple(Factor(label=m.reason, value=m.value) for m in draft.modifiers)
    standing: tuple[Factor, ...] = ()
    uncounted: list[Factor] = []
    if draft.purpose == "harm":
        factors = [*harm_factors(ours, theirs, ruleset, veil), *modifiers]
    else:
        standing = tuple(standing_factors(draft, ours, theirs, encounter, view))
        # A modifier can end while a draft that unticked it is still waiting.
        unticked = set(map(fold, draft.without))
        picks, uncounted = _picks(draft, ours, theirs, ruleset, view)
        our_side, their_side = side_factors(ours, theirs, clash, ruleset, veil)
        factors = [
            *picks,
            *our_side,
            *modifiers,
            *(factor for factor in standing if fold(factor.label) not in unticked),
            *their_side,
            *(stunt_factor(stunt, ruleset) for stunt in draft.stunts),
        ]
    terms = Terms(
        factors=tuple(factors),
        actor=ours.side(veil(ours.members)),
        opponent=theirs.side(veil(theirs.members)) if theirs.members else None,
        fight=draft.fight or clash,
        harm=None if draft.harm == "chosen" else 0 if isinstance(draft.harm, str) else draft.harm,
        mode=_harm_mode(draft, ruleset),
        clash=clash,
        stunts=tuple(stunt.name for stunt in draft.stunts),
        diceless=draft.dice == "none" or (ruleset.diceless_by_default and not draft.dice),
        answers=draft.answers,
        tables=outcome_tables(view, draft.answers.get("table", "")),
        stats_count=view.campaign.stats,
        legends_count=view.campaign.legendary,
    )
    # Veiling words that the players already know would tell them that something hidden matches.
    known = {factor.label for factor in standing}
    known.update(h.trait.name for h in ours.holdings if not h.owner.npc)
    known.update(character.intent for character in ours.front if not character.secret)
    words = [draft.action, draft.stakes, *draft.answers.values()]
    words += [factor.label for factor in factors if not factor.hidden]
    words = [text for text in words if text not in known]
    unseen = tuple(dict.fromkeys([*hidden.values(), *unseen_in("\n".join(words), view)]))
    name = draft.rules or view.campaign.ruleset
    sides: dict[Role, Team] = {"actor": ours, "opponent": theirs}
    offstage = ours.front and len(hidden) == len(ours.members) + len(theirs.members)
    to = GM_ONLY if offstage and draft.to is None else draft.to
    targets = Targets(sides, sheet_rules(view, name), lethal=not clash or ruleset.clash.lethal)
    return Setup(
        draft,
        name,
        ruleset,
        encounter,
        sides,
        standing,
        terms,
        unseen,
        to,
        targets,
        tuple(uncounted),
        view,
    )


def _picks(
    draft: Draft, ours: Team, theirs: Team, ruleset: Ruleset, view: View
) -> tuple[list[Factor], list[Factor]]:
    """The skills, stats and items that count, and those that do not."""
    counted, idle = [], []
    for pick in draft.picks:
        team = theirs if pick.theirs else ours
        if pick.relevance == "none":
            idle.append(declined(pick, team))
        else:
            counted.append(picked(pick, team, view))
    if draft.purpose == "clash" and ruleset.clash.skills == "best":
        for factor in list(lesser_skills(counted, ruleset)):
            counted.remove(factor)
            idle.append(factor.but(value=0, worth="only the best counts"))
    return counted, idle


def stunt_factor(stunt: Stunt, ruleset: Ruleset) -> Factor:
    price = ruleset.price_of(stunt.name, stunt.cost)
    return Factor(label=stunt.name, value=-price, kind="stunt")


def _harm_mode(draft: Draft, ruleset: Ruleset) -> HarmMode:
    if isinstance(draft.harm, str):
        return draft.harm
    fight = draft.fight or draft.purpose == "clash"
    # A number asks for a graded blow, and outside a fight there is no loser.
    graded = ruleset.harm.mode == "chosen" and (draft.harm is not None or not fight)
    return "automatic" if graded else ruleset.harm.mode


def _check_costs(setup: Setup) -> None:
    """Refuse stunts that would take a track past its end, and so cost less than their price."""
    owed: Counter[str] = Counter()
    for name, times in Counter(map(fold, setup.terms.stunts)).items():
        stunt = setup.ruleset.stunt(name)
        if times > 1 and (stunt.bonus or stunt.effects):
            raise Refusal(f"The stunt {name} is named twice in this check.")
        if not isinstance(cost := stunt.cost, TrackCost):
            continue
        owed[fold(cost.track)] += cost.change * times
        for payer in setup.targets.hit_on("actor"):
            gauge = gauge_of(payer, setup.targets.ruleset, cost.track)
            if not gauge or not 0 <= gauge.value + owed[fold(cost.track)] <= gauge.size:
                has = gauge.text if gauge else f"no {cost.track}"
                raise Refusal(f"{payer.name} has {has}, and cannot pay for {name}.")


def _risks(setup: Setup, plan: Plan) -> Iterator[Detail]:
    targets, view = setup.targets, setup.view
    hurt = targets.hit_on("actor")[0]
    plain = not any(row.label for row in setup.ruleset.harm.rolled_rows)
    if setup.draft.purpose == "harm" and plain and (hurt.harm, hurt.count) == ("unharmed", 1):
        return  # the odds already say it
    known = {fold(track.name) for track in targets.ruleset.tracks}
    moved = dict.fromkeys(name for blow in plan.blows for name, _ in blow.tracks)
    if lacking := [name for name in moved if fold(name) not in known]:
        yield Detail(text=f"This campaign's sheets have no {listed(lacking, 'or')} to change")
    yield from risks(
        targets,
        plan.blows,
        lambda it: is_unseen(it, view),
        lambda it: it.npc and not view.strangers,
    )
