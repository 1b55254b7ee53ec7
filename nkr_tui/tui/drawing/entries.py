"""Dice, odds and entries, drawn."""

from collections.abc import Sequence

from nkr_tui.game.entries import Detail, Entry, Roll
from nkr_tui.journal.labels import GRADE_MARKS
from nkr_tui.journal.odds_wording import bar
from nkr_tui.journal.wording import (
    face_words,
    factor_words,
    outcome_words,
    paragraphs,
    tags,
    wording,
)
from nkr_tui.rules.check import Chance, Factor, percent
from nkr_tui.rules.dice import Die
from nkr_tui.tui.drawing.spans import (
    BLANK,
    Line,
    Span,
    crop,
    fit,
    flow,
    prose,
    spread,
    styled,
    width_of,
    wrap,
)

MOST_BOXED_DICE = 12
# Longer lines are hard to read aloud.
WIDEST_PASSAGE = 76
_GIFT_MARKS = {"handout": "▤ ", "item": "◆ "}
# Corners and sides: heavy for a kept base die, double for a kept modifier die, dashed if dropped.
_BASE, _MODIFIER, _DROPPED = "┏┓┗┛━┃", "╔╗╚╝═║", "┌┐└┘╌╎"
_PART_STYLES = {"aside": "muted", "stakes": "italic", "narration": "italic", "remark": "italic"}


def _die_style(die: Die) -> str:
    return f"die-{die.label or die.role}" if die.kept else "muted"


def _face(die: Die) -> str:
    return f"{face_words(die)}{'!' * die.exploded}{'✓' * die.success}" if die.face else ""


def _die_box(die: Die) -> tuple[Line, Line, Line]:
    frame = _DROPPED if not die.kept else _BASE if die.role == "base" else _MODIFIER
    top_left, top_right, low_left, low_right, across, down = tuple(frame)
    top = die.label or {"base": "", "bonus": "+", "penalty": "−"}[die.role]
    low, face = die.name, _face(die) or "?"
    size = max(len(top), len(low), len(face) + 2, 4)
    style = _die_style(die)
    number = Span(face.center(size), f"{style} bold" if die.kept else style)
    return (
        (Span(f"{top_left}{top.center(size, across)}{top_right}", style),),
        (Span(down, style), number, Span(down, style)),
        (Span(f"{low_left}{low.center(size, across)}{low_right}", style),),
    )


def _die_chip(die: Die) -> Line:
    """One row high: [base], (bonus), <penalty>, and a cross on one that was dropped."""
    left, right = tuple({"base": "[]", "bonus": "()", "penalty": "<>"}[die.role])
    style = _die_style(die)
    chip = Span(f"{left}{_face(die) or die.name}{right}", f"{style} bold" if die.kept else style)
    label = (Span(f"{die.label} ", style),) if die.label else ()
    return (*label, chip) if die.kept else (*label, chip, Span("×", style))


def dice_lines(dice: Sequence[Die], width: int, boxed: bool) -> list[Line]:
    if not boxed or len(dice) > MOST_BOXED_DICE:
        return flow(map(_die_chip, dice), width, " ")
    lines: list[Line] = []
    for box in map(_die_box, dice):
        if lines and width_of(lines[-1]) + width_of(box[0]) <= width:
            lines[-3:] = [(*line, *part) for line, part in zip(lines[-3:], box, strict=True)]
        else:
            lines += box
    return lines


def outcome_span(roll: Roll) -> Span:
    mark = f"{GRADE_MARKS[roll.grade]} " if roll.grade else ""
    return Span(mark + roll.label, f"{roll.grade or 'accent'} bold")


def result_lines(roll: Roll, width: int, boxed: bool) -> list[Line]:
    """The dice, with the outcome beside them where there is room."""
    dice = dice_lines(roll.dice, width, boxed)
    outcome, notes = outcome_span(roll), Span(outcome_words(roll), "muted")
    gap = Span(" ")
    if len(dice) == 3 and len(roll.dice) <= MOST_BOXED_DICE and boxed:
        room = width - width_of(dice[0]) - 1
        if width_of((outcome,)) <= room:
            middle = (*dice[1], gap, outcome)
            if width_of((notes,)) <= room:
                return [dice[0], middle, (*dice[2], gap, notes)]
            return [dice[0], middle, dice[2], *wrap((notes,), width)]
    if len(dice) == 1:
        return flow([dice[0], (outcome,), (notes,)], width, " ")
    return [*dice, *flow([(outcome,), (notes,)], width, " ")]


def odds_lines(odds: Sequence[Chance], width: int) -> list[Line]:
    """The best outcome on top."""
    odds = odds[::-1] if odds and odds[0].grade else odds
    label = min(max((width_of((Span(c.label),)) for c in odds), default=0), width // 2)
    room = max(width - label - 8, 1)
    return [
        (
            *fit((Span(chance.label),), label),
            Span(f"{percent(chance.probability):>7} ", "bold"),
            Span(bar(chance.probability, room), chance.grade or "accent"),
        )
        for chance in odds
    ]


def factor_span(factor: Factor) -> Span:
    style = "die-bonus" if factor.value > 0 else "die-penalty" if factor.value < 0 else "muted"
    return Span(factor_words(factor), style)


def detail_lines(detail: Detail, width: int) -> Sequence[Line]:
    style = "secret" if detail.hidden else ""
    if detail.probability is None:
        return wrap((Span("· ", "muted"), Span(detail.text, style)), width, 2)
    chance = Span(percent(detail.probability), "muted")
    mark, words = Span("! ", "mixed"), Span(detail.text, style)
    if width_of((mark, words, chance)) < width:
        return [spread((mark, words), (chance,), width)]
    # The last word says what the risk is, so it is the names that are cut.
    names, _, harm = detail.text.rpartition(" ")
    return [spread((mark, Span(names, style)), (Span(f"{harm} ", style), chance), width)]


def _heading(text: str, width: int, weight: str) -> list[Line]:
    *first, last = wrap((Span(f"{weight * 2} ", "border"), Span(text, "accent bold")), width, 3)
    return [*first, (*last, Span(f" {weight * width}"[: max(width - width_of(last), 0)], "border"))]


def passage_lines(text: str, width: int, labels: Line = BLANK) -> list[Line]:
    """Boxed text. `labels` go in the top of the frame."""
    room = max(min(width, WIDEST_PASSAGE) - 4, 2)
    side, title = Span("│", "accent"), crop((Span(" "), *labels), room) if labels else BLANK
    top = (Span("╭─", "accent"), *title, Span("─" * (room - width_of(title)) + "─╮", "accent"))
    inside = [line for words in paragraphs(text) for line in (BLANK, *prose(words, room, "italic"))]
    body = ((side, Span(" "), *fit(line, room), Span(" "), side) for line in inside[1:])
    return [top, *body, (Span(f"╰{'─' * (room + 2)}╯", "accent"),)]


def entry_lines(
    entry: Entry, width: int, boxed: bool = True, spelled_out: bool = False
) -> list[Line]:
    lines: list[Line] = []
    roll, details = entry.roll, iter(entry.details)
    labels = tuple(
        Span(f"[{tag}] ", {"voided": "failure", "★": "mixed"}.get(tag, "secret"))
        for tag in tags(entry)
    )
    for part, text, lead in wording(entry):
        style = _PART_STYLES.get(part, "bold" if part == "title" else "")
        words: Line = (Span(f"{lead} " if lead else "", style or "accent"), Span(text, style))
        if part == "heading":
            lines += _heading(
                text + " ★" * entry.starred, width, "═" if entry.kind == "session" else "─"
            )
        elif part == "passage":
            lines += passage_lines(text, width, labels)
        elif not lines:
            if part == "gift":
                words = (Span(_GIFT_MARKS[entry.kind], "accent"), *words)
            lines += wrap((*labels, *styled(words, "strike" * entry.struck)), width)
        elif entry.kind == "call" and not spelled_out and part not in ("narration", "remark"):
            continue  # its card has the terms, and the roll's own entry will repeat them
        elif roll and part == "terms":
            lines += flow(((factor_span(factor),) for factor in roll.factors), width)
        elif part == "summary":
            # In the log, the net or target is enough: the dice are there to be seen.
            lines += prose(text if spelled_out else text.partition(":")[0], width, "muted")
        elif roll and part == "odds":
            lines += odds_lines(roll.odds, width)
        elif roll and part == "outcome":
            lines += result_lines(roll, width, boxed)
        elif part in ("stakes", "narration", "remark"):
            lines += wrap(words, width)
        elif part == "detail":
            lines += detail_lines(next(details), width)
    return [styled(line, "muted") for line in lines] if entry.struck else lines
