"""Lengths of time in the story, as typed and as shown."""

import re

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted

_UNITS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_AMOUNT = (
    r"([0-9]{1,6}(?:\.[0-9]{1,3})?)\s*"
    r"(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?)(?![a-z])[\s,]*"
)


def read_duration(text: str) -> float:
    typed = text.strip().lower()
    seconds = sum(float(amount) * _UNITS[unit[0]] for amount, unit in re.findall(_AMOUNT, typed))
    if re.sub(_AMOUNT, "", typed) or not seconds:
        raise Refusal(f"{quoted(text)} is not a length of time. Try 30s, 10m, 1h30m or 2d.")
    return seconds


def write_duration(seconds: float) -> str:
    parts = []
    left = round(seconds, 1)
    for unit, size in list(_UNITS.items())[1:-1]:
        whole, left = divmod(left, size)
        if whole:
            parts.append(f"{whole:.0f}{unit}")
    if left or not parts:
        parts.append(f"{round(left, 1):g}s")
    return " ".join(parts)
