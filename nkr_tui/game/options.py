"""The campaign's switches."""

# What holds while each switch is yes.
OPTIONS = {
    "trust": "players roll their own checks and type real dice",
    "stats": "a stat adds a die on the scale of 1–10",
    "legendary": "a legendary skill adds a die on the scale of 1–10",
}

_WHEN_OFF = {
    "trust": "the GM rolls players' checks, and only the GM types real dice",
    "stats": "a stat adds no die on the scale of 1–10",
    "legendary": "a legendary skill adds no extra die on the scale of 1–10",
}


def option_words(key: str, on: bool) -> str:
    """A switch and what holds while it is set so."""
    return f"{key}=yes: {OPTIONS[key]}" if on else f"{key}=no: {_WHEN_OFF[key]}"
