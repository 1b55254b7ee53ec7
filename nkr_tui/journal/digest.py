"""A session in brief: when it was, who played, its scenes and its highlights."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from heapq import nsmallest

from nkr_tui.game.entities import Character
from nkr_tui.game.entries import PLAY, ROLLS, Entry
from nkr_tui.game.seats import GM
from nkr_tui.game.visibility import entity_for
from nkr_tui.journal.filters import session_of
from nkr_tui.journal.index import Sight, Spot
from nkr_tui.journal.tally import UNLIKELY
from nkr_tui.journal.wording import wording
from nkr_tui.rules.check import percent
from nkr_tui.rules.durations import write_duration
from nkr_tui.rules.model import Model
from nkr_tui.rules.text import counted

MOST_HIGHLIGHTS = 3


class Chapter(Model):
    title: str
    # The id of the entry that opens it.
    entry: int
    rolls: int


class Digest(Model):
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
    scenes: tuple[Chapter, ...]
    highlights: tuple[Entry, ...]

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
    return f"{datetime.fromtimestamp(at):%H:%M}"


def in_a_line(entry: Entry) -> str:
    if not (entry.roll and entry.roll.label):
        return "★ " * entry.starred + " ".join(str(next(wording(entry))).split())
    chance = entry.roll.chance
    odds = "" if chance is None else f" ({percent(chance)} chance)"
    return f"{'★ ' * entry.starred}{entry.headline}{odds}"


def digest_lines(digest: Digest) -> Iterator[str]:
    yield f"{digest.heading} ({digest.facts})"
    scenes = ", ".join(scene.title for scene in digest.scenes)
    lines = (digest.company, digest.summary, scenes and f"Scenes: {scenes}")
    for line in filter(None, (*lines, *map(in_a_line, digest.highlights))):
        yield f"    {' '.join(line.split())}"


def digest(number: int, spots: Sequence[Spot], sight: Sight) -> Digest:
    """From the session's entries that the seat can see, oldest first."""
    cards = [leaf.cards[row] for leaf, row in spots]
    # The GM's prep can come days later, so only play in the open dates a session.
    played = [
        (spot, card)
        for spot, card in zip(spots, cards, strict=True)
        if card.kind in PLAY and card.audience is None
    ]
    times = [leaf.times[row] for (leaf, row), _ in played] or [spots[0].leaf.times[spots[0].row]]
    actors = (sight.state.get(Character, id) for id in dict.fromkeys(c.actor for _, c in played))
    party = (c for c in actors if c and not c.npc and entity_for(sight.seat, c, sight.state))
    session = session_of(number, sight.state)
    return Digest(
        number=number,
        heading=session.heading,
        summary=session.summary,
        started=min(times),
        seconds=max(times) - min(times),
        players=tuple(sorted({card.author for _, card in played} - {"", GM.name})),
        characters=tuple(sorted(character.name for character in party)),
        rolls=sum(card.kind in ROLLS for card in cards),
        first=spots[0].id,
        last=spots[-1].id,
        scenes=tuple(_chapters(spots)),
        highlights=tuple(map(sight.entry, _highlights(spots, sight))),
    )


def _chapters(spots: Sequence[Spot]) -> Iterator[Chapter]:
    """An encounter that runs over from the last session opens this one's outline."""
    openings: list[tuple[str, int]] = []
    rolls: list[int] = []
    for leaf, row in spots:
        kind, scene = leaf.cards[row].kind, leaf.places[row].scene
        if kind == "scene" or (scene and not openings and kind in PLAY):
            openings.append((scene, leaf.ids[row]))
            rolls.append(0)
        if rolls and scene and kind in ROLLS:
            rolls[-1] += 1
    for (title, entry), count in zip(openings, rolls, strict=True):
        yield Chapter(title=title, entry=entry, rolls=count)


def _highlights(spots: Sequence[Spot], sight: Sight) -> list[Spot]:
    """What was starred, and then the checks that were least likely to end as they did."""
    ranked = []
    for at, (leaf, row) in enumerate(spots):
        mark, chance = sight.marks.get(leaf.ids[row]), leaf.chances[row]
        starred = bool(mark and mark.starred)
        surprise = chance <= UNLIKELY and leaf.cards[row].kind == "check"
        if (starred or surprise) and not (mark and mark.struck):
            ranked.append((not starred, chance, at))
    return [spots[at] for at in sorted(at for *_, at in nsmallest(MOST_HIGHLIGHTS, ranked))]
