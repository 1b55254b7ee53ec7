"""Names and dice in running text, which become links."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from nkr_tui.book.blocks import LinkKind, Words
from nkr_tui.book.names import folded
from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.free.prose import formula_around

_WORD = re.compile(r"[^\W_]+")
_DICE = re.compile(r"(?<![\w'’/.#-])(?:[0-9]{1,3}[dD]|d)(?:[0-9]+|%|F\b)|(?<![\w'’])[0-9]+W[0-9]+")

# Where it starts and ends, and where it leads.
Mention = tuple[int, int, LinkKind, str]


class Mentions:
    def __init__(self, npcs: tuple[str, ...], tables: tuple[str, ...]) -> None:
        self._names: dict[str, tuple[LinkKind, str]] = {
            **{folded(name): ("table", name) for name in tables},
            **{folded(name): ("npc", name) for name in npcs},
        }
        lengths = defaultdict(set)
        for _, name in self._names.values():
            if first := _WORD.match(name):
                lengths[folded(first[0])].add(len(name))
        # By first word, the lengths of the names, longest first.
        self._lengths = {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def named(self, name: str) -> tuple[LinkKind, str] | None:
        return self._names.get(folded(name))

    def linked(self, words: Words) -> Iterator[Words]:
        text, at = words.text, 0
        for start, end, kind, target in sorted([*self._names_in(text), *_dice_in(text)]):
            if start >= at:
                if start > at:
                    yield words.but(text=text[at:start])
                yield words.but(text=text[start:end], link=kind, target=target)
                at = end
        if at < len(text):
            yield words.but(text=text[at:]) if at else words

    def _names_in(self, text: str) -> Iterator[Mention]:
        for word in _WORD.finditer(text) if self._lengths else ():
            for length in self._lengths.get(folded(word[0]), ()):
                end = word.start() + length
                found = self.named(text[word.start() : end])
                if not found or end > len(text) or text[end : end + 1].isalnum():
                    continue
                # Will is an NPC, and "will" is not.
                if end > word.end() or not (word[0].islower() and found[1][0].isupper()):
                    yield word.start(), end, *found
                    break


mentions_of = lru_cache(maxsize=8)(Mentions)


def _dice_in(text: str) -> Iterator[Mention]:
    end = 0
    for found in _DICE.finditer(text):
        if found.start() >= end:
            try:
                formula, start, end = formula_around(text, found.start(), end)
            except Refusal:
                continue
            yield start, end, "dice", str(formula)
