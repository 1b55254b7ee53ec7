"""The rule systems, by the name that a ruleset file gives in `system`."""

from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.rules.systems.scale import Scale

SYSTEMS: dict[str, type[Ruleset]] = {"nkr": Nkr, "scale": Scale, "one-roll": OneRoll}
SYSTEM_KEYS = tuple(dict.fromkeys(key for system in SYSTEMS.values() for key in system.keys))
