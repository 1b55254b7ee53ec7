"""How each system's dice are rolled and read, and what stunts cost."""

from collections.abc import Iterator
from fractions import Fraction

from nkr_tui.common.text import counted, fold, listed, signed
from nkr_tui.journal.rulebook import dashed
from nkr_tui.journal.rules_text.sections import RulesSection, RulesTable, section, sentences, table
from nkr_tui.rules.check import GRADE_LABELS, GRADES, percent
from nkr_tui.rules.dice import Die, notation
from nkr_tui.rules.effects import Effects, TrackEffect
from nkr_tui.rules.readings import Reading, ReadingRow
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.stunts import StuntRule
from nkr_tui.rules.systems.nkr import Nkr, Outcome
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.rules.systems.scale import Scale

_READ = {"hit": "unless the roll fails", "blow": "when a blow lands", "always": "on every roll"}


def check_sections(ruleset: Ruleset) -> Iterator[RulesSection]:
    match ruleset:
        case Nkr():
            yield from _nkr(ruleset)
        case Scale():
            yield from _scale(ruleset)
        case OneRoll():
            yield from _one_roll(ruleset)


def _effects(effects: Effects) -> str:
    """As said to the player who rolls."""
    phrases = (effect.but(weapons=False).words() + "*" * effect.weapons for effect in effects)
    yours = (
        it.replace("the actor's", "your", 1).replace("the opponent's", "their", 1) for it in phrases
    )
    return "; ".join(yours)


def _all_effects(ruleset: Ruleset) -> list[TrackEffect]:
    causes: list[Outcome | ReadingRow | StuntRule] = [*ruleset.stunts.values()]
    if isinstance(ruleset, Nkr):
        causes += (*ruleset.outcomes, *(row for it in ruleset.readings for row in it.rows))
    return [effect for cause in causes for effect in cause.effects]


def effects_are_armed(ruleset: Ruleset) -> bool:
    return any(effect.weapons for effect in _all_effects(ruleset))


def _kept(game: Nkr) -> str:
    roll = game.roll
    how_many = "" if roll.contested == 1 else f"{roll.contested} "
    small = notation([Die(sides=size) for size in roll.smaller_dice])
    return sentences(
        f"The {small} always counts. Of the rest, keep" if small else "Keep",
        f"the {how_many}highest if the net is plus, and the {how_many}lowest if it is minus.",
        "Add up what you keep, and add nothing to it."
        if len(roll.sizes) > 1
        else "Nothing is added to it.",
    )


def _nkr(game: Nkr) -> Iterator[RulesSection]:
    outcomes = sorted(game.outcomes, key=lambda outcome: outcome.low)
    rows = (
        [
            dashed(it.range),
            it.title,
            "" if it.title == GRADE_LABELS[it.grade] else GRADE_LABELS[it.grade].lower(),
            _effects(it.effects),
        ]
        for it in outcomes
    )
    earned = [
        f"{GRADE_LABELS[grade].lower()} from {signed(least)}"
        for grade, least in zip(GRADES[1:], game.diceless.steps, strict=True)
    ]
    yield section(
        "Making a check",
        "Say what you do. Everything that helps is a plus and everything that hinders is a minus: "
        "skills, gear, friends, weather, opponents. Together they make one net.",
        f"Roll {game.base}, and one more d{game.roll.modifier_size} for each point of the net. "
        + _kept(game),
        table(("Roll", "Outcome", "Counts as", "Effects"), rows),
        _no_dice(game, f"the net decides: {listed(earned)}. Less is a critical failure"),
    )
    if game.readings:
        yield section(
            "Reading the dice",
            *(part for reading in game.readings for part in _reading(game, reading)),
            "When an opponent's blow lands, they read your dice upside down: "
            f"on a d{game.roll.largest}, 1 counts as {game.roll.largest}."
            * any(reading.when != "always" for reading in game.readings),
        )


def _reading(game: Nkr, reading: Reading) -> Iterator[str | RulesTable]:
    used = any(fold(effect.reading) == fold(reading.name) for effect in _all_effects(game))
    yield sentences(
        f"The {reading.die} kept die is the {reading.name}, {_READ[reading.when]}.",
        "With no blow, the effects that use it do not happen."
        * (used and reading.when != "always"),
    )
    rows = [
        [
            dashed(row.range),
            row.label,
            (row.harm or "") + " (if you are unhurt, it only puts you out)" * row.spares_unhurt,
            _effects(row.effects),
        ]
        for row in sorted(reading.rows, key=lambda row: row.low)
    ]
    if rows:
        yield table(("Die", reading.name[:1].upper() + reading.name[1:], "Harm", "Effects"), rows)


def _no_dice(game: Ruleset, what_happens: str = "the likelier result happens") -> str:
    usual = "Checks use no dice unless someone asks." * game.diceless_by_default
    return sentences(usual, f"With no dice, {what_happens}.")


def _scale(game: Scale) -> Iterator[RulesSection]:
    risks = (
        [str(risk), word, percent(Fraction(len(game.risks) + 1 - risk, len(game.risks)))]
        for risk, word in enumerate(game.risks, 1)
    )
    yield section(
        "Making a check",
        "Say what you do. The GM rates the difficulty for an ordinary person from 1 to 10, or "
        f"takes it as {game.difficulty}. Each plus from gear or friends lowers it a step, and each "
        "minus raises it. A d10 that meets or beats it succeeds.",
        table(("Difficulty", "Means", "One die"), risks, 1),
        _no_dice(game),
    )
    extra = game.extra_dice
    dice = {
        "A skill that is loosely relevant": extra.loose,
        "A skill that is extremely relevant": extra.extreme,
        "That skill is legendary": extra.legendary,
        "A stat that fits": extra.stat,
    }
    yield section(
        "Skills",
        f"Skill gives you more dice, up to {game.most_dice} in all, and the best die counts. Only "
        "one skill and one stat count.",
        table(("What applies", "Dice"), ([what, signed(count)] for what, count in dice.items()), 1),
        "Some rolls have a table of outcomes in place of a difficulty. Then you choose among the "
        "dice that you rolled, since higher is not always better.",
    )


def _one_roll(game: OneRoll) -> Iterator[RulesSection]:
    yield section(
        "Making a check",
        "A whole situation, even a fight, is one throw. The group then tells how it happened.",
        f"Roll a d10 against a target, {game.target} in a contest. Your affinity, your tools and "
        f"up to {counted(game.most_competences, 'skill')} lower the target, and theirs raise it. "
        "Meet or beat it to succeed.",
        _no_dice(game),
    )
    paces = sorted(game.time, key=lambda pace: pace.low)
    impacts = sorted(game.impact, key=lambda band: band.low)
    yield section(
        "Time and impact",
        "A second d10 can tell how long it takes, against a time agreed beforehand.",
        table(
            ("Die", "It is", "Takes"),
            ([dashed(it.range), it.label, f"×{it.factor:g}"] for it in paces),
            1,
        ),
        "A third can tell the mess that it makes. Loud means add to it, and quiet ones take away: "
        f"{listed(f'{dashed(band.range)} is {band.label}' for band in impacts)}.",
    )


def stunt_section(ruleset: Ruleset) -> RulesSection:
    def row(name: str) -> list[str]:
        stunt, net = ruleset.stunt(name), -ruleset.price_of(name)
        return [name, signed(net), stunt.paid, _effects(stunt.effects)]

    rows = [row(name) for name in ruleset.stunts]
    on_tracks = any(paid for _, _, paid, _ in rows)
    return section(
        "Stunts",
        sentences(
            "Name something extra that happens if you succeed, such as a trip or a disarm.",
            f"{'Any that is not listed' if rows else 'It'} costs {ruleset.stunt_cost} from your "
            "net, unless the GM says otherwise.",
            "A track is paid whatever the dice show." * on_tracks,
        ),
        table(("Stunt", "Net", "Pay", "On a success"), rows) if rows else "",
    )
