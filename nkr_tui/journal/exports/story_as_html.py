"""The story as one web page that needs no other file."""

from collections.abc import Iterator

from nkr_tui.journal.exports.as_html import template
from nkr_tui.journal.exports.source import Story


def write(story: Story) -> Iterator[str]:
    return template("story.html").generate(story=story, told=list(story.paragraphs))
