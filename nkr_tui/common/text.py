"""Users' words: cleaning them, comparing them, and finding what they name."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from nkr_tui.common.refusal import Refusal

T = TypeVar("T")

NAME_LIMIT = 80
TEXT_LIMIT = 10_000

# Terminals act on control characters, direction overrides disguise text,
# and a lone surrogate cannot be saved. A colour code that was pasted in goes whole.
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;:]{0,40}m|"
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
# Unicode's default-ignorable code points, which take no room or show as nothing.
INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
BRAILLE_BLANK = "\u2800"
# These two are compiled on first use, since most text is ASCII.
_INVISIBLE = f"[{INVISIBLE}]"
_LATIN_OR_GREEK = "\x00-\u02ff\u0370-\u03ff\u1d00-\u1dbf\u2c60-\u2c7f\ua720-\ua7ff"
# On other letters a mark makes a new letter, as in й and ё. Cyrillic vowels only take a stress.
_ACCENTS = f"(?i)(?<![^{_LATIN_OR_GREEK}])[\u0300-\u036f]+|(?<=[аеиоуыэюяі\u0308])[\u0300\u0301]"
_LOOKALIKES = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}
    | {BRAILLE_BLANK: " "}
)
DASHES = "−–—‐‑"
_PLAIN_SIGNS = str.maketrans(dict.fromkeys(DASHES, "-") | {"＋": "+"})


def printable(text: str) -> str:
    """Drop whatever a terminal would act on. Line breaks stay."""
    lines = "\n".join(text.replace("\t", " ").splitlines())
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", lines))


def clean_text(text: str) -> str:
    return _within(printable(text).strip(), TEXT_LIMIT, "A message or note")


def clean_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def clean_name(text: str) -> str:
    return _within(" ".join(printable(text).split()), NAME_LIMIT, "A name")


def required_name(text: str, what: str = "name") -> str:
    name = clean_name(text)
    if not fold(name):
        raise Refusal(f"The {what} is missing.")
    return name


def _within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise Refusal(f"{what} can be at most {limit:,} characters; this one has {len(text):,}.")
    return text


def fold_text(text: str) -> str:
    """The form in which words are compared: no case, accents or invisibles, and single spaces."""
    if not text.isascii():
        text = re.sub(_ACCENTS, "", re.sub(_INVISIBLE, "", unicodedata.normalize("NFKD", text)))
        text = unicodedata.normalize("NFC", text.casefold().translate(_LOOKALIKES))
    return " ".join(text.lower().split())


fold = lru_cache(maxsize=4096)(fold_text)


class _WordCharacters(dict[int, int]):
    """For `str.translate`: all but letters, marks and digits become spaces."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def blank_between_words(text: str) -> str:
    return text.translate(_WORD_CHARACTERS)


def words_in(text: str) -> list[str]:
    """Runs of letters and digits with their marks, such as vowel signs, which `\\w` leaves out."""
    return blank_between_words(text).split()


@lru_cache(maxsize=40_000)
def link_key(title: str) -> str:
    """Equal for a heading and for the anchor that GitHub or Obsidian makes of it."""
    return "".join(words_in(fold_text(title))) or fold_text(title)


def by_name(things: Iterable[T], name: Callable[[T], str]) -> dict[str, T]:
    """Things under their folded names, where the first of a name wins.

    0.1.0 saved names that differ only by invisible characters, so those are also kept as spelled.
    """
    found: dict[str, T] = {}
    for thing in sorted(things, key=lambda thing: _has_invisible(name(thing))):
        found.setdefault(fold(name(thing)), thing)
        if _has_invisible(name(thing)):
            found.setdefault(name(thing), thing)
    found.pop("", None)
    return found


def _has_invisible(text: str) -> bool:
    return not text.isascii() and bool(re.search(_INVISIBLE, text))


def slug(name: str) -> str:
    """A name in lower-case ASCII with hyphens, which may leave nothing."""
    return "-".join(re.findall("[a-z0-9]+", fold(name)))


def plain_signs(text: str) -> str:
    return text.translate(_PLAIN_SIGNS)


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−") if number else "0"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(words: Iterable[str], joiner: str = "and") -> str:
    *head, last = [*words] or [""]
    return f"{', '.join(head)} {joiner} {last}" if head else last


def shortened(text: str, limit: int) -> str:
    """Cut to at most so many characters, with an ellipsis if anything is lost."""
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def quoted(text: str) -> str:
    """Users' text inside a one-line message."""
    line = " ".join(printable(text[:200]).split())
    return f"“{line[:40]}…”" if len(line) > 40 else f"“{line}”"


def whole_number(text: str, what: str, low: int, high: int) -> int:
    digits = plain_signs(text).strip()
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", digits) or not low <= int(digits) <= high:
        span = f"{low:,} to {high:,}".replace("-", "−")
        raise Refusal(f"{what} must be a whole number from {span}, not {quoted(text)}.")
    return int(digits)


def yes_or_no(text: str, what: str) -> bool:
    if fold(text) in ("yes", "y", "on", "true", "1"):
        return True
    if fold(text) in ("no", "n", "off", "false", "0"):
        return False
    raise Refusal(f"{what} takes yes or no, not {quoted(text)}.")


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A closing question for an error, or nothing when no name is close."""
    from rapidfuzz import fuzz, process  # only mistakes pay for this import

    best = process.extractOne(
        typed[:NAME_LIMIT], list(names), scorer=fuzz.WRatio, processor=fold, score_cutoff=65
    )
    return f" Did you mean {best[0]}?" if best else ""


def matches(typed: str, things: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """The things that `typed` names: whole, else by prefix, else by the start of a later word."""
    wanted = fold(typed)
    folded = [(fold(name(thing)), thing) for thing in things]
    whole = by_name((thing for known, thing in folded if known == wanted), name)
    if whole or not wanted:
        return [whole[key] for key in (typed, wanted) if key in whole][:1]
    return [thing for known, thing in folded if known.startswith(wanted)] or [
        thing for known, thing in folded if f" {wanted}" in known
    ]


def find(typed: str, things: Iterable[T], missing: str, name: Callable[[T], str] = str) -> T:
    """The one thing that `typed` names. `missing` opens the error, as in "There is no clock"."""
    things = list(things)
    found = matches(typed, things, name)
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(map(name, found[:5]), 'or')}.")
    if not found:
        raise Refusal(f"{missing} {quoted(typed)}.{did_you_mean(typed, map(name, things))}")
    return found[0]


def choose(typed: str, options: Iterable[str], what: str) -> str:
    """One of a few fixed words, all of which the error lists."""
    options = list(options)
    found = matches(typed, options)
    if len(found) != 1:
        raise Refusal(f"{what} takes {listed(options, 'or')}, not {quoted(typed)}.")
    return found[0]
