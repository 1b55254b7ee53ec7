"""What Tab offers after the name, in the commands that work on a sheet."""

import re
from collections.abc import Iterator

from nkr_tui.game.characters import TRAIT_KINDS, Character, Holder
from nkr_tui.game.grammar.item_words import holder_names, opening_holder
from nkr_tui.game.item_text import write_item
from nkr_tui.game.tracks import gauges
from nkr_tui.game.view import View


def _items(holder: Holder, text: str) -> tuple[str, list[str]]:
    """The last of a list, without its count."""
    typed = re.sub(r"^(?:[0-9,]+|all) ", "", text.rpartition(", ")[2])
    return typed, [write_item(item.but(count=None)) for item in holder.items]


def later_words(verb: str, text: str, view: View) -> Iterator[tuple[str, list[str]]]:
    """The end of `text` that is being typed, and the words that it could become."""
    holder, rest = opening_holder(text, view)
    own = view.own_characters[:1]
    if verb == "give":
        if holder:
            yield rest, [name for name in holder_names(view) if name != holder.name]
            receiver, items = opening_holder(rest, view)
            yield from [_items(holder, items)] if receiver else (_items(it, rest) for it in own)
        return
    for who, typed in [(holder, rest)] if holder else [(it, text) for it in own]:
        if verb == "track" and isinstance(who, Character):
            yield typed, [gauge.name for gauge in gauges(who, view.ruleset())]
        elif verb in ("drop", "veto") and isinstance(who, Character):
            yield typed, [trait.name for kind in TRAIT_KINDS for trait in who.traits(kind)]
        elif verb in ("use", "item", "drop"):
            yield _items(who, typed)
