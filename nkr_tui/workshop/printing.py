"""A page of rules for players, and a blank character sheet, as a web page or as Markdown."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.templates import html_templates
from nkr_tui.common.text import quoted
from nkr_tui.game.sheet_keys import TrackKey, sheet_keys
from nkr_tui.journal.exports.as_md import escaped
from nkr_tui.journal.rulebook import penalty_words, summary_words
from nkr_tui.journal.rules_text import describe
from nkr_tui.journal.rules_text.sections import RulesTable
from nkr_tui.rules.harm import HarmStep
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.tracks import Level, Track

FURTHEST_NET = 5
# A longer track is written as a number.
MOST_BOXES = 30
CREDITS = {
    "nkr": "Built on the NKR, by NathanKlas.",
    "scale": "Built on the scale of 1–10, from baatag.blogspot.com.",
}


class PrintedGauge(NamedTuple):
    """Something on a character sheet that is marked off."""

    name: str
    # Each box's caption, and whether something happens there. With none, a number is written in.
    boxes: list[tuple[str, bool]]
    note: str = ""


class BlankSheet(NamedTuple):
    blanks: list[str]
    gauges: list[PrintedGauge]
    lists: tuple[str, ...] = ("Skills", "Items", "Stats", "Conditions", "Notes")


def _marked(name: str, step: HarmStep | Level) -> str:
    return f"{name} ({penalty})" if (penalty := penalty_words(step)) else name


def _gauge(track: Track) -> PrintedGauge:
    marks = {level.at for level in track.levels}
    values = range(track.size, -1, -1) if track.counts_down else range(track.size + 1)
    boxes = [(str(value), value in marks) for value in values] if track.size <= MOST_BOXES else []
    notes = [f"starts at {track.start} of {track.size}"]
    notes += (_marked(f"{level.at}: {level.label}", level) for level in track.levels)
    return PrintedGauge(track.name, boxes, " · ".join(notes))


def blank_sheet(ruleset: Ruleset) -> BlankSheet:
    keys = [key for key in sheet_keys(ruleset) if key.is_on(npc=False)]
    blanks = [
        key.label
        for kinds in (("text",), ("number", "modifier"))
        for key in sorted(keys, key=lambda key: key.added)
        if key.kind in kinds
    ]
    gauges = [_gauge(key.track) for key in keys if isinstance(key, TrackKey)]
    if ruleset.harm.is_used:
        steps = [(_marked(it.name, it), it.out or it.dead) for it in ruleset.harm.ladder[1:]]
        gauges.append(PrintedGauge("Harm", steps))
    return BlankSheet(blanks, gauges)


def printed(ruleset: Ruleset, file_name: str) -> str:
    """In the format that the file's name asks for."""
    match PurePath(file_name).suffix.lower():
        case ".html" | ".htm":
            return _html(ruleset)
        case ".md" | ".markdown":
            return "\n\n".join(filter(None, _markdown(ruleset))) + "\n"
    raise Refusal(f"A sheet is a .html or a .md file, and {quoted(file_name)} is neither.")


def _html(ruleset: Ruleset) -> str:
    template = html_templates(__package__).get_template("sheet.html")
    return template.render(
        name=ruleset.name,
        summary=summary_words(ruleset),
        sections=describe(ruleset, FURTHEST_NET),
        sheet=blank_sheet(ruleset),
        credit=CREDITS.get(ruleset.system, ""),
    )


def _markdown_table(table: RulesTable) -> str:
    count = len(table.headings)
    rules = ["---"] * (count - table.figures) + ["--:"] * table.figures
    heading, *rows = ([escaped(cell) for cell in row] for row in (table.headings, *table.rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heading, rules, *rows))


def _markdown(ruleset: Ruleset) -> Iterator[str]:
    yield from (f"# {escaped(ruleset.name)}", escaped(summary_words(ruleset)))
    for title, body in describe(ruleset, FURTHEST_NET):
        yield f"## {title}"
        yield from (
            _markdown_table(it) if isinstance(it, RulesTable) else escaped(it) for it in body
        )
    yield from (CREDITS.get(ruleset.system, ""), "# Character sheet")
    sheet, line = blank_sheet(ruleset), "\\_" * 24
    yield from (f"**{escaped(blank)}** {line}" for blank in sheet.blanks)
    for name, boxes, note in sheet.gauges:
        marks = " ".join(f"☐ {escaped(caption)}" for caption, _ in boxes) or line
        yield f"**{escaped(name)}** {marks}" + f"  \n{escaped(note)}" * bool(note)
    for title in sheet.lists:
        yield from (f"## {title}", "\n".join([f"- {line}"] * 4))
