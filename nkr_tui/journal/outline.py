"""A session in brief: when it was, who played, its encounters and its highlights."""

from collections.abc import Iterator
from datetime import datetime

from nkr_tui.common.model import Model
from nkr_tui.common.text import counted
from nkr_tui.game.entries import Entry
from nkr_tui.journal.wording import wording
from nkr_tui.rules.check import Grade, percent
from nkr_tui.rules.durations import write_duration


class EncounterOutline(Model):
    title: str
    # The id of the entry that opens it.
    entry: int
    rolls: int


class Highlight(Model):
    entry: int
    line: str
    grade: Grade | None


class SessionOutline(Model):
    number: int
    heading: str
    summary: str
    started: float
    seconds: float
    players: tuple[str, ...]
    characters: tuple[str, ...]
    rolls: int
    # The ids of its first and last entries.
    first: int
    last: int
    scenes: tuple[EncounterOutline, ...]
    highlights: tuple[Highlight, ...]

    @property
    def facts(self) -> str:
        length = write_duration(max(round(self.seconds / 60), 1) * 60)
        return f"{day(self.started)} · {length} · {counted(self.rolls, 'roll')}"

    @property
    def company(self) -> str:
        return " · ".join(", ".join(names) for names in (self.players, self.characters) if names)


def day(at: float) -> str:
    moment = datetime.fromtimestamp(at)
    return f"{moment.day} {moment:%b %Y}"


def time_of_day(at: float) -> str:
    return datetime.fromtimestamp(at).time().isoformat("minutes")


def in_a_line(entry: Entry) -> str:
    star = "★ " if entry.starred else ""
    if not (entry.roll and entry.roll.label):
        return star + " ".join(str(next(wording(entry))).split())
    chance = entry.roll.chance
    odds = "" if chance is None else f" ({percent(chance)} chance)"
    return f"{star}{entry.headline}{odds}"


def outline_lines(outline: SessionOutline) -> Iterator[str]:
    yield f"{outline.heading} ({outline.facts})"
    titles = ", ".join(encounter.title for encounter in outline.scenes)
    lines = (outline.company, outline.summary, titles and f"Encounters: {titles}")
    for line in filter(None, (*lines, *(it.line for it in outline.highlights))):
        yield f"    {' '.join(line.split())}"
