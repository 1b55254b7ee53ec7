"""What an outcome, a row of a reading or a stunt does to a track."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import did_you_mean, fold, plain_signs, quoted, signed
from nkr_tui.rules.check import Role, Terms
from nkr_tui.rules.tracks import LARGEST_TRACK, Track

MOST_EFFECTS = 10


def _tidy_change(value: object) -> int | str:
    """A number, even one in quotes, or a reading's name with a sign before it."""
    text = plain_signs(str(value)).strip() if type(value) in (int, str) else ""
    if re.fullmatch(r"[-+]?[0-9]{1,9}", text):
        if not 0 < abs(int(text)) <= LARGEST_TRACK:
            raise ValueError(f"it should be from 1 to {LARGEST_TRACK}, up or down")
        return int(text)
    if named := re.fullmatch(r"([-+]?)\s*(\w.*)", text):
        return (named[1] or "+") + named[2]
    raise ValueError('it should be a whole number, or a reading as in "-damage"')


class TrackEffect(Model):
    who: Role = "actor"
    track: Name
    change: Annotated[int | str, BeforeValidator(_tidy_change)]
    when: Literal["always", "fight"] = "always"
    # Whether the other side's weapon adds to the amount, and the armour of `who` takes from it.
    weapons: bool = False

    @property
    def reading(self) -> str:
        return self.change[1:] if isinstance(self.change, str) else ""

    @property
    def sign(self) -> int:
        return -1 if str(self.change).startswith("-") else 1

    def happens(self, terms: Terms) -> bool:
        someone = self.who == "actor" or terms.opponent is not None or terms.harm is not None
        return someone and (self.when == "always" or terms.fight)

    @property
    def amount(self) -> str:
        change = self.change
        return signed(change) if isinstance(change, int) else change.replace("-", "−", 1)

    def words(self) -> str:
        """As in "the opponent's HP −damage"."""
        arms = ", with weapon and armour" if self.weapons else ""
        fight = " in a fight" if self.when == "fight" else ""
        return f"the {self.who}'s {self.track} {self.amount}{fight}{arms}"


Effects = Annotated[tuple[TrackEffect, ...], Field(max_length=MOST_EFFECTS)]


def track_called(name: str, tracks: Sequence[Track]) -> Track:
    for track in tracks:
        if fold(track.name) == fold(name):
            return track
    hint = did_you_mean(name, (track.name for track in tracks)) or " Add it under [[tracks]]."
    raise Refusal(f"there is no track {quoted(name)}.{hint}")


def check_effects(
    effects: Effects, tracks: Sequence[Track], readings: Sequence[str], place: str
) -> None:
    for number, effect in enumerate(effects, 1):
        with placed(f"{place}, effects {number}"):
            track_called(effect.track, tracks)
            if effect.reading and fold(effect.reading) not in map(fold, readings):
                hint = did_you_mean(effect.reading, readings)
                raise Refusal(f"there is no reading {quoted(effect.reading)}.{hint}")
