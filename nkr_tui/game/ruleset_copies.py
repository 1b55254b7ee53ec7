"""A campaign's own copies of rulesets, beside those that come with this release."""

from collections.abc import Iterator

from nkr_tui.common.text import find, fold
from nkr_tui.game.commands.campaign import UseRuleset
from nkr_tui.game.view import View
from nkr_tui.rules.loading import BUNDLED, bundled_sources, parse_ruleset

UPDATE = "update"


def named_ruleset(typed: str, view: View) -> UseRuleset:
    """The campaign's copy if it has one. "update NAME" takes the bundled one in its place."""
    word, _, rest = typed.partition(" ")
    if fold(word) == UPDATE and typed not in view.ruleset_names:
        name = find(rest or view.campaign.ruleset, BUNDLED, "No ruleset comes with nkr as")
    elif fold(typed) in BUNDLED and fold(typed) not in map(fold, view.ruleset_names):
        name = fold(typed)
    else:
        return UseRuleset(name=view.find_ruleset(typed))
    return UseRuleset(name=name, source=bundled_sources()[name])


def copy_notes(view: View) -> Iterator[str]:
    """For the GM: what else the campaign can play by, and whether its rules are out of date."""
    name, others = view.campaign.ruleset, dict.fromkeys((*view.ruleset_names, *BUNDLED))
    yield f"This campaign can also use: {', '.join(others)}."
    if name in BUNDLED and (
        view.ruleset().model_dump() != parse_ruleset(bundled_sources()[name]).model_dump()
    ):
        yield (
            f"It plays by its own copy of {name}, which differs from the one that comes with nkr. "
            f"/rules {UPDATE} takes that one."
        )
