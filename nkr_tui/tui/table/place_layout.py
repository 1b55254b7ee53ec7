"""How the place in play shares the check pane's room."""

from typing import Literal

from textual.geometry import Region

# What the check pane holds: nothing worth showing, the last roll, or a check that is being made.
CheckUse = Literal["idle", "result", "busy"]

# From this width the check pane moves over the log, and the place has the middle to itself.
PLACE_HAS_COLUMN = 170
WIDEST_PLACE = 84
RESULT_HEIGHT = 12
# Of a column, for a roll to stand over the place.
LEAST_FOR_BOTH = 26


def widened(panes: dict[str, Region]) -> dict[str, Region]:
    """While a place is in play, its text needs the width more than the log does."""
    if len(panes) < 4:
        return panes
    whole = panes["check"].union(panes["log"])
    check, log = whole.split_vertical(min(whole.width * 4 // 7, WIDEST_PLACE))
    return panes | {"check": check, "log": log}


def with_place(panes: dict[str, Region], use: CheckUse) -> dict[str, Region]:
    if "check" not in panes:
        return panes
    room, log = panes["check"], panes.get("log")
    others = {name: region for name, region in panes.items() if name != "check"}
    if use == "idle":
        return others | {"place": room}
    if log and log.right >= PLACE_HAS_COLUMN:
        check, log = log.split_horizontal(
            RESULT_HEIGHT + 4 if use == "result" else log.height * 3 // 5
        )
        return others | {"place": room, "check": check, "log": log}
    if use == "result" and room.height >= LEAST_FOR_BOTH:
        check, place = room.split_horizontal(RESULT_HEIGHT)
        return others | {"check": check, "place": place}
    return panes
