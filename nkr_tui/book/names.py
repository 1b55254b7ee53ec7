"""The forms in which titles, file names and searches are compared and listed."""

import re
from collections.abc import Sequence
from functools import lru_cache

from nkr_tui.book.pages import MOST_PAGES
from nkr_tui.common.text import counted, fold_text, listed, words_in

_NUMBER = re.compile(
    r"(?:(?:area|room|location|chapter|part|scene|act|level|hex|encounter|appendix) "
    r"(?:[a-z]{0,2}-?[0-9][0-9a-z.]*|[ivx]+\b|[a-z]\b)|[(#\[]?[a-z]{0,2}-?[0-9]+(?:[.-][0-9]+)*[a-z]?"
    r"|(?:player )?handout(?: #?[0-9]+[a-z]?| [a-z])?(?=[.:]| [-–—] )"
    r"|(?:[ivx]+|[a-z])(?=[.):]))[-–—.:)\] _]+(?=\S)"
)
_SUFFIX = re.compile(r"\.(?:md|markdown|html?)(?:\.txt)?$", re.IGNORECASE)
# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Japanese and Chinese.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
# As Obsidian's plugins write one: ":FasHouse:".
ICON = r":[A-Z][a-z]{1,2}[A-Z]\w{1,40}:"
_remembered = lru_cache(maxsize=8 * MOST_PAGES)

folded = _remembered(fold_text)


def folded_words(text: str) -> list[str]:
    return words_in(fold_text(text))


@_remembered
def without_number(title: str) -> str:
    """Folded, and "crypt" for "3. Crypt", "Area 3: Crypt" or "Handout: Crypt"."""
    found = _NUMBER.match(folded(title))
    return folded(title)[found.end() if found else 0 :]


def first_few(names: Sequence[str], most: int, more: str) -> str:
    """As in "a, b and 3 more files"."""
    return listed([*names[:most], counted(len(names) - most, more)] if names[most:] else names)


def without_suffix(file: str) -> str:
    return _SUFFIX.sub("", file.rstrip("/"))


def file_name(file: str) -> str:
    """Tides, for Coast/Tides.md."""
    return without_suffix(file).rpartition("/")[2]
