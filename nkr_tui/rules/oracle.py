"""The d10 that answers questions about the world."""

from functools import cache

from nkr_tui.rules.tables import RandomTable, make_table

_GRADIENT = (
    "The worst case",
    "Very bad",
    "Bad",
    "Poor",
    "Middling, on the bad side",
    "Middling, on the good side",
    "Fair",
    "Good",
    "Very good",
    "The best case",
)


@cache
def gradient() -> RandomTable:
    return make_table("gradient", [("", label) for label in _GRADIENT])


def oracle_table(likelihood: int | None) -> RandomTable:
    """Yes on the top `likelihood` faces, since high is good on every other roll."""
    if likelihood is None:
        return gradient()
    answers = ["Yes" if face > 10 - likelihood else "No" for face in range(1, 11)]
    return make_table(f"Yes on {11 - likelihood} or more", [("", answer) for answer in answers])
