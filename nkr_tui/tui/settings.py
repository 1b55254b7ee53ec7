"""One seat's preferences. This is read before Textual is imported."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import validated

Colours = Literal["auto", "truecolor", "256", "none"]


class Settings(Model):
    theme: Name = "lantern"
    colours: Colours = "auto"
    dice_reveal: bool = True
    # Whether what waits for this seat rings the bell, marks the title and sends a notification.
    alerts: bool = True
    # Whether a player's letter keys act at once, as a GM's do, and not after Enter.
    instant_keys: bool = False
    # Keys that replace the usual ones, by the id of their action.
    keys: dict[Name, Name] = Field(default_factory=dict)


def read_settings(path: Path | None) -> Settings:
    if path is None or not path.exists():
        return Settings()
    try:
        return validated(Settings, json.loads(path.read_bytes()))
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from None
    except (ValueError, Refusal) as error:
        raise Refusal(f"{path.name}: {error}") from None


def load_settings(path: Path | None) -> Settings:
    """The defaults stand in for a broken file, which the screen reports once it is up."""
    with suppress(Refusal):
        return read_settings(path)
    return Settings()


def prepare_for_textual(path: Path | None) -> None:
    """Textual reads its settings from the environment, once, as it is imported."""
    # At its usual 60 frames a second, a result can wait 16 ms behind the key that caused it.
    # The timer sleeps while nothing changes.
    os.environ["TEXTUAL_FPS"] = "1000"
    colours = load_settings(path).colours
    if colours == "none":
        os.environ["NO_COLOR"] = "1"
    elif colours != "auto":
        os.environ["TEXTUAL_COLOR_SYSTEM"] = colours


def save_settings(path: Path | None, settings: Settings) -> None:
    if path is None:
        return
    read_settings(path)  # a file that its owner has yet to mend is not overwritten
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(settings.model_dump_json(indent=2), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"Your settings were not saved: {error.strerror}.") from None
