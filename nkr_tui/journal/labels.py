"""Headings and short phrases that the terminal, plain mode and the browser all show."""

NO_ENCOUNTER = "No encounter is open."
NO_PARTY = "No one is here yet."
EMPTY_LOG = "Rolls and talk will appear here."
LONGEST_WAITING = "Longest without acting"
PRIVATE_ENCOUNTER = "Private: only those who are in it hear it."
ALSO_OPEN = "Also open"
BEATEN = "beaten"
WHO_IS_HERE = "Who is here"
# So that no result is told by its colour alone.
GRADE_MARKS = {
    "crit_failure": "✗✗",
    "failure": "✗",
    "mixed": "~",
    "success": "✓",
    "crit_success": "✓✓",
}

LUCK = "Luck"
LEAST_LIKELY = "Least likely moments"
SPOTLIGHT = "Spotlight"
SKILLS = "Skills"
FACES = "Faces"
NONE_USED = "none used"
NEVER_USED = "Never used"


def luck_key(mark: str) -> str:
    return f"Bars are results. {mark} is what the odds expected."


def in_session(number: int) -> str:
    return f"in session {number}"


def time_in(duration: str) -> str:
    """How far into an encounter play has got."""
    return f"{duration} in"


def presence(online: bool) -> str:
    return "here" if online else "away"


def now_heard_by(audience: str) -> str:
    return f"Not sent: you began this in private, and it would now go to {audience}."
