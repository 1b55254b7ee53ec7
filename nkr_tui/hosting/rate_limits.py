"""How fast a guest may send commands, join, and try codes."""

import time
from math import inf

COMMAND_BURST = 60
COMMANDS_PER_SECOND = 10
JOIN_BURST = 20
LONGEST_WAIT = 8
MEMORY_SECONDS = 600
MOST_REMEMBERED = 4096

Origin = tuple[str, str]  # (address, login)


class RateLimit:
    """A burst of commands goes at once. Later ones are delayed, and none is lost."""

    def __init__(self) -> None:
        self._due = -inf

    def wait(self, now: float) -> float:
        self._due = max(self._due, now - COMMAND_BURST / COMMANDS_PER_SECOND)
        self._due += 1 / COMMANDS_PER_SECOND
        return max(0, self._due - now)


class JoinLimits:
    """Joining costs the host far more than a command. After a burst, one a second is allowed."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}

    def refuses(self, login: str, now: float) -> bool:
        due = max(self._due.get(login, -inf), now - JOIN_BURST) + 1
        if due <= now:
            self._due[login] = due
        return due > now


class Throttle:
    """Each wrong code doubles the wait before the next is looked at.

    It never locks anyone out, because behind a tunnel a stranger shares the players' address.
    """

    def __init__(self) -> None:
        self._failures: dict[Origin, tuple[int, float]] = {}

    def wait(self, source: Origin) -> float:
        failures = self._count(source)
        return min(LONGEST_WAIT, 2.0 ** min(failures - 2, 10)) if failures else 0

    def record(self, source: Origin, passed: bool) -> None:
        failures = self._count(source) + 1
        self._failures.pop(source, None)
        if not passed:
            self._failures[source] = failures, time.monotonic()
        if len(self._failures) > MOST_REMEMBERED:
            del self._failures[next(iter(self._failures))]

    def _count(self, source: Origin) -> int:
        failures, last = self._failures.get(source, (0, 0))
        return failures if time.monotonic() - last < MEMORY_SECONDS else 0
