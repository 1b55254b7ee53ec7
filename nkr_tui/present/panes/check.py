"""The check pane's rows and actions."""

from collections.abc import Callable
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.answers import Accept, RaiseAnte, Refuse
from nkr_tui.game.commands.campaign import SaveCheck
from nkr_tui.game.commands.rolls import Call, Check
from nkr_tui.game.draft import Draft
from nkr_tui.game.grammar.answer_verbs import address
from nkr_tui.game.grammar.terms import write_draft
from nkr_tui.game.pending import BLIND_TERMS, Pending
from nkr_tui.game.planning import plan_check, set_up
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.check import answers, cards, questions
from nkr_tui.present.check import draft_edits as edits
from nkr_tui.present.check.builder import builder_items
from nkr_tui.present.check_state import may_answer
from nkr_tui.present.dialogs import text_form
from nkr_tui.present.panes.encounter import next_to_act
from nkr_tui.present.pieces import Block, Item, button
from nkr_tui.present.session import SeatSession

CHECK = ActionGroup[SeatSession]("check", "Check")
# A player has a button for each of these, under a called roll.
_ANSWERS = ("argue", "stunt", "ante", "real_dice", "drop")


def rows(session: SeatSession) -> list[Item | Block]:
    """What goes under the card, or above the odds."""
    if session.check.building:
        return [*builder_items(session)]
    pending = session.check.pending
    if not pending:
        return [*cards.next_step_rows(session)]
    offered = (CHECK[name] for name in _ANSWERS if session.view.seat.role == "player")
    answering = (
        button(label, partial(action.run, session), id=action.id)
        for action in offered
        if (label := action.footer_label(session))
    )
    return [*cards.answer_rows(session, pending), *answering]


def row_ids(session: SeatSession) -> list[str]:
    return [row.id for row in rows(session) if isinstance(row, Item) and row.id]


def first_row(session: SeatSession) -> str:
    """Where the cursor starts. It is nowhere if an Enter may have been meant for something else."""
    pending = session.check.pending
    if pending and (pending.choice or session.check.interrupted):
        return ""
    ids = row_ids(session)
    return next(iter([id for id in ids if id.startswith(("ask ", "pick "))] or ids), "")


def chosen(session: SeatSession) -> Item | None:
    id = session.cursors["check"]
    return next((it for it in rows(session) if id and isinstance(it, Item) and it.id == id), None)


def advice(session: SeatSession) -> str:
    key, draft = session.front_end.key_for, session.check.draft
    go, press = key("check.go"), key("check.press")
    if not (draft or session.view.pending) and session.is_gm and (who := next_to_act(session.view)):
        return f"{who.name} wants to act: press {key('table.waiting')}."
    if session.check.building:
        naming = "" if draft and draft.action else f"{key('check.action')} names the action. "
        return f"{naming}↑↓ choose a row, {press} ticks or changes it. Then {go}."
    pending = session.check.pending
    if not (pending and may_answer(session.view, pending)):
        return ""
    if pending.choice and pending.choice.kind == "spend":
        return f"↑↓ choose a die and ←→ change it. Then {go}."
    return "" if session.cursors["check"] else f"Choose with ↑↓. Then {go}."


def turn(session: SeatSession, steps: int) -> None:
    if session.check.building:
        _draft(session)
    if (item := chosen(session)) and item.turn:
        item.turn(steps)


def _draft(session: SeatSession) -> Draft:
    if session.check.pending:
        raise Refusal("Answer what is waiting first, or begin another check.")
    if trouble := session.check.typing_trouble:
        raise Refusal(f"{trouble} Mend the line, or clear it with esc.")
    own = session.view.own_characters
    return session.check.draft or Draft(actor=own[0].id if own else "")


def _call(session: SeatSession) -> Pending:
    pending = session.check.pending
    if not pending:
        raise Refusal("That is for a called roll.")
    if pending.choice:
        raise Refusal("The dice have fallen, so the terms can no longer change.")
    if not may_answer(session.view, pending) or pending.argued:
        raise Refusal("That roll is not waiting for you to answer.")
    if not pending.entry.roll:
        raise Refusal(BLIND_TERMS)
    return pending


def _terms(session: SeatSession) -> Draft | Pending:
    return _call(session) if session.check.pending else _draft(session)


def _footer(building: str = "", called: str = "") -> Callable[[SeatSession], str]:
    return lambda it: building if it.check.building else called if it.check.pending else ""


async def _submit(session: SeatSession, command: Check | Call) -> str:
    notice = await session.client.send(command.but(replacing=session.check.replacing))
    session.revise(None)
    session.check.set_aside = None
    return notice


def _go_footer(session: SeatSession) -> str:
    if session.check.building:
        return "Roll" if session.may_type_dice else "Ask the GM"
    return item.press_label if (item := chosen(session)) else ""


@CHECK.action("enter", "Roll, or take the chosen step", _go_footer, "players")
def go(session: SeatSession) -> object:
    if session.check.building:
        return _submit(session, Check(draft=_draft(session)))
    return press(session)


def _press_footer(session: SeatSession) -> str:
    return item.press_label if session.check.building and (item := chosen(session)) else ""


@CHECK.action("space", "Tick or change the chosen row", _press_footer, "players")
def press(session: SeatSession) -> object:
    if session.check.building:
        _draft(session)
    item = chosen(session)
    return item.press() if item and item.press else None


@CHECK.action("+ =", "Add 1 to the modifier", _footer("Modifier"), "players", _draft)
def more(session: SeatSession, draft: Draft, steps: int = 1) -> None:
    kind, _, number = session.cursors["check"].partition(" ")
    place = (
        int(number) if kind == "modifier" and session.check.draft else edits.plain_modifier(draft)
    )
    session.revise(edits.nudged(draft, steps, place))
    session.cursors["check"] = f"modifier {place}"


@CHECK.action("-", "Take 1 from the modifier", "", "players", _draft)
def less(session: SeatSession, draft: Draft) -> None:
    more(session, draft, -1)


@CHECK.action("c", "Call for the roll: put it to its player", _footer("Call"), needs=_draft)
def call(session: SeatSession, draft: Draft) -> object:
    return _submit(session, Call(draft=draft))


@CHECK.action("s", "Make the roll secret, or public", _footer("Secret"), "players", _draft)
def secret(session: SeatSession, draft: Draft) -> None:
    session.revise(draft.but(to=() if draft.to is None else None))


@CHECK.action("f", "Make it a fight, or only opposition", _footer("Fight"), "players", _draft)
def fight(session: SeatSession, draft: Draft) -> object:
    if not draft.opponents:
        return questions.ask_opponent(session, draft, fight=True)
    session.revise(draft.but(fight=not draft.fight))
    return None


def _edit_footer(session: SeatSession) -> str:
    pending = session.check.pending
    return "Change terms" if pending and pending.draft and not pending.argued else ""


@CHECK.action("e", "Edit the draft as a command, or a call in the builder", _edit_footer, "players")
def edit(session: SeatSession) -> None:
    pending = session.check.pending
    if not pending:
        draft = _draft(session)
        session.front_end.type_line(f"/{draft.purpose} {write_draft(draft, session.view)} ")
    elif pending.draft:
        session.build(pending.draft, pending.id)
    else:
        raise Refusal("Only the GM can change the terms, and only before the roll.")


def _argue_footer(session: SeatSession) -> str:
    return "" if session.is_gm else "Argue a skill"


@CHECK.action(
    "y", "Argue that a skill should count in a called roll", _argue_footer, "players", _call
)
def argue(session: SeatSession, pending: Pending) -> object:
    return answers.argument_picker(session.view, pending)


def _stunt_terms(session: SeatSession) -> Draft | Pending:
    terms, own = _terms(session), [it.id for it in session.view.own_characters]
    if isinstance(terms, Pending) and not (session.is_gm or terms.entry.actor in own):
        raise Refusal("A stunt is for the one who rolls.")
    return terms


@CHECK.action(
    "p", "Pull a stunt: trade dice for an effect", _footer(called="Stunt"), "players", _stunt_terms
)
def stunt(session: SeatSession, terms: Draft | Pending) -> object:
    if isinstance(terms, Pending):
        return answers.stunt_dialog(session.view, terms)
    return questions.ask_stunt(session, terms)


def _ante_footer(session: SeatSession) -> str:
    return "Raise ante" if session.check.pending and session.check.pending.can_ante else ""


@CHECK.action("b", "Raise the ante: both attrition dice grow", _ante_footer, "players", _terms)
def ante(session: SeatSession, terms: Draft | Pending) -> object:
    if isinstance(terms, Pending):
        return RaiseAnte(**address(terms))
    setup = set_up(terms, session.view)
    session.revise(terms.but(answers=terms.answers | setup.ruleset.raise_ante(setup.terms)))
    return None


def _real_dice_terms(session: SeatSession) -> Draft | Pending:
    if not session.may_type_dice:
        raise Refusal("Only the GM can type real dice at this table.")
    return _terms(session)


@CHECK.action(
    "d", "Type in real dice", _footer("Real dice", "Real dice"), "players", _real_dice_terms
)
def real_dice(session: SeatSession, terms: Draft | Pending) -> object:
    if isinstance(terms, Pending):
        return answers.real_dice_form(terms.entry, lambda it: Accept(**address(terms), dice=it))
    return answers.real_dice_form(
        plan_check(terms.but(dice="roll"), session.view).entry,
        lambda faces: _submit(session, Check(draft=terms.but(dice=faces))),
    )


def _drop_footer(session: SeatSession) -> str:
    pending = session.check.pending
    if not pending:
        return "Clear" if session.check.draft and not session.is_gm else ""
    if pending.choice:
        return ""
    if not may_answer(session.view, pending):
        return "Withdraw" if pending.entry.author == session.view.seat.name else ""
    return "It does not help" if pending.argued else "Refuse"


@CHECK.action("x delete", "Clear the draft, or refuse what is waiting", _drop_footer, "players")
def drop(session: SeatSession) -> object:
    if pending := session.check.pending:
        return Refuse(**address(pending))
    session.check.put_aside()
    session.revise(None)
    return None


for _key, _name, _description, _ask in (
    ("a", "action", "Say what is being tried, and see who is good at it", questions.ask_action),
    ("m", "modifier", "Add a modifier with its reason", questions.ask_modifier),
    ("g", "opponent", "Choose who it is against", questions.ask_opponent),
    ("h", "helper", "Add a helper", questions.ask_helper),
    ("k", "stakes", "Say what is at stake", questions.ask_stakes),
):
    CHECK.action(_key, _description, _footer(_name.capitalize()), "players", _draft, _name)(_ask)


@CHECK.action("n", "Settle it without dice, or with them again", needs=_draft)
def no_dice(session: SeatSession, draft: Draft) -> None:
    setup = set_up(draft, session.view)
    with_dice = "roll" if setup.ruleset.diceless_by_default else ""
    session.revise(draft.but(dice=with_dice if setup.terms.diceless else "none"))


@CHECK.action("S", "Save the check, to roll it again", needs=_draft)
def save(session: SeatSession, draft: Draft) -> object:
    return text_form(
        "Save this check", "Name", lambda name: SaveCheck(name=name, draft=draft), draft.action[:80]
    )
