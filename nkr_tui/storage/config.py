"""Where a user's own settings, themes and host key live."""

import os
from pathlib import Path

from platformdirs import user_config_path


def config_folder() -> Path:
    return Path(os.getenv("NKR_CONFIG") or user_config_path("nkr", appauthor=False)).expanduser()
