"""Drawing from a table: its rows, the dice in them, and the tables that they link to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import listed, quoted, signed
from nkr_tui.rules.dice import Dice, FaceSource
from nkr_tui.rules.free import Formula, parse_formula
from nkr_tui.rules.free.odds import MOST_WORK, total_weights
from nkr_tui.rules.free.prose import formula_around
from nkr_tui.rules.free.rolling import Rolled, faces_for, roll_formula
from nkr_tui.rules.free.spellings import DICE, plain_notation
from nkr_tui.rules.table_links import LINK, TableFinder, TableLink
from nkr_tui.rules.table_rows import RowContent, RowLookup, column_number, content_of
from nkr_tui.rules.tables import ALL_SECRET, RandomTable, TableRow

MOST_DEPTH = 20
# For one command, with all that it links to.
DRAW_LIMITS = {"rows": 200, "links": 200, "formulas": 500, "dice": 5000, "characters": 20_000}
# After this many rolls for a row that is not yet drawn, one is picked by its odds.
MOST_TRIES = 20


@dataclass(frozen=True)
class Draw:
    # The table's own dice and their totals, modified. Each row has one total.
    dice: Dice
    totals: tuple[int, ...]
    # What anyone may read of each row.
    results: tuple[str, ...]
    notes: tuple[str, ...]
    # Secret text, and how linked tables fell, since their names may give something away.
    gm_notes: tuple[str, ...]


def draw(
    table: RandomTable,
    tables: Sequence[RandomTable],
    random: Random,
    faces: str = "",
    modifier: int = 0,
    count: int = 1,
    column: str = "",
) -> Draw:
    """Typed faces go to the table's own dice, and any that are left to the dice in its rows."""
    lookup, only = RowLookup(table, modifier), column_number(table, column)
    lookup.check_count(count)
    drawer = _Drawer(tables, faces_for(lookup.formula, faces, random))
    drawn = list(drawer.different_rows(lookup, count))
    drawer.source.real = False
    results = [drawer.row_text(lookup.table, row, only) for row, _ in drawn]
    drawer.source.finish()
    notes = [note for _, rolled in drawn for note in rolled.notes]
    notes += [_modified(rolled.totals[0], lookup) for _, rolled in drawn if modifier]
    return Draw(
        dice=tuple(die for _, rolled in drawn for die in rolled.dice),
        totals=tuple(rolled.totals[0] + modifier for _, rolled in drawn),
        results=tuple(result or ALL_SECRET for result in results),
        notes=tuple(dict.fromkeys(notes)),
        gm_notes=tuple(drawer.gm_notes),
    )


def read_row(
    table: RandomTable, row: TableRow, tables: Sequence[RandomTable], random: Random
) -> tuple[str, list[str]]:
    """For a row that other dice chose: what anyone may read of it, and the GM's notes."""
    drawer = _Drawer(tables, FaceSource("", random))
    return drawer.row_text(table, row, None) or ALL_SECRET, drawer.gm_notes


def _modified(total: int, lookup: RowLookup) -> str:
    number, row = total + lookup.modifier, lookup.row_for(total)
    working = f"Rolled {total}, {signed(lookup.modifier)} makes {number}"
    if row.low <= number <= row.high:
        return working
    return f"{working}, which counts as {min(max(number, row.low), row.high)}"


class _Drawer:
    """One command's draws, which share the limits."""

    def __init__(self, tables: Sequence[RandomTable], source: FaceSource) -> None:
        self.source = source
        self._secrets: list[str] = []
        self._problems: dict[str, None] = {}
        self._linked_rolls: list[str] = []
        self._finder = TableFinder(tables)
        self._lookups: dict[str, RowLookup] = {}
        # The tables whose rows are being read, outermost first.
        self._path: list[RandomTable] = []
        self._spent: Counter[str] = Counter()

    @property
    def gm_notes(self) -> list[str]:
        linked = ["; ".join(self._linked_rolls)] if self._linked_rolls else []
        return [*self._secrets, *self._problems, *linked]

    def _spend(self, what: str, amount: int = 1) -> None:
        self._spent[what] += amount
        if self._spent[what] > DRAW_LIMITS[what]:
            raise self._too_much(f"{DRAW_LIMITS[what]:,} {what}")

    def _too_much(self, what: str) -> Refusal:
        names = [table.name for table in self._path]
        for at, name in enumerate(names):
            if name in names[:at]:
                loop = " → ".join(names[names.index(name) : at + 1])
                return Refusal(f"These tables go round in a loop: {loop}. Nothing was drawn.")
        return Refusal(f"That draw comes to more than {what}, so nothing was drawn.")

    def _roll(self, formula: Formula) -> Rolled:
        rolled = roll_formula(formula, self.source)
        self._spend("dice", len(rolled.dice))
        return rolled

    def different_rows(self, lookup: RowLookup, count: int) -> Iterator[tuple[TableRow, Rolled]]:
        drawn: set[RowContent] = set()
        for _ in range(count):
            rolled = self._roll_for_another(lookup, drawn)
            row = lookup.row_for(rolled.totals[0])
            drawn.add(content_of(row))
            yield row, rolled

    def _roll_for_another(self, lookup: RowLookup, drawn: set[RowContent]) -> Rolled:
        def is_new(total: int) -> bool:
            return content_of(lookup.row_for(total)) not in drawn

        for _ in range(MOST_TRIES):
            rolled = self._roll(lookup.formula)
            if is_new(rolled.totals[0]):
                return rolled
            if self.source.real:
                raise Refusal(f"{rolled.totals[0]} gives a row that is already drawn. Roll again.")
        weights = total_weights(lookup.formula.root, MOST_WORK)
        left = {total: ways for total, ways in weights.items() if is_new(total)}
        if not left:
            raise Refusal(f"This draw from {lookup.table.name} has too few different rows.")
        # random.choices works in floats, which cannot hold the counts of many dice.
        pick = self.source.random.randrange(sum(left.values()))
        total = next(total for total, ways in left.items() if (pick := pick - ways) < 0)
        note = f"The dice kept repeating, so {total} was picked by the odds of the rows left"
        return Rolled((), (total,), (note,))

    def row_text(self, table: RandomTable, row: TableRow, only: int | None) -> str:
        """What anyone may read of the row. Its secrets go to `gm_notes`."""
        self._path.append(table)
        self._spend("rows")
        if len(self._path) > MOST_DEPTH:
            raise self._too_much(f"{MOST_DEPTH} tables, one inside another")
        public = [] if table.columns else [self._filled(row.label)]
        # A lone result needs no heading, and neither does one column inside another row's sentence.
        inside = only is not None and len(self._path) > 1
        headed = sum(not column.secret for column in table.columns) > 1 and not inside
        for at, (column, cell) in enumerate(zip(table.columns, row.cells, strict=True)):
            if at == only or (only is None and cell):
                text = self._filled(cell) or "–"
                if column.heading and (headed or column.secret):
                    text = f"{column.heading}: {text}"
                (self._secrets if column.secret else public).append(text)
        if row.secret:
            self._secrets.append(self._filled(row.secret))
        self._path.pop()
        return "; ".join(public)

    def _filled(self, text: str) -> str:
        """The text with its dice rolled and its links drawn from."""
        self._spend("characters", len(text))
        filled, at = "", 0
        for found in LINK.finditer(text):
            filled += self._with_dice(text[at : found.start()]) + self._followed(found)
            at = found.end()
        return filled + self._with_dice(text[at:])

    def _with_dice(self, text: str) -> str:
        plain, filled, at = plain_notation(text), "", 0
        for found in DICE.finditer(plain):
            if found.start() < at:
                continue
            self._spend("formulas")
            try:
                formula, start, end = formula_around(text, found.start(), at)
            except Refusal as refusal:
                self._problems.setdefault(f"Not rolled: {refusal}")
                continue
            totals = ", ".join(map(str, self._roll(formula).totals))
            gap = " " if text[end : end + 1].isalnum() else ""
            filled += f"{text[at:start]}{totals} ({formula}){gap}"
            at = end
        return filled + text[at:]

    def _followed(self, found: re.Match[str]) -> str:
        if found["url"] or re.match(r"<?[a-z]+:", found["address"] or ""):
            return found[0]
        if found["formula"]:
            return self._with_dice(found["formula"])
        if found["address"]:
            link = TableLink.from_markdown(found["words"], found["address"])
        else:
            link = TableLink.from_wiki(found["wiki"] or found["rolled"])
        self._spend("links")
        tables = self._finder.tables_for(link, self._path[-1])
        if len(tables) == 1:
            times = self._times(found["count"] or "")
            return ", ".join(self._linked(tables[0], found["column"] or "") for _ in range(times))
        if not tables and not found["rolled"] and DICE.search(link.words):
            # Roll20 writes dice as [[1d4]], and Foundry as [[/r 1d4]].
            return self._with_dice(re.sub(r"^/r(?:oll)? ", "", link.words))
        names = listed((table.name for table in tables[:5]), "or")
        problem = f"{quoted(found[0])} {f'could be {names}' if tables else 'is not a table here'}"
        if found["rolled"]:
            raise Refusal(f"In {self._path[-1].name}, {problem}. Nothing was drawn.")
        self._problems.setdefault(f"Not drawn: {problem}")
        return link.words

    def _times(self, written: str) -> int:
        """How many draws a link asks for, as in 2[[Loot]], 2d[[Loot]] or 1d4[[Loot]]."""
        if number := re.fullmatch(r"\s*(?:([0-9]{1,6})d?)?\s*", written):
            return int(number[1] or 1)
        with placed(f"In {self._path[-1].name}"):
            formula = parse_formula(written)
        return sum(self._roll(formula).totals)

    def _linked(self, table: RandomTable, column: str) -> str:
        if table.name not in self._lookups:
            self._lookups[table.name] = RowLookup(table)
        lookup = self._lookups[table.name]
        [total] = self._roll(lookup.formula).totals
        self._linked_rolls.append(f"{table.name} rolled {total} on {table.dice}")
        only = column_number(table, column.strip())
        return self.row_text(table, lookup.row_for(total), only) or ALL_SECRET
