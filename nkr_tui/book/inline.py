"""The words of a paragraph or a cell. A link's target is still "File#Heading" here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from itertools import pairwise, zip_longest
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from nkr_tui.book.blocks import Words
from nkr_tui.book.comments import PLACEHOLDER, RESERVED, comment_words
from nkr_tui.book.names import ICON
from nkr_tui.common.text import printable
from nkr_tui.rules.table_links import LINK, TableLink
from nkr_tui.rules.table_markdown import with_times_escaped

References = Sequence[tuple[str, str]]
Emphasis = Literal["", "strong", "emphasis", "code"]

BLOCK_ID = re.compile(r"(?:^|(?<=\s))\^([A-Za-z0-9-]{1,80})[ \t]*$", re.MULTILINE)
_WIKI = re.compile(r"(!?)\[\[([^\[\]\n]{1,300})\]\]")
_MAY_BE_DECORATED = re.compile(r"[{=:^]")
# The mark of a footnote, which must not run on from the number or the word before it.
_RAISED_NUMBER = re.compile(r"<sup>([0-9]+)</sup>")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# In characters. Editors wrap at 60 or more.
LONGEST_VERSE, SHORT_LINE = 56, 30
_MARKUP = re.compile(r"[*_`\\<&\[\n]")
_PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|svg|bmp|avif)$")
_OBSIDIAN_TAG = re.compile(r"((?<!\S)#[^\W\d]{2}[\w/-]*)")
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*)")
_TAG_STYLES: dict[str, Emphasis] = {
    **dict.fromkeys(("b", "strong", "summary", "h1", "h2", "h3", "h4", "h5", "h6"), "strong"),
    **dict.fromkeys(("i", "em", "cite"), "emphasis"),
    **dict.fromkeys(("code", "kbd"), "code"),
}
_BREAKING_TAGS = re.compile("br|p|div|li|tr|d[dt]|hr|summary|h[1-6]")
_SILENT_TAGS = re.compile(
    "a|abbr|aside|big|blockquote|center|col|colgroup|del|details|dl|figcaption|figure|font|iframe"
    "|input|ins|mark|ol|pre|s|section|small|span|su[bp]|table|tbody|t[dh]|thead|u|ul"
)
# Homebrewery's spans and styles, Kramdown's classes, and Obsidian's highlights and icons.
_DECORATION = re.compile(
    r"\{\{[\w#-]*[,:][^\s{}]*\}\}|\{\{[\w#][^\s{}]* ([^{}]*)\}\}|\{:[^{}\n]*\}"
    r"|(?<=\))\{[\w-]+[:,][^{}\n]*\}|==(?=\S)([^=\n]+)==|" + ICON
)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            token = state.push("wiki_link", "", 0)
            token.markup, token.content = found.groups()
        state.pos = found.end()
    return bool(found)


class _Inline(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


_INLINE = _Inline()
_INLINE.inline.ruler.before("link", "wiki_link", _wiki_link)


def wiki_target(link: str) -> str:
    target = link.replace("\\|", "|").partition("|")[0]
    return "#".join(part.strip() for part in re.sub(r"(?<!#)\^", "#^", target).split("#"))


def address_target(address: str) -> str:
    """Nothing for an address that is on the web."""
    address = re.sub(r' +"[^"]*"$', "", address).strip("<> ")
    return "" if re.match(r"[A-Za-z][\w+.-]*:(?! )|//", address) else unquote(address)


def read_words(
    source: str, comments: Sequence[str] = (), references: References = ()
) -> tuple[Words, ...]:
    if _MAY_BE_DECORATED.search(source):
        source = _DECORATION.sub(lambda it: it[1] or it[2] or "", BLOCK_ID.sub("", source))
    source = _RAISED_NUMBER.sub(lambda it: it[1].translate(_RAISED), source).strip()
    if _MARKUP.search(source):
        source = with_times_escaped(_with_meant_breaks(source))
        # People leave spaces in the path of a file, which Markdown does not allow.
        source = re.sub(r'\]\(([^()<>"\n]{1,200} [^()<>"\n]{1,200})\)', r"](<\1>)", source)
        known = {label.upper(): {"href": to, "title": ""} for label, to in references}
        tokens = _INLINE.parseInline(source, {"references": known})[0].children or []
        words = list(_words_of(tokens))
    else:
        words = [Words(text=source)]
    return tidied(with_comments(_with_tags(words), comments))


def _with_meant_breaks(source: str) -> str:
    """Markdown joins lines. Those of a letter or a verse do not look as if they were wrapped."""
    lines = source.split("\n")
    capitals = len(lines) > 2 and all(line[:1].isupper() for line in lines)
    is_verse = capitals or max(map(len, lines)) <= LONGEST_VERSE
    ends = (
        "  " if is_verse or len(line) + len(following.partition(" ")[0]) < SHORT_LINE else ""
        for line, following in pairwise(lines)
    )
    return "\n".join(
        line if line.endswith("\\") else line + end
        for line, end in zip_longest(lines, ends, fillvalue="")
    )


def _with_tags(words: Iterable[Words]) -> Iterator[Words]:
    """Obsidian's #tags are for sorting notes, and not for reading."""
    for it in words:
        if "#" not in it.text or it.link or it.style == "code":
            yield it
            continue
        for at, part in enumerate(_OBSIDIAN_TAG.split(it.text)):
            yield it.but(text=part, secret=it.secret or at % 2 == 1)


def plain_words(source: str) -> str:
    """On one line, and without comments or pictures."""
    words = read_words(PLACEHOLDER.sub("", source))
    return " ".join("".join(it.text for it in words if it.link or not it.secret).split())


def with_comments(words: Iterable[Words], comments: Sequence[str]) -> Iterator[Words]:
    for it in words:
        for at, part in enumerate(PLACEHOLDER.split(it.text)):
            if at % 2 == 0:
                yield it if part == it.text else it.but(text=part)
            elif int(part) < len(comments):
                inner = re.sub(r"\n[> \t]*", "\n", comment_words(comments[int(part)]))
                yield from (said.but(secret=True) for said in read_words(inner))


def tidied(words: Iterable[Words]) -> tuple[Words, ...]:
    """Runs of one kind are joined, and spaces do not double."""
    runs: list[tuple[Words, list[str]]] = []
    for it in words:
        if runs and _kind(runs[-1][0]) == _kind(it):
            runs[-1][1].append(it.text)
        elif it.text:
            runs.append((it, [it.text]))
    tidy: list[Words] = []
    for at, (it, parts) in enumerate(runs):
        text = re.sub(" {2,}", " ", "".join(parts)).replace(" \n", "\n").replace("\n ", "\n")
        text = re.sub("\n{3,}", "\n\n", text) if tidy else re.sub("\n{3,}", "\n\n", text).lstrip()
        text = text.rstrip() if at == len(runs) - 1 else text
        if text:
            tidy.append(it if text == it.text else it.but(text=text))
    return tuple(tidy)


def _kind(words: Words) -> tuple[object, ...]:
    return words.style, words.link, words.target, words.secret


def _words_of(tokens: Sequence[Token]) -> Iterator[Words]:
    styles: list[Emphasis] = [""]
    target = ""
    for at, token in enumerate(tokens):
        text = ""
        if token.type == "text":
            text = token.content
        elif token.type.endswith("break"):
            text = (
                "\n" if token.type == "hardbreak" or _starts_line(tokens[at + 1 : at + 3]) else " "
            )
        elif token.type == "link_open":
            target = address_target(str(token.attrs["href"]))
        elif token.type == "link_close":
            target = ""
        elif token.type == "wiki_link":
            yield _wiki_words(token, styles[-1])
        elif token.type == "image":
            yield _picture(token.content or unquote(str(token.attrs["src"])).rpartition("/")[2])
        elif token.type == "code_inline":
            yield _code_words(token.content.replace("\\*", "*").replace("\\|", "|"))
        else:
            found = _TAG.match(token.content)
            tag = found[2].lower() if found else token.tag
            if tag in _TAG_STYLES:
                closes = token.nesting < 0 or (found and found[1])
                styles = (styles[:-1] or [""]) if closes else [*styles, _TAG_STYLES[tag]]
            if tag == "img":
                yield _picture(_attribute(token, "alt") or _attribute(token, "src"))
            elif tag == "a":
                target = address_target(_attribute(token, "href"))
            elif _BREAKING_TAGS.fullmatch(tag):
                text = "\n"
            elif tag not in _TAG_STYLES and not _SILENT_TAGS.fullmatch(tag):
                text = token.content  # such as "<name of the town>"
        if text:
            # An entity may stand for a control character.
            text = text if text.isprintable() else "\n".join(map(printable, text.split("\n")))
            yield Words(text=text, style=styles[-1], link="page" if target else "", target=target)


def _starts_line(following: Sequence[Token]) -> bool:
    """Whether a line is one of a run such as "**AC** 12", which Obsidian leaves unjoined."""
    first = next((it for it in following if it.type != "text" or it.content), None)
    return bool(first and (first.type == "strong_open" or re.match(r"[\w ]{1,20}:", first.content)))


def _attribute(tag: Token, name: str) -> str:
    found = re.search(rf"""\b{name}=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", tag.content)
    return RESERVED.sub("", printable(unescape("".join(found.groups(""))))) if found else ""


def _picture(name: str) -> Words:
    """A picture's name is not meant to be read, and may give something away."""
    return Words(text=f"[picture: {name.rpartition('/')[2]}]", style="emphasis", secret=True)


def _wiki_words(token: Token, style: Emphasis) -> Words:
    link = TableLink.from_wiki(token.content)
    if _PICTURE.search(link.file):
        return _picture(link.file)
    # Neither a folder's name nor an embedded page's title is written to be seen.
    words = link.words.rpartition("/")[2] if link.words == link.file else link.words
    target = wiki_target(token.content)
    return Words(text=words, style=style, link="page", target=target, secret=bool(token.markup))


def _code_words(code: str) -> Words:
    """Obsidian's Dice Roller has `dice: 2d6` and `dice: [[File#^id]]`."""
    found = LINK.fullmatch(f"`{code}`")
    if found and found["rolled"]:
        words, target = TableLink.from_wiki(found["rolled"]).words, wiki_target(found["rolled"])
        return Words(text=words, style="code", link="table", target=target, secret=True)
    # Dataview's queries name other pages.
    is_query = code.startswith(("=", "$="))
    return Words(
        text=found["formula"].partition("|")[0] if found else code, style="code", secret=is_query
    )
