"""The log as Markdown, for GitHub and Obsidian."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nkr_tui.game.entries import ROLLS, Entry
from nkr_tui.game.view import View
from nkr_tui.journal.exports.recap import dated, opens_session, recap_lines
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.filters import session_of
from nkr_tui.journal.wording import (
    Wording,
    die_words,
    paragraphs,
    remembered,
    tags,
    with_quote_marks,
)
from nkr_tui.rules.dice import Die

# What CommonMark and GitHub act on, and Obsidian's ==marks==, %%comments%%, $maths$ and ^blocks.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$^=%](?:(?<![=%])|(?<=[=%]{2})|(?=[=%]))")
# What starts a list or a rule, or underlines a heading. A signed number does none of these.
_BLOCK = re.compile(r"^(?:([0-9]+)(?=[.)](?:\s|$))|(?=[-+=:](?![0-9])))")
# GitHub turns :word: into a picture even when it is escaped.
_EMOJI = re.compile(r":(?=[\w\\+-]*[a-z][\w\\+-]*:|[+-]1:|100:)")
# An address ends at a space, at CJK punctuation, and at what Markdown would read as an entity.
_URL = re.compile(
    r"(?<![A-Za-z0-9])(?:https?://|ftp://|(?P<bare>www\.))(?=[\w\[])"
    r"(?:(?!&#?\w+;)[^\s<>\"`\\“”…\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f])+",
    re.IGNORECASE,
)
# Most lines are like this, and need none of the above.
_PLAIN = re.compile(
    r"(?:[^\W\d_]|[(−]|\+[0-9])(?:[A-Za-z0-9 ,;'?!()+−-]++|[.:](?= |$)|[^\W_])*+(?<! )"
)
_BREAK = "  \n"


def escaped(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return _BREAK.join([_escaped_line(line) for line in map(str.strip, text.split("\n")) if line])


def _escaped_line(line: str) -> str:
    # Looking for an address takes as long as all the rest.
    line = _with_links(line) if "://" in line or "www." in line.lower() else _inert(line)
    block = _BLOCK.match(line)
    return f"{block[0]}\\{line[block.end() :]}" if block else line


def _inert(text: str) -> str:
    text = _MARKUP.sub(lambda found: "\\" + found[0], text)
    return _EMOJI.sub(":&#8288;", html.escape(text, quote=False))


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


@remembered
def _die(die: Die) -> str:
    return within("**" if die.kept else "", die_words(die))


def _line(line: Wording, entry: Entry) -> str:
    if line.part == "dice" and entry.roll:
        return f"{line.lead} {', '.join(map(_die, entry.roll.dice))}"
    return _styled(line)


@lru_cache(4096)
def _styled(line: Wording) -> str:
    match line.part:
        case "title":
            return within("**", str(line))
        case "aside" | "narration" | "summary":
            return within("*", str(line))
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
    for tag in tags(entry):
        opening += f" {escaped(f'[{tag}]' if tag != '★' else tag)}"
    body = _BREAK.join([text for line in rest if (text := _line(line, entry))])
    if opens_session(entry):
        return body
    if entry.kind == "scene":
        return f"### {opening}\n\n{body}".strip()
    if first.part == "passage":
        return f"{opening}\n\n{block_quote(first.text)}\n\n{body}".strip()
    if first.part == "heading":
        opening = f"**{opening}**"
    text = f"{opening}{_BREAK}{body}" if opening and body else opening or body
    return "> " + text.replace("\n", "\n> ") if entry.kind in ROLLS else text


def part(session: int, entries: Iterator[Entry], view: View) -> str:
    day, entries = dated(entries)
    heading = f"\n## {escaped(session_of(session, view.state).heading)}\n\n*{day}*\n"
    return heading + "".join(f"\n{text}\n" for text in map(_entry, entries) if text)


def write(source: ExportSource, parts: Iterable[str]) -> Iterator[str]:
    yield f"# {escaped(source.title)}\n\n{within('*', source.scope)}\n"
    yield from parts
