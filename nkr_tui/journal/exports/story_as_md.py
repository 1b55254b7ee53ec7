"""The story as Markdown, for GitHub and Obsidian."""

from collections.abc import Iterator

from nkr_tui.game.story import BULLETED, Paragraph
from nkr_tui.journal.exports.as_md import block_quote, escaped, within
from nkr_tui.journal.exports.source import Story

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


def write(story: Story) -> Iterator[str]:
    yield f"# {escaped(story.title)}\n"
    yield from (f"\n{within('*', line)}\n" for line in (story.party, story.scope) if line)
    in_list = False
    for paragraph in story.paragraphs:
        listed = paragraph.style in BULLETED
        yield ("" if listed and in_list else "\n") + f"{_text(paragraph)}\n"
        in_list = listed
