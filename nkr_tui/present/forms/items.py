"""Giving and using an item, and adding to the stash."""

from collections.abc import Callable
from functools import partial

from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character, Holder, Trait
from nkr_tui.game.commands.sheets import GiveItems, PutTraits, UseItems
from nkr_tui.game.item_text import read_count, write_item
from nkr_tui.game.items import Items, parse_items, stash_of
from nkr_tui.game.view import View
from nkr_tui.journal.sheet_wording import STASH_TITLE
from nkr_tui.present.dialogs import Form, Option, Picker, confirmation, text_form
from nkr_tui.present.forms.characters import character_picker, living

ITEMS_HINT = "20 arrows, +1 Rope"


def _how_many(title: str, item: Trait, send: Callable[[Items], object]) -> Form:
    def submit(text: str) -> object:
        count = item.count if fold(text) == "all" else read_count(text.strip() or "1")
        return send((item.but(count=count),))

    return text_form(title, "How many", submit, hint=f"1; up to {item.count:,}, or all")


def use_form(holder: Holder, item: Trait) -> Form | Picker:
    def send(items: Items) -> UseItems:
        return UseItems(holder=holder.id, items=items)

    if item.count:
        return _how_many(f"{holder.subject} uses {item.name}", item, send)
    title = f"Use up {write_item(item)}?"
    return confirmation(title, "Use it up", partial(send, (item,)), "it leaves the sheet")


def give_dialog(view: View, giver: Holder, item: Trait) -> Picker:
    def to(receiver: Holder) -> object:
        def send(items: Items) -> GiveItems:
            return GiveItems(giver=giver.id, receiver=receiver.id, items=items)

        if (item.count or 1) == 1:
            return send((item,))
        whom = receiver.name if isinstance(receiver, Character) else "the stash"
        return _how_many(f"Give {item.name} to {whom}", item, send)

    stash = (
        [Option(STASH_TITLE, partial(to, stash_of(view)))] if isinstance(giver, Character) else []
    )
    others = [character for character in living(view) if character.id != giver.id]
    party, npcs = ([it for it in others if it.npc == npc] for npc in (False, True))
    # The stash is wanted more often than any of a long cast.
    rest = [*stash, *(Option(it.title, partial(to, it)) for it in npcs)]
    return character_picker(f"Give {item.name} to whom?", view, party, to, rest)


def stash_form(view: View) -> Form:
    def submit(text: str) -> PutTraits:
        stash = stash_of(view)
        return PutTraits(character=stash.id, kind="items", traits=parse_items(text, stash.items))

    return text_form("Add to the party's stash", "Items", submit, hint=ITEMS_HINT)
