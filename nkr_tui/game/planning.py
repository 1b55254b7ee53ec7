"""From a draft to its dice, odds and risks. Seats preview with this, and the table rolls it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character
from nkr_tui.game.draft import Draft, Pick
from nkr_tui.game.effects import suffer, wounds
from nkr_tui.game.entities import Clock, Encounter
from nkr_tui.game.entries import Detail, Entry, Roll
from nkr_tui.game.events import Effect
from nkr_tui.game.seats import GM_ONLY, Audience
from nkr_tui.game.sides import Team, teams
from nkr_tui.game.veiling import names_pattern
from nkr_tui.game.view import View
from nkr_tui.rules.check import OTHER, Factor, Plan, Result, Role, Terms
from nkr_tui.rules.dice import Dice, read_faces
from nkr_tui.rules.harm import group_bonus, winner
from nkr_tui.rules.ruleset import Ruleset


@dataclass(frozen=True)
class Setup:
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

    def hit_on(self, role: Role, attrition: bool = False) -> tuple[Character, ...]:
        """Who takes a blow on that side. Attrition wears down everyone on it."""
        team = self.teams[role]
        stand_in = Character(id="", name=f"The {role}")
        return (team.members if attrition else team.front) or (stand_in,)


@dataclass(frozen=True)
class Planned:
    setup: Setup
    plan: Plan
    # The terms as everyone sees them before the roll.
    entry: Entry

    def veiling(self, names: tuple[str, ...]) -> "Planned":
        return Planned(self.setup, self.plan, self.entry.but(unseen=names))

    def resolve(self, fallen: Dice) -> Result:
        ruleset = self.setup.ruleset
        if self.setup.draft.purpose == "harm":
            return ruleset.resolve_harm(self.plan, fallen)
        result = ruleset.resolve(self.setup.terms, self.plan, fallen)
        sides = self.setup.teams
        between_players = self.setup.draft.purpose == "check" and all(
            any(not character.npc for character in team.members) for team in sides.values()
        )
        if between_players and (won := winner(result.grade)):
            # "Failure" alone does not tell a reader that the other player has won.
            wins = "win" if won == "opponent" and len(sides[won].members) > 1 else "wins"
            return replace(result, details=(f"{sides[won].name} {wins}", *result.details))
        return result


def plan_check(draft: Draft, view: View) -> Planned:
    return plan_setup(set_up(draft, view), view)


def plan_setup(setup: Setup, view: View) -> Planned:
    draft, ruleset, terms = setup.draft, setup.ruleset, setup.terms
    _check_terms(draft, ruleset)
    if draft.purpose == "harm":
        plan = ruleset.plan_harm(terms.factors, terms.diceless)
    else:
        plan = ruleset.plan(terms)
    if draft.faces:
        read_faces(draft.faces, plan.dice)
    declined = (
        _declined(pick, setup.teams["opponent" if pick.theirs else "actor"])
        for pick in draft.picks
        if pick.relevance == "none"
    )
    roll = Roll(
        ruleset=setup.ruleset_name,
        against=setup.teams["opponent"].name,
        fight=terms.fight,
        stakes=draft.stakes,
        factors=(*plan.factors, *declined),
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
    entry = Entry(
        kind="harm" if draft.purpose == "harm" else "check",
        scene=setup.encounter.title if setup.encounter else "",
        actor=draft.actor,
        who=setup.teams["actor"].name,
        text=draft.action or ("" if draft.purpose == "check" else draft.purpose),
        roll=roll,
        details=(*(Detail(text=note) for note in plan.notes), *_risks(setup, plan, view)),
        unseen=tuple(dict.fromkeys((*setup.unseen, *unseen_in(outcomes, view)))),
    )
    return Planned(setup, plan, entry)


def _check_terms(draft: Draft, ruleset: Ruleset) -> None:
    if draft.purpose == "harm":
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
    names = [
        c.name
        for c in view.characters
        if c.secret and c.name.lower() in words and is_unseen(c, view)
    ]
    names += [clock.name for clock in view.state.all(Clock) if clock.hidden]
    if not names:
        return ()
    # "Guard Captain", who is in plain sight, is no mention of a hidden "Guard".
    public = {c.name.lower() for c in view.characters if not c.secret and c.name.lower() in words}
    pattern = names_pattern([*names, *public])
    mentioned = {found.lower() for found in pattern.findall(text)} - public
    return tuple(name for name in names if name.lower() in mentioned)


def set_up(draft: Draft, view: View) -> Setup:
    ruleset = view.ruleset(draft.rules)
    ours, theirs = teams(draft, view)
    encounter = view.encounter_of(draft.actor)
    hidden = {c.id: c.name for c in (*ours.members, *theirs.members) if is_unseen(c, view)}

    def veil(*characters: Character) -> bool:
        return any(character.id in hidden for character in characters)

    modifiers = tuple(Factor(label=m.reason, value=m.value) for m in draft.modifiers)
    standing: tuple[Factor, ...] = ()
    if draft.purpose == "harm":
        arms = [(c, "weapon", c.weapon) for c in theirs.front]
        arms += [(c, "armour", -c.armour) for c in ours.front]
        factors = [
            Factor(label=f"{c.name}'s {n}", value=v, hidden=veil(c)) for c, n, v in arms if v
        ]
        factors += modifiers
    else:
        standing = tuple(_standing(draft, ours, encounter, ruleset, view))
        # A modifier can end while a draft that unticked it is still waiting.
        unticked = set(map(fold, draft.without))
        factors = [
            *(
                _picked(pick, theirs if pick.theirs else ours, view)
                for pick in draft.picks
                if pick.relevance != "none"
            ),
            *_strength(ours.name, ours.front, 1, veil(*ours.front)),
            *(Factor(label=f"{c.name} helps", hidden=veil(c)) for c in ours.behind),
            *modifiers,
            *(factor for factor in standing if fold(factor.label) not in unticked),
            *_strength(theirs.name, theirs.members, -1, veil(*theirs.members)),
            *(
                Factor(
                    label=stunt.name,
                    value=-(ruleset.price_of(stunt.name) if stunt.cost is None else stunt.cost),
                    kind="stunt",
                )
                for stunt in draft.stunts
            ),
        ]
    fight = draft.fight or draft.purpose == "clash"
    worse = draft.harm if isinstance(draft.harm, int) else None
    mode = draft.harm if isinstance(draft.harm, str) else ruleset.harm.mode
    terms = Terms(
        factors=tuple(factors),
        actor=ours.side(veil(*ours.members)),
        opponent=theirs.side(veil(*theirs.members)) if theirs.members else None,
        fight=fight,
        harm=0 if draft.harm == "automatic" else worse,
        fate_chosen=mode == "chosen" and worse is None and (fight or draft.harm == "chosen"),
        diceless=draft.dice == "none" or (ruleset.diceless_by_default and not draft.dice),
        answers=draft.answers,
        tables=view.tables,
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
    return Setup(draft, name, ruleset, encounter, sides, standing, terms, unseen, to)


def _standing(
    draft: Draft, ours: Team, encounter: Encounter | None, ruleset: Ruleset, view: View
) -> Iterator[Factor]:
    for modifier in view.modifiers(encounter):
        yield Factor(label=modifier.name, value=modifier.value)
    for actor in ours.front if draft.purpose == "check" else ():
        for condition in actor.conditions:
            yield Factor(label=condition.name, value=condition.value, hidden=actor.secret)
        if actor.harm != "unharmed" and ruleset.harm.injury_modifier:
            yield Factor(label=actor.harm, value=ruleset.harm.injury_modifier, hidden=actor.secret)


def _declined(pick: Pick, team: Team) -> Factor:
    public = {fold(holding.trait.name) for holding in team.holdings if not holding.owner.npc}
    private = any(member.npc for member in team.members) and fold(pick.name) not in public
    return Factor(label=pick.name, value=0, kind="skill", worth="no help", hidden=private)


def _picked(pick: Pick, team: Team, view: View) -> Factor:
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
        return factor.but(value=-value) if pick.theirs else factor
    if pick.theirs:
        return factor.but(value=-value, kind="opposing")
    if holding.kind == "stats":
        return factor.but(kind="stat")
    return factor.but(kind="skill", extreme=extreme, legendary=trait.legendary)


def _strength(
    name: str, members: tuple[Character, ...], sign: int, hidden: bool
) -> Iterator[Factor]:
    """A side's best rating and its numbers."""
    heads = sum(member.count for member in members)
    if value := max((member.rating for member in members), default=0) + group_bonus(heads):
        yield Factor(
            label=f"{name} ×{heads}" if heads > 1 else name, value=sign * value, hidden=hidden
        )


def _risks(setup: Setup, plan: Plan, view: View) -> Iterator[Detail]:
    """What each outcome would do to each sheet, as in "Mira is downed: 5%"."""
    hurt = setup.hit_on("actor")[0]
    if setup.draft.purpose == "harm" and (hurt.harm, hurt.count) == ("unharmed", 1):
        return  # the odds already say it
    chances: dict[tuple[str, str, bool], Fraction] = defaultdict(Fraction)
    rules = setup.ruleset.harm
    told: dict[tuple[str, ...], tuple[str, str, bool]] = {}
    for role in OTHER:
        front = {character.id for character in setup.hit_on(role)}
        for blow, chance in plan.blows.items():
            for character in setup.hit_on(role, bool(blow.attrition)) if blow.on == role else ():
                harm = blow.harm if character.id in front else "unharmed"
                # A large attrition die has many faces, but they cross few thresholds.
                case = (
                    character.id,
                    role,
                    harm,
                    rules.at_tally(character.tally + blow.attrition),
                )
                if case not in told:
                    effect = Effect(target="", harm=harm, attrition=blow.attrition)
                    text = wounds(character, suffer(character, effect, rules))
                    told[case] = character.id, text, is_unseen(character, view)
                if told[case][1]:
                    chances[told[case]] += chance
    for (_, text, hidden), chance in chances.items():
        yield Detail(text=text, probability=chance, hidden=hidden)
