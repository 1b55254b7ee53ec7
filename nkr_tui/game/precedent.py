"""The party's skills for an action, ranked by likeness and by past rulings."""

import re
from functools import lru_cache
from typing import NamedTuple

from nkr_tui.common.text import fold, fold_text, words_in
from nkr_tui.game.characters import Character, Trait
from nkr_tui.game.entities import Ruling
from nkr_tui.game.view import View

# The log keeps every ruling. The state keeps this many of the newest, to compare at each key.
MOST_RULINGS = 1000
ALIKE = 0.5

_FILLER = (
    "an?|and|at|by|for|from|her|hi[ms]|in|into|its?|my|off?|on|onto|or|ou[rt]|over|past|some|that"
    "|the|their|them|this|through|to|try|under|up|with"
)
_ENDINGS = r"(?<=[a-z]{3})(?:ings?|ers?|ed|es|s|e|ry|y)$"
RELEVANCE_WORDS = {"none": "no help", "loose": "relevant", "extreme": "extremely relevant"}


class Suggestion(NamedTuple):
    character: Character
    skill: Trait
    score: float
    precedent: Ruling | None


@lru_cache(maxsize=2 * MOST_RULINGS)
def _stems(text: str) -> frozenset[str]:
    words = (word for word in words_in(fold_text(text)) if not re.fullmatch(_FILLER, word))
    return frozenset(re.sub(r"(.)\1$", r"\1", re.sub(_ENDINGS, "", word)) for word in words)


def _action_likeness(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return 2 * shared / (len(one) + len(other)) if shared else 0


def _skill_likeness(action: frozenset[str], skill: str) -> float:
    """Compound words count, so that "pick the lock" finds Lockpicking."""
    stems = _stems(skill)
    found = sum(
        any(
            word == stem or (min(len(word), len(stem)) > 3 and (word in stem or stem in word))
            for word in action
        )
        for stem in stems
    )
    return 0.4 + 0.4 * found / len(stems) if found else 0


def precedents(action: str, view: View) -> dict[str, tuple[float, Ruling]]:
    """For each skill (folded), its ruling on the most alike action, with that likeness."""
    wanted = _stems(action)
    best: dict[str, tuple[float, Ruling]] = {}
    if wanted:
        alike = [
            (likeness, ruling)
            for ruling in view.state.all(Ruling)
            if (likeness := _action_likeness(wanted, _stems(ruling.action))) >= ALIKE
        ]
        for likeness, ruling in sorted(alike, key=lambda pair: (pair[0], pair[1].at)):
            best[fold(ruling.skill)] = likeness, ruling
    return best


def who_is_good(action: str, view: View) -> list[Suggestion]:
    """The best first. A skill that was ruled no help comes last, with its ruling."""
    past = precedents(action, view)
    found = []
    for character in view.party:
        for skill in (*character.skills, *character.stats):
            likeness, ruling = past.get(fold(skill.name), (0, None))
            score = _skill_likeness(_stems(action), skill.name)
            if ruling:
                weight = {"none": -1, "loose": 1, "extreme": 1.5}[ruling.relevance]
                score = weight * (likeness + score)
            if score:
                found.append(Suggestion(character, skill, score, ruling))
    return sorted(found, key=lambda suggestion: -suggestion.score)


def ruling_words(ruling: Ruling) -> str:
    difficulty = f", {ruling.difficulty}" if ruling.difficulty else ""
    return f"{RELEVANCE_WORDS[ruling.relevance]} for “{ruling.action}”{difficulty}"
