"""0.1.0 saved no milestones and no `told`, so the story finds them in its fixed wording."""

import re

from nkr_tui.game.entries import Entry

_FALL = re.compile(r".+(?: is downed| is dead|: none left)(?: \(tally \d+\))?|Beaten: [^(]+")


def unmarked_falls(entry: Entry) -> list[str]:
    return [detail.text for detail in entry.details if _FALL.fullmatch(detail.text)]


def told_in(entry: Entry) -> str:
    if entry.told:
        return entry.told
    if entry.roll:
        is_clash = entry.text == "clash" and not entry.roll.private_marked
        return f"{entry.who} against {entry.roll.against}" if is_clash else ""
    if entry.text.startswith("picks "):
        return f"{entry.who} {entry.text}"
    return entry.text.partition(": ")[2] if entry.text.startswith("leaves ") else ""
