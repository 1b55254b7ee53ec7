"""A ruleset at a glance."""

from nkr_tui.common.text import signed
from nkr_tui.rules.check import Chance, Factor, Terms
from nkr_tui.rules.harm import HarmStep
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.rules.tracks import Level

NETS = range(-5, 6)


def dashed(span: str) -> str:
    """A range as it is printed."""
    return span.replace("-", "–")


def summary_words(ruleset: Ruleset) -> str:
    return f"{ruleset.summary}{' (Experimental.)' if ruleset.experimental else ''}"


def penalty_words(step: HarmStep | Level) -> str:
    """What a step of harm or a track's level does, in a word, or nothing."""
    return "out" if step.out else signed(step.modifier) if step.modifier else ""


def fights_by_attrition(ruleset: Ruleset) -> bool:
    return isinstance(ruleset, OneRoll) and ruleset.harm.mode == "automatic"


def at_net(net: int) -> Terms:
    return Terms(factors=(Factor(value=net),))


def odds_at(ruleset: Ruleset, net: int) -> tuple[Chance, ...]:
    return ruleset.plan(at_net(net)).odds
