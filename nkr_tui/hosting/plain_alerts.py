"""Alerts for plain mode, at the host or over ssh. It prints no escapes, so they only ring."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from nkr_tui.plain.session import PlainSession
from nkr_tui.tui.alerts import TerminalAlerts, switch_alerts
from nkr_tui.tui.settings import load_settings, save_settings


def add_plain_alerts(
    session: PlainSession, ring: Callable[[str], object] | None, settings_file: Path
) -> None:
    """With nothing to ring, as in a script, /alerts still changes the setting."""

    def switch(text: str) -> str:
        keep = partial(save_settings, settings_file)
        return switch_alerts(text, load_settings(settings_file), keep)

    session.own_commands = {**session.own_commands, "alerts": switch}
    if ring:
        TerminalAlerts(
            session.client, ring, lambda: load_settings(settings_file).alerts, bell_only=True
        )
