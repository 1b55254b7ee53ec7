"""The log as Markdown, for GitHub and Obsidian."""

import re
from collections.abc import Iterator

from nkr_tui.game.entries import ROLLS, Entry, Roll
from nkr_tui.journal.exports.source import Source, opens_session, recap_lines
from nkr_tui.journal.wording import Wording, die_words, paragraphs, tags, with_quote_marks

# What CommonMark and GitHub act on, and Obsidian's ==marks==, %%comments%%, $maths$ and ^blocks.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$^]|(?<=[=%])[=%]|[=%](?=[=%])")
# What starts a list or a rule, or underlines a heading. A signed number does none of these.
_BLOCK = re.compile(r"^(?:([0-9]+)(?=[.)](?:\s|$))|(?=[-+=:](?![0-9])))")
_TAGS = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})
# GitHub turns :word: into a picture even when it is escaped.
_EMOJI = re.compile(r":(?=[\w\\+-]*[a-z][\w\\+-]*:|[+-]1:|100:)")
# An address ends at a space, at CJK punctuation, and at what Markdown would read as an entity.
_URL = re.compile(
    r"(?<![A-Za-z0-9])(?:https?://|ftp://|(?P<bare>www\.))(?=[\w\[])"
    r"(?:(?!&#?\w+;)[^\s<>\"`\\“”…\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f])+",
    re.IGNORECASE,
)
_BREAK = "  \n"


def escaped(text: str) -> str:
    lines = (_with_links(line.strip()) for line in text.split("\n"))
    return _BREAK.join(_BLOCK.sub(r"\g<0>\\", line) for line in lines if line)


def _inert(text: str) -> str:
    return _EMOJI.sub(":&#8288;", _MARKUP.sub(r"\\\g<0>", text).translate(_TAGS))


def _with_links(line: str) -> str:
    """GitHub takes a backslash in a bare address literally, so each is made a link instead."""
    written, at = "", 0
    for found in _URL.finditer(line):
        url = _without_punctuation(found[0])
        written += _inert(line[at : found.start()])
        if found["bare"]:
            # After an exclamation mark, a link would be a picture.
            written = written[:-1] + "\\!" if written.endswith("!") else written
            written += f"[{_inert(url)}](<http://{url}>)"
        else:
            written += f"<{url}>"
        at = found.start() + len(url)
    return written + _inert(line[at:])


def _without_punctuation(url: str) -> str:
    """The address, less what belongs to the sentence around it."""
    spare = {close: url.count(close) - url.count(open) for open, close in ("()", "[]")}
    end = len(url)
    while (last := url[end - 1]) in "?!.,:;*'’" or spare.get(last, 0) > 0:
        spare[last] = spare.get(last, 0) - 1
        end -= 1
    return url[:end]


def within(mark: str, text: str) -> str:
    return f"{mark}{escaped(text)}{mark}" if text.strip() else ""


def block_quote(text: str) -> str:
    return with_quote_marks("\n\n".join(map(escaped, paragraphs(text))))


def _dice(roll: Roll) -> str:
    return ", ".join(within("**" if die.kept else "", die_words(die)) for die in roll.dice)


def _line(line: Wording, entry: Entry) -> str:
    match line.part:
        case "title":
            return within("**", str(line))
        case "aside" | "narration" | "summary":
            return within("*", str(line))
        case "dice" if entry.roll:
            return f"{line.lead} {_dice(entry.roll)}"
        case "passage":
            return within("*", line.lead)
        case "speech" | "gift" | "outcome" | "remark":
            return f"{within('**', line.lead)} {escaped(line.text)}".strip()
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
    if first.part == "passage":
        return f"{opening}\n\n{block_quote(first.text)}\n\n{body}".strip()
    if first.part == "heading":
        opening = f"**{opening}**"
    text = _BREAK.join(filter(None, (opening, body)))
    return "> " + text.replace("\n", "\n> ") if entry.kind in ROLLS else text


def write(source: Source) -> Iterator[str]:
    yield f"# {escaped(source.title)}\n\n{within('*', source.scope)}\n"
    for session, day, entries in source.session_logs():
        yield f"\n## {escaped(session.heading)}\n\n*{day}*\n"
        yield from (f"\n{text}\n" for text in map(_entry, entries) if text)
