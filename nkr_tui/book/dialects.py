"""Turning the markup of Homebrewery, GM Binder, HTML and site builders into plain Markdown.

Their boxes become callouts, and lines that only lay out a printed page become blank.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nkr_tui.book.callouts import CALLOUT, is_box_class, is_for_gm, is_secret
from nkr_tui.common.refusal import Refusal

_MOST_DEPTH = 20
_FENCE = re.compile(r" {0,3}(`{3,}+(?=[^`]*$)|~{3,}+) *(\S*)")
_BOX_MARK = re.compile(
    r"\{\{(?P<classes>[^\s{}]*)|\}\}|^ *(?P<colons>:{3,}) *\{?\.?(?P<name>[\w-]*)\}?(?P<title>.*)"
    r"|<(?P<close>/?)(?P<tag>div|section|aside|blockquote|details)\b(?P<attributes>[^<>]*)>",
    re.IGNORECASE,
)
_CLASS = re.compile(r"""class=("[^"]*"|'[^']*'|\S*)""")
_NOT_DISPLAYED = re.compile(r"display: ?none|visibility: ?hidden|(?<!: )(?<= )hidden\b")
_QUOTED_CALLOUT = re.compile(r"( *(?:> ?)*)> ?(?=\[!)")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) +([\w-]+)(?: +"(.*)")? *$')
_LAYOUT = re.compile(
    r"[> \t]*+(?:\\(?:page|column|newpage|clearpage)(?:break)?(?:Num)?\b(?: *\{.*\})?"
    r"|:+|\{[:.#].*\}"
    r"|\{\{(?:pageNumber|footnote|watercolor|logo)[^{}]*\}\}|\{\{[^\s{}]*|\}\}|\{%.*%\}"
    r"|<div class=.(?:footnote|pageNumber)[^<>]*>[^<>]*</div>"
    r"|(?:</?(?:div|section|aside|blockquote|details|center|br|hr|p|span|a|[uo]l|figure)\b[^<>]*>"
    r"\s*+|&nbsp;\s*+)++)\s*$",
    re.IGNORECASE,
)
_HTML_HEADING = re.compile(r"(?i) *<h([1-6])\b[^<>]*>(.*)</h\1> *$")
_HEADING = re.compile(r" {0,3}#{1,6} ")
_MAY_HAVE_ANY = re.compile(r"[<{}]|^[> \t]*+(?:[\\:&]|\[!|!!!|\?\?\?|#+[^#\s])", re.MULTILINE)


class _Box(NamedTuple):
    first: int
    last: int
    # A callout's opening line without its >, or nothing for a plain quote.
    opening: str


class Simplified(NamedTuple):
    lines: list[str]
    # For each, the line that it came from.
    origins: Sequence[int]
    # The fence that would close code that runs to the end of the text.
    missing: str


def simplify(text: str) -> Simplified:
    lines = text.split("\n")
    if not (_MAY_HAVE_ANY.search(text) or "```" in text or "~~~" in text):
        return Simplified(lines, range(len(lines)), "")
    scan = _Scan(lines)
    opening, closing = defaultdict(list), defaultdict(list)
    for box in sorted(scan.boxes, key=lambda box: -box.last):
        opening[box.first].append(box.opening)
        closing[box.last].append(box)
    written: list[str] = []
    origins: list[int] = []
    depth = 0
    for number, line in enumerate(lines):
        if number in scan.before:
            written.append(f"{'>' * depth} {scan.before[number]}")
        for start in opening.get(number, ()):
            written += [">" * depth, f"{'>' * (depth + 1)} {start}"]
            depth += 1
            if depth > _MOST_DEPTH:
                raise Refusal(
                    f"line {number + 1} is in over {_MOST_DEPTH} boxes. Close some of them."
                )
        if number not in scan.dropped:
            written.append(f"{'>' * depth} {line}" if depth else line)
        if number in closing:
            depth -= len(closing[number])
            written.append(">" * depth)
        origins += [number] * (len(written) - len(origins))
    return Simplified(written, origins, scan.fence)


class _Scan:
    """Finds the boxes, and rewrites the lines in place."""

    def __init__(self, lines: list[str]) -> None:
        self.boxes: list[_Box] = []
        self.dropped: set[int] = set()
        # By line, one to put before it, which ends the block above.
        self.before: dict[int, str] = {}
        self.fence = ""
        self._lines = lines
        # By kind of mark, the line and the opening of all that is open. Most are not boxes.
        self._open: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
        self._in_table = False
        for number in range(len(lines)):
            if not self._take_fence(number):
                self._take_line(number)
        ends = [*(at for at, line in enumerate(lines) if _HEADING.match(line)), len(lines)]
        for first, opening in (it for stack in self._open.values() for it in stack):
            if opening is not None:  # a box that is never closed ends at the next heading
                self.boxes.append(_Box(first, ends[bisect_right(ends, first)] - 1, opening))

    def _close(self, mark: str, number: int) -> None:
        first, opening = self._open[mark].pop() if self._open[mark] else (0, None)
        if opening is not None:
            self.boxes.append(_Box(first, number, opening))

    def _take_fence(self, number: int) -> bool:
        """Whether the line is code, or a fence."""
        found = _FENCE.match(self._lines[number])
        if self.fence:
            if found and found[1].startswith(self.fence) and not found[2]:
                self.fence = ""
        elif not found:
            return False
        elif found[2].startswith("ad-"):  # Obsidian's Admonition
            title = "".join(self._lines[number + 1 : number + 2])
            if title.startswith("title:"):
                self.dropped.add(number + 1)
            title = title[6:].strip() if title.startswith("title:") else ""
            self._open[found[1]].append((number, f"[!{found[2][3:]}] {title}"))
            self._lines[number] = ""
        elif self._open[found[1]] and not found[2]:
            self._close(found[1], number)
            self._lines[number] = ""
        else:
            self.fence = found[1]
        return True

    def _take_line(self, number: int) -> None:
        line = self._lines[number]
        if not (self._in_table or _MAY_HAVE_ANY.search(line)):
            return
        if self._in_table or line.lstrip().lower().startswith("<table"):
            self._in_table = "</table>" not in line.lower() and not _HEADING.match(line)
            self._lines[number] = line.strip()
            if not line.strip():  # it would end the table
                self.dropped.add(number)
            elif "</table>" in line.lower():
                self.before[number + 1] = ""
            return
        if found := _ADMONITION.match(line):
            self._take_indented(number, f"[!{found[1]}] {found[2] or ''}")
            return
        found = _QUOTED_CALLOUT.match(line)
        if found and (box := CALLOUT.match(line, found.end())) and is_secret(box[1], box[2]):
            # With no blank line it would be more of the quote above it, and be read aloud.
            self.before[number] = found[1]
        for found in _BOX_MARK.finditer(line):
            mark = "{" if found[0][0] in "{}" else (found["tag"] or ":").lower()
            if found["close"] or found[0] == "}}" or (found["colons"] and not found["name"]):
                self._close(mark, number)
            else:
                self._open[mark].append((number, self._opening(found, number)))
            line = "" if found["colons"] else line
        if _LAYOUT.match(line):
            line = ">" * line[: len(line) - len(line.lstrip("> "))].count(">")
        elif found := _HTML_HEADING.match(line):
            line = f"{'#' * int(found[1])} {found[2]}"
        # Older Homebrewery needs no space after ##. One # would be a tag of Obsidian's.
        line = re.sub(r"^(#{2,6})(?=[^#\s])", r"\1 ", line)
        self._lines[number] = re.sub(r"(?i)^\s*<li>", "- ", re.sub(r"^\s+(?=<)", "", line))

    def _opening(self, found: re.Match[str], number: int) -> str | None:
        if found["colons"]:
            return f"[!{found['name']}] {found['title'].strip()}"
        attributes = found["attributes"] or ""
        if _NOT_DISPLAYED.search(f"{attributes} {found['classes']}"):
            return "[!secret]"
        words = re.findall(r"[\w-]+", found["classes"] or "".join(_CLASS.findall(attributes)))
        if kinds := sorted(filter(is_box_class, words), key=is_for_gm):
            return f"[!{kinds[-1]}]"
        tag = (found["tag"] or "").lower()
        if tag == "details" and is_for_gm(" ".join(self._lines[number : number + 2])):
            return "[!secret]"
        return {"blockquote": "", "aside": "[!note]"}.get(tag)

    def _take_indented(self, first: int, opening: str) -> None:
        """MkDocs' box, whose text is indented under it."""
        self._lines[first], last = "", first
        for last in self._indented_after(first):
            self._lines[last] = re.sub(r"^(?: {1,4}|\t)", "", self._lines[last])
        self.boxes.append(_Box(first, last, opening))

    def _indented_after(self, first: int) -> Iterator[int]:
        for number in range(first + 1, len(self._lines)):
            if self._lines[number][:1].strip():
                return
            yield number
