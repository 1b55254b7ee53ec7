"""The log as Markdown, for GitHub and Obsidian."""

import re
from collections.abc import Iterator

from nkr_tui.game.entries import ROLLS, Entry, Roll
from nkr_tui.journal.exports.story import Story, opens_session, recap_lines
from nkr_tui.journal.wording import Wording, die_words, tags

# What CommonMark and GitHub act on, and Obsidian's ==marks==, %%comments%%, $maths$ and ^blocks.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$^]|(?<=[=%])[=%]|[=%](?=[=%])")
# What starts a list or a rule, or underlines a heading. A signed number does none of these.
_BLOCK = re.compile(r"^(?:([0-9]+)(?=[.)](?:\s|$))|(?=[-+=:](?![0-9])))")
_TAGS = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})
# GitHub turns :word: into a picture even when it is escaped.
_EMOJI = re.compile(r":(?=[\w\\+-]*[a-z][\w\\+-]*:|[+-]1:|100:)")
_BREAK = "  \n"


def escaped(text: str) -> str:
    lines = (_MARKUP.sub(r"\\\g<0>", line.strip()).translate(_TAGS) for line in text.split("\n"))
    inert = (_EMOJI.sub(":&#8288;", _BLOCK.sub(r"\g<0>\\", line)) for line in lines if line)
    return _BREAK.join(inert)


def _within(mark: str, text: str) -> str:
    return f"{mark}{escaped(text)}{mark}" if text.strip() else ""


def _dice(roll: Roll) -> str:
    return ", ".join(_within("**" if die.kept else "", die_words(die)) for die in roll.dice)


def _line(line: Wording, entry: Entry) -> str:
    match line.part:
        case "title":
            return _within("**", str(line))
        case "aside" | "narration" | "summary":
            return _within("*", str(line))
        case "dice" if entry.roll:
            return f"{line.lead} {_dice(entry.roll)}"
        case "speech" | "outcome" | "remark":
            return f"{_within('**', line.lead)} {escaped(line.text)}".strip()
    return escaped(str(line))


def _entry(entry: Entry) -> str:
    first, *rest = recap_lines(entry)
    opening = _line(first, entry)
    if entry.struck:
        opening = f"~~{opening}~~"
    opening += "".join(f" {escaped(f'[{tag}]' if tag != '★' else tag)}" for tag in tags(entry))
    body = _BREAK.join(filter(None, (_line(line, entry) for line in rest)))
    if opens_session(entry):
        return body
    if entry.kind == "scene":
        return f"### {opening}\n\n{body}".strip()
    if first.part == "heading":
        opening = f"**{opening}**"
    text = _BREAK.join(filter(None, (opening, body)))
    return "> " + text.replace("\n", "\n> ") if entry.kind in ROLLS else text


def write(story: Story) -> Iterator[str]:
    yield f"# {escaped(story.title)}\n\n{_within('*', story.scope)}\n"
    for session, day, entries in story.sittings():
        yield f"\n## {escaped(session.heading)}\n\n*{day}*\n"
        yield from (f"\n{text}\n" for text in map(_entry, entries) if text)
