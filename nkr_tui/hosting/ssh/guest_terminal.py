"""A guest's terminal, as far as ssh describes it."""

from collections.abc import Mapping

# The only variables that a client can set, and even these are read here and not passed on.
ACCEPTED_VARIABLES = ("COLORTERM", "NO_COLOR")
# ssh seldom sends COLORTERM, so the terminal's name has to tell.
TRUECOLOR_TERMINALS = ("direct", "kitty", "ghostty", "alacritty", "wezterm", "foot", "contour")
BASIC_TERMINALS = ("linux", "vt", "ansi", "cons")
WIDEST, TALLEST = 500, 200

# Back to the title from before an alert, and out of synchronised output, bracketed paste, mouse
# reports and the alternate screen.
RESTORE = (
    b"\x1b[23;2t"
    b"\x1b[?2026l\x1b[?2004l\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[0m\x1b[?1049l\x1b[?25h"
)


def clamped(width: int, height: int) -> tuple[int, int]:
    """A size of 0 means that the client does not know."""
    return max(20, min(width or 80, WIDEST)), max(6, min(height or 24, TALLEST))


def colour_environment(term: str, sent: Mapping[str, str]) -> dict[str, str]:
    if sent.get("COLORTERM") in ("truecolor", "24bit") or any(
        name in term for name in TRUECOLOR_TERMINALS
    ):
        depth = "truecolor"
    else:
        depth = "standard" if term.startswith(BASIC_TERMINALS) else "256"
    return {"TEXTUAL_COLOR_SYSTEM": depth} | ({"NO_COLOR": "1"} if sent.get("NO_COLOR") else {})
