"""The check pane as a picker: the builder, or the answers to what is waiting."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from nkr_tui.journal.odds_wording import preview_lines
from nkr_tui.plain.menu_options import action_options
from nkr_tui.plain.wording import item_text
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.panes import check
from nkr_tui.present.pieces import Block, Item, Step, Text
from nkr_tui.present.session import SeatSession

# Shortcuts for what a row of the builder does.
_AS_ROWS = ("more", "less", "secret", "stunt", "ante", "action", "modifier", "opponent", "helper")
_NOT_IN_BUILDER = [f"check.{name}" for name in (*_AS_ROWS, "stakes")]


def check_menu(session: SeatSession, notice: str = "") -> Picker:
    state = session.check
    # The last roll has been printed, and needs no card.
    state.result, state.holding_result = None, False
    rows = check.rows(session)
    items = [row for row in rows if isinstance(row, Item)]
    above: list[Block] = [Text(notice), *([state.card] if state.card else [])]
    above += (row for row in rows if not isinstance(row, Item))
    if state.building:
        planned = state.preview.planned
        above += map(Text, preview_lines(planned.entry) if planned else [state.preview.trouble])
        options = list(_builder_options(session, items))
    else:
        above += (Text(item_text(item)) for item in items if item.turn)
        options = list(_card_options(session, items))
    shown = _showing(session)
    guarded = [replace(it, step=partial(_if_unchanged, session, shown, it.step)) for it in options]
    return Picker(check_title(session), guarded, above=above)


def check_title(session: SeatSession) -> str:
    return "Your move" if session.view.seat.role == "player" else "Check"


def _showing(session: SeatSession) -> object:
    return session.check.draft, session.check.pending


def _if_unchanged(session: SeatSession, shown: object, step: Step) -> object:
    """A printed list cannot be redrawn, so its numbers must not act on a call that came later."""
    if _showing(session) == shown:
        return step()
    return check_menu(session, "That has changed since it was listed. Choose again.")


def _builder_options(session: SeatSession, items: list[Item]) -> Iterator[Option]:
    actions = action_options(session, "check", _NOT_IN_BUILDER)
    yield actions.pop("check.go")
    yield from (Option(item_text(item), item.press) for item in items if item.press)
    if terms := [item for item in items if item.turn and item.kind == "toggle"]:
        turns = [option for term in terms for option in _turns(session, term)]
        yield Option("Lower or raise a term", partial(Picker, "Lower or raise", turns))
    yield from actions.values()
    if session.check.set_aside:
        yield Option("Back to your check", partial(session.build, session.check.set_aside))


def _card_options(session: SeatSession, items: list[Item]) -> Iterator[Option]:
    dials = [item for item in items if item.turn]
    # Pressing any dial of a spend takes the whole of it.
    yield from (Option(dial.press_label, dial.press) for dial in dials[:1] if dial.press)
    yield from (option for dial in dials for option in _turns(session, dial))
    yield from (Option(item_text(it), it.press) for it in items if it.press and not it.turn)
    if session.check.pending and session.is_gm:
        yield from action_options(session, "check", ["check.go"]).values()


def _turns(session: SeatSession, item: Item) -> Iterator[Option]:
    def turn(steps: int) -> Picker:
        assert item.turn
        item.turn(steps)
        return check_menu(session)

    yield Option(f"{item.label}: less", partial(turn, -1))
    yield Option(f"{item.label}: more", partial(turn, 1))
