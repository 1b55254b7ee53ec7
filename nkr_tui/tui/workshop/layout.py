"""Where the workshop's panes go at each size of terminal."""

from textual.geometry import Region

from nkr_tui.tui.pane_screen import THREE_COLUMNS, TWO_COLUMNS

# With their frames: the bars and a legend, and a fight with its answer.
CHART_HEIGHT, FIGHT_HEIGHT = 16, 12


def arrange(width: int, height: int, front: str) -> dict[str, Region]:
    if width < TWO_COLUMNS:
        if front != "game" or height < CHART_HEIGHT + 8:
            return {front: Region(0, 0, width, height)}
        upper = height - CHART_HEIGHT
        return {"game": Region(0, 0, width, upper), "odds": Region(0, upper, width, CHART_HEIGHT)}
    left = min(max(width * 30 // 100, 32), 50)
    right = width - left
    places = {"game": Region(0, 0, left, height)}
    if width >= THREE_COLUMNS and height >= CHART_HEIGHT + FIGHT_HEIGHT:
        lower = FIGHT_HEIGHT + 3 * (height > 44)
        upper, fight = height - lower, min(right * 45 // 100, 52)
        return places | {
            "odds": Region(left, 0, right, upper),
            "fight": Region(left, upper, fight, lower),
            "advice": Region(left + fight, upper, right - fight, lower),
        }
    if front == "game":
        return places | {"odds": Region(left, 0, right, height)}
    if front == "odds":
        return {"odds": Region(0, 0, width, height)}
    if height < FIGHT_HEIGHT + 5:
        return places | {front: Region(left, 0, right, height)}
    return places | {
        "fight": Region(left, 0, right, FIGHT_HEIGHT),
        "advice": Region(left, FIGHT_HEIGHT, right, height - FIGHT_HEIGHT),
    }
