"""Alerting someone through their terminal: its bell, its title and its notification."""

import time
from collections.abc import Callable
from math import inf

from nkr_tui.common.text import printable, yes_or_no
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Goodbye, Update
from nkr_tui.present.alerts import Alert, Alerts
from nkr_tui.tui.settings import Settings

BELL = "\a"
SAVE_TITLE = "\x1b[22;2t"
# A terminal that cannot save a title goes back to its usual one when given none.
RESTORE_TITLE = "\x1b]2;\x1b\\\x1b[23;2t"
# A run of whispers rings once.
QUIET_SECONDS = 2
LONGEST_TEXT = 120


def switch_alerts(text: str, settings: Settings, save: Callable[[Settings], None]) -> str:
    """/alerts."""
    if text:
        save(settings := settings.but(alerts=yes_or_no(text, "/alerts")))
    return f"Alerts are {'on' if settings.alerts else 'off'}."


class TerminalAlerts:
    def __init__(
        self,
        client: Client,
        write: Callable[[str], object],
        enabled: Callable[[], bool],
        bell_only: bool = False,
    ) -> None:
        self._client = client
        self._write = write
        self._enabled = enabled
        self._bell_only = bell_only
        self._alerts = Alerts()
        self._rang = -inf
        self._marked = False
        # What already waits is on the first screen, and needs no alert.
        self._alerts.take(Update(welcome=client.view.seat), client.view)
        client.listeners.append(self._hear)

    def seen(self) -> None:
        """Its user is back, or is leaving."""
        if self._marked:
            self._marked = False
            self._write(RESTORE_TITLE)

    def _hear(self, message: Update | Goodbye) -> None:
        alert = isinstance(message, Update) and self._alerts.take(message, self._client.view)
        if alert and self._enabled():
            self._show(alert)

    def _show(self, alert: Alert) -> None:
        if ringing := time.monotonic() - self._rang > QUIET_SECONDS:
            self._rang = time.monotonic()
            self._write(BELL)
        if self._bell_only:
            return
        title = _command(2, f"● {alert.title} · {self._client.view.campaign.name}")
        # Some terminals read a notification that starts with a number as another command.
        notification = _command(9, f"{alert.title}: {alert.text}")
        self._write(SAVE_TITLE * (not self._marked) + title + notification * ringing)
        self._marked = True


def _command(number: int, text: str) -> str:
    """With no control character left in it, the text cannot end the sequence or start another."""
    return f"\x1b]{number};{' '.join(printable(text).split())[:LONGEST_TEXT]}\x1b\\"
