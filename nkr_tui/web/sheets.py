"""The party's sheets and its stash. A player's own come first, and can be tapped."""

from functools import partial
from typing import NamedTuple

from nkr_tui.game.characters import Holder, Stash
from nkr_tui.game.items import may_spend
from nkr_tui.journal.sheet_wording import STASH_TITLE, number_words
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.panes import party
from nkr_tui.present.session import SeatSession
from nkr_tui.web.actions import offered
from nkr_tui.web.parts import Part

# Each track has buttons of its own for these.
_ON_A_TRACK = ("party.more", "party.less")


class SheetCard(NamedTuple):
    holder: Holder
    title: str
    own: bool
    tracks: list[tuple[party.Tracked, dict[str, Option]]]
    traits: list[party.Held]
    numbers: str
    actions: dict[str, Option]


def _actions_on(session: SeatSession, part: party.CursorPart) -> dict[str, Option]:
    return offered(session, party.PARTY, partial(party.point_at, session, part.holder.id, part))


def _trait_menu(session: SeatSession, held: party.Held) -> Picker:
    return Picker(held.text, list(_actions_on(session, held).values()))


def sheets_part(session: SeatSession) -> Part:
    def sheet(holder: Holder) -> SheetCard:
        own, point = may_spend(session.view, holder), partial(party.point_at, session, holder.id)
        tracks = party.tracked(holder, ruleset)
        return SheetCard(
            holder,
            STASH_TITLE if isinstance(holder, Stash) else holder.title,
            own,
            [(it, _actions_on(session, it) if own else {}) for it in tracks],
            party.held_traits(holder),
            "" if isinstance(holder, Stash) else number_words(holder, ruleset),
            offered(session, party.PARTY, point, [*general, *_ON_A_TRACK]) if own else {},
        )

    ruleset = session.view.ruleset()
    general = offered(session, party.PARTY, partial(party.point_at, session, ""))
    sheets = sorted(map(sheet, party.holders(session)), key=lambda it: not it.own)
    return Part().drawn("sheets.party", sheets, general, partial(_trait_menu, session))
