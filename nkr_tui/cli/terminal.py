"""Getting the terminal and this process ready for the screen."""

import sys
from pathlib import Path

from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.config import config_folder
from nkr_tui.ui.settings import prepare_for_textual


def ready_for_screen(instead: str) -> Path:
    """Call this before the app is imported. Returns the user's settings file."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal(f"The screen needs a terminal. For a pipe, use {instead}.")
    settings_file = config_folder() / "settings.json"
    prepare_for_textual(settings_file)
    return settings_file
