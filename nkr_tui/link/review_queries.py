"""Questions about the past. Each is answered with only what the asker may see.

The long ones are answered a few whole sessions at a time. That lets a screen show progress, in a
unit that says nothing of how many secrets there are.
"""

from pydantic import Field

from nkr_tui.common.text import counted
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Change
from nkr_tui.game.story import Paragraph
from nkr_tui.journal.filters import Filters
from nkr_tui.journal.outline import SessionOutline
from nkr_tui.journal.roll_counts import RollCounts
from nkr_tui.link.queries import HistoryPage, Query, Response


class Sessions(Response):
    """Newest first."""

    outlines: tuple[SessionOutline, ...]
    # The session to ask from next, or 0 when there are no more.
    rest: int


class ListSessions(Query[Sessions]):
    """From one session, else the newest, backwards."""

    start: int | None = Field(default=None, ge=1)
    just_one: bool = False


class Hits(Response):
    """Newest first."""

    entries: tuple[Entry, ...]
    count: int
    # The newest session that has yet to be indexed, or 0 when all were searched.
    rest: int = 0

    @property
    def complete(self) -> bool:
        return not self.rest

    @property
    def more(self) -> bool:
        return self.count > len(self.entries)

    @property
    def words(self) -> str:
        words = counted(self.count, "entry matches", "entries match")
        return words if self.complete else f"{words} so far"


class Search(Query[Hits]):
    filters: Filters
    # Index a little more first. Else it answers at once, from the sessions that are indexed.
    read_on: bool = False
    # Else it stops once it has more hits than the limit, which for a common word is far sooner.
    count_all: bool = True
    before: int | None = None
    limit: int = Field(default=30, ge=1, le=500)


class Moment(Response):
    changes: tuple[Change, ...]


class Replay(Query[Moment]):
    """The state just after an entry, as changes to the state at another, or to an empty one."""

    entry: int
    since: int | None = None


class Counted(Response):
    """From the last session backwards."""

    tally: RollCounts
    # The last session of those still to be counted, or 0 when there are none.
    rest: int


class CountRolls(Query[Counted]):
    first: int = Field(ge=1)
    last: int = Field(ge=1)


class Read(Query[HistoryPage]):
    """The entries after one, of one session or of all."""

    after: int = 0
    session: int | None = None
    limit: int = Field(default=500, ge=1, le=2000)


class Told(Response):
    paragraphs: tuple[Paragraph, ...] = ()
    # The session to ask from next, or 0 when there are no more.
    rest: int = 0


class TellStory(Query[Told]):
    first: int = Field(ge=1)
    last: int = Field(ge=1)
    # For the GM, end with what the next session starts from.
    with_prep: bool = False


class TellMissed(Query[Told]):
    """What happened between the asker's last visit and this one."""
