"""Rulesets: the bundled ones, and turning any ruleset's text into its rules."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import clean_name, find, listed
from nkr_tui.common.user_files import parse_toml, read_text, validated
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems import SYSTEMS

DEFAULT_RULESET = "nkr-d20"
BUNDLED = (
    DEFAULT_RULESET,
    "nkr-story",
    "nkr-d6",
    "nkr-cowboy",
    "nkr-d8",
    "nkr-d4d8",
    "scale",
    "one-roll",
    "nkr-horror",
    "nkr-dungeon",
)


@cache
def bundled_sources() -> dict[str, str]:
    folder = Path(__file__).with_name("bundled")
    return {name: (folder / f"{name}.toml").read_text(encoding="utf-8") for name in BUNDLED}


def parse_ruleset(source: str, file_name: str = "ruleset") -> Ruleset:
    with placed(file_name):
        ruleset = saved_ruleset(source)
        ruleset.check_all_is_used()
    return ruleset


@lru_cache(maxsize=64)
def saved_ruleset(source: str) -> Ruleset:
    """A campaign's own copy. It may have keys that do nothing, which 0.1.0 let in."""
    return _working(parse_toml(source))


def ruleset_from(data: Mapping[str, Any]) -> Ruleset:
    ruleset = _working(data)
    ruleset.check_all_is_used()
    return ruleset


def _working(data: Mapping[str, Any]) -> Ruleset:
    system = data.get("system")
    if not isinstance(system, str) or system not in SYSTEMS:
        raise Refusal(f"system: it should be {listed(map(repr, SYSTEMS), 'or')}.")
    ruleset = validated(SYSTEMS[system], data)
    ruleset.check()
    return ruleset


def is_file_name(name: str) -> bool:
    return name.lower().endswith(".toml") or "/" in name or "\\" in name


def load_source(name_or_path: str) -> tuple[str, str]:
    """A ruleset's short name and text, given a bundled name or the path of a file."""
    if not is_file_name(name_or_path):
        name = find(name_or_path, BUNDLED, "There is no ruleset")
        return name, bundled_sources()[name]
    path = Path(name_or_path)
    source = read_text(path)
    parse_ruleset(source, path.name)
    return clean_name(path.stem), source
