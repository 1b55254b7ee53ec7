"""Cutting a typed line into a leading name, free words and terms."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple, TypeVar

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    DASHES,
    NAME_LIMIT,
    did_you_mean,
    fold,
    listed,
    matches,
    plain_signs,
    quoted,
    words_in,
)
from nkr_tui.game.characters import Character
from nkr_tui.game.view import View
from nkr_tui.rules.tracks import SPELLINGS, key_form

T = TypeVar("T")

_EQUALS = rf"(?:=(?:\s+(?=[-+{DASHES}][0-9]))?|\s=\s*)"
_KEY = rf"(?P<key>[A-Za-z]+){_EQUALS}"
# A plus is always a term. A dash that stands alone is prose, and so is a long one before a word.
_SIGN = r"(?P<sign>(?:\+\+?|＋)(?=\s*\S)|[-−–‐‑](?=\S|\s+[0-9])|—(?=[0-9]))"
_TERMS = re.compile(rf"(?<!\S)(?:{_KEY}|{_SIGN})")
_SMALL_WORDS = "a", "an", "and", "of", "the"


class Term(NamedTuple):
    # A key such as "vs", or a sign: "+", "++" or "-".
    key: str
    value: str
    # Where the value begins in the line, for completion.
    start: int
    # Where the term itself begins.
    opening: int = 0
    # A backslash before the value makes it a name, whatever it looks like.
    literal: bool = False


def _key_pattern(keys: Iterable[str]) -> re.Pattern[str]:
    """A ruleset's keys can be several words, in any alphabet."""
    spellings = {it for key in keys for it in (key, fold(key)) if not re.fullmatch("[A-Za-z]+", it)}
    known = ("[-_ ]?".join(map(re.escape, re.split("[- ]", it))) for it in sorted(spellings))
    return re.compile(rf"(?<!\S)(?P<key>{'|'.join((*known, '[A-Za-z]+'))}){_EQUALS}", re.I)


def split_terms(text: str, signs: bool = True, keys: Iterable[str] = ()) -> tuple[str, list[Term]]:
    """The words before the first term, and each term up to the next."""
    starts: list[re.Match[str]] = []
    for found in (_TERMS if signs else _key_pattern(keys)).finditer(text):
        # "1 - 3 hostile" inside a table is a range.
        in_table = starts and (starts[-1]["key"] or "").lower() == "table"
        if not (in_table and not found["key"] and text[found.end()].isspace()):
            starts.append(found)
    ends = [found.start() for found in starts] + [len(text)]
    terms = [
        Term(
            found["key"].lower() if found["key"] else plain_signs(found["sign"]),
            unescaped(text[found.end() : end]),
            found.end(),
            found.start(),
            text.startswith("\\", found.end()),
        )
        for found, end in zip(starts, ends[1:], strict=True)
    ]
    return unescaped(text[: ends[0]]), terms


def unescaped(text: str) -> str:
    return re.sub(r"(?<!\S)\\(?=\S|$)", "", text).strip()


def escaped(text: str) -> str:
    """Words that would start a term, made plain by a backslash."""
    return re.sub(rf"(?<!\S)(?=[-+＋{DASHES}\\]|[A-Za-z]+\s?=)", r"\\", text)


def escaped_value(text: str) -> str:
    """As `escaped`, for text that is joined to its key and so cannot itself start a term."""
    return escaped(text) if text.startswith("\\") else escaped(text).removeprefix("\\")


def split_keys(text: str, keys: Collection[str]) -> tuple[str, dict[str, str]]:
    """For commands whose only terms are `key=value`."""
    words, terms = split_terms(text, signs=False, keys=keys)
    known = {key_form(key): key for key in keys}
    values: dict[str, str] = {}
    for term in terms:
        key = known.get(key_form(SPELLINGS.get(term.key, term.key)))
        if not key:
            raise unknown_key(term.key, keys)
        if key in values:
            raise Refusal(f"{key}= is given twice.")
        values[key] = term.value
    return words, values


def given_keys(text: str, keys: Collection[str]) -> tuple[str, dict[str, str]]:
    """As `split_keys`, where every key needs a value."""
    words, values = split_keys(text, keys)
    for key, value in values.items():
        if not value:
            raise Refusal(f"{key}= needs something after it.")
    return words, values


def refuse_unused(values: Mapping[str, str], used: Collection[str], doing: str) -> None:
    for key in values:
        if key not in used:
            raise Refusal(f"{key}= has no use in {doing}.")


def unknown_key(key: str, keys: Collection[str]) -> Refusal:
    if key in ("secret", "hidden", "private") and "to" in keys:
        return Refusal(f"There is no term {quoted(key + '=')} here. to=gm makes a roll secret.")
    escape = " A backslash before it makes it text."
    hint = did_you_mean(f"{key}=", (f"{known}=" for known in keys))
    return Refusal(f"There is no term {quoted(key + '=')} here.{hint or escape}")


def unquoted(name: str) -> str:
    """Names need no quotes, but people type them."""
    wrapped = re.fullmatch(r'["“]([^"“”]+)["”]', name)
    return wrapped[1] if wrapped else name


def leading_names(text: str, names: Mapping[str, T]) -> list[tuple[T, str]]:
    """Each whole name (of folded `names`) that the text opens with, longest first, and the rest."""
    text = text.lstrip()
    found = []
    for end in islice(re.finditer(r"(?<=\S)(?:(?=[:,])|(?!\S))", text[: NAME_LIMIT * 3]), 60):
        typed = text[: end.end()]
        spellings = (typed, fold(typed), fold(unquoted(typed)))
        if name := next((spelling for spelling in spellings if spelling in names), ""):
            rest = text[end.end() :]
            found.append((names[name], (rest[1:] if rest[:1] in (":", ",") else rest).lstrip()))
    return found[::-1]


@lru_cache(maxsize=4096)
def _parts_of(name: str) -> frozenset[str]:
    """Each run of whole words that a name can be shortened to, folded."""
    words = fold(name).replace(",", " ").split()
    runs = (words[start:end] for start, end in combinations(range(len(words) + 1), 2))
    return frozenset(
        " ".join(run) for run in runs if run[0][0].isalpha() and run[-1] not in _SMALL_WORDS
    )


def short_names(things: Iterable[T], name: Callable[[T], str] = str) -> dict[str, list[T]]:
    """The things that each shortened name, such as "marta" or "voss", can mean."""
    found = defaultdict(list)
    for thing in things:
        for part in _parts_of(name(thing)):
            found[part].append(thing)
    return dict(found)


def _only(typed: str, named: list[Character]) -> Character:
    if len(named) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed((c.name for c in named[:5]), 'or')}.")
    return named[0]


def _shortened(text: str, view: View) -> tuple[str, list[Character], str]:
    """The shortened name that the text opens with, who it can mean, and the rest."""
    for named, rest in leading_names(text, short_names(view.active, lambda c: c.name)):
        return text[: len(text) - len(rest)].strip(), named, rest
    return "", [], text


def split_who(text: str, view: View, guess: bool = True) -> tuple[Character | None, str]:
    """The character that a command opens with, if any. A leading colon means no one."""
    if text.lstrip().startswith(":"):
        return None, text.lstrip()[1:]
    if found := leading_names(text, view.by_name):
        return found[0]
    before, colon, rest = text.partition(":")
    if colon and (named := matches(before, view.active, lambda c: c.name)):
        return _only(before, named), rest.lstrip()
    typed, named, rest = _shortened(text, view)
    if any(_is_surely_meant(character, typed, rest) for character in named):
        return _only(typed, named), rest
    if guess:
        _refuse_misspelling(text, view)
    return None, text


def _is_surely_meant(character: Character, typed: str, rest: str) -> bool:
    """NPCs have names like Fire Elemental, and "Fire the cannon" is an action."""
    capital, alone = not typed[0].islower(), not split_terms(rest)[0]
    first = fold(character.name).startswith(fold(typed))
    if character.npc:
        return capital and alone and first
    return capital or (alone and first)


def _refuse_misspelling(text: str, view: View) -> None:
    """Rolling for no one, because a name was a letter out, would lose that sheet's modifiers."""
    opening = re.match(r"\W*\w\S*", text)
    word = next(iter(words_in(opening[0] if opening else "")), "")
    if not opening or not 2 <= len(word) <= NAME_LIMIT or not view.active:
        return
    if fold(word) == "the" or _TERMS.match(text.lstrip()):
        return
    from rapidfuzz.distance import OSA

    typed = fold(word)
    for character in view.active:
        first = next(iter(words_in(fold(character.name))), "")
        near = min(len(first) - 1, len(typed)) > 2 and first[0] == typed[0]
        near = near and OSA.distance(typed, first, score_cutoff=1) <= 1
        near = near or (len(typed) > 2 and first.startswith(typed) and not character.npc)
        # In lower case, "guard the door" is no name.
        same = typed == first
        if (near or same) if word[0].isupper() else (same and not character.npc):
            raise Refusal(
                f"There is no one called {quoted(opening[0])}. Did you mean {character.name}? "
                "If it is not a name, put a colon first."
            )


def opening_character(text: str, view: View) -> tuple[Character | None, str]:
    """As `split_who`, where the first word must be a name, so that any part of one will do."""
    character, rest = split_who(text, view, guess=False)
    if character or not text.split() or text.lstrip().startswith(":"):
        return character, rest
    typed, named, rest = _shortened(text, view)
    if not named:
        typed, _, rest = text.strip().partition(" ")
        named = matches(typed, view.active, lambda c: c.name)
    return (_only(typed, named), rest) if named else (None, text)


def require_who(text: str, view: View) -> tuple[Character, str]:
    """A player who names no one means their own character."""
    if own := view.own_characters:
        character, rest = split_who(text, view)
        return character or own[0], rest
    character, rest = opening_character(text, view)
    if character:
        return character, rest
    if not text.split():
        raise Refusal("Name a character first.")
    word = text.split()[0].rstrip(":")
    hint = did_you_mean(word, (c.name for c in view.active))
    raise Refusal(f"There is no one called {quoted(word)}.{hint or ' /pc NAME adds a character.'}")
