"""The grammar of dice.

    formula  = [NUMBER "x"] sum
    sum      = [sign] product {sign product}
    product  = operand {("*" | "x" | "/") operand}
    operand  = (dice | NUMBER | "(" sum ")") [label]
    dice     = [NUMBER] ("d" | "w") (NUMBER | "%" | "F") {keep | drop | reroll | explode | target}

A label is any words that are not notation, which a grammar library's tokens cannot express.
"""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_text, quoted
from nkr_tui.rules.free.chain import Chain, Node, Operand
from nkr_tui.rules.free.dice_group import MOST_SIDES, Condition, DiceGroup, KeepRule
from nkr_tui.rules.free.formula import LARGEST_NUMBER, Formula
from nkr_tui.rules.free.labels import check_label, label_end, split_advantage
from nkr_tui.rules.free.spellings import not_dice, not_understood, plain_notation

MOST_REPEATS = 100
MOST_PARTS = 100
MOST_BRACKETS = 10
MOST_REROLL_CONDITIONS = 5

# Patterns are compiled when first used, since every launch reads a ruleset's dice.
_FACES = r"(?:(>=|<=|=)?([0-9]+)|(>=|<=|=)(-1))"
_REPEATS = r"\s*([0-9]+)[x×](?:\s+|(?=[0-9dw]))"
_DICE = r"\s*([0-9]*)[dw]([0-9]+|%|f)"
_NUMBER = r"\s*([0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)"
_SIGN = r"\s*(\+\s*-|[+-])"
_TIMES = r"\s*([*/×](?![*/])|x(?=\s*(?:[0-9(]|[dw][0-9%])))"
_OPEN, _CLOSE = r"\s*\(", r"\s*\)"
# After a space, d1 could be another die, and a lone k or r could be anything.
_SELECTION = r"(?:\s*(k[hl]|d[hl]|k(?=\s*[0-9]))|(k|d(?=[0-9])))(?:\s*([0-9]+)|(?![a-z<>=]))"
_REROLL = rf"\s*(ro?){_FACES}|(ro?)(?![a-z<>])"
_EXPLODE = rf"!{_FACES}|!(?![!<>p])"
_TARGET = r"(?:\s*(?=[<>]))?(>=|<=|=)\s*(-?[0-9]+)"
_ENDS_A_WORD = r"[\s\[)*/×+-]|x|[,:.](?:\s|$)"


def _number(digits: str) -> int:
    # Ten digits are past every limit, and Python refuses to convert thousands of them.
    size = int(digits.replace(",", "").lstrip("-0")[:10] or 0)
    return -size if digits.startswith("-") else size


def _condition(written: tuple[Any, ...], usual: int) -> Condition:
    """From the groups of `_FACES`, which are all empty if no faces were named."""
    comparison, number = written[0] or written[2], written[1] or written[3]
    return Condition(comparison or "=", _number(number) if number else usual)


def _sum_of(parts: list[Operand]) -> Chain:
    """Numbers without labels are added up, and go last."""
    others = [part for part in parts if part.label or not isinstance(part.node, int)]
    number = sum(
        part.node if part.operator == "+" else -part.node
        for part in parts
        if isinstance(part.node, int) and not part.label
    )
    _check_number(number)
    if number or not others:
        others.append(Operand("-" if number < 0 else "+", abs(number)))
    return Chain(tuple(others))


def _check_number(number: int) -> None:
    if abs(number) > LARGEST_NUMBER:
        raise Refusal(f"A number in a roll can be at most {LARGEST_NUMBER:,}.")


class FormulaReader:
    """Reads one formula from the start of a text. `digits` makes d66 two dice, not 66 sides."""

    def __init__(self, text: str, digits: bool = True) -> None:
        self.text = text
        self.plain = plain_notation(text)
        self.digits = digits
        self.at = 0
        # The words after the last part, if they are about the whole roll.
        self.roll_label = ""
        self._groups: list[DiceGroup] = []
        self._parts = 0
        self._depth = 0
        self._labelled = False

    def peek(self, pattern: str) -> re.Match[str] | None:
        if self.at == len(self.plain):
            return None
        return re.compile(pattern, re.I).match(self.plain, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def take_operator(self, pattern: str) -> re.Match[str] | None:
        return self.take(pattern)

    @property
    def last_dice(self) -> str:
        return self._groups[-1].name if self._groups else ""

    def refusal(self, at: int) -> Refusal:
        if not self._groups:
            return not_dice(self.text)
        return not_understood(self.text[at:].strip() or self.text, self.last_dice)

    def formula(self) -> Formula:
        repeats = _number(found[1]) if (found := self.take(_REPEATS)) else 1
        if not 1 <= repeats <= MOST_REPEATS:
            raise Refusal(f"A roll can be made from 1 to {MOST_REPEATS} times. To multiply, use *.")
        # Some rollers take +d20 for advantage.
        if self.plain[:2].lower() in ("+d", "-d"):
            raise not_dice(self.text)
        root = self._sum()
        if not self._groups:
            raise not_dice(self.text)
        return Formula(root, repeats)

    def _sum(self) -> Chain:
        parts: list[Operand] = []
        while (sign := self.take_operator(_SIGN)) or not parts:
            minus = sign is not None and "-" in sign[1]
            parts.append(self._product("-" if minus else "+", sign.start() if sign else self.at))
        return _sum_of(parts)

    def _product(self, sign: str, start: int) -> Operand:
        parts = [Operand("*", *self._operand(start))]
        while times := self.take_operator(_TIMES):
            # "6 x 4d6" is six rolls to some, and a product to others.
            if times[1] in "xX×" and not self._groups:
                raise not_dice(self.text)
            parts.append(Operand("/" if times[1] == "/" else "*", *self._operand(times.start())))
        return (
            parts[0]._replace(operator=sign) if len(parts) == 1 else Operand(sign, Chain((*parts,)))
        )

    def _operand(self, start: int) -> tuple[Node, str]:
        """`start` is where its operator is, which a refusal quotes from."""
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise Refusal(f"A roll can have at most {MOST_PARTS} parts.")
        node: Node
        if dice := self.take(_DICE):
            node = self._group(dice)
        elif number := self.take(_NUMBER):
            node = _number(number[1])
            _check_number(node)
        elif self.take(_OPEN):
            node = self._bracketed(start)
        else:
            raise self.refusal(start)
        return node, self.label(node)

    def _bracketed(self, start: int) -> Node:
        self._depth += 1
        if self._depth > MOST_BRACKETS:
            raise Refusal(f"Brackets can be at most {MOST_BRACKETS} deep.")
        inner = self._sum()
        if not self.take(_CLOSE):
            raise Refusal(f"A bracket is not closed in {quoted(self.text[start:])}.")
        self._depth -= 1
        only = inner.parts[0]
        return only.node if inner.parts == (Operand("+", only.node),) else inner

    def _group(self, dice: re.Match[str]) -> DiceGroup:
        count, size = _number(dice[1] or "1"), dice[2].lower()
        sides = {"%": 100, "f": 3}.get(size) or _number(size)
        if not 1 <= sides <= MOST_SIDES:
            raise Refusal(f"A die has from 1 to {MOST_SIDES:,} sides.")
        if count == 0:
            raise Refusal("Roll at least one die.")
        group = DiceGroup(count, sides, "fate" if size == "f" else "numbered")
        if self.digits and size in ("66", "666"):
            if count > 1:
                raise Refusal(f"d{size} is read as digits. To roll several, write 2x d{size}.")
            group = DiceGroup(len(size), 6, "digits")
        self._groups.append(group)
        while modified := self._modified(group):
            group = modified
        keeps_all = group.selection and group.selection.keeps and group.selection.count == count
        return replace(group, selection=None) if keeps_all and not group.explode else group

    def _modified(self, group: DiceGroup) -> DiceGroup | None:
        """The group with the next modifier, if there is one. Each kind is taken only once."""
        if not group.selection and (found := self.take(_SELECTION)):
            word = (found[1] or found[2]).lower()
            selection = KeepRule(
                word[0] == "k", word in ("k", "kh", "dh"), _number(found[3] or "1")
            )
            return replace(group, selection=selection)
        if len(group.reroll) < MOST_REROLL_CONDITIONS and (found := self.take(_REROLL)):
            once = (found[1] or found[6]).lower() == "ro"
            if group.reroll and once != group.reroll_once:
                raise Refusal("The same dice cannot take both r and ro.")
            condition = _condition(found.groups()[1:], group.faces[0])
            return replace(group, reroll=(*group.reroll, condition), reroll_once=once)
        if not group.explode and (found := self.take(_EXPLODE)):
            return replace(group, explode=_condition(found.groups(), group.faces[-1]))
        if not group.success and (found := self.take(_TARGET)):
            return replace(group, success=_condition((*found.groups(), "", ""), 0))
        return None

    def label(self, node: Node) -> str:
        """The label of the part that was just read. Words for the whole roll are set aside."""
        if self.at == len(self.plain):
            return ""
        if not self.peek(_ENDS_A_WORD):
            raise self.refusal(self.at)
        start, end = self.at, label_end(self.plain, self.at)
        words = self.text[start:end].lstrip(",:.").strip()
        try:
            check_label(self.plain[start:end].lstrip(",:."), self.plain[end:], self.last_dice)
        except Refusal:
            if self._groups:
                raise
            raise not_dice(self.text) from None
        self.at = end
        if end == len(self.text):
            own = re.match(r"\[[^\[\]]*\]", words)
            # In "1d8 slashing + 2d6 fire", the last word is the last part's.
            if own or not (self._labelled and isinstance(node, DiceGroup)):
                cut = own.end() if own else 0
                words, self.roll_label = words[:cut], words[cut:].strip()
        self._labelled = self._labelled or bool(words)
        return " ".join(re.sub(r"[\[\]［］]", " ", words).split())


def _with_advantage(formula: Formula, word: str) -> Formula:
    """The formula with its d20, or its only die, rolled twice."""
    twenties = [group for group in formula.groups if group.sides == 20] or formula.groups
    die = twenties[0]
    if len(twenties) > 1 or die.count > 1 or die.selection or die.explode:
        raise Refusal(f"{word} needs one d20 or a single die, as in 1d20+5 {word}.")
    twice = replace(die, count=2, selection=KeepRule(True, word == "adv", 1))

    def changed(node: Node) -> Node:
        if isinstance(node, Chain):
            return Chain(tuple(part._replace(node=changed(part.node)) for part in node.parts))
        return twice if node is die else node

    root = changed(formula.root)
    assert isinstance(root, Chain)
    return replace(formula, root=root)


@lru_cache(maxsize=256)
def split_formula(text: str, digits: bool = True) -> tuple[Formula, str]:
    """The formula at the start of the text, and the words that label the whole roll."""
    text, advantage = split_advantage(clean_text(text).replace("≥", ">=").replace("≤", "<="))
    reader = FormulaReader(text, digits)
    formula = reader.formula()
    if reader.at < len(reader.text):
        raise reader.refusal(reader.at)
    if advantage:
        formula = _with_advantage(formula, advantage)
    formula.check()
    return formula, reader.roll_label


def parse_formula(text: str, digits: bool = True) -> Formula:
    """A text that is all formula. Without `digits`, a d66 has 66 sides."""
    formula, rest = split_formula(text, digits)
    if rest:
        raise Refusal(f"{quoted(text)} is not dice. Try 1d20 or 2d6.")
    return formula


def saved_formula(text: str) -> Formula:
    """A table's dice as they were saved, where d66 is digits and 1d66 has 66 sides."""
    return parse_formula(text, digits=not re.search("[0-9]d66", text))
