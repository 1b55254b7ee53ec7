"""The blocks and items that `present` describes, drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from rich.cells import cell_len

from nkr_tui.book.blocks import PageBlock
from nkr_tui.game.characters import Character
from nkr_tui.present.pieces import Block, DiceShown, Item, Text, Tone
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.tui.drawing.entries import dice_lines, entry_lines
from nkr_tui.tui.drawing.pages import is_tight, page_block_lines
from nkr_tui.tui.drawing.sheets import sheet_lines
from nkr_tui.tui.drawing.spans import (
    BLANK,
    Line,
    Span,
    flow,
    indented,
    prose,
    spread,
    width_of,
    wrap,
)

TONES: dict[Tone, str] = {
    "": "",
    "quiet": "muted",
    "strong": "bold",
    "heading": "accent bold",
    "warning": "mixed",
    "secret": "secret bold",
    "good": "success",
    "prompt": "accent",
}
_BOXES = {"off": "[ ]", "on": "[x]", "extreme": "[X]", "no help": "[-]"}
LABEL_WIDTH = 10


def block_lines(blocks: Iterable[Block], width: int, ruleset: Ruleset | None = None) -> list[Line]:
    blocks = list(blocks)
    leads = max((cell_len(it.lead) for it in blocks if isinstance(it, Text)), default=0)
    lines: list[Line] = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        lines += [BLANK] if lines and not is_tight(before, block) else []
        lines += _lines(block, width, leads, ruleset)
    return lines


def _lines(block: Block, width: int, leads: int, ruleset: Ruleset | None) -> Sequence[Line]:
    if isinstance(block, Text):
        return _text_lines(block, width, leads)
    if isinstance(block, PageBlock):
        return page_block_lines(block, width)
    if isinstance(block, DiceShown):
        dice = dice_lines(block.dice, width, boxed=not block.caption)
        return flow([*dice, (Span(block.caption),)], width, " ") if block.caption else dice
    if isinstance(block, Character):
        return sheet_lines(block, width, ruleset, whole=True)
    return entry_lines(block, width, boxed=False, spelled_out=True)


def _text_lines(block: Text, width: int, leads: int) -> Sequence[Line]:
    """Text keeps its indent, or stands beside its lead."""
    words = block.text.lstrip(" ")
    lead = Span(" " * (len(block.text) - len(words)))
    if block.lead:
        lead = Span(f"{' ' * (leads - cell_len(block.lead))}{block.lead}  ", "accent bold")
    margin = width_of((lead,))
    hanging = 2 if margin and not block.lead else 0
    first, *rest = wrap((Span(words, TONES[block.tone]),), max(width - margin, 8), hanging)
    return [(lead, *first), *indented(rest, margin)]


def item_lines(item: Item, width: int) -> Sequence[Line]:
    # Its steps hold the state of their moment, which the cache must not keep alive.
    return _item_lines(replace(item, press=None, turn=None), width)


# Each key makes the builder's items afresh, but changes how only one or two of them look.
@lru_cache(maxsize=256)
def _item_lines(item: Item, width: int) -> Sequence[Line]:
    label = Span(f"{item.label:<{LABEL_WIDTH - 1}} ", "muted")
    match item.kind:
        case "button":
            return wrap((Span("› ", "accent bold"), Span(item.label, "bold")), width, 2)
        case "add":
            return [(Span(" +  ", "accent"), Span(item.label, "muted"))]
        case "field":
            value = Span(item.value, TONES[item.tone])
            return [(label, value if item.value else Span(item.note, "muted italic"))]
        case "dial":
            dial = (Span("‹ ", "muted"), Span(item.value, "bold"), Span(f" › {item.note}", "muted"))
            fits = width_of((label, *dial)) <= width + 1
            return [(label, *dial)] if fits else [(label,), (Span(" " * LABEL_WIDTH), *dial)]
    on = item.ticked in ("on", "extreme")
    tick = _BOXES[item.ticked] if item.kind == "toggle" else ""
    box = Span(f"{tick:<4}", "accent bold" if on else "muted")
    style = {"+": "die-bonus", "−": "die-penalty"}.get(item.value[:1], "muted")
    worth = Span(item.value, f"{style} bold" if on else "muted")
    notes = prose(item.note, width - 4, "muted italic")[:2] if item.note else ()
    line = spread((box, Span(item.label, "" if on else "muted")), (worth,), width)
    return [line, *indented(notes, 4)]
