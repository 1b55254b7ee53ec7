"""The GM's pins and threads from play as one Markdown file of an export, and back again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from textwrap import indent

from nkr_tui.book.names import without_suffix
from nkr_tui.game.book_entities import Pin, WrittenPin
from nkr_tui.game.characters import Character
from nkr_tui.game.threads import is_done
from nkr_tui.game.view import View

# A heading names whom or what the items under it are pinned to.
_PART = re.compile(
    r"^## (?P<kind>Page|Character): (?P<name>.*)"
    r"|^- (?:\[(?P<box>[ xX])\] )?\\?(?P<text>.*(?:\n+  .*)*)",
    re.MULTILINE,
)


def pins_text(view: View, paths: Mapping[str, str]) -> str:
    """`paths` has the file that each page is written in, by its id."""
    sections = defaultdict(list)
    for pin in view.pins:
        sections[_opening(pin.on, view, paths)].append(_item(pin, view))
    parts = (
        part for opening in sorted(sections) for part in (opening, "\n".join(sections[opening]))
    )
    return "\n\n".join(filter(None, parts))


def _opening(id: str, view: View, paths: Mapping[str, str]) -> str:
    if character := view.state.get(Character, id):
        return f"## Character: {character.name}"
    if not (page := view.book.pages.get(id)):
        return ""
    link = without_suffix(paths[id].rstrip("/")) + ("" if page.file else f"#{page.title}")
    return f"## Page: {view.book.label(page)}\n\n[[{link}]]"


def _item(pin: Pin, view: View) -> str:
    box = ("[x] " if is_done(view, pin.id) else "[ ] ") * pin.is_thread
    # A note that opens with a box must not come back as a thread.
    escape = "\\" * pin.text.startswith(("[", "\\"))
    return f"- {box}{escape}{indent(pin.text, '  ').lstrip()}"


def read_pins(text: str) -> Iterator[WrittenPin]:
    """The rest of the text is only links, for Obsidian."""
    kind = name = ""
    for found in _PART.finditer(text):
        if found["kind"]:
            kind, name = found["kind"], found["name"].strip()
        elif words := found["text"].strip():
            yield WrittenPin(
                page=name * (kind == "Page"),
                character=name * (kind == "Character"),
                text=words.replace("\n  ", "\n"),
                is_thread=bool(found["box"]),
                done=found["box"] in ("x", "X"),
            )
