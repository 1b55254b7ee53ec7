"""Saying how far a long job has got."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

T = TypeVar("T")

# Given words that take the place of the last ones. Empty words clear them away.
ShowProgress = Callable[[str], None]


def unshown(words: str) -> None:
    """For a job that no one is watching."""


def tracked(
    things: Iterable[T], count: int, doing: str, show: ShowProgress
) -> Generator[T, None, None]:
    """The things, of which there are `count`, with the share that is done shown as they go by."""
    shown = -1
    try:
        for done, thing in enumerate(things):
            if (share := 100 * done // count) != shown:
                show(f"{doing}: {(shown := share)}%")
            yield thing
    finally:
        show("")
