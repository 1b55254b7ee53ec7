"""A ruleset in words, for someone who has never played. Every front end and sheet shows this."""

from collections.abc import Iterable

from nkr_tui.common.text import signed
from nkr_tui.journal.rulebook import NETS, odds_at
from nkr_tui.journal.rules_text.checks import check_sections, stunt_section
from nkr_tui.journal.rules_text.fights import fight_sections
from nkr_tui.journal.rules_text.sections import RulesSection, RulesTable, section
from nkr_tui.rules.check import percent
from nkr_tui.rules.ruleset import Ruleset


def describe(ruleset: Ruleset, reach: int | None = 2) -> list[RulesSection]:
    """The odds go from net −`reach` to +`reach`, across the page. With none, they go down it."""
    odds = odds_table(ruleset, NETS if reach is None else range(-reach, reach + 1))
    if reach is not None:
        headings, *rows = zip(odds.headings, *odds.rows, strict=True)
        odds = RulesTable(headings, rows, len(headings) - 1)
    return [
        *check_sections(ruleset),
        stunt_section(ruleset),
        *fight_sections(ruleset),
        section("The odds", odds),
    ]


def odds_table(ruleset: Ruleset, nets: Iterable[int]) -> RulesTable:
    headings = ["net", *(chance.label for chance in odds_at(ruleset, 0))]
    rows = [
        [signed(net), *(percent(it.probability) for it in odds_at(ruleset, net))] for net in nets
    ]
    return RulesTable(headings, rows, len(headings))
