"""How free dice and draws are put into words, before and after they are rolled."""

from nkr_tui.common.text import counted, signed
from nkr_tui.game.commands.rolls import DrawFromTable
from nkr_tui.rules.free import Formula


def total_words(total: int, formula: Formula) -> str:
    return counted(total, "success", "successes") if formula.groups[0].success else str(total)


def draw_summary(command: DrawFromTable, dice: str) -> str:
    summary = f"{dice} {signed(command.modifier)}" if command.modifier else dice
    return f"{summary}, {command.count} different rows" if command.count > 1 else summary
