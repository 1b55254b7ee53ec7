"""The party's sheets. A player's own come first, and can be tapped."""

from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.sheets import write_trait
from nkr_tui.journal.sheet_wording import number_words
from nkr_tui.present.dialogs import Picker
from nkr_tui.present.panes import party
from nkr_tui.present.session import SeatSession
from nkr_tui.web.actions import offered
from nkr_tui.web.parts import Part


def sheets_depend_on(session: SeatSession) -> object:
    """Each roll changes when someone last acted, which no sheet shows."""
    view = session.view
    return view.campaign, view.ruleset(), [it.but(acted=0) for it in view.party]


def _point(session: SeatSession, id: str, held: party.Held | None = None) -> None:
    session.cursors["party"], session.trait = id, None
    if held:
        names = [(it.kind, it.trait.name) for it in party.held_traits(session.view.character(id))]
        if (held.kind, held.trait.name) not in names:
            raise Refusal(f"{held.trait.name} is no longer on that sheet.")
        session.trait = names.index((held.kind, held.trait.name))


def _trait_menu(session: SeatSession, held: party.Held) -> Picker:
    options = offered(session, party.PARTY, partial(_point, session, held.character.id, held))
    return Picker(write_trait(held.trait, held.kind), list(options.values()))


def sheets_part(session: SeatSession) -> Part:
    def sheet(character: Character) -> dict[str, object]:
        point = partial(_point, session, character.id)
        return {
            "character": character,
            "own": character in session.view.own_characters,
            "traits": party.held_traits(character),
            "numbers": number_words(character),
            "actions": offered(session, party.PARTY, point, without=general),
        }

    general = offered(session, party.PARTY, partial(_point, session, ""))
    sheets = [sheet(character) for character in party.characters(session)]
    return Part().drawn("sheets.party", sheets, general, partial(_trait_menu, session))
