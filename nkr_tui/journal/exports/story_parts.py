"""What every format of the story has after its sessions."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from nkr_tui.game.story import Paragraph
from nkr_tui.game.view import View
from nkr_tui.journal.prep import prep
from nkr_tui.journal.story import NOTHING_YET

StoryPart = TypeVar("StoryPart")


def to_the_end(
    parts: Iterable[StoryPart], view: View, part_of: Callable[[Iterable[Paragraph]], StoryPart]
) -> Iterator[StoryPart]:
    """The parts that tell something, and the GM's prep. Failing both, a line that says so."""
    told = False
    for part in filter(None, parts):
        told = True
        yield part
    if ending := list(prep(view)):
        yield part_of(ending)
    elif not told:
        yield part_of([Paragraph(style="narration", text=NOTHING_YET)])
