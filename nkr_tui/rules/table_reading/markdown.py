"""Finding the tables in a Markdown text, with the headings and captions that name them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from nkr_tui.common.text import quoted
from nkr_tui.rules.table_markdown import (
    LISTS,
    SECRET_CALLOUT,
    line_span,
    plain_text,
    source_text,
    with_link_bars_escaped,
)
from nkr_tui.rules.table_reading.drafts import Findings, ProseLines
from nkr_tui.rules.table_reading.markdown_blocks import (
    BLOCK_ID,
    from_html,
    from_lines,
    from_list,
    from_table,
)
from nkr_tui.rules.table_reading.ranges import split_range
from nkr_tui.rules.table_titles import dice_in, dice_to_roll

BLOCK_COMMENTS = "the comments between %% marks"
_BLOCKS = MarkdownIt().enable("table").disable("inline")
_COMMENT = re.compile(r"%%(?:[^%]|%(?!%))*+%%")
_ID_OR_RANGE = re.compile(r"\^|^\W*[0-9]+ ?[-–] ?[0-9]")
# A heading whose dice are a room's key, as in "D4. Kitchen", or are those of a weapon.
_OTHER_DICE = re.compile(
    r"^[DW][0-9]+(?:[.)]|$)|^(?:Area|Room) [DW][0-9]+|^.*(?:[0-9] (?i:damage|dmg|charges|hp)\b).*"
)
_MOST_PLACES = 50

Blocks = Sequence[SyntaxTreeNode]


def find_in_markdown(text: str, is_table: bool = False) -> Findings:
    shown = _COMMENT.sub(_without_block_comment, text)
    source = with_link_bars_escaped(shown)
    findings = find_in_tokens(_BLOCKS.parse(source), source.split("\n"), is_table)
    if findings.prose:
        findings.left_out.append(_prose_named(findings.prose))
    if shown != text:
        findings.left_out.append(BLOCK_COMMENTS)
    return findings


def _without_block_comment(found: re.Match[str]) -> str:
    """A comment within a line stays, to be kept with its row for the GM."""
    before, after = (found.string[at : at + 1] for at in (found.start() - 1, found.end()))
    is_block = "\n" in found[0] or (before in "\n" and after in "\n")
    return "\n" * found[0].count("\n") if is_block else found[0]


def _prose_named(prose: list[ProseLines]) -> str:
    runs: list[list[int]] = []
    for first, last, _ in sorted(prose):
        if runs and first <= runs[-1][1] + 2:
            runs[-1][1] = last
        else:
            runs.append([first, last])
    places = [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    if len(places) > _MOST_PLACES:
        places[_MOST_PLACES:] = [f"and in {len(places) - _MOST_PLACES:,} more places"]
    lines = "line" if runs[0][0] == runs[-1][1] else "lines"
    return f"text that is not a table, from {quoted(min(prose)[2])}, on {lines} {', '.join(places)}"


def find_in_tokens(
    tokens: Sequence[Token], source: Sequence[str], is_table: bool = False
) -> Findings:
    """The tables in markdown-it's block tokens. `source` is the lines that they were made from.

    `is_table` is the user's word that the text is a table, whether or not it has dice.
    """
    blocks = SyntaxTreeNode(tokens).children
    findings = _Finder(source).find(blocks)
    body = [node for node in blocks if node.type not in ("heading", "hr")]
    only_lines = _is_only_lines(body)
    if findings.drafts or not (is_table or only_lines or _is_mostly_lists(body)):
        return findings
    return _Finder(source, any_list=True, any_lines=only_lines, any_grid=is_table).find(blocks)


def find_in_prose(
    tokens: Sequence[Token], source: Sequence[str], heading: str, alone: bool
) -> Findings:
    """The tables in the text under a heading. `alone` says that the text is a file's own.

    Steps and rooms are numbered too, so a list needs dice or an id, or to be all that there is.
    """
    blocks = SyntaxTreeNode(tokens).children
    finder = _Finder(source, heading=heading, any_numbered=alone and len(blocks) == 1)
    return finder.find(blocks)


def _is_only_lines(body: Blocks) -> bool:
    """Whether there is nothing but a run of lines, under at most a title or two."""
    if not body or len(body) > 3 or any(node.type != "paragraph" for node in body):
        return False
    *titles, lines = map(source_text, body)
    return lines.count("\n") > 1 and all(map(_is_caption, titles))


def _is_mostly_lists(body: Blocks) -> bool:
    """Whether the lists are the point of the text, and not a creature's traits or the like."""
    sizes = [len(node.children) for node in body if node.type == "bullet_list"]
    others = [source_text(node) for node in body if node.type != "bullet_list"]
    prose = sum(not _is_caption(text) for text in others)
    return sum(sizes) >= 8 * prose and (len(sizes) == 1 or min(sizes, default=0) >= 4)


def _is_caption(source: str) -> bool:
    marked = source.startswith("[!") or re.fullmatch(r"(\*\*|__)[^*_]+\1:?", source)
    return len(source) <= 90 and bool(marked or not re.search(r'[.!"]$|[,\n]', source))


def _grouped(nodes: Blocks) -> Iterator[Blocks]:
    """Each block alone, except that paragraphs which open with ranges go together."""

    def is_row(node: SyntaxTreeNode) -> bool:
        return node.type == "paragraph" and bool(split_range(source_text(node)[:40])[0])

    for together, group in groupby(nodes, is_row):
        blocks = list(group)
        yield from [blocks] if together else ([node] for node in blocks)


def _block_id_in(blocks: Blocks) -> str:
    found = blocks and blocks[0].type == "paragraph" and BLOCK_ID.match(source_text(blocks[0]))
    return found[1] if found else ""


class _Finder:
    """Walks the blocks in order, keeping the heading and the caption that a table is under."""

    def __init__(
        self,
        source: Sequence[str],
        any_list: bool = False,
        any_lines: bool = False,
        any_grid: bool = False,
        any_numbered: bool = True,
        heading: str = "",
    ) -> None:
        self._source = source
        # Which kinds of block are tables even with no dice and no numbers.
        self._any_list, self._any_lines, self._any_grid = any_list, any_lines, any_grid
        self._any_numbered = any_numbered
        self._findings = Findings()
        self._heading, self._caption = heading, ""
        self._heading_dice = dice_in(_OTHER_DICE.sub("", heading))
        self._caption_dice: list[str] = []

    def find(self, blocks: Blocks) -> Findings:
        self._read_all(blocks, secret=False)
        return self._findings

    def _read_all(self, nodes: Blocks, secret: bool) -> None:
        id_taken = False
        for group, following in pairwise([*_grouped(nodes), []]):
            node = group[0]
            if id_taken or node.type == "hr":
                id_taken = False
            elif node.type == "heading":
                self._read_heading(node, secret)
            elif node.type == "blockquote":
                opening = self._source[line_span(node)[0] - 1]
                self._read_all(node.children, secret or bool(SECRET_CALLOUT.search(opening)))
            elif self._take_table(group, _block_id_in(following), secret):
                id_taken = bool(_block_id_in(following))
            else:
                for block in group:
                    self._read_prose(block, secret)

    def _read_heading(self, node: SyntaxTreeNode, secret: bool) -> None:
        text = plain_text(source_text(node))
        if "\n" not in text:
            self._heading, self._heading_dice = text, dice_in(text)
            self._caption, self._caption_dice = "", []
        elif not self._take_table([node], "", secret):  # lines with a rule straight under them
            self._read_prose(node, secret)

    def _take_table(self, group: Blocks, block_id: str, secret: bool) -> bool:
        """Whether the blocks held a table."""
        dice = [*self._caption_dice, *self._heading_dice]
        found = self._find_in(group, wanted=bool(dice or block_id))
        if not found.drafts:
            return False
        for draft in found.drafts:
            draft.title = draft.title or self._caption or self._heading
            draft.dice = draft.dice or dice
            draft.block_id = draft.block_id or block_id
            draft.heading, draft.secret = self._heading, secret
        self._findings.add(*found.drafts)
        self._findings.left_out += found.left_out
        self._findings.prose += found.prose
        self._findings.captions += bool(self._caption or self._caption_dice)
        self._caption, self._caption_dice, self._heading_dice = "", [], []
        return True

    def _find_in(self, group: Blocks, wanted: bool) -> Findings:
        """`wanted` says that dice over the block, or an id under it, mark it as a table."""
        node = group[0]
        if node.type == "table":
            return from_table(node, self._source, self._any_grid)
        if node.type == "html_block":
            return from_html(node, self._any_grid)
        if node.type not in LISTS:
            found = from_lines(group, self._any_lines)
            has_dice = wanted or any(draft.dice for draft in found.drafts)
            return found if self._any_numbered or has_dice else Findings()
        if not (wanted or self._any_numbered or self._findings.drafts or self._is_marked(node)):
            return Findings()
        draft = from_list(node)
        if not draft or not draft.rows:
            return Findings()
        numbered = 2 * sum(bool(row.range) for row in draft.rows) > len(draft.rows)
        continues = any(map(draft.continues, self._findings.drafts[-1:]))
        has_spans = any(not row.range.isdigit() for row in draft.rows if row.range)
        numbered = numbered and (self._any_numbered or continues or has_spans)
        enough = len(draft.rows) > 1 or continues
        is_table = enough and (numbered or wanted or draft.block_id or self._any_list)
        return Findings([draft] if is_table else [])

    def _is_marked(self, node: SyntaxTreeNode) -> bool:
        """Whether a list may have an id, or ranges such as 1-3."""
        first, last = line_span(node)
        return any(map(_ID_OR_RANGE.search, self._source[first - 1 : last]))

    def _read_prose(self, node: SyntaxTreeNode, secret: bool) -> None:
        if node.type in LISTS:
            nested = [block for item in node.children for block in item.children]
            if any(block.type != "paragraph" for block in nested):  # a table may be among them
                self._read_all(nested, secret)
                return
        source = source_text(node)
        first, last = line_span(node)
        while last > first and not self._source[last - 1].strip("> \t"):
            last -= 1
        self._findings.prose.append((first, last, source or self._source[first - 1]))
        if node.type != "paragraph":
            self._caption, self._caption_dice = "", []
        elif re.fullmatch(r"`dice: ?\[.*`|\{:.*\}", source):  # a button to roll, or a style
            self._findings.captions += 1
        else:
            self._read_caption(source.rsplit("\n", 1)[-1][-400:])

    def _read_caption(self, line: str) -> None:
        """The last line of a paragraph may name the table under it, or say what to roll."""
        is_caption, says_roll = _is_caption(line), re.search(r"(?i)(?<![a-z])roll", line)
        text = plain_text(line) if is_caption or says_roll else ""
        text = re.sub(r"^\[![^\]]+\][-+]? ?", "", text)
        self._caption = text if is_caption else ""
        self._caption_dice = dice_to_roll(text)
