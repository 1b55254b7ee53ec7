"""Dividing a text at its headings."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nkr_tui.book.comments import PLACEHOLDER, unmasked
from nkr_tui.book.inline import plain_words
from nkr_tui.book.page_contents import as_title
from nkr_tui.book.pages import BookPage
from nkr_tui.book.parsing import parse, trimmed

_HEADING_ID = re.compile(r"\s*\{:? ?#[\w-]+ ?\}\s*$")
_MAY_BE_MARKUP = re.compile(r"[#%&(*<=\[\\^_`{]")


class Section(NamedTuple):
    # 0 for the text before the first heading.
    level: int
    title: str
    # As it was written, where that is more than the title.
    heading: str
    text: str

    def as_page(self, page_id: str, parent: str) -> BookPage:
        return BookPage(
            id=page_id, title=self.title, parent=parent, text=self.text, heading=self.heading
        )


class Divided(NamedTuple):
    # The first is the text before any heading, which may be empty.
    sections: list[Section]
    # The mark that was added to close a comment or code that ran to the end.
    closed: str


def title_of(heading: str) -> str:
    return as_title(plain_words(_HEADING_ID.sub("", PLACEHOLDER.sub("", heading))))


def heading_for(title: str) -> str:
    """Markdown for a heading that has this title."""
    if not _MAY_BE_MARKUP.search(title) or _headings(title) == [title]:
        return title
    return re.sub(r"[!-/:;=-@\[-`{}~]", r"\\\g<0>", title).replace("<", "&lt;")


def _headings(title: str) -> list[str]:
    parsed = parse(f"# {title}")
    return [] if parsed.missing else [title_of(token.content) for token in parsed.tokens[1:-1]]


def divide(text: str) -> Divided:
    """`text` has been through `clean_markdown`."""
    parsed = parse(text)
    if closed := parsed.missing:  # or it would swallow whatever is written after it in an export
        parsed = parse(text := f"{text}\n{closed}")
    lines = text.split("\n")
    sections: list[Section] = []
    current, start = Section(0, "", "", ""), 0
    for token, inline in zip(parsed.tokens, parsed.tokens[1:], strict=False):
        if token.type != "heading_open" or token.level:
            continue
        first, end = parsed.span(token.map)
        written = unmasked(inline.content, parsed.comments).replace("\\|", "|")
        if token.markup in ("-", "=") and not _is_underlined_title(
            written, lines[first - 1 : first]
        ):
            continue
        if title := title_of(inline.content):
            sections.append(current._replace(text=trimmed("\n".join(lines[start:first]))))
            heading = "" if written == heading_for(title) else written
            current, start = Section(int(token.tag[1]), title, heading, ""), end
    sections.append(current._replace(text=trimmed("\n".join(lines[start:]))))
    return Divided(sections, closed)


def _is_underlined_title(words: str, above: Sequence[str]) -> bool:
    """A paragraph with a rule straight under it is a heading to Markdown, but not to its writer."""
    is_property = [line.strip() for line in above] == ["---"] and ":" in words
    is_sentence = len(words) > 80 or (words.endswith(".") and words.count(" ") > 3)
    return not ("\n" in words or is_property or is_sentence)


def nested(sections: Sequence[Section], top: BookPage, new_id: Callable[[], str]) -> list[BookPage]:
    """A page for each section, under the nearest before it of a higher level, or under `top`."""
    pages: list[BookPage] = []
    above = [(0, top.id)]
    for order, section in enumerate(sections):
        while above[-1][0] >= section.level:
            above.pop()
        page = section.as_page(new_id(), above[-1][1]).but(order=order)
        above.append((section.level, page.id))
        pages.append(page)
    return pages
