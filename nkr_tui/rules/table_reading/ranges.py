"""The numbers that a row is drawn on, in the ways that tables print them."""

import re
from functools import lru_cache
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import plain_signs, quoted

_RARER_DASHES = str.maketrans(dict.fromkeys("‒―－～〜", "-"))
_NUMBER = r"[-+]?[0-9]{1,4}"
_TO = r"(?:--?| ?(?:to|bis|\.\.\.?|…|~) ?| - |- )"
_CLOSED = rf"{_NUMBER}(?:{_TO}{_NUMBER})?"
# The 500 of "1,500 gold" is not a second number.
_LIST = rf"{_CLOSED}(?:(?:, ?| or | & )(?!(?!100)[0-9]{{3}}){_CLOSED}){{0,20}}"
_OR_LESS = rf"(?:≤|<=?|up to|under|below|less than) ?{_NUMBER}|{_NUMBER}" + (
    r"(?: (?:or|and) (?:less|lower|fewer|below|under)|-(?![-0-9]| [0-9]))"
)
_OR_MORE = rf"(?:≥|>=?|over|above|more than) ?{_NUMBER}|{_CLOSED}" + (
    r"(?: (?:or|and) (?:more|higher|greater|above|over|up)|\+)"
)
RANGE = rf"(?i:{_OR_MORE}|{_OR_LESS}|{_LIST})"

# What spreadsheets make of 1-3: 3-Jan, Jan-03, 01. Mär, 1/3/2027, 2027-01-03 or 1月3日.
_MONTH = (
    r"(?:jan|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[iy]|ju[nli]|a[ugo]|se[pt]|o[ckut]t|nov|d[eéi][cz]|ene)"
)
_DASHED_DATE = (
    rf"(?i:[0-9]{{1,2}}[-/]{_MONTH}[^\W\d]{{0,2}}\.?(?:[-/][0-9]{{2,4}})?"
    rf"|{_MONTH}[^\W\d]{{0,2}}\.?[-/][0-9]{{1,4}}"
    r"|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|[0-9]{1,2}月[0-9]{1,2}日)"
)
# A date that has lost its format is a count of days since 1900.
_DATE_CELL = re.compile(
    rf"(?:{_DASHED_DATE}|(?i:[0-9]{{1,2}}\. ?{_MONTH}[^\W\d]{{0,2}}\.?))(?:[ T][0-9:]+(?: [AP]M)?)?"
    r"|[345][0-9]{4}"
)
_RANGE_CELL = re.compile(RANGE)
_RANGED_LINE = re.compile(
    rf"(?:\*\*|[(\[#])?({_DASHED_DATE}|{RANGE})%?"
    r"(?: ?(?:\.\)|[:)\]=|;、]|[.,](?![0-9.]))(?:\*\*)? ?(?:- )?|(?:\*\*[.:]?)? (?:[-=]> |- )?"
    r"|-(?=[^\W\d]))(?=\S)"
)


class RowRange(NamedTuple):
    """An end that is None runs to the end of the dice."""

    low: int | None
    high: int | None

    @property
    def start(self) -> int:
        return (self.high or 0) if self.low is None else self.low

    @property
    def end(self) -> int:
        return (self.low or 0) if self.high is None else self.high


def plain_dashes(text: str) -> str:
    """The same number of characters, with every kind of dash as a hyphen."""
    return text if text.isascii() else plain_signs(text).translate(_RARER_DASHES)


def _tidy(cell: str) -> str:
    text = " ".join(plain_dashes(cell).split()).strip("#()[].:%*† ")
    # A column formatted with decimals saves 2 as 2.0.
    return re.sub(r" ?- ?", "-", re.sub(r"^([0-9]+)\.00?$", r"\1", text)).replace(" +", "+")


@lru_cache(maxsize=4096)
def is_range(cell: str) -> bool:
    return len(cell) < 100 and bool(_RANGE_CELL.fullmatch(_tidy(cell)))


def is_date(cell: str) -> bool:
    return bool(_DATE_CELL.fullmatch(cell))


def is_range_or_date(cell: str) -> bool:
    return is_range(cell) or is_date(cell)


def split_range(line: str) -> tuple[str, str]:
    """The range that a line opens with, if any, and the rest of it."""
    found = _RANGED_LINE.match(plain_dashes(line[:200]))
    if not found:
        return "", line
    rest = line[found.end() :]
    if found[0].count("**") == 1:  # the bold runs on past the number
        rest = rest.replace("**", "", 1)
    return line[found.start(1) : found.end(1)], rest


@lru_cache(maxsize=4096)
def read_spans(cell: str) -> tuple[RowRange, ...]:
    """One span, or for a list such as 1,3,5 several."""
    if is_date(cell):
        raise Refusal(
            f"{quoted(cell)} looks like a range that a spreadsheet turned into a date. "
            "Format the column as text and type it again, or write ranges as 1 to 3."
        )
    if not is_range(cell):
        raise Refusal(f"{quoted(cell)} is not a range. Write it as 4 or 1-6.")
    text = _tidy(cell).lower()
    first = int(re.findall(_NUMBER, text)[0])
    exclusive = bool(re.match("[<>](?!=)|under|below|less|over|above|more", text))
    if re.fullmatch(_OR_LESS, text):
        return (RowRange(None, first - 1 if exclusive else first),)
    if re.fullmatch(_OR_MORE, text):
        return (RowRange(first + 1 if exclusive else first, None),)
    spans: list[RowRange] = []
    for part in re.split(", ?| or | & ", text):
        low, high = _ends(part)
        if spans and spans[-1].end + 1 == low:
            low = spans.pop().start
        spans.append(RowRange(low, high))
    return tuple(spans)


def _ends(text: str) -> tuple[int, int]:
    found = re.fullmatch(rf"({_NUMBER})(?:(?:-|{_TO})({_NUMBER}))?", text)
    if not found:
        raise Refusal(f"{quoted(text)} is not a range. Write it as 4 or 1-6.")
    low, high = int(found[1]), int(found[2] or found[1])
    if low >= 0 and "--" in text:  # a long dash typed as two short ones
        high = -high
    if low > 0 and high == 0:  # 96-00 ends at 100, and 9-0 at 10
        high = 10 ** max(len(found[2]), len(str(low)))
    if low > high:
        raise Refusal(f"The range {low}-{high} runs backwards.")
    return low, high


def outer_ends(cell: str) -> tuple[int, int] | None:
    """The first and last number of a range, or None if it cannot be read."""
    try:
        spans = read_spans(cell)
    except Refusal:
        return None
    return spans[0].start, spans[-1].end


def starts_again(first: str, last: str, following: str) -> bool:
    """Whether a range opens a new table, after rows that rose from `first` to `last`."""
    start, end, new = outer_ends(first), outer_ends(last), outer_ends(following)
    if not (start and end and new) or (new == (0, 0) and end[1] in (9, 99, 999)):
        return False
    rose = start[0] < end[0]
    return end == (0, 0) or (rose and new[0] < end[0] and new[0] <= max(start[0], 3))
