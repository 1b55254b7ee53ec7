"""What someone carries: finding an item by name, adding to a list of them, and taking from it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from nkr_tui.common.plurals import same_word
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import did_you_mean, fold, listed, quoted, signed, words_in
from nkr_tui.game.characters import MOST_OF_AN_ITEM, MOST_TRAITS, Character, Holder, Stash, Trait
from nkr_tui.game.item_text import (
    MEASURE,
    TypedItem,
    read_count,
    read_items,
    without_article,
    write_item,
)
from nkr_tui.game.view import View

Items = tuple[Trait, ...]
STASH_NAMES = ("party", "the party", "stash", "the stash", "party stash")


def stash_of(view: View) -> Stash:
    return view.state.get(Stash, Stash().id) or Stash()


def may_spend(view: View, holder: Holder) -> bool:
    """The stash is shared by everyone who has a character."""
    own = [character.id for character in view.own_characters]
    return view.seat.is_gm or (holder.id in own if isinstance(holder, Character) else bool(own))


def require_spender(view: View, holder: Holder) -> None:
    if not may_spend(view, holder):
        if isinstance(holder, Character):
            raise Refusal(f"{holder.name} is not your character.")
        raise Refusal("The stash is the party's, and you have no character in it yet.")


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    """Gold pieces and gold are the same money."""
    name = re.sub(r"(?<=\S) (?:coin|piece)s?$", "", without_article(fold(name)))
    return tuple(words_in(name) or [name])


def same_thing(one: str, other: str) -> bool:
    """Whether two names differ only as singular and plural do."""
    ours, theirs = _words(one), _words(other)
    return len(ours) == len(theirs) and all(map(same_word, ours, theirs))


def _is_short_for(typed: str, name: str) -> bool:
    """It must have the noun: "ring" is short for "gold ring", and "gold" is not."""

    def among(words: Sequence[str], word: str) -> bool:
        return any(same_word(word, other) for other in words)

    phrases = re.split(r" of | to |[(:]", re.sub(MEASURE, "", fold(name)))
    nouns = [_words(phrase.strip())[-1] for phrase in phrases if phrase.strip()]
    words = _words(typed)
    return all(among(_words(name), it) for it in words) and any(among(nouns, it) for it in words)


def parse_items(text: str, held: Items = ()) -> Items:
    """Items to add to those `held`. The bare name of one of those keeps its bonus."""
    items = []
    for name, count, bonus in read_items(text, held):
        alike = [it.value for it in held if same_thing(it.name, name)]
        if bonus is None and count is None and alike:
            bonus = min(alike, key=abs)
        items.append(Trait(name=name, value=bonus or 0, count=count))
    return tuple(items)


def relisted_items(text: str, held: Items) -> Items:
    """A whole list, typed over the one that was `held`. What was not retyped is kept."""
    written = {write_item(item): item for item in held}
    typed = (
        Trait(name=it.name, value=it.bonus or 0, count=it.number) for it in read_items(text, held)
    )
    return tuple(written.get(write_item(item), item) for item in typed)


def _named(typed: TypedItem, items: Items) -> list[Trait]:
    pool = [item for item in items if typed.bonus in (None, item.value)]
    alike = [item for item in pool if same_thing(typed.name, item.name)]
    alike = [item for item in alike if not item.value] or alike
    alike = [item for item in alike if fold(item.name) == fold(typed.name)] or alike
    return alike or [item for item in pool if _is_short_for(typed.name, item.name)]


def _portion(typed: TypedItem, holder: Holder, whole: bool) -> Trait:
    found = _named(typed, holder.items)
    if not found and typed.number is None:
        if every := re.fullmatch(r"all (?:of )?(?:my |their |his |her )?(.+)", typed.name, re.I):
            return _portion(typed._replace(name=every[1]), holder, whole=True)
        if after := re.fullmatch(r"(.+) ([0-9][0-9,]*)", typed.name):
            return _portion(TypedItem(after[1], read_count(after[2]), typed.bonus), holder, whole)
    if len(found) > 1:
        names = (write_item(item.but(count=None)) for item in found[:5])
        raise Refusal(f"{quoted(typed.name)} could be {listed(names, 'or')}.")
    if not found:
        names = (write_item(item.but(count=None)) for item in holder.items)
        wanted = f"{signed(typed.bonus)} {typed.name}" if typed.bonus else typed.name
        raise Refusal(f"{holder.subject} has no {quoted(wanted)}.{did_you_mean(wanted, names)}")
    item = found[0]
    return item.but(count=typed.number or (item.count if whole else item.count and 1))


def find_items(text: str, holder: Holder, whole: bool = False) -> Items:
    """So many of each held item. With no count it is one of them, or with `whole` all."""
    portions = tuple(_portion(typed, holder, whole) for typed in read_items(text, holder.items))
    if not portions:
        raise Refusal("Name an item, as in 3 arrows.")
    return portions


def _place_of(item: Trait, items: Sequence[Trait]) -> int | None:
    alike = [
        (fold(it.name) != fold(item.name), place)
        for place, it in enumerate(items)
        if it.value == item.value and same_thing(it.name, item.name)
    ]
    return min(alike)[1] if alike else None


def held_of(item: Trait, items: Items) -> Trait | None:
    """The one that is the same thing, with the same bonus."""
    return None if (place := _place_of(item, items)) is None else items[place]


def stacked(held: Items, more: Iterable[Trait]) -> Items:
    """The same thing with the same bonus is counted together."""
    items = list(held)
    for item in more:
        if (place := _place_of(item, items)) is None:
            items.append(item)
        else:
            old = items[place]
            count = (old.count or 1) + (item.count or 1)
            if count > MOST_OF_AN_ITEM:
                raise Refusal(f"No one can hold more than {MOST_OF_AN_ITEM:,} of one item.")
            plural = (old.count or 1) == 1 and len(item.name) > len(without_article(old.name))
            items[place] = old.but(name=item.name if plural else old.name, count=count)
        if len(items) > MOST_TRAITS:
            raise Refusal(f"A sheet holds at most {MOST_TRAITS} items.")
    return tuple(items)


def restated(item: Trait, held: Iterable[Trait]) -> Items:
    """The held items that one with no count may stand for."""
    return tuple(it for it in held if item.count is None and same_thing(it.name, item.name))


def with_items(held: Items, added: Iterable[Trait]) -> Items:
    """One with a count is so many more. One without is new, or a new bonus for one that is held."""
    items, new = list(held), []
    for item in added:
        alike = restated(item, items)
        if not alike:
            new.append(item)
        elif not held_of(item, alike):
            if alike[0].count:
                raise Refusal(
                    "A number with a sign is a bonus, and a count has none. Write "
                    f"{abs(item.value) or 1} {item.name} after /item or /use, "
                    f"or {write_item(item.but(count=1))} for one with a bonus."
                )
            items[items.index(alike[0])] = alike[0].but(value=item.value)
    return stacked(tuple(items), new)


def without_items(holder: Holder, taken: Iterable[Trait]) -> Items:
    items = list(holder.items)
    for item in taken:
        if (place := _place_of(item, items)) is None:
            raise Refusal(f"{holder.subject} has no {quoted(item.name)} left.")
        old = items[place]
        left = (old.count or 1) - (item.count or 1)
        if left < 0:
            raise Refusal(f"{holder.subject} has only {write_item(old.but(count=old.count or 1))}.")
        items[place : place + 1] = [old.but(count=left)] if left else []
    return tuple(items)
