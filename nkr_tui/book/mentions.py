"""Names and dice in running text, which become links."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from nkr_tui.book.blocks import LinkKind, Words
from nkr_tui.book.names import UNSPACED, folded
from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.free.prose import formula_around

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_MID_WORD = re.compile(rf"[^\W_{UNSPACED}]{{2}}")
# D4 and W4 with no count are the keys of rooms.
_DICE = re.compile(r"(?<![\w'’/.#-])(?:[0-9]{1,3}[dDwW]|d)(?:[0-9]+|%|F\b)")
_MAY_HAVE_DICE = re.compile(r"[dDwW][0-9%F]")

# Where it starts and ends, and where it leads.
Mention = tuple[int, int, LinkKind, str]


class KnownNames:
    def __init__(self, kind: LinkKind, names: Iterable[str]) -> None:
        self.kind = kind
        self._names = {folded(name): name for name in names}
        lengths = defaultdict(set)
        for name in self._names.values():
            if first := _WORD.match(name):
                lengths[folded(first[0])].add(len(name))
        # By first word, the lengths of the names, longest first.
        self._lengths = {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def get(self, name: str) -> str:
        return self._names.get(folded(name), "")

    def mentions(self, text: str, words: Set[str]) -> Iterator[Mention]:
        """`words` are the text's own, folded. They spare most texts a walk."""
        for word in () if self._lengths.keys().isdisjoint(words) else _WORD.finditer(text):
            for length in self._lengths.get(folded(word[0]), ()):
                end = word.start() + length
                name = self.get(text[word.start() : end])
                if not name or end > len(text) or _MID_WORD.match(text, end - 1):
                    continue
                # Will is an NPC, and "will" is not.
                if end > word.end() or not (word[0].islower() and name[0].isupper()):
                    yield word.start(), end, self.kind, name
                    break


def with_mentions(words: Words, known: Sequence[KnownNames]) -> Iterator[Words]:
    """Of mentions that start together, the longest wins, and then the first in `known`."""
    text, at = words.text, 0
    own = set(map(folded, _WORD.findall(text)))
    found = [*(it for names in known for it in names.mentions(text, own)), *_dice_in(text)]
    for start, end, kind, target in sorted(found, key=lambda it: (it[0], -it[1])):
        if start >= at:
            if start > at:
                yield words.but(text=text[at:start])
            yield words.but(text=text[start:end], link=kind, target=target)
            at = end
    if at < len(text):
        yield words.but(text=text[at:]) if at else words


def _dice_in(text: str) -> Iterator[Mention]:
    end = 0
    for found in _DICE.finditer(text) if _MAY_HAVE_DICE.search(text) else ():
        if found.start() >= end:
            try:
                formula, start, end = formula_around(text, found.start(), end)
            except Refusal:
                continue
            yield start, end, "dice", str(formula)
