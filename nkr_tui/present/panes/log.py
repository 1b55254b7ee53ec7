"""The log's actions. Each is on the selected entry, or with none, on the last that suits it."""

from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.book_entities import Handout
from nkr_tui.game.commands.book import AddPin
from nkr_tui.game.commands.log import AddRemark, Narrate, Reveal, Star, Undo, Void
from nkr_tui.game.entries import ROLLS, Entry
from nkr_tui.journal.wording import entry_text
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.dialogs import Form, Option, Picker, text_form
from nkr_tui.present.session import SeatSession

LOG = ActionGroup[SeatSession]("log", "Log")


def advice(session: SeatSession) -> str:
    if session.selected:
        return "Keys and commands act on the selected entry. Esc lets it go."
    return "↑ selects an entry, for these keys to act on. Drag over text to copy it."


def remark_form(entry: int | None) -> Form:
    title = "A remark, for all who can see the entry"
    return text_form(title, "Remark", lambda text: AddRemark(entry=entry, text=text))


def _roll(session: SeatSession) -> Entry | None:
    if session.selected and session.selected.kind not in ROLLS:
        raise Refusal("Narration goes on a roll.")
    roll, view = session.selected, session.view
    own = [it.id for it in view.own_characters]
    if roll and not (session.is_gm or roll.author == view.seat.name or roll.actor in own):
        raise Refusal("You can narrate only a roll of your own.")
    return session.selected


def _selected(session: SeatSession) -> Entry:
    if not session.selected:
        raise Refusal("Select an entry first, with ↑.")
    return session.selected


def _secret(session: SeatSession) -> Entry:
    """What has been read cannot be unread, so revealing never guesses."""
    if _selected(session).audience is None:
        raise Refusal("Everyone can already see that.")
    return _selected(session)


@LOG.action("n", "Add a line of narration to a roll", "Narrate", "players", _roll)
def narrate(session: SeatSession, entry: Entry | None) -> object:
    id, written = session.selected_id, entry.marks.narration if entry and entry.marks else ""
    return text_form(
        "Narrate the roll", "What happens", lambda it: Narrate(entry=id, text=it), written
    )


def _to_take_back(session: SeatSession) -> Entry | None:
    entry = session.selected
    if not session.is_gm and (not entry or entry.kind in ROLLS):
        raise Refusal("Only the GM can void a roll. Select a message of your own to take it back.")
    if not session.is_gm and entry and entry.author != session.view.seat.name:
        raise Refusal("You can only take back what is your own.")
    return entry


def _void_footer(session: SeatSession) -> str:
    return "Take back" if session.selected and session.selected.kind not in ROLLS else "Void"


@LOG.action(
    "x delete",
    "Void a roll, or take back an edit or a message",
    _void_footer,
    "players",
    _to_take_back,
    name="strike",
)
def void(session: SeatSession, entry: Entry | None) -> object:
    id = session.selected_id
    if entry and entry.kind not in ROLLS:
        return Undo(entry=id)
    title = f"Void {entry.title if entry else 'your last roll'}"
    return text_form(title, "Reason", lambda text: Void(entry=id, reason=text), hint="optional")


@LOG.action("s", "Show a secret entry to everyone", "Reveal", needs=_secret)
def reveal(session: SeatSession, entry: Entry) -> object:
    return Reveal(entry=entry.id)


@LOG.action("*", "Star an entry", "Star", "players")
def star(session: SeatSession) -> object:
    return Star(entry=session.selected_id)


@LOG.action("m", "Add a remark to an entry", "Remark", "players")
def remark(session: SeatSession) -> object:
    return remark_form(session.selected_id)


def _handout(session: SeatSession) -> Handout:
    handout = session.view.state.get(Handout, str(_selected(session).id))
    if not handout:
        raise Refusal("Select a handout first. One that was shown again is at its later entry.")
    return handout


@LOG.action("enter", "Open the selected handout", "Open", "everyone", _handout)
def handout(session: SeatSession, shown: Handout) -> object:
    from nkr_tui.present.book.handouts import handout_page  # a launch does not need it

    return handout_page(session.view, shown)


def _to_pin(session: SeatSession) -> Entry:
    if _selected(session).kind not in ("note", "say", "whisper"):
        raise Refusal("Select a note or a message first.")
    return _selected(session)


@LOG.action("p", "Pin the selected note to the place or to an NPC", "Pin", needs=_to_pin)
def pin(session: SeatSession, entry: Entry) -> object:
    view, add = session.view, partial(AddPin, text=entry.text)
    here = {it.id for it in view.present(view.encounter)}
    npcs = sorted((it for it in view.active if it.npc), key=lambda it: it.id not in here)
    options = [
        *(
            [Option(view.place.title, partial(add, on=view.place.id), "the place")]
            if view.place
            else []
        ),
        Option("The open threads", partial(add, is_thread=True)),
        *(Option(it.name, partial(add, on=it.id), "here" * (it.id in here)) for it in npcs),
    ]
    return Picker("Pin it to", options)


@LOG.action("c", "Copy the selected entry", "Copy", "everyone", _selected)
def copy(session: SeatSession, entry: Entry) -> None:
    session.front_end.copy(entry_text(entry))
