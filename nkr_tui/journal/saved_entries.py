"""Entries as they are saved. Making models of a whole campaign takes several times as long."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from nkr_tui.game.entries import Entry

Saved = Mapping[str, Any]


def as_saved(entry: Entry) -> Saved:
    return entry.model_dump(mode="json", exclude_defaults=True)


def mark_of(saved: Saved, name: str) -> Any:
    return saved.get("marks", {}).get(name)


def chance_of(saved: Saved) -> float:
    """How likely its graded outcome was. It is 1 if dice did not decide that."""
    roll = saved.get("roll", {})
    if not (roll.get("grade") and roll.get("dice")):
        return 1
    outcome = roll.get("label", ""), roll["grade"]
    alike = [
        it["probability"]
        for it in roll.get("odds", ())
        if (it["label"], it.get("grade")) == outcome
    ]
    return sum_of_chances(*alike) or 1


@lru_cache(1024)
def sum_of_chances(*fractions: str) -> float:
    return float(sum(map(Fraction, fractions)))
