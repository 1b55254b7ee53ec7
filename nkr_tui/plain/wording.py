"""Items and blocks as plain text."""

from collections.abc import Iterable

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry
from nkr_tui.game.perspective import as_seen_by
from nkr_tui.game.view import View
from nkr_tui.journal.sheet_wording import sheet_report
from nkr_tui.journal.wording import entry_text, tags
from nkr_tui.present.pieces import Block, DiceShown, Item
from nkr_tui.rules.dice import notation

_TICKS = {"off": "not ticked", "on": "ticked", "extreme": "ticked", "no help": "ruled no help"}


def block_text(block: Block, view: View) -> str:
    if isinstance(block, Entry):
        return entry_text(as_seen_by(block, view))
    if isinstance(block, Character):
        return "\n".join(sheet_report(block.name, view))
    if isinstance(block, PageBlock):
        return _page_text(block)
    if isinstance(block, DiceShown):
        # A caption explains how a die is drawn, and plain mode draws none.
        return "" if block.caption else f"Dice, in order: {notation(block.dice)}"
    return f"{block.lead}: {block.text}" if block.lead else block.text


def _page_text(block: PageBlock) -> str:
    """Lines after the first are indented, so that none can pass for an entry of the log."""

    def text(words: Iterable[Words]) -> str:
        return "".join(
            f"(GM only: {it.text.strip()}) " if it.secret and not block.secret else it.text
            for it in words
        )

    lead = {
        "heading": "#" * (block.depth + 1),
        "passage": f"To read{', done' * block.done} (/read {block.label}):"
        if block.label.isdecimal()
        else ">",
        "thread": "[x]" if block.done else "[ ]",
        "item": block.label or "-",
        "callout": block.label and f"{block.label}:",
        "table": block.target and f"/table {block.target}",
    }.get(block.kind, "")
    first = " ".join(filter(None, ("[GM only]" * block.secret, lead, text(block.words))))
    lines = (first, *(" | ".join(map(text, row)) for row in block.rows))
    return "  " + "\n".join(filter(None, lines)).replace("\n", "\n    ")


def reading_text(block: Block, view: View) -> str:
    """As `block_text`, for reading back, where a call's terms come again with its roll."""
    if isinstance(block, Entry) and block.kind == "call" and block.roll:
        return call_line(block)
    return block_text(block, view)


def call_line(call: Entry) -> str:
    stakes = f". Stakes: {call.roll.stakes}" if call.roll and call.roll.stakes else ""
    return f"{''.join(f'[{tag}] ' for tag in tags(call))}To roll: {call.title}{stakes}"


def item_text(item: Item) -> str:
    match item.kind:
        case "field":
            return f"{item.label}: {item.value}" if item.value else f"{item.label} ({item.note})"
        case "dial":
            return ", ".join(filter(None, (f"{item.label}: {item.value}", item.note)))
        case "toggle":
            return ", ".join(filter(None, (item.label, _TICKS[item.ticked], item.value, item.note)))
        case "add":
            return f"Add a {item.label}"
    return f"{item.value} {item.label}".strip()
