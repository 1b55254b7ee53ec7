"""From a page's Markdown to its blocks, before their links are followed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode

from nkr_tui.book import callouts
from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.comments import PLACEHOLDER, comment_words
from nkr_tui.book.inline import BLOCK_ID, References, read_words, tidied, with_comments
from nkr_tui.book.parsing import parse
from nkr_tui.rules.table_markdown import item_numbers
from nkr_tui.rules.table_titles import is_roll_heading, is_secret_heading

TASK = re.compile(r"\[([ xX/>!?-])\][ \t]+(?=\S)")
DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n^][^\[\]\n]{0,200})\]: *(\S+)(?: +[\"'(].*)?$", re.M)
_STAT_BLOCK = re.compile(r"(?is)\barmou?r class\b.{0,200}\bhit points\b")
_LISTS = ("bullet_list", "ordered_list", "table", "html_block")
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


def _introduced_by(node: SyntaxTreeNode) -> tuple[str, ...]:
    """The kinds of block that are secret if they come next, as a list is after "GM notes:"."""
    if node.type not in ("paragraph", "heading"):
        return ()
    lines = node.children[0].content.split("\n")
    if callouts.is_gm_label(lines[-1]):
        return "paragraph", "blockquote", "fence", *_LISTS
    leads_on = lines[-1].rstrip(" *_").endswith(":")
    return _LISTS if leads_on and any(map(callouts.opens_as_gm_note, lines)) else ()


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

    def _span(self, node: SyntaxTreeNode) -> tuple[int, int]:
        return self._parsed.span(node.map)

    def _all(self, nodes: Iterable[SyntaxTreeNode], depth: int) -> Iterator[Placed]:
        secret_kinds: tuple[str, ...] = ()
        for node in nodes:
            secret = node.type in secret_kinds
            for placed in self._node(node, depth):
                yield placed._replace(block=hidden(placed.block)) if secret else placed
            # There is no telling at which paragraph a secret ends.
            goes_on = ("paragraph", *_LISTS) if secret and node.type == "paragraph" else ()
            secret_kinds = (*_introduced_by(node), *goes_on)

    def _node(self, node: SyntaxTreeNode, depth: int) -> Iterator[Placed]:
        if node.type == "blockquote":
            yield from self._quote(node, depth)
        elif node.type.endswith("_list"):
            yield from self._list(node, depth)
        else:
            blocks = (it.but(depth=depth) if depth else it for it in self._leaf(node))
            span = self._span(node)
            yield from (Placed(it, *span) for it in blocks if it.words or it.rows)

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
        for number, item in zip(item_numbers(node), node.children, strict=True):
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
            yield Placed(block, *self._span(item))
            for it in self._all(inner, depth + 1):
                yield it._replace(block=hidden(it.block)) if block.secret or task else it

    def _quote(self, node: SyntaxTreeNode, depth: int) -> Iterator[Placed]:
        """One block, but for what is used on its own, such as a table or a thread."""
        whole, title = self._take_opening(node)
        inner, span = list(self._all(node.children, 0)), self._span(node)
        if title and (not inner or any(it.link or it.secret for it in title)):
            # The title is all that there is, or has more in it than a label can hold.
            is_cue = bool(inner) and whole.kind == "passage"
            inner.insert(0, Placed(PageBlock(kind="paragraph", words=title, secret=is_cue), *span))
            whole = whole.but(label="")

        def stands_alone(it: Placed) -> bool:
            is_passage_in_box = it.block.kind == "passage" and whole.kind == "callout"
            return is_passage_in_box or it.block.kind in ("table", "thread", "stock")

        for at, (alone, group) in enumerate(groupby(inner, stands_alone)):
            run = list(group)
            box = whole.but(depth=depth, label="" if at else whole.label)
            if not alone:
                yield Placed(box.but(words=_joined(run)), run[0].start, run[-1].end)
                continue
            if box.label:
                yield Placed(box, span[0], span[0])
            yield from (it._replace(block=hidden(it.block)) if box.secret else it for it in run)

    def _take_opening(self, quote: SyntaxTreeNode) -> tuple[PageBlock, tuple[Words, ...]]:
        """What kind of block a quote is, and its title. A callout's first line is taken off it."""
        first = quote.children[0].children[:1] if quote.children else []
        opening = first[0].content if first and first[0].type == "inline" else ""
        found = callouts.CALLOUT.match(opening)
        if not found:
            # Homebrewery and GM Binder make a sidebar of a quote that opens with a small heading.
            if opening and quote.children[0].tag in ("h4", "h5", "h6"):
                return PageBlock(kind="callout", secret=True), ()
            for_gm = callouts.opens_as_gm_note(opening) or _STAT_BLOCK.search(self._source(quote))
            return PageBlock(kind="callout" if for_gm else "passage", secret=bool(for_gm)), ()
        first[0].to_tokens()[0].content = opening[found.end() :]
        kind, title = found[1], self._words(found[2])
        label = "".join(it.text for it in title if not it.secret).strip()
        if callouts.is_read_aloud(kind, label):
            return PageBlock(kind="passage", label=label), title
        secret, label = callouts.is_secret(kind, label), label or kind.split("|")[0].capitalize()
        return PageBlock(kind="callout", label=label, secret=secret), title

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


def _joined(run: Sequence[Placed]) -> tuple[Words, ...]:
    words: list[Words] = []
    for at, (block, _, _) in enumerate(run):
        lead = ""
        if block.label:
            lead = "  " * block.depth + block.label + (" " if block.kind == "item" else ": ")
        line = [Words(text=lead), *block.words]
        if block.kind == "heading":
            line = [it.but(style="strong") for it in line]
        if at:
            is_close = run[at - 1].block.kind == "heading" or block.kind == "item"
            line.insert(0, Words(text="\n" if is_close else "\n\n"))
        words += [it.but(secret=True) for it in line] if block.secret else line
    return tidied(words)
