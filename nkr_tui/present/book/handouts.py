"""The handouts that a seat has been given."""

from functools import partial

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.book_entities import Handout
from nkr_tui.game.seats import audience_words
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import DIGITS, Button, Option, Page, Picker


def handout_picker(view: View) -> Picker:
    if not view.handouts:
        raise Refusal("You have no handouts yet. What the GM shows you is kept here.")
    return Picker(
        "Handouts",
        [
            Option(
                it.title,
                partial(handout_page, view, it),
                "" if it.to is None else f"only {audience_words(it.to)}",
            )
            for it in view.handouts
        ],
    )


def handout_page(view: View, handout: Handout) -> Page:
    """A link leads to another handout of this seat's, and is plain words if there is none."""
    held = {it.page: it for it in view.handouts if it.page != handout.page}
    linked: dict[str, Handout] = {}

    def shown(words: tuple[Words, ...]) -> tuple[Words, ...]:
        links = (it.target for it in words if it.link == "page" and it.target in held)
        linked.update((id, held[id]) for id in links)
        return tuple(it if it.target in held else it.but(link="", target="") for it in words)

    blocks: list[PageBlock] = [
        it.but(words=shown(it.words), rows=tuple(tuple(map(shown, row)) for row in it.rows))
        for it in handout.blocks
    ]
    buttons = [
        Button(key, other.title, partial(handout_page, view, other))
        for key, other in zip(DIGITS, linked.values(), strict=False)
    ]
    return Page(handout.title, blocks, buttons)


def handout_of_page(view: View, page: str) -> Page:
    handout = next((it for it in view.handouts if it.page == page), None)
    if not handout:
        raise Refusal("That handout has been taken back.")
    return handout_page(view, handout)
