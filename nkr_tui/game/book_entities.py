"""What play has made of the book. The pages themselves are not in the state."""

from zlib import crc32

from nkr_tui.book.blocks import PageBlock
from nkr_tui.common.model import Line, Model, Prose
from nkr_tui.game.entities import Clock, EncounterModifier, Member
from nkr_tui.game.entity import Entity
from nkr_tui.game.seats import Audience


class BookChange(Entity):
    """An import or an edit, under its entry's id. Taken in that order, they make the book."""

    kind = "book"

    # The names of the files in `book/` that hold its pages.
    files: tuple[str, ...]


class Stocked(Entity):
    """Under a page's id, what its `nkr` blocks have put in its encounter."""

    kind = "stocked"

    # The checksum of the lines that were last run.
    lines: int = 0
    # Each thing that any version of them made, as "clock tide", with the id that it was given.
    things: tuple[tuple[str, str], ...] = ()


class Place(Entity):
    """How a page's encounter was left, under the page's id. It stays while that is prepared."""

    kind = "place"

    encounter: str
    # The name that players know it by.
    title: str = ""
    members: tuple[Member, ...] = ()
    beaten: tuple[str, ...] = ()
    beaten_members: tuple[str, ...] = ()
    modifiers: tuple[EncounterModifier, ...] = ()
    clocks: tuple[Clock, ...] = ()
    stocked: Stocked | None = None


class Appearance(Entity):
    """Where an NPC last was, under their id."""

    kind = "appearance"

    encounter: str
    title: str
    side: str = ""
    session: int


class PassagesRead(Entity):
    """Under a page's id, the checksum of each passage that has been read aloud."""

    kind = "read"

    passages: tuple[int, ...] = ()


class Handout(Entity):
    """A page as it was shown, with no secrets left in it. Its id is that of its entry."""

    kind = "handout"

    page: str
    title: str
    blocks: tuple[PageBlock, ...]
    to: Audience = None


class Pin(Entity):
    """A note or a thread from play, kept with a page or an NPC. Its id is that of its entry."""

    kind = "pin"

    # The id of a page or a character. A thread may have none.
    on: str = ""
    text: str
    is_thread: bool = False


class WrittenPin(Model):
    """A pin in an export, where a page or a character is known only by name."""

    page: Line = ""
    character: Line = ""
    text: Prose
    is_thread: bool = False
    done: bool = False


class ThreadTick(Entity):
    """Under a thread's id. It outranks the box in the page's text, so an import keeps it."""

    kind = "tick"

    done: bool


def text_checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))
