"""Finding what a page's text holds: aliases, links, anchors, threads, stock and tables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import yaml

from nkr_tui.book.comments import PLACEHOLDER
from nkr_tui.book.inline import BLOCK_ID, address_target, plain_words, wiki_target
from nkr_tui.book.layout import TASK
from nkr_tui.book.names import folded
from nkr_tui.book.page_tables import with_tables
from nkr_tui.book.pages import BookPage, Thread, digest
from nkr_tui.book.parsing import Parsed, front_matter, parse
from nkr_tui.book.stock import read_stock
from nkr_tui.common.refusal import placed
from nkr_tui.common.text import NAME_LIMIT, printable, quoted, shortened
from nkr_tui.rules.table_links import LINK

_FRONT_MATTER_LIMIT = 100_000
_CODE = re.compile(r"^```(?!ad-).*?^```|`(?!dice)[^`\n]+`", re.MULTILINE | re.DOTALL)
_ANCHOR = re.compile(r"""<[a-z][^<>]{0,200}?\b(?:id|name)=["']([^"'<>]+)|\{:? ?#([\w-]+)""")
_HREF = re.compile(r"""<a\b[^<>]{0,200}?\bhref=["']([^"'<>]+)""")
_ROWS = re.compile(r"^[^|\n]*+\|.*+\n[^|\n]*+\||(?i:<table)|^[-*+>_ \t]*+[0-9]", re.MULTILINE)
_DICE = re.compile(r"(?i)(?<![a-z])[dw][0-9%]")
_BULLET = re.compile(r"^[> \t]*+[-*+] ", re.MULTILINE)


def properties(text: str) -> dict[str, Any]:
    """A text's front matter, with every value as text. It is empty if that is not sound YAML."""
    inner = front_matter(text).partition("\n")[2].rpartition("\n")[0]
    try:
        found = yaml.load(inner[:_FRONT_MATTER_LIMIT], Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    return {str(key).lower(): it for key, it in found.items()} if isinstance(found, dict) else {}


def named_properties(text: str, keys: str) -> dict[str, Any]:
    """Those whose names match `keys`. A fault in another, as templates leave, does not matter."""
    entries = re.findall(rf"(?im)^(?:{keys}) *:.*\n(?:[- \t].*\n)*", front_matter(text)[:-3])
    return properties(f"---\n{''.join(entries)}---") if entries else {}


def as_title(words: str) -> str:
    return shortened(" ".join(printable(words).split()), NAME_LIMIT)


def with_contents(page: BookPage) -> tuple[BookPage, list[str]]:
    """The page with all that is found in its text, and the faults of tables that stay as text."""
    text, whole = page.text, f"{page.heading}\n{page.text}"
    anchors = [f"^{it}" for it in BLOCK_ID.findall(whole)] if "^" in whole else []
    page = page.but(
        aliases=_aliases(text),
        links=_unique(_links(whole, page)),
        anchors=_unique([*anchors, *map("".join, _ANCHOR.findall(whole))]),
        threads=(),
        stock=(),
        tables=(),
        table_lines=(),
    )
    may_have_table = _may_have_table(page)
    if not (may_have_table or "nkr" in text.lower() or TASK.search(text)):
        return page, []
    parsed = parse(text)
    with placed(f"the page {quoted(page.title)}"):
        page = page.but(threads=tuple(_threads(parsed)), stock=tuple(_stock(parsed)))
    return with_tables(page, parsed) if may_have_table else (page, [])


def _may_have_table(page: BookPage) -> bool:
    """Spares most pages a parse. Bullets need an id, or dice in the title or the line above."""
    if _ROWS.search(page.text):
        return True
    ends = [found.start() for found in _BULLET.finditer(page.text)]
    above = (page.text[max(end - 400, 0) : end].rstrip("> \n").rpartition("\n")[2] for end in ends)
    return bool(ends) and ("^" in page.text or any(map(_DICE.search, (page.title, *above))))


def _unique(found: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, found)))


def _aliases(text: str) -> tuple[str, ...]:
    names: list[object] = []
    for value in named_properties(text, "alias|aliases").values():
        names += value.split(",") if isinstance(value, str) else value
    return _unique(as_title(name) for name in names if isinstance(name, str))


def _links(text: str, page: BookPage) -> Iterator[str]:
    for found in LINK.finditer(_CODE.sub("", text)) if "[" in text else ():
        wiki = found["wiki"] or found["rolled"]
        yield wiki_target(wiki) if wiki else address_target(found["address"] or "")
    yield from map(address_target, _HREF.findall(text))
    yield from (address_target(address) for _, address in page.references)


def _threads(parsed: Parsed) -> Iterator[Thread]:
    for item, inline in zip(parsed.tokens, parsed.tokens[2:], strict=False):
        if item.type == "list_item_open" and (task := TASK.match(inline.content)):
            words = plain_words(inline.content[task.end() :])
            if inline.type == "inline" and words:
                yield Thread(text=words, done=task[1] in "xX-", line=parsed.span(item.map)[0])


def _stock(parsed: Parsed) -> Iterator[str]:
    for token in parsed.tokens:
        if token.type == "fence" and token.info.strip().lower() == "nkr":
            yield from read_stock(PLACEHOLDER.sub("", token.content), parsed.span(token.map)[0] + 2)


def with_thread_ids(pages: Sequence[BookPage], before: Iterable[BookPage]) -> list[BookPage]:
    """A thread keeps the id of one in `before` with its words: on its page, or else on any."""
    free: dict[tuple[str, str], list[str]] = defaultdict(list)
    known = set()
    for thread in reversed([thread for page in before for thread in page.threads]):
        known.add(thread.id)
        for where in (thread.page, ""):
            free[where, folded(thread.text)].append(thread.id)
    ids: dict[tuple[str, int], str] = {}
    taken: set[str] = set()
    for anywhere in (False, True):
        for page in pages:
            for at, thread in enumerate(page.threads):
                waiting = free["" if anywhere else page.id, folded(thread.text)]
                while waiting and (page.id, at) not in ids:
                    if (candidate := waiting.pop()) not in taken:
                        taken.add(candidate)
                        ids[page.id, at] = candidate

    def settled(thread: Thread, page: BookPage, at: int) -> Thread:
        own = ids.get((page.id, at), "")
        if not own:
            own = digest(page.id, folded(thread.text))
            while own in known:
                own = digest(own, str(at))
            known.add(own)
        return thread.but(id=own, page=page.id)

    return [
        page.but(threads=tuple(settled(it, page, at) for at, it in enumerate(page.threads)))
        if page.threads
        else page
        for page in pages
    ]
