"""The three decisions that come after a roll: the pick, the spend and the loser's fate."""

from collections.abc import Iterable

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.answers import Answer, ChooseFate, PickOutcome, Spend
from nkr_tui.game.consequences import fate_effects, spend_effects
from nkr_tui.game.events import Effect
from nkr_tui.game.handlers.consequences import inflict
from nkr_tui.game.handlers.pending import answered
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.pending import Pending, attrition_words
from nkr_tui.rules.check import Choice
from nkr_tui.rules.spend import default_spend, spent_faces


def take_default(transaction: Transaction, pending: Pending) -> None:
    choice = pending.choice
    assert choice
    if choice.kind == "pick":
        _pick(transaction, pending, choice, len(choice.options) - 1)
    elif choice.kind == "spend":
        _spend(transaction, pending, choice, default_spend(choice))
    else:
        _fate(transaction, pending, choice.fallback, "")


def _choice(transaction: Transaction, command: Answer, kind: str) -> tuple[Pending, Choice]:
    pending = answered(transaction, command)
    if not pending.choice or pending.choice.kind != kind:
        raise Refusal(f"That is not waiting for /{kind}.")
    return pending, pending.choice


@handle.register
def pick_outcome(command: PickOutcome, transaction: Transaction) -> None:
    _pick(transaction, *_choice(transaction, command, "pick"), command.option)


@handle.register
def spend(command: Spend, transaction: Transaction) -> None:
    _spend(transaction, *_choice(transaction, command, "spend"), (command.own, command.theirs))


@handle.register
def choose_fate(command: ChooseFate, transaction: Transaction) -> None:
    _fate(transaction, _choice(transaction, command, "fate")[0], command.harm, command.text)


def _pick(transaction: Transaction, pending: Pending, choice: Choice, option: int) -> None:
    if not 0 <= option < len(choice.options):
        raise Refusal("That outcome is not on offer.")
    text = f"{pending.verb('pick')} {choice.faces[option]}, {choice.options[option]}"
    _settle(transaction, pending, text, (), told=f"{pending.chooser} {text}")


def _spend(
    transaction: Transaction, pending: Pending, choice: Choice, steps: tuple[int, int]
) -> None:
    own, theirs = spent_faces(choice, steps)
    spent = f"{pending.verb('spend')} {sum(map(abs, steps))} of {choice.margin}"
    text = f"{spent}: {attrition_words(pending, own, theirs)}"
    _settle(transaction, pending, text, spend_effects(pending, own, theirs))
    if choice.then:
        transaction.put(pending.but(choice=choice.then, revision=transaction.id))


def _fate(transaction: Transaction, pending: Pending, fate: str, words: str) -> None:
    assert pending.entry.roll
    step = transaction.gm_view.ruleset(pending.entry.roll.ruleset).harm.find(fate, "/fate")
    text = f"{pending.verb('leave')} the loser {pending.fate_words(step.name)}"
    text += f": {words}" if words else ""
    _settle(transaction, pending, text, fate_effects(pending, step), told=words)


def _settle(
    transaction: Transaction, pending: Pending, text: str, effects: Iterable[Effect], told: str = ""
) -> None:
    rolled = pending.entry
    assert rolled.roll
    transaction.remove(pending)
    transaction.log_line(
        "choice",
        text,
        rolled.audience,
        who=pending.chooser,
        details=inflict(transaction, effects, rolled.roll.ruleset, rolled.audience is not None),
        unseen=rolled.unseen,
        target=rolled.id,
        told=told,
    )
