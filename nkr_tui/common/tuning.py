"""Settings of the interpreter, for speed."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def tune() -> None:
    """Every nkr process calls this first."""
    # Imports and log pages make many objects and few cycles. At Python's usual threshold of 700,
    # scanning them is a tenth of a launch.
    gc.set_threshold(500_000)
    # After each write to disk the table waits this long at most for a screen that is drawing.
    sys.setswitchinterval(0.001)
    # There is no need to look for cycles in a process that is ending.
    atexit.register(gc.freeze)
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def settle() -> None:
    """Once a long run has started, collect often again, but only among what is new."""
    gc.freeze()
    # Lines that leave the screen's caches are old cycles, which only a full collection frees.
    gc.set_threshold(1000, 4, 4)


@contextmanager
def without_collecting() -> Iterator[None]:
    """For a short job that makes many objects, and frees them all by its end."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
