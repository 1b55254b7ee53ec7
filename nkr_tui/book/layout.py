"""From a page's Markdown to its blocks, before their links are followed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode

from nkr_tui.book import callouts
from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.comments import PLACEHOLDER, comment_words
from nkr_tui.book.inline import BLOCK_ID, References, read_words, tidied, with_comments
from nkr_tui.book.parsing import parse
from nkr_tui.rules.table_titles import is_roll_heading, is_secret_heading

TASK = re.compile(r"\[([ xX/>!?-])\][ \t]+(?=\S)")
DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n^][^\[\]\n]{0,200})\]: *(\S+)(?: +[\"'(].*)?$", re.M)
_STAT_BLOCK = re.compile(r"(?is)\barmou?r class\b.{0,200}\bhit points\b")
_NEW_LINE = Words(text="\n")


class Placed(NamedTuple):
    block: PageBlock
    # Its first line in the page's text, and the line after its last.
    start: int
    end: int


@lru_cache(maxsize=256)
def lay_out(text: str, references: References = ()) -> tuple[Placed, ...]:
    return tuple(_Layout(text, references).blocks())


def hidden(block: PageBlock) -> PageBlock:
    return block.but(secret=True)


class _Layout:
    def __init__(self, text: str, references: References, in_comment: bool = False) -> None:
        self._parsed = parse(text)
        self._references = references
        self._in_comment = in_comment

    def blocks(self) -> Iterator[Placed]:
        if front := "\n".join(self._parsed.front_matter.split("\n")[1:-1]).strip():
            yield Placed(PageBlock(kind="code", words=self._code(front), secret=True), 0, 0)
        yield from self._all(SyntaxTreeNode(self._parsed.tokens).children, 0)

    def _words(self, source: str) -> tuple[Words, ...]:
        return read_words(source, self._parsed.comments, self._references)

    def _prose(self, source: str) -> tuple[Words, ...]:
        """From a later line that opens as a note for the GM, the rest is secret."""
        first, *lines = re.sub(r" ::(?= )", "", source).split("\n")
        shown = [first, *takewhile(lambda line: not callouts.opens_as_gm_note(line), lines)]
        words = self._words("\n".join(shown))
        if rest := self._words("\n".join(lines[len(shown) - 1 :])):
            words += tuple(it.but(secret=True) for it in (_NEW_LINE, *rest))
        return words

    def _code(self, text: str) -> tuple[Words, ...]:
        words = [Words(text=text.rstrip().expandtabs(4).replace("\\|", "|"), style="code")]
        return tuple(it for it in with_comments(words, self._parsed.comments) if it.text)

    def _placed(self, node: SyntaxTreeNode, block: PageBlock) -> Placed:
        token = node.nester_tokens.opening if node.nester_tokens else node.to_tokens()[0]
        return Placed(block, *self._parsed.span(token))

    def _all(self, nodes: Iterable[SyntaxTreeNode], depth: int) -> Iterator[Placed]:
        for node in nodes:
            if node.type == "blockquote":
                yield from self._quote(node, depth)
            elif node.type.endswith("_list"):
                yield from self._list(node, depth)
            else:
                blocks = (it.but(depth=depth) if depth else it for it in self._leaf(node))
                yield from (self._placed(node, it) for it in blocks if it.words or it.rows)

    def _leaf(self, node: SyntaxTreeNode) -> Iterator[PageBlock]:
        if node.type in ("paragraph", "heading"):
            source = node.children[0].content
            is_heading = node.type == "heading" and "\n" not in source
            yield from self._paragraph(source, is_heading)
        elif node.type == "table":
            yield self._table([self._cells(row) for part in node.children for row in part.children])
        elif node.type == "html_block":
            yield from self._html_table(node.content)
        elif node.type != "hr":
            language = node.info.strip().lower()
            # A plugin's block, such as a map or a stat block, is not written to be read.
            secret = language not in ("", "text", "txt", "plain", "md", "markdown")
            kind = "stock" if language == "nkr" else "code"
            yield PageBlock(kind=kind, words=self._code(node.content), secret=secret)

    def _paragraph(self, source: str, is_heading: bool) -> Iterator[PageBlock]:
        if not (self._in_comment or PLACEHOLDER.sub("", source).strip()):
            for number in PLACEHOLDER.findall(source):
                inner = re.sub(
                    r"\n(?:> ?)+", "\n", comment_words(self._parsed.comments[int(number)])
                )
                for block, _, _ in _Layout(inner, self._references, in_comment=True).blocks():
                    yield hidden(block.but(kind="item") if block.kind == "thread" else block)
            return
        prose = DEFINITION.sub("", source)
        yield PageBlock(
            kind="heading" if is_heading else "paragraph",
            words=self._prose(prose),
            secret=callouts.opens_as_gm_note(prose),
        )
        if prose != source:
            lines = "\n".join(found[0] for found in DEFINITION.finditer(source))
            yield PageBlock(kind="code", words=self._code(lines), secret=True)

    def _list(self, node: SyntaxTreeNode, depth: int) -> Iterator[Placed]:
        numbers = [item.info for item in node.children]
        if numbers[0] and len(set(numbers)) == 1:  # Markdown counts for itself
            numbers = [str(int(numbers[0]) + at) for at in range(len(numbers))]
        for number, item in zip(numbers, node.children, strict=True):
            inner, source = item.children, ""
            if inner and inner[0].type == "paragraph":
                inner, source = inner[1:], inner[0].children[0].content
            task = TASK.match(source)
            block = PageBlock(
                kind="thread" if task else "item",
                words=self._prose(source[task.end() if task else 0 :]),
                depth=depth,
                label=f"{number}." if number else "•",
                done=bool(task and task[1] in "xX-"),
                secret=callouts.opens_as_gm_note(source),
            )
            yield self._placed(item, block)
            for it in self._all(inner, depth + 1):
                yield it._replace(block=hidden(it.block)) if block.secret or task else it

    def _quote(self, node: SyntaxTreeNode, depth: int) -> Iterator[Placed]:
        """One block, unless a table or a thread is in it. Those stay blocks of their own."""
        first = node.children[0].children[:1] if node.children else []
        opening = first[0].content if first and first[0].type == "inline" else ""
        whole = PageBlock(kind="passage", depth=depth)
        if found := callouts.CALLOUT.match(opening):
            kind, title = found[1], self._words(found[2])
            first[0].to_tokens()[0].content = opening[found.end() :]
            said = "".join(it.text for it in title if not it.secret).strip()
            whole = whole.but(label=said, secret=callouts.is_secret(kind, said))
            if not callouts.is_read_aloud(kind, said):
                whole = whole.but(kind="callout", label=said or kind.partition("|")[0].capitalize())
        elif callouts.opens_as_gm_note(opening) or _STAT_BLOCK.search(self._source(node)):
            whole = whole.but(kind="callout", secret=True)
        inner = list(self._all(node.children, 0))
        if found and title and not (inner and all(not (it.link or it.secret) for it in title)):
            # The title is all that there is, or has more in it than a label can hold.
            inner.insert(0, self._placed(node, PageBlock(kind="paragraph", words=title)))
            whole = whole.but(label="")
        run: list[PageBlock] = []
        for it in [*inner, None]:
            if (
                it
                and it.block.kind not in ("table", "thread", "stock")
                and not (
                    whole.kind == "callout" and it.block.kind == "passage" and not whole.secret
                )
            ):
                run.append(it.block)
                continue
            if run or (whole.label and it):
                yield self._placed(node, whole.but(words=_joined(run)))
                run, whole = [], whole.but(label="")
            if it:
                yield it._replace(block=hidden(it.block)) if whole.secret else it

    def _source(self, node: SyntaxTreeNode) -> str:
        start, end = node.map or (0, 0)
        return "\n".join(self._parsed.lines[start : min(end, start + 12)])

    def _cells(self, row: SyntaxTreeNode) -> list[str]:
        cells = [cell.children[0].content for cell in row.children]
        # markdown-it drops the cells that have no heading.
        line = self._source(row).lstrip("> \t").removeprefix("|")
        extra = [it.strip() for it in escapedSplit(BLOCK_ID.sub("", line))[len(cells) :]]
        return [*cells[:-1], " ".join([cells[-1], *extra]).strip()]

    def _html_table(self, html: str) -> Iterator[PageBlock]:
        table, _, after = re.sub("(?i)</table>", "</table>", html).rpartition("</table>")
        before, *rows = re.split(r"(?i)<tr\b[^<>]*>", table or after)
        yield from self._paragraph(before, is_heading=False)
        cells = (re.split(r"(?i)<t[dh]\b[^<>]*>", " ".join(row.split()))[1:] for row in rows)
        yield self._table([row for row in cells if row])
        yield from self._paragraph(after if table else "", is_heading=False)

    def _table(self, sources: Sequence[Sequence[str]]) -> PageBlock:
        width = max(map(len, sources), default=0)
        rows = [[*map(self._words, row), *[()] * (width - len(row))] for row in sources]
        rows[1:] = [row for row in rows[1:] if any(row)]
        headings = ["".join(it.text for it in cell) for cell in rows[0]] if rows else []
        alone = sum(not is_roll_heading(heading) for heading in headings) < 2
        secret = False
        for at, heading in enumerate(headings):
            # A column with no heading is more of the one before it.
            secret = is_secret_heading(heading, alone) if heading else secret
            if secret or (rows[0][at] and all(it.secret for it in rows[0][at])):
                for row in rows:
                    row[at] = tuple(it.but(secret=True) for it in row[at])
        return PageBlock(kind="table", rows=tuple(map(tuple, rows)))


def _joined(blocks: Sequence[PageBlock]) -> tuple[Words, ...]:
    words: list[Words] = []
    for block in blocks:
        lead = ""
        if block.label:
            lead = "  " * block.depth + block.label + (" " if block.kind == "item" else ": ")
        line = [Words(text=lead), *block.words]
        if block.kind == "heading":
            line = [it.but(style="strong") for it in line]
        line = [_NEW_LINE, *line] if words else line
        words += [it.but(secret=True) for it in line] if block.secret else line
    return tidied(words)
