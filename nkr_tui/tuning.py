"""Settings of the interpreter that every nkr process makes first, for a quick start."""

import atexit
import gc
import os


def tune() -> None:
    # Imports and log pages make many objects and few cycles. At Python's usual threshold of 700,
    # scanning them is a tenth of a launch.
    gc.set_threshold(20_000)
    # There is no need to look for cycles in a process that is ending.
    atexit.register(gc.freeze)
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
