"""Dice and numbers joined by operators: the tree of a formula."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

from nkr_tui.rules.free.dice_group import DiceGroup

T = TypeVar("T")


OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}

Node: TypeAlias = "int | DiceGroup | Chain"


class Operand(NamedTuple):
    # What joins it to the parts before. The first has "*" in a product, and its sign in a sum.
    operator: str
    node: Node
    label: str = ""


class Chain(NamedTuple):
    """A sum or a product, worked from left to right."""

    parts: tuple[Operand, ...]

    @property
    def is_sum(self) -> bool:
        return self.parts[0].operator in "+-"

    def every_part(self) -> Iterator[Operand]:
        for part in self.parts:
            yield part
            if isinstance(part.node, Chain):
                yield from part.node.every_part()

    def fold(self, leaf: Callable[[int | DiceGroup], T], join: Callable[[str, T, T], T]) -> T:
        """Work the chain out on any kind of value: totals, bounds or odds."""
        result = leaf(0 if self.is_sum else 1)
        for part in self.parts:
            value = part.node.fold(leaf, join) if isinstance(part.node, Chain) else leaf(part.node)
            result = join(part.operator, result, value)
        return result

    def written(self, write_group: Callable[[DiceGroup], str] = str, gap: str = "") -> str:
        text = ""
        for part in self.parts:
            if isinstance(part.node, Chain):
                inner = part.node.written(write_group, gap)
                bare = self.is_sum and not part.node.is_sum and not part.label
                inner = inner if bare else f"({inner})"
            else:
                inner = str(part.node) if isinstance(part.node, int) else write_group(part.node)
            text += f"{gap}{part.operator}{gap}" if text else part.operator.strip("+*")
            text += f"{inner} [{part.label}]" if part.label else inner
        return text
