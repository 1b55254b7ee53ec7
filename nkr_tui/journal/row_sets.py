"""A set of row numbers as the bits of an int, so that `&` filters and `bit_count` counts."""

from collections.abc import Iterable, Iterator
from itertools import compress, count
from typing import TypeVar

T = TypeVar("T")
RowSet = int

_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")


def rows_where(flags: Iterable[bool]) -> RowSet:
    return int(bytes(flags).translate(_TO_DIGITS)[::-1] or b"0", 2)


def rows_before(row: int) -> RowSet:
    return (1 << row) - 1


def picked(column: Iterable[T], rows: RowSet) -> Iterator[T]:
    return compress(column, f"{rows:b}"[::-1].encode().translate(_FROM_DIGITS))


def each_row(rows: RowSet) -> list[int]:
    return list(picked(count(), rows))


def has_row(rows: RowSet, row: int) -> bool:
    return bool(rows >> row & 1)


def first_row(rows: RowSet) -> int:
    return last_row(rows & -rows)


def last_row(rows: RowSet) -> int:
    return rows.bit_length() - 1
