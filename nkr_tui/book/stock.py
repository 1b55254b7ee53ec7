"""The commands in a page's `nkr` blocks, which stock a place as it is opened."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed, quoted

STOCK_VERBS = ("npc", "mod", "clock", "save", "item", "set")
_TYPED = [f"/{verb}" for verb in STOCK_VERBS]


def read_stock(block: str, first_line: int) -> list[str]:
    """Files come from strangers, so any other command is refused. A # starts a remark."""
    commands = []
    for number, line in enumerate(map(str.strip, block.split("\n")), first_line):
        if line and not line.startswith("#"):
            if line.split()[0].lower() not in _TYPED:
                raise Refusal(
                    f"line {number}, {quoted(line)}: an nkr block can hold only {listed(_TYPED)}."
                )
            commands.append(line)
    return commands
