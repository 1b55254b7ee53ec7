"""/menu: the panes' rows and actions, as pickers."""

from functools import partial

from nkr_tui.common.text import signed
from nkr_tui.game.characters import Character, Holder
from nkr_tui.game.entities import Clock, EncounterModifier
from nkr_tui.journal.reports import clock_words
from nkr_tui.journal.sheet_wording import STASH_TITLE, status_words
from nkr_tui.link.queries import History
from nkr_tui.plain.check_menu import check_menu, check_title
from nkr_tui.plain.menu_options import action_options
from nkr_tui.plain.news import needs_character
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.forms.sheets import creation_form
from nkr_tui.present.log_reading import entry_heading
from nkr_tui.present.panes import encounter, party
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.session import SeatSession

RECENT_ENTRIES = 20
# These need no row, but use the chosen one if there is one.
_ALSO_ON_A_ROW = {"encounter.use", "encounter.intend", "party.use", "party.intend"}


def main_menu(session: SeatSession) -> Picker:
    view = session.view
    begin = Option("Make your character", partial(creation_form, view))
    options = [
        *([begin] if needs_character(view) else []),
        Option(check_title(session), partial(check_menu, session)),
        Option("Encounter", partial(_encounter_menu, session)),
        Option("Party", partial(_party_menu, session, cast=False)),
        Option("Log", partial(_log_menu, session)),
        *action_options(session, ANYWHERE.id).values(),
    ]
    return Picker("Menu", options)


def pane_menu(session: SeatSession, pane: str) -> Picker:
    """Where an action leads that would move the screen's focus."""
    if pane == "encounter" and (thing := encounter.chosen(session)):
        return _thing_menu(session, thing)
    return check_menu(session)


def _general_options(session: SeatSession, pane: str) -> dict[str, Option]:
    """What can be done with no row chosen."""
    session.cursors[pane], session.trait = "", None
    return action_options(session, pane)


def _row_options(session: SeatSession, pane: str, row: str) -> dict[str, Option]:
    general = _general_options(session, pane).keys() - _ALSO_ON_A_ROW
    session.cursors[pane] = row
    return action_options(session, pane, general)


def thing_text(thing: encounter.Thing) -> str:
    if isinstance(thing, Character):
        intent = [f"wants to: {thing.intent}"] if thing.intent else []
        return ", ".join([thing.title, *status_words(thing), *intent])
    if isinstance(thing, Clock):
        return clock_words(thing)
    if isinstance(thing, EncounterModifier):
        return f"{signed(thing.value)} {thing.name}"
    return f"{thing.title} ({'prepared' if thing.prepared else 'open'})"


def _encounter_menu(session: SeatSession) -> Picker:
    things = encounter.things(session.view)
    rows = [Option(thing_text(it), partial(_thing_menu, session, it)) for it in things]
    return Picker("Encounter", [*rows, *_general_options(session, "encounter").values()])


def _thing_menu(session: SeatSession, thing: encounter.Thing) -> Picker:
    return Picker(thing_text(thing), list(_row_options(session, "encounter", thing.id).values()))


def _party_menu(session: SeatSession, cast: bool) -> Picker:
    session.showing_cast = cast
    holders = party.holders(session)
    rows = [Option(_holder_text(it), partial(_character_menu, session, it)) for it in holders]
    general = _general_options(session, "party")
    if "party.cast" in general:
        other = partial(_party_menu, session, not cast)
        general["party.cast"] = Option("The party" if cast else "The cast, and the retired", other)
    return Picker("Cast" if cast else "Party", [*rows, *general.values()])


def _holder_text(holder: Holder) -> str:
    return thing_text(holder) if isinstance(holder, Character) else STASH_TITLE


def _character_menu(session: SeatSession, character: Holder) -> Picker:
    def part_menu(part: party.CursorPart) -> Picker:
        point = partial(party.point_at, session, character.id, part)
        # On a part, these work on it and no longer on the sheet.
        without = {*general, *on_sheet} - {"party.use", "party.more", "party.less"}
        return Picker(part.text, list(action_options(session, "party", without, point).values()))

    general = _general_options(session, "party")
    on_sheet = _row_options(session, "party", character.id)
    parts = party.parts(character, session.view.ruleset())
    # Each track is a part, and is changed there.
    options = [it for id, it in on_sheet.items() if id not in ("party.more", "party.less")]
    options += (Option(it.text, partial(part_menu, it)) for it in parts)
    return Picker(_holder_text(character), options)


async def _log_menu(session: SeatSession, before: int | None = None) -> Picker:
    def choose(place: int) -> Picker:
        session.selected = entry = entries[place]
        return Picker(
            entry_heading(entry), list(action_options(session, "log").values()), above=[entry]
        )

    page = await session.client.ask(History(before=before, limit=RECENT_ENTRIES))
    entries = page.entries[::-1]
    options = [Option(entry.headline, partial(choose, n)) for n, entry in enumerate(entries)]
    if page.more:
        options.append(Option("Older entries", partial(_log_menu, session, entries[-1].id)))
    return Picker("Log, newest first", options)
