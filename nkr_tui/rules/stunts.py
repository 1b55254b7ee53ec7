"""The stunts that a ruleset names: what each costs, and what it does."""

from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Discriminator, Field, Tag

from nkr_tui.common.model import Model, Name
from nkr_tui.common.text import signed
from nkr_tui.rules.check import NET_LIMIT
from nkr_tui.rules.effects import Effects, TrackEffect
from nkr_tui.rules.tracks import LARGEST_TRACK

Price = Annotated[int, Field(ge=0, le=NET_LIMIT)]


class TrackCost(Model):
    """What the actor pays, whatever the dice show."""

    track: Name
    change: int = Field(ge=-LARGEST_TRACK, le=LARGEST_TRACK)

    @cached_property
    def effect(self) -> TrackEffect:
        return TrackEffect(track=self.track, change=self.change)


def _paid_in(cost: object) -> str:
    return "on a track" if isinstance(cost, dict | TrackCost) else "in dice"


Cost = Annotated[
    Annotated[Price, Tag("in dice")] | Annotated[TrackCost, Tag("on a track")],
    Discriminator(_paid_in),
]


class StuntRule(Model):
    # With none, it costs the ruleset's `stunt_cost`.
    cost: Cost | None = None
    bonus: Price = 0
    # These happen on a success.
    effects: Effects = ()

    @property
    def paid(self) -> str:
        """What it costs on a track, as in "Stress +1", or nothing."""
        cost = self.cost
        return f"{cost.track} {signed(cost.change)}" if isinstance(cost, TrackCost) else ""

    def words(self) -> str:
        """What it does to tracks, if anything."""
        paid = [f"costs {self.paid}"] if self.paid else []
        return "; ".join([*paid, *(effect.words() for effect in self.effects)])


def _spelled_out(stunt: object) -> object:
    return stunt if isinstance(stunt, dict | StuntRule) else {"cost": stunt}


NamedStunt = Annotated[StuntRule, BeforeValidator(_spelled_out)]
