"""Where the panes go at each size of terminal."""

from textual.geometry import Region

from nkr_tui.tui.pane_screen import THREE_COLUMNS, TWO_COLUMNS


def arrange(width: int, height: int, front: str, tab: str, maximised: bool) -> dict[str, Region]:
    """The panes in sight. `front` had the focus last, and `tab` is the last such but the log."""
    if maximised or width < TWO_COLUMNS:
        return {front: Region(0, 0, width, height)}
    if width < THREE_COLUMNS:
        left = max(width * 21 // 40, 38)
        return {tab: Region(0, 0, left, height), "log": Region(left, 0, width - left, height)}
    left = min(width * 27 // 100, 48)
    middle = min(width * 77 // 200, 64)
    upper = (height - 1) // 2
    return {
        "encounter": Region(0, 0, left, upper),
        "party": Region(0, upper, left, height - upper),
        "check": Region(left, 0, middle, height),
        "log": Region(left + middle, 0, width - left - middle, height),
    }
