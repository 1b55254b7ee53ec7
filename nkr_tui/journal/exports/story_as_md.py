"""The story as Markdown, for GitHub and Obsidian."""

from collections.abc import Iterable, Iterator

from nkr_tui.game.entries import Entry
from nkr_tui.game.story import BULLETED, Paragraph
from nkr_tui.game.view import View
from nkr_tui.journal.exports.as_md import block_quote, escaped, within
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.exports.story_parts import to_the_end
from nkr_tui.journal.story import chapters

_HEADINGS = {"session": "##", "prep": "##", "place": "###", "heading": "###"}


def _text(paragraph: Paragraph) -> str:
    star, audience = "★ " * paragraph.starred, paragraph.audience and f"({paragraph.audience})"
    lead, text, after = within("**", paragraph.lead), escaped(paragraph.text), within("*", audience)
    match paragraph.style:
        case style if style in _HEADINGS:
            return f"{_HEADINGS[style]} {star}{text} {after}".strip()
        case "passage" | "handout":
            title = f"{star}{lead} {after}".strip()
            return f"{title}\n\n{block_quote(paragraph.text)}".strip()
        case "facts" | "ending":
            text = within("*", paragraph.text)
        case "summary":
            text = within("**", paragraph.text)
    line = star + " ".join(filter(None, (lead, text, after)))
    return "- " + line.replace("\n", "\n  ") if paragraph.style in BULLETED else line


def _part_of(paragraphs: Iterable[Paragraph]) -> str:
    lines, in_list = [], False
    for paragraph in paragraphs:
        listed = paragraph.style in BULLETED
        lines.append(("" if listed and in_list else "\n") + f"{_text(paragraph)}\n")
        in_list = listed
    return "".join(lines)


def part(session: int, entries: Iterator[Entry], view: View) -> str:
    return _part_of(chapters(entries, view))


def write(source: ExportSource, parts: Iterable[str]) -> Iterator[str]:
    yield f"# {escaped(source.title)}\n"
    yield from (f"\n{within('*', line)}\n" for line in (source.party, source.whose) if line)
    yield from to_the_end(parts, source.view, _part_of)
