"""What a fight does to people: blows, the harm ladder, tracks, and groups."""

from collections.abc import Iterator

from nkr_tui.common.text import listed, signed
from nkr_tui.journal.rulebook import dashed, fights_by_attrition
from nkr_tui.journal.rules_text.checks import effects_are_armed
from nkr_tui.journal.rules_text.sections import RulesSection, RulesTable, section, sentences, table
from nkr_tui.rules.check import CRITICALS
from nkr_tui.rules.harm import HarmStep
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.rules.tracks import Level, Track


def fight_sections(ruleset: Ruleset) -> Iterator[RulesSection]:
    blows = () if fights_by_attrition(ruleset) else _blows(ruleset)
    attrition = _attrition(ruleset) if isinstance(ruleset, OneRoll) else ()
    armed = "Where an effect has a *, a weapon adds to the amount and armour takes from it."
    yield section("Fights", *blows, *attrition, armed * effects_are_armed(ruleset))
    if ruleset.harm.is_used:
        yield _harm(ruleset)
    if ruleset.tracks:
        yield section("Tracks", *map(_track, ruleset.tracks))
    yield section("Helpers and groups", *_groups(ruleset))


def _by_readings(ruleset: Ruleset) -> bool:
    return isinstance(ruleset, Nkr) and ruleset.readings_do_harm


def _blows(ruleset: Ruleset) -> Iterator[str | RulesTable]:
    harm = ruleset.harm
    grades = {it.grade for it in ruleset.outcomes} if isinstance(ruleset, Nkr) else set()
    yield sentences(
        "One roll covers both sides, and there is no initiative. Succeed and your blow lands. "
        "Fail and theirs does.",
        "On a mixed result both land." * ("mixed" in grades),
    )
    added = harm.rolled_critical if harm.mode == "rolled" else harm.critical
    critical = not grades.isdisjoint(CRITICALS) and added
    severity = "A blow's severity is the weapon, less the armour of whoever is hit" + (
        f", {signed(added)} on a critical." if critical else "."
    )
    if harm.mode == "none":
        yield "A blow does only what the effects say."
    elif harm.mode == "chosen":
        yield sentences(
            "The winner chooses the loser's harm.",
            f"A mixed result has no winner. {severity}" * ("mixed" in grades),
        )
    elif _by_readings(ruleset):
        yield "The readings say what a blow does, and the worst of them counts."
    elif harm.mode == "rolled":
        yield f"{severity} That is the net of a harm roll on {harm.base}, thrown with the check."
        rows = sorted(harm.rolled_rows, key=lambda row: row.low)
        yield table(
            ("Roll", "Harm", "Told as"), ([dashed(it.range), it.harm, it.label] for it in rows)
        )
    else:
        yield severity


def _attrition(game: OneRoll) -> Iterator[str]:
    sizes = listed((f"d{size}" for size in game.attrition_dice), "or")
    yield sentences(
        f"Each side can have an attrition die, a {sizes}, and adds what it shows to its tally.",
        f"A fight starts on a d{game.first_fight_die}." * fights_by_attrition(game),
        "Either side can raise the ante before the roll, which makes both dice a size larger.",
    )
    yield sentences(
        "Your margin is how far the d10 is above the target. Theirs is how far it is below the "
        "highest face that fails. The winner spends it to move either attrition die, a step for "
        "each point,",
        "even to 0 or past its highest face." if game.spend_past_faces else "within its faces.",
        "The loser is beaten, whatever its tally." * game.loser_beaten,
    )


def _meaning(step: HarmStep | Level) -> str:
    if isinstance(step, HarmStep) and step.dead:
        return "out for good"
    return (
        "out of the fight"
        if step.out
        else f"{signed(step.modifier)} on checks" * bool(step.modifier)
    )


def _harm(ruleset: Ruleset) -> RulesSection:
    harm, by_tally = ruleset.harm, isinstance(ruleset, OneRoll)
    by_severity = harm.mode in ("automatic", "chosen") and not _by_readings(ruleset)

    def row(step: HarmStep) -> list[str]:
        least = (
            str(harm.tallies[step.name])
            if by_tally
            else signed(harm.severities[step.name]) * by_severity
        )
        share, cap = harm.share(step), harm.cap(step)
        lost = ("all" if share == 1 else f"{share:.0%}") + f", up to {cap}" * bool(cap)
        return [step.name, least and f"{least} or more", _meaning(step) or "no penalty", lost]

    again = f"leaves you {harm.second_injury}" if harm.second_injury else "takes you a step further"
    return section(
        "Harm",
        table(
            ("Harm", "Tally" if by_tally else "Severity", "Means", "A group loses"),
            map(row, harm.ladder[1:]),
        ),
        sentences(
            f"If you are hurt but standing, a blow that is no worse {again}.",
            "An opponent's penalty is your bonus." * harm.hurt_opponents,
            f"A rest heals the living{' and clears the tally' * by_tally}.",
        ),
    )


def _track(track: Track) -> str:
    whose = {"everyone": "", "pcs": ", for PCs", "npcs": ", for NPCs"}[track.on]
    runs = f"counts down from {track.size}" if track.counts_down else f"runs from 0 to {track.size}"
    starts = f", starts at {track.start}" * (0 < track.start < track.size)
    levels = (
        f"At {it.at}, {it.label}{f': {_meaning(it)}' * bool(_meaning(it))}." for it in track.levels
    )
    return sentences(
        f"{track.name}{whose}{',' * bool(whose)} {runs}{starts}, and {track.rest_words}.", *levels
    )


def _groups(ruleset: Ruleset) -> Iterator[str]:
    harm, clash = ruleset.harm, ruleset.clash
    yield (
        "One helper is +1, two or three are +2, and four to seven are +3."
        if ruleset.helpers == "group"
        else "Each helper is +1."
    )
    doubles = isinstance(ruleset, OneRoll) and ruleset.numbers == "double"
    hurts = harm.mode != "none"
    by_severity = hurts and not fights_by_attrition(ruleset) and not _by_readings(ruleset)
    share = "half" if harm.group_blow == 1 / 2 else f"{harm.group_blow:.0%}"
    yield sentences(
        "A group rolls once.",
        "A side that is at least twice as many gains one step."
        if doubles
        else "Two are worth +1, up to four +2, up to eight +3, and so on.",
        f"Its blows are worse by {share} of that, rounded down."
        * bool(harm.group_blow and (by_severity or effects_are_armed(ruleset))),
        "The limit on its losses is for each attacker." * (hurts and harm.most_lost is not None),
        "When a track puts a group out, it loses one member and the track starts again."
        * any(level.out for it in ruleset.tracks if it.is_on(npc=True) for level in it.levels),
    )
    yield sentences(
        "A clash is one roll between two whole sides, and the loser is beaten.",
        "Each side counts only its best skill." * (clash.skills == "best"),
        "Its blows do not kill: the winner chooses the loser's fate."
        * (hurts and not clash.lethal),
    )
