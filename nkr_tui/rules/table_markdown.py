"""The words in Markdown's blocks, without their markup."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

LISTS = ("bullet_list", "ordered_list")
SECRET_CALLOUT = re.compile(r"\[!(?:secret|gm|dm|spoiler|hidden|private)", re.IGNORECASE)

# Links stay as they were typed, since a draw follows them.
_INLINE = MarkdownIt().disable(["link", "image", "autolink"])
_MARKUP = re.compile(r"[*_`\\<&]")
_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol)|[abiu]|em|strong|span|su[bp]|small|font|center|mark|code)"
    r"(?:/?|\s[^>]*)>",
    re.IGNORECASE,
)


def plain_text(source: str) -> str:
    """Inline Markdown without its emphasis. Links, comments and dice stay as they were typed."""
    if not _MARKUP.search(source):
        return source
    if simply_bold := re.fullmatch(r"\*\*(\w[^*_`\\<&]*+)\*\*", source):  # as row numbers often are
        return simply_bold[1].strip()
    source = with_times_escaped(source)
    parts = []
    for token in _INLINE.parseInline(source)[0].children or ():
        if token.type == "code_inline":
            code = token.content.replace("\\*", "*").replace("\\|", "|")
            parts.append(f"`{code}`" if code.startswith("dice") else code)
        elif token.type == "html_inline" and (tag := _TAG.fullmatch(token.content)):
            parts.append(" " if tag[1] else "")
        else:
            parts.append("\n" if token.type.endswith("break") else token.content)
    return "".join(parts).strip()


def source_text(node: SyntaxTreeNode) -> str:
    return "\n".join(it.content for it in node.walk() if it.token and it.content)


def line_span(node: SyntaxTreeNode) -> tuple[int, int]:
    """A block's first and last line, counted from 1."""
    start, end = node.map or (0, 1)
    return start + 1, end


def item_text(item: SyntaxTreeNode) -> str:
    """A list's item, with whatever is nested under it."""
    return " ".join(_item_parts(item))


def _item_parts(node: SyntaxTreeNode) -> Iterator[str]:
    for child in node.children:
        if child.type == "inline":
            yield plain_text(child.content)
        elif child.type in LISTS:
            items = (f"{it.info}. {item_text(it)}".removeprefix(". ") for it in child.children)
            yield f"({'; '.join(items)})"
        elif child.type == "blockquote" and SECRET_CALLOUT.match(source_text(child)):
            yield f"<!-- {item_text(child).partition(']')[2]} -->"
        elif child.token:
            yield child.content
        else:
            yield from _item_parts(child)


def with_link_bars_escaped(source: str) -> str:
    """Obsidian lets the | of a link stand in a table's cell."""
    return re.sub(r"\[\[[^\[\]\n]*\]\]", lambda it: re.sub(r"(?<!\\)\|", r"\\|", it[0]), source)


def with_times_escaped(source: str) -> str:
    """2d6*10 is not emphasis."""
    return re.sub(r"(?<=[0-9)])\*(?=[0-9(])", r"\\*", source)


def item_numbers(node: SyntaxTreeNode) -> list[str]:
    """Where a list's items all have one number, Markdown counts for itself. Bullets have none."""
    numbers = [item.info for item in node.children]
    if numbers[0] and len(set(numbers)) == 1:
        return [str(int(numbers[0]) + at) for at in range(len(numbers))]
    return numbers
