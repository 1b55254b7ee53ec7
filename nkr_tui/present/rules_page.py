"""The page that explains how a game's dice work."""

from collections.abc import Sequence

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import Page
from nkr_tui.present.pieces import Block, DiceShown, Text
from nkr_tui.rules.dice import Die
from nkr_tui.rules.ruleset import Ruleset

_KINDS_OF_DIE = {
    "a base die": Die(sides=6, face=5),
    "a bonus die": Die(sides=6, face=5, role="bonus"),
    "a penalty die": Die(sides=6, face=5, role="penalty"),
    "a die that is dropped": Die(sides=6, face=5, kept=False),
}


def rules_page(view: View) -> Page:
    return ruleset_page(view.ruleset())


def ruleset_page(ruleset: Ruleset) -> Page:
    from nkr_tui.journal.rules_text import describe  # a launch does not need it

    blocks: list[Block] = []
    for title, body in describe(ruleset):
        blocks.append(Text(title, "heading"))
        blocks += (
            Text(it) if isinstance(it, str) else _table(it.headings, *it.rows) for it in body
        )
        blocks.append(Text(""))
    blocks.append(Text("How dice are drawn", "heading"))
    blocks += (DiceShown((die,), words) for words, die in _KINDS_OF_DIE.items())
    return Page(f"How the dice work: {ruleset.name}", blocks)


def _table(*rows: Sequence[str]) -> PageBlock:
    cells = tuple(tuple((Words(text=cell),) for cell in row) for row in rows)
    return PageBlock(kind="table", rows=cells)
