"""A small book. Only the GM may ever see the words that start with zz."""

from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context

BOOK = """# The ford

## The letter

Meet me at **dusk**, and bring [[The map]]. Tell no one of [[zzvault|the rest]].

> [!secret]
> zzforgery

- a lantern
- a rope

| tide | hour |
| --- | --- |
| low | six |

## The map

It shows a *mill*.

## zzvault

zzgold lies here.
"""


def import_book(gm, text=BOOK):
    gm.request(parse("/import ford.md", Context(gm.view, read_file=lambda path: text)))
