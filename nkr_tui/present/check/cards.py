"""What the check pane offers when no draft is open: answers to a call, a choice, the next step."""

from collections.abc import Iterator
from functools import partial

from nkr_tui.game.commands.answers import Accept, ChooseFate, PickOutcome, Spend
from nkr_tui.game.grammar.answer_verbs import address
from nkr_tui.game.pending import Pending
from nkr_tui.journal.wording import waiting_words
from nkr_tui.present.check.questions import quick_check
from nkr_tui.present.check_state import may_answer
from nkr_tui.present.dialogs import confirmation
from nkr_tui.present.forms.encounters import intent_dialog
from nkr_tui.present.forms.sheets import creation_form
from nkr_tui.present.pieces import Block, Item, Text, button
from nkr_tui.present.rules_page import rules_page
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.check import Choice
from nkr_tui.rules.spend import default_spend, spent_faces


def others_waiting(session: SeatSession) -> str:
    """What waits beside the roll on the card. A player is told if none of it is theirs."""
    others = [it for it in session.view.pending if it is not session.check.pending]
    own = session.is_gm or any(map(session.view.awaited, others))
    return f"{len(others)} {'more waiting' if own else 'waiting for others'}" if others else ""


def answer_rows(session: SeatSession, pending: Pending) -> Iterator[Item | Block]:
    mine, answering = session.view.awaited(pending), may_answer(session.view, pending)
    if not (mine and pending.stage == "call" and not pending.argued):
        for_you = mine and answering
        yield Text(waiting_words(pending, for_you), "prompt" if for_you else "quiet")
    if not answering:
        return
    if pending.choice:
        yield from _choice_rows(session, pending, pending.choice)
        return
    if pending.argued:
        label, verb = f"{pending.argued} counts", "Accept"
    elif pending.stage == "proposal":
        label, verb = "Allow it, and roll", "Allow"
    elif not mine:
        label, verb = "Roll it for them", "Roll"
    elif len(pending.waiting_on) > 1:
        label, verb = "Agree to these terms", "Agree"
    else:
        label, verb = "Roll!", "Roll"
    yield button(label, partial(Accept, **address(pending)), verb, "accept")


def _choice_rows(session: SeatSession, pending: Pending, choice: Choice) -> Iterator[Item | Block]:
    if choice.kind == "pick":
        for place in reversed(range(len(choice.faces))):
            pick = partial(PickOutcome, **address(pending), option=place)
            label = f"{choice.faces[place]}: {choice.options[place]}"
            yield button(label, pick, "Pick", f"pick {place}")
    elif choice.kind == "fate":
        for harm in choice.fates:
            yield _fate_button(session, pending, harm)
    else:
        yield from _spend_rows(session, pending, choice)


def _fate_button(session: SeatSession, pending: Pending, harm: str) -> Item:
    """A player is asked before killing: this may be where another's answer has just put it."""
    assert pending.entry.roll
    label = f"Leave the loser {pending.fate_words(harm)}"
    choose = partial(ChooseFate, **address(pending), harm=harm)
    # The rules may have changed since the roll, and no longer have this step.
    ladder = session.view.ruleset(pending.entry.roll.ruleset).harm.ladder
    if session.is_gm or not any(step.dead and step.name == harm for step in ladder):
        return button(label, choose)
    return button(label, partial(confirmation, f"{label}?", "Yes", choose))


def _spend_rows(session: SeatSession, pending: Pending, choice: Choice) -> Iterator[Item | Block]:
    own, theirs = steps = session.check.spends.get(pending.id) or default_spend(choice)

    def turn(die: int, by: int) -> None:
        tried = (own, theirs + by) if die else (own + by, theirs)
        spent_faces(choice, tried)
        session.check.spends = {pending.id: tried}

    spend = partial(Spend, **address(pending), own=own, theirs=theirs)
    for die, name in enumerate((pending.chooser, pending.other_side)):
        face, label = choice.faces[die], f"{name} {pending.verb('take', die)}"
        value, was = str(face + steps[die]), f"was {face}"
        yield Item("dial", f"spend {die}", label, spend, partial(turn, die), "Spend", value, was)
    yield Text(f"{abs(own) + abs(theirs)} of {choice.margin} spent", "quiet")


def next_step_rows(session: SeatSession) -> Iterator[Item | Block]:
    view, check = session.view, session.check
    own = next((it for it in view.own_characters if it.harm != "dead"), None)
    resume = check.set_aside and button(
        "Back to your check", partial(session.build, check.set_aside)
    )
    if view.pending and check.holding_result:
        yield button("See what is waiting", check.show_next_waiting, "Next")
    elif check.is_own_result:
        yield button("Carry on", partial(setattr, check, "holding_result", False), "Carry on")
    elif view.seat.role == "spectator":
        yield Text("You are watching. Each roll will appear here.", "quiet")
    elif session.is_gm:
        yield button("Next check", partial(quick_check, session), "Next check")
        yield from [resume] if resume else []
    elif not own:
        yield Text(f"Welcome, {view.seat.name}. You need someone to play: a name and a few skills.")
        yield Text("")
        yield button("Make your character", partial(creation_form, view), "Begin")
    else:
        if own.intent:
            yield Text(
                f"{own.name} wants to “{own.intent}”. The GM will call for any roll.", "quiet"
            )
            yield Text("")
        yield button(f"Say what {own.name} does", partial(intent_dialog, view, own), id="intent")
        yield button("Talk to the table", partial(session.front_end.type_line, ""), id="talk")
        verb = "Make" if view.campaign.trust else "Ask for"
        yield button(f"{verb} a roll", partial(quick_check, session), id="roll")
        yield from [resume] if resume else []
        yield button("How do the dice work?", partial(rules_page, view), id="rules")
        yield from (Text(""), own, Text(""), Text("The GM sees everything, whispers too.", "quiet"))
