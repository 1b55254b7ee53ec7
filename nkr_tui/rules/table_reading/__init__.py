"""Reading random tables from Markdown, text, CSV and Foundry's JSON, imported or pasted.

Each format finds drafts, and `building` checks every draft in the same way.
"""

from dataclasses import dataclass, field

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import NAME_LIMIT, quoted
from nkr_tui.rules.table_reading.building import build_table
from nkr_tui.rules.table_reading.drafts import Findings
from nkr_tui.rules.table_reading.formats import TableFormat, find_drafts
from nkr_tui.rules.table_reading.naming import name_drafts
from nkr_tui.rules.table_titles import dice_in
from nkr_tui.rules.tables import RandomTable


@dataclass
class TablesRead:
    tables: list[RandomTable] = field(default_factory=list)
    # Whatever is in none of the tables, in words. That includes a table that cannot be read.
    left_out: list[str] = field(default_factory=list)


def read_tables(
    text: str, form: TableFormat, name: str, dice: str = "", is_table: bool = False
) -> TablesRead:
    """Refuses if no table can be read. `is_table` is the user's word that the text is one table."""
    findings = find_drafts(text, form, name, is_table)
    drafts = findings.drafts
    if not drafts:
        raise Refusal("there is no table in it. Give each row a line, and a number or a range.")
    if len(drafts) > 1 and is_table:
        raise Refusal(
            f"this is {len(drafts):,} tables, and a name or dice can be given to only one. "
            "Take them one at a time, or import the file as it is."
        )
    if len(drafts) == 1:
        own_name = drafts[0].title[:NAME_LIMIT] if drafts[0].named and not is_table else ""
        if not (drafts[0].dice or is_table) and (dice_named := dice_in(name)[:1]):
            # Numbered rows outrank a file's name, in which d20 may only be the game's.
            numbered = any(row.range for row in drafts[0].rows)
            drafts[0].dice = [*dice_named, ""] if numbered else dice_named
        return TablesRead([build_table(drafts[0], own_name or name, dice)], findings.left_out)
    return build_tables(findings, name)


def build_tables(findings: Findings, name: str) -> TablesRead:
    """Each draft as a table, under a name of its own. `name` is for those with no title."""
    reading, faults = TablesRead(), []
    for draft, own_name in zip(findings.drafts, name_drafts(findings.drafts, name), strict=True):
        try:
            reading.tables.append(build_table(draft, own_name))
        except Refusal as refusal:
            place = f" at row {draft.rows[0].number}" if draft.rows and not draft.named else ""
            faults.append(f"the table {quoted(own_name)}{place}: {refusal}")
    if faults and not reading.tables:
        raise Refusal(faults[0])
    reading.left_out = [*faults, *findings.left_out]
    return reading


def read_pasted(name: str, text: str, dice: str = "") -> tuple[RandomTable, tuple[str, ...]]:
    """One table from typed or pasted text, and what was left out of it."""
    reading = read_tables(text, "text", name, dice, is_table=True)
    return reading.tables[0], tuple(reading.left_out)


def parse_table(name: str, text: str, dice: str = "") -> RandomTable:
    """As `read_pasted`, for where there is no way to say what was left out."""
    table, left_out = read_pasted(name, text, dice)
    if left_out:
        raise Refusal(f"Not all of that is a table: {left_out[0]}")
    return table
