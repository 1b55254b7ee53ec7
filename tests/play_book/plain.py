"""Plain mode on a test's own table, for the commands that a seat answers by itself."""

from nkr_tui.game.seats import GM
from nkr_tui.plain.session import PlainSession


async def typed(game, *lines, seat=GM):
    """All that is printed, complaints included."""

    async def each():
        for line in lines:
            yield line

    printed = []
    await PlainSession(game.table.link(seat), printed.append, printed.append).run(each(), False)
    return "\n".join(printed)
