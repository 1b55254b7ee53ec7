"""The table, if any, that one block of Markdown holds."""

import re
from collections.abc import Sequence

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode

from nkr_tui.rules.table_markdown import (
    item_numbers,
    item_text,
    line_span,
    plain_text,
    source_text,
)
from nkr_tui.rules.table_reading.csv_rows import CsvRow
from nkr_tui.rules.table_reading.drafts import DraftRow, Findings, TableDraft
from nkr_tui.rules.table_reading.grids import find_in_grid
from nkr_tui.rules.table_reading.lines import are_numbered, counts_up, read_lines
from nkr_tui.rules.table_reading.text import find_in_lines, listed_draft
from nkr_tui.rules.table_titles import DICE, dice_in

BLOCK_ID = re.compile(r"(?:^|\s)\^([A-Za-z0-9-]{1,80})$")


def from_table(node: SyntaxTreeNode, source: Sequence[str], is_table: bool) -> Findings:
    rows: list[CsvRow] = []
    after, block_id = [], ""
    for row in (row for section in node.children for row in section.children):
        number = line_span(row)[0]
        line = source[number - 1].lstrip("> \t").rstrip()
        cells = [cell.children[0].content for cell in row.children]
        if found := BLOCK_ID.search(line[-90:]):
            block_id, line = found[1], line.removesuffix(found[0])
        if "|" in line:
            # markdown-it drops the cells that have no heading.
            cells += escapedSplit(line.removeprefix("|"))[len(cells) :] if rows else []
            rows.append(CsvRow(number, [plain_text(cell.strip()) for cell in cells]))
        elif line:  # Markdown takes any line straight under a table for a row
            after.append((number, number, line))
    findings = _from_rows(rows, is_table)
    findings.prose += after
    for draft in findings.drafts:
        draft.block_id = block_id
    return findings


def from_html(node: SyntaxTreeNode, is_table: bool) -> Findings:
    if not re.fullmatch(r"(?is)\s*+<table\b(?:(?!<table|<!--).)*</table>\s*", node.content):
        return Findings()
    from bs4 import BeautifulSoup

    soup, first = BeautifulSoup(node.content, "html.parser"), line_span(node)[0]
    if soup.find(rowspan=True):
        return Findings()
    rows = [
        CsvRow(
            first + (row.sourceline or 1) - 1,
            [" ".join(cell.get_text().split()) for cell in row.find_all(["td", "th"])],
        )
        for row in soup.find_all("tr")
    ]
    return _from_rows([row for row in rows if row.cells], is_table)


def _from_rows(rows: list[CsvRow], is_table: bool) -> Findings:
    if not rows or any(any(row.cells[1:]) for row in rows):
        return find_in_grid(rows, headed=True, is_table=is_table)
    heading = rows[0].cells[0]
    draft = _listed([(row.number, row.cells[0]) for row in rows[1:]])
    draft.dice, draft.headings, draft.subtitle = dice_in(heading), [heading], heading
    return Findings([draft] if len(draft.rows) > 1 else [])


def from_list(node: SyntaxTreeNode) -> TableDraft | None:
    """A list's items as rows. A list of tasks, or one with tables in it, has none."""
    items = [(line_span(item)[0], item_text(item)) for item in node.children]
    holds_table = any(block.type == "table" for item in node.children for block in item.children)
    if holds_table or any(re.match(r"\[[ xX]\] ", text) for _, text in items):
        return None
    number, last = items[-1]
    if found := BLOCK_ID.search(last[-90:]):
        items[-1] = (number, last.removesuffix(found[0]))
    draft = _numbered(node, items) if node.type == "ordered_list" else _listed(items)
    draft.block_id = found[1] if found else ""
    return draft


def _listed(items: list[tuple[int, str]]) -> TableDraft:
    return listed_draft(read_lines((number, f"• {text}") for number, text in items if text))


def _numbered(node: SyntaxTreeNode, items: list[tuple[int, str]]) -> TableDraft:
    rows = []
    for number, (line, text) in zip(item_numbers(node), items, strict=True):
        # To Markdown, "2-5. Rope" under "1. Lamp" is more of the first item.
        first, *others = re.split(r"\n([0-9]+[-–][0-9]+)[.)] ", text)
        rows.append(DraftRow(line, number, [first]))
        rows += [DraftRow(line, a, [b]) for a, b in zip(others[::2], others[1::2], strict=True)]
    return TableDraft(rows)


def from_lines(nodes: Sequence[SyntaxTreeNode], any_lines: bool) -> Findings:
    """Paragraphs or code whose lines are rows. `any_lines` takes them even with no numbers."""
    if nodes[0].type == "fence" and nodes[0].info.strip() not in ("", "text", "txt"):
        return Findings()
    texts = [
        numbered
        for node in nodes
        for numbered in enumerate(
            source_text(node).strip("\n").split("\n"),
            line_span(node)[0] + (1 if node.type == "fence" else 0),
        )
    ]
    if len(texts) < 2:
        return Findings()
    if all("|" in text for _, text in texts):  # its rule is missing, or has too few columns
        rows = [
            CsvRow(n, [plain_text(it.strip()) for it in escapedSplit(text)]) for n, text in texts
        ]
        findings = find_in_grid([it for it in rows if "".join(it.cells).strip("-: ")], headed=True)
        if findings.drafts or texts[0][1].startswith("|"):
            return findings
    if not any_lines and not any(re.match(r"\W*(?:[dD]?[0-9]|[≤<])", text) for _, text in texts):
        return Findings()
    lines = read_lines((number, plain_text(text)) for number, text in texts)
    titled = re.match(rf"(?=[dD]){DICE} ", texts[0][1]) and len(lines) > 3
    ranges = [line.range for line in lines if line.range]
    numbered = 3 * len(ranges) > len(lines) and are_numbered(lines) and counts_up(ranges)
    return find_in_lines(lines, "") if any_lines or titled or numbered else Findings()
