"""The story as plain text. Lines are left long, for whatever it is pasted into to wrap."""

from collections.abc import Iterable, Iterator

from nkr_tui.game.entries import Entry
from nkr_tui.game.story import Paragraph
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.exports.story_parts import to_the_end
from nkr_tui.journal.story import chapters, labelled
from nkr_tui.journal.wording import with_quote_marks


def _text(paragraph: Paragraph) -> str:
    # Only nkr's own lines start at the margin, so that no one's words can pass for a heading.
    words = labelled(paragraph).replace("\n", "\n  ")
    match paragraph.style:
        case "session" | "prep":
            return f"\n\n== {words} =="
        case "place":
            return f"\n-- {words} --"
        case "facts":
            return words
        case "heading":
            return f"\n{words}:"
        case "item":
            return f"- {words}"
        case "roll" | "event":
            return f"\n• {words}"
        case "passage":
            return "\n" + with_quote_marks(labelled(paragraph))
        case "handout":
            title = labelled(paragraph.but(text=""))
            return f"\n{title}\n{with_quote_marks(paragraph.text)}".rstrip()
    return f"\n{words}"


def _part_of(paragraphs: Iterable[Paragraph]) -> str:
    return "".join(f"{_text(paragraph)}\n" for paragraph in paragraphs)


def part(session: int, entries: Iterator[Entry], view: View) -> str:
    return _part_of(chapters(entries, view))


def write(source: ExportSource, parts: Iterable[str]) -> Iterator[str]:
    yield from (f"{line}\n" for line in (source.title, source.party, source.whose) if line)
    yield from to_the_end(parts, source.view, _part_of)
