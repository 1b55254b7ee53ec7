"""Telling the title of a table from its first row, in plain text."""

import re

from nkr_tui.common.text import fold_text
from nkr_tui.rules.table_reading.drafts import Findings, TableDraft
from nkr_tui.rules.table_reading.lines import TextLine, named_lines
from nkr_tui.rules.table_titles import (
    DICE,
    TITLE_LIMIT,
    dice_in,
    dice_to_roll,
    is_heading_word,
)

_OPENS_WITH_DICE = re.compile(rf"({DICE}):? (.)")
_ENDS_WITH_DICE = re.compile(rf"[(\[](?i:roll )?{DICE}[)\]]$")
_SAYS_TO_ROLL = re.compile(rf"(?i:roll (?:an? )?){DICE}")


def opens_with_title(block: list[TextLine], name: str) -> bool:
    """Whether the first of some adjoining lines is plainly a title, and not an outcome."""
    line, others = block[0], block[1:]
    text = line.text
    if line.range or len(text) > TITLE_LIMIT:
        return False
    if line.heading:
        return True
    if line.inset and all(other.inset for other in others):
        return False
    if not others and re.fullmatch(r"\*\*[^*]+\*\*", text):
        return True
    text = text.strip("*") or text
    if text.endswith(":") and not (others and all(it.text.endswith(":") for it in others)):
        return True
    if is_heading_word(text) or fold_text(text) == fold_text(name):
        return True
    if _OPENS_WITH_DICE.match(text):
        return _dice_open_a_title(text, others)
    if found := _SAYS_TO_ROLL.match(text):
        return not text[found.end() :].strip(".") or _has_a_row_a_side(found[0], others)
    if _ENDS_WITH_DICE.search(text):  # unless it is one of a list of weapons
        return not any(_ENDS_WITH_DICE.search(other.text[-30:]) for other in others)
    shouted = text.isupper() and len(text) > 3 and not any(it.text.isupper() for it in others)
    return len(others) > 1 and (shouted or all(other.inset for other in others))


def _dice_open_a_title(text: str, others: list[TextLine]) -> bool:
    """A title reads "d4 The ferry carries", and an outcome "1d4 goblins"."""
    dice, words = text.split(" ", 1)
    no_count = not dice[0].isdigit()
    if not others:
        return no_count and words[0].isupper()
    if text.endswith(("...", "…")) or others[0].range:
        return True
    if any(re.match(DICE, other.text) for other in others):
        return no_count and _has_a_row_a_side(dice, others)
    return no_count or words[0].isupper() or _has_a_row_a_side(dice, others)


def _has_a_row_a_side(dice: str, rows: list[TextLine]) -> bool:
    return bool(re.search(rf"(?i)(?<![0-9])1?[dw]{len(rows)}:?$", dice))


def all_open_with_titles(blocks: list[list[TextLine]]) -> bool:
    """Whether several lists each have a first line that is short, and unlike the rest."""

    def unlike(first: TextLine, rest: list[TextLine]) -> bool:
        return any(
            4 * sum(map(differs, rest)) >= 3 * len(rest)
            for differs in (
                lambda line: line.ends_sentence,
                lambda line: len(line.text) > 2 * len(first.text),
                lambda line: line.text[0].islower() != first.text[0].islower(),
            )
        )

    if len(blocks) < 2 or any(len(block) < 3 for block in blocks):
        return False
    if any(it[0].range or it[0].ends_sentence or len(it[0].text) > 60 for it in blocks):
        return False
    return 2 * sum(unlike(block[0], block[1:]) for block in blocks) > len(blocks)


def draft_under(titles: list[TextLine], findings: Findings) -> TableDraft:
    """A draft with no rows yet. The lines over it are named, since they are not kept."""
    dice = [found for line in titles[::-1] for found in _stated_dice(line)]
    worded = [it for it in titles if not is_heading_word(it.text)]
    if worded:
        findings.left_out.append(f"{named_lines(worded)}, above the rows")
    short = [line for line in worded if len(line.text) <= 100]
    title = [line for line in short if line.heading][-1:] or short[:1]
    return TableDraft([], dice, title[0].text if title else "")


def _stated_dice(line: TextLine) -> list[str]:
    is_sentence = len(line.text) > 60 or line.text.endswith(".")
    return dice_to_roll(line.text) if is_sentence else dice_in(line.text)
