"""A character's tracks: where they stand on each, and moving them."""

from typing import NamedTuple

from nkr_tui.common.text import fold, signed
from nkr_tui.game.characters import Character, Score
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.tracks import Level, Track


class Gauge(NamedTuple):
    """One track on one sheet."""

    # At this character's size.
    track: Track
    value: int

    @property
    def name(self) -> str:
        return self.track.name

    @property
    def size(self) -> int:
        return self.track.size

    @property
    def level(self) -> Level | None:
        return self.track.level_at(self.value)

    @property
    def out(self) -> str:
        """Past a level that puts someone out, they stay out."""
        reached = self.track.reached(self.value)
        return reached[-1].label if any(level.out for level in reached) else ""

    @property
    def is_low(self) -> bool:
        """Whether it has reached a level that is no bonus."""
        return bool(self.level and self.level.modifier <= 0)

    @property
    def numbers(self) -> str:
        return f"{self.value}/{self.size}"

    @property
    def text(self) -> str:
        return f"{self.name} {self.numbers}"


def _score(character: Character, name: str) -> Score | None:
    return next((score for score in character.tracks if fold(score.name) == fold(name)), None)


def gauge_on(character: Character, track: Track) -> Gauge:
    score = _score(character, track.name)
    own = track.resized(score.size) if score and score.size else track
    return Gauge(own, own.clamped(score.value) if score else own.start)


def _tracks_of(character: Character, ruleset: Ruleset) -> list[Track]:
    return [it for it in ruleset.tracks if it.is_on(character.npc) and not character.partial]


def gauges(character: Character, ruleset: Ruleset) -> list[Gauge]:
    """The tracks on this sheet. The players' copy of an NPC has none."""
    return [gauge_on(character, track) for track in _tracks_of(character, ruleset)]


def gauge_of(character: Character, ruleset: Ruleset, name: str) -> Gauge | None:
    return next((it for it in gauges(character, ruleset) if fold(it.name) == fold(name)), None)


def set_track(character: Character, track: Track, value: int, size: int = 0) -> Character:
    """With `size`, that becomes their own. A group's track is that of the one in front."""
    gauge, old = gauge_on(character, track), _score(character, track.name)
    size = size if size not in (0, gauge.size) else old.size if old else 0
    own = track.resized(size or track.size)
    moved = Gauge(own, own.clamped(value))
    if moved == gauge:
        return character
    if moved.out and character.count > 1:
        character, moved = character.but(count=character.count - 1), Gauge(own, own.start)
    score = Score(name=track.name, value=moved.value, size=size, out=moved.out)
    scores = [score if it is old else it for it in character.tracks]
    return character.but(tracks=tuple(scores if old else (*scores, score)))


def change_track(character: Character, ruleset: Ruleset, name: str, by: int) -> Character:
    """It stops at the ends, and does nothing to a sheet that has no such track."""
    for track in _tracks_of(character, ruleset):
        if fold(track.name) == fold(name):
            return set_track(character, track, gauge_on(character, track).value + by)
    return character


def with_tracks_rested(character: Character, ruleset: Ruleset, afresh: bool = False) -> Character:
    """With `afresh`, each goes back to its start, whatever a rest would do."""
    for track in _tracks_of(character, ruleset):
        own, value = gauge_on(character, track)
        character = set_track(character, track, own.start if afresh else own.rested(value))
    return character


def under_ruleset(character: Character, ruleset: Ruleset) -> Character:
    """After a change of rules, every number is kept, and the new levels say who is out."""
    out = {fold(gauge.name): gauge.out for gauge in gauges(character, ruleset)}
    scores = (score.but(out=out.get(fold(score.name), "")) for score in character.tracks)
    return character.but(tracks=tuple(scores))


def moved_gauges(
    before: Character, after: Character, ruleset: Ruleset
) -> list[tuple[Gauge, Gauge]]:
    pairs = zip(gauges(before, ruleset), gauges(after, ruleset), strict=True)
    return [(old, new) for old, new in pairs if old != new]


def track_news(
    before: Character, after: Character, ruleset: Ruleset
) -> tuple[list[str], list[str]]:
    """What anyone who sees them would know, and then the numbers, which for an NPC are the GM's.

    A group's losses are not told here: its count says them.
    """
    seen, numbers = [], []
    for old, new in moved_gauges(before, after, ruleset):
        was, now = (
            it.out if after.npc else it.level.label if it.level else "" for it in (old, new)
        )
        if was != now:
            seen.append(after.is_now(now or f"no longer {was}"))
        if (before.count, old.size) == (after.count, new.size):
            level = f", {new.level.label}" if new.level and new.level.label != now else ""
            numbers.append(f"{after.name}: {new.text} ({signed(new.value - old.value)}){level}")
    return seen, numbers
