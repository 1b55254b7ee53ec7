"""A text's front matter, and its blocks as markdown-it finds them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from nkr_tui.book.comments import PLACEHOLDER, RESERVED, mask_comments, unmasked
from nkr_tui.book.dialects import simplify
from nkr_tui.common.text import printable
from nkr_tui.rules.table_markdown import with_link_bars_escaped

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?:(?=\s*+(?:#.*\n\s*+)*+[\"']?[^\W\d][\w -]*[\"']?:(?:\s|\[))(?:.*\n)*?|\s*?)"
    r"(?:---|\.\.\.)[ \t]*(?=\n|\Z)|\+\+\+\n(?:.*\n)*?\+\+\+[ \t]*(?=\n|\Z)"
)
_MOST_NESTING = 60


def _html_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Any other HTML is read as text with tags in it, since Markdown is often written inside."""
    is_table = state.src.startswith(("<table", "<TABLE"), state.bMarks[start] + state.tShift[start])
    return is_table and html_block(state, start, end, silent)


_BLOCKS = MarkdownIt(options_update={"maxNesting": _MOST_NESTING}).enable("table")
_BLOCKS.disable(["inline", "text_join", "reference"])
_BLOCKS.block.ruler.at("html_block", _html_table, {"alt": ["paragraph", "blockquote"]})


def clean_markdown(text: str) -> str:
    """Without what a terminal would act on, or blank lines at its ends. Tabs stay."""
    text = printable(RESERVED.sub("", text).replace("\t", "\ufdd2")).replace("\ufdd2", "\t")
    return trimmed(text)


def trimmed(text: str) -> str:
    first = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first) + 1 :].rstrip()


def front_matter(text: str) -> str:
    """With its two rules, or nothing if the text does not open with any."""
    found = _FRONT_MATTER.match(text)
    return found[0] if found else ""


def with_front_matter_first(text: str) -> str:
    """Anywhere else it would be prose, which players may be shown."""
    found = _FRONT_MATTER.search(text)
    if not (found and found.start()):
        return text
    parts = found[0], trimmed(text[: found.start()]), trimmed(text[found.end() :])
    return "\n\n".join(filter(None, parts))


@dataclass(frozen=True)
class Parsed:
    front_matter: str
    tokens: list[Token]
    # What the tokens were made from: plain Markdown, with placeholders for the comments.
    lines: list[str]
    # For each of those lines, its number in the text, counted from 0.
    origins: Sequence[int]
    comments: list[str]
    # What would close a comment or code that runs to the end of the text.
    missing: str

    def span(self, block: Sequence[int] | None) -> tuple[int, int]:
        """From a token's `map`: its first line in the text, and the line after its last."""
        start, end = block or (0, 1)
        last = unmasked(self.lines[end - 1], self.comments)
        return self.origins[start], self.origins[end - 1] + 1 + last.count("\n")


def parse(text: str) -> Parsed:
    front = front_matter(text)
    masked = mask_comments("\n" * front.count("\n") + text[len(front) :])
    lines, origins, fence = simplify(masked.text)
    if any("\n" in comment for comment in masked.comments):
        heights = (
            1 + sum(masked.comments[int(at)].count("\n") for at in PLACEHOLDER.findall(line))
            for line in masked.text.split("\n")
        )
        starts = list(accumulate(heights, initial=0))
        origins = [starts[origin] for origin in origins]
    source = with_link_bars_escaped("\n".join(lines))
    tokens = _BLOCKS.parse(source)
    missing = masked.missing or fence
    return Parsed(front, tokens, source.split("\n"), origins, masked.comments, missing)
