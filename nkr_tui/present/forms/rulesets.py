"""Choosing among rulesets, each with a line about it and its odds."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from nkr_tui.game.view import View
from nkr_tui.journal.rulebook import odds_at, summary_words
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.rules.check import WINS, percent
from nkr_tui.rules.ruleset import Ruleset


def rulesets_of(view: View) -> dict[str, Ruleset]:
    return {name: view.ruleset(name) for name in view.ruleset_names}


def _success(ruleset: Ruleset, net: int) -> str:
    return percent(sum(c.probability for c in odds_at(ruleset, net) if c.grade in WINS))


def ruleset_picker(
    title: str,
    rulesets: Mapping[str, Ruleset],
    chosen: Callable[[str], object],
    current: str = "",
    others: Sequence[Option] = (),
) -> Picker:
    options = [
        Option(
            ruleset.name,
            partial(chosen, name),
            f"{name} succeeds {_success(ruleset, 0)}, or {_success(ruleset, 2)} at +2",
            summary_words(ruleset),
        )
        for name, ruleset in rulesets.items()
    ]
    start = list(rulesets).index(current) if current in rulesets else 0
    return Picker(title, [*options, *others], start, wide=True)
