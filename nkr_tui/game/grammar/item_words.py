"""Reading who gives or uses what. A name and an item can both be several words."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted
from nkr_tui.game.characters import Holder
from nkr_tui.game.commands.sheets import GiveItems
from nkr_tui.game.grammar.verb import character_names
from nkr_tui.game.grammar.words import leading_names, opening_character, require_who
from nkr_tui.game.items import STASH_NAMES, Items, find_items, require_spender, stash_of
from nkr_tui.game.view import View

T = TypeVar("T")


def holder_names(view: View) -> Iterator[str]:
    yield from character_names(view)
    yield stash_of(view).name


def opening_holder(text: str, view: View) -> tuple[Holder | None, str]:
    """The character or the stash that the text opens with. A character's whole name wins."""
    stash: dict[str, Holder] = dict.fromkeys(STASH_NAMES, stash_of(view))
    found = leading_names(text, {**stash, **view.by_name})
    return found[0] if found else opening_character(text, view)


def _first_that_works(readings: Sequence[Callable[[], T]]) -> T:
    """If none does, it is the first one's fault that is told."""
    for reading in readings:
        with suppress(Refusal):
            return reading()
    return readings[0]()


def _spent(view: View, holder: Holder, text: str) -> tuple[Holder, Items]:
    require_spender(view, holder)
    return holder, find_items(text, holder)


def items_of(text: str, view: View) -> tuple[Holder, Items]:
    """Read "WHO ITEMS". A player who names no one means their own character."""

    def named() -> tuple[Holder, Items]:
        holder, rest = opening_holder(text, view)
        return _spent(view, holder, rest) if holder else _spent(view, *require_who(text, view))

    own = (partial(_spent, view, character, text) for character in view.own_characters[:1])
    return _first_that_works([partial(named), *own])


def _ways_to_give(text: str, view: View) -> Iterator[tuple[Holder, Holder, str]]:
    """Each (giver, receiver, items) that the words could be, the likeliest first."""
    own = view.own_characters[:1]
    first, rest = opening_holder(text, view)
    # "… to Mira"
    if ending := re.fullmatch(r"(.+) to (.+)", text, re.I | re.S):
        receiver, extra = opening_holder(ending[2], view)
        if receiver and not extra:
            giver, items = opening_holder(ending[1], view)
            yield from [(giver, receiver, items)] if giver else ()
            yield from ((it, receiver, ending[1]) for it in own)
    if first:
        second, items = opening_holder(re.sub("^to ", "", rest, flags=re.I), view)
        yield from [(first, second, items)] if second else ()
        yield from ((it, first, rest) for it in own if it.id != first.id)


def give_from(text: str, view: View) -> GiveItems:
    def give(giver: Holder, receiver: Holder, items: str) -> GiveItems:
        return GiveItems(giver=giver.id, receiver=receiver.id, items=_spent(view, giver, items)[1])

    if ways := [partial(give, *way) for way in _ways_to_give(text, view)]:
        return _first_that_works(ways)
    first, rest = opening_holder(text, view)
    unnamed = rest if first else text
    if unnamed[:1].isupper():
        require_who(unnamed, view)  # says so, if it is a misspelt name
    if view.own_characters:
        raise Refusal("Say who gets what, as in /give party 10 gold.")
    example = f"{first.name} {rest}" if first and rest else "Mira 10 gold"
    raise Refusal(
        "Say who gives and who gets, as in /give party Mira 10 gold. "
        f"For something new, type {quoted(f'/item {example}')}."
    )
