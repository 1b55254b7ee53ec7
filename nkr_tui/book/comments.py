"""Taking comments out of Markdown before it is parsed, so that no markup can uncover one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Unicode keeps these characters for a program's own use, and no page's text has them.
RESERVED = re.compile("[\ufdd0-\ufdd2]")
PLACEHOLDER = re.compile("\ufdd0([0-9]+)\ufdd1")

_OPENING = re.compile(
    r"%%|<!--|<(?P<tag>style|script)\b"
    r"|<(?P<hiding>span|p|li|font)\b[^<>]{0,200}?"
    r"(?:\b(?:secret|spoiler|[gd]m\b|display: ?none)|[\"' ]hidden)[^<>]{0,200}>"
    r"|(?P<aside>(?<!\[)\[\^[^\[\]\s]{1,40}\](?::.*)?|(?:\^\[(?!\[)|[(\[][\w ]{1,30}::(?= )"
    r"|[(\[][*_]{0,2}(?:GM|DM|Secret)(?:['’]s)?(?: only| notes?)?[*_]{0,2}:)"
    r"(?:[^()\[\]\n]|\n(?![#\n])|\([^()\n]*\)|\[+[^\[\]\n]*\]+)*+[)\]]?)"
    r"|^[> \t]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)(?!ad-)"
    r"|(?<![`\\])(?P<ticks>`{1,2}+)(?!`)[^\n]{1,300}?(?<!`)(?P=ticks)(?!`)",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_HAVE_ONE = re.compile(
    r"%%|<(?:!--|s|[plf][^<>=]*=|p hidden)|[(\[][*_]*(?:[GD]M|Secret)|\[\^|\^\[|:: ", re.IGNORECASE
)
_CLOSED = re.compile(r"%%.{0,2000}?%%|<!--.{0,2000}?-->", re.DOTALL)


class Masked(NamedTuple):
    text: str
    # As they were written, by the number in their placeholders.
    comments: list[str]
    # What would close a comment that runs to the end of the text.
    missing: str


def mask_comments(text: str) -> Masked:
    comments: list[str] = []
    if not _MAY_HAVE_ONE.search(text):
        return Masked(text, comments, "")

    def placeholder(comment: str) -> str:
        comments.append(comment)
        return f"\ufdd0{len(comments) - 1}\ufdd1"

    parts, at, missing = [], 0, ""
    while found := _OPENING.search(text, at):
        end, missing = _end_of(found)
        whole = text[found.start() : end]
        if found["fence"] or found["ticks"]:  # in code, a lone mark opens nothing
            whole = _CLOSED.sub(lambda it: placeholder(it[0]), whole)
        elif end > found.end() or found["aside"] or missing:
            whole = placeholder(whole)
        parts += [text[at : found.start()], whole]
        at = end
    return Masked("".join([*parts, text[at:]]), comments, missing)


def _end_of(found: re.Match[str]) -> tuple[int, str]:
    """Where what was opened ends, and its closing mark if that is missing."""
    text, start = found.string, found.end()
    if found["aside"] or found["ticks"]:
        return start, ""
    if fence := found["fence"]:
        close = re.compile(rf"\n[> \t]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE).search(text, start)
        return close.end() if close else len(text), ""
    if name := found["hiding"]:
        depth = 1
        for tag in re.compile(rf"(?i)</?{name}\b[^<>]*>").finditer(text, start):
            depth += -1 if tag[0][1] == "/" else 1
            if not depth:
                return tag.end(), ""
        return len(text), f"</{name}>"
    mark = f"</{found['tag']}>" if found["tag"] else "%%" if found[0] == "%%" else "-->"
    if close := re.compile(mark, re.IGNORECASE).search(text, start):
        return close.end(), ""
    is_percentage = mark == "%%" and text[found.start() - 1 : found.start()].isdigit()
    return (start, "") if is_percentage else (len(text), mark)


def comment_words(comment: str) -> str:
    """A comment's Markdown without its marks. A style sheet or a script has none."""
    if re.match(r"(?i)<(?:style|script)", comment):
        return ""
    words = re.sub(r"\A(?:%%|<!--+|<[^<>]*>)|(?:%%|-->)\Z", "", comment)
    if comment.startswith("[^"):
        return f"note {comment[2:].replace(']', '', 1)}"
    # The words of "(GM: it is a trap)" must not be taken for another comment.
    if comment[0] in "([^":
        words = words.removeprefix("^")[1:].removesuffix(")").removesuffix("]")
    return words.strip()


def unmasked(text: str, comments: Sequence[str]) -> str:
    return PLACEHOLDER.sub(lambda found: comments[int(found[1])], text) if comments else text
