"""The sample campaign that ships with nkr."""

import shutil
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path


def copy_sample(into: Path) -> Path:
    """A copy that can be played, though the installed one may be read-only."""
    sample, folder = Path(str(files("nkr_tui_data") / "sample")), into / "sample"
    for file in sample.rglob("*.json"):
        copy = folder / file.relative_to(sample)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return folder


def example_adventure() -> Traversable:
    """The Markdown file that the sample's book was imported from."""
    return files("nkr_tui_data") / "the-drowned-bell.md"
