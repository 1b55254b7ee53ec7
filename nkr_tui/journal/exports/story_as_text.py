"""The story as plain text. Lines are left long, for whatever it is pasted into to wrap."""

from collections.abc import Iterator

from nkr_tui.game.story import Paragraph
from nkr_tui.journal.exports.source import Story
from nkr_tui.journal.story import labelled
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


def write(story: Story) -> Iterator[str]:
    yield from (f"{line}\n" for line in (story.title, story.party, story.scope) if line)
    yield from (f"{_text(paragraph)}\n" for paragraph in story.paragraphs)
