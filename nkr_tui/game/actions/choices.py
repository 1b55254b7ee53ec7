"""The three decisions that come after a roll: the pick, the spend and the loser's fate."""

from collections.abc import Iterable

from nkr_tui.game.actions.consequences import inflict
from nkr_tui.game.actions.pending import answered
from nkr_tui.game.actions.turn import Turn, act
from nkr_tui.game.commands import Answer, ChooseFate, PickOutcome, Spend
from nkr_tui.game.entities import Pending
from nkr_tui.game.events import Effect
from nkr_tui.rules.check import Choice, Harm
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.spend import default_spend, spent_faces

DEFAULT_FATE: Harm = "downed"


def take_default(turn: Turn, pending: Pending) -> None:
    choice = pending.choice
    assert choice
    if choice.kind == "pick":
        _pick(turn, pending, choice, len(choice.options) - 1)
    elif choice.kind == "spend":
        _spend(turn, pending, choice, default_spend(choice))
    else:
        _fate(turn, pending, DEFAULT_FATE, "")


def _choice(turn: Turn, command: Answer, kind: str) -> tuple[Pending, Choice]:
    pending = answered(turn, command)
    if not pending.choice or pending.choice.kind != kind:
        raise Refusal(f"That is not waiting for /{kind}.")
    return pending, pending.choice


@act.register
def pick_outcome(command: PickOutcome, turn: Turn) -> None:
    _pick(turn, *_choice(turn, command, "pick"), command.option)


@act.register
def spend(command: Spend, turn: Turn) -> None:
    _spend(turn, *_choice(turn, command, "spend"), (command.own, command.theirs))


@act.register
def choose_fate(command: ChooseFate, turn: Turn) -> None:
    _fate(turn, _choice(turn, command, "fate")[0], command.harm, command.text)


def _pick(turn: Turn, pending: Pending, choice: Choice, option: int) -> None:
    if not 0 <= option < len(choice.options):
        raise Refusal("That outcome is not on offer.")
    _settle(turn, pending, f"picks {choice.faces[option]}, {choice.options[option]}", ())


def attrition_words(pending: Pending, own: int, theirs: int) -> str:
    return f"{own} attrition to {pending.chooser}, {theirs} to {pending.other_side}"


def _spend(turn: Turn, pending: Pending, choice: Choice, steps: tuple[int, int]) -> None:
    own, theirs = spent_faces(choice, steps)
    effects = [
        *(Effect(target=id, attrition=own) for id in pending.winners),
        *(Effect(target=id, attrition=theirs) for id in pending.losers),
    ]
    spent = f"spends {sum(map(abs, steps))} of {choice.margin}"
    _settle(turn, pending, f"{spent}: {attrition_words(pending, own, theirs)}", effects)


def _fate(turn: Turn, pending: Pending, harm: Harm, words: str) -> None:
    effects = [Effect(target=id, harm=harm) for id in pending.losers]
    _settle(turn, pending, f"leaves the loser {harm}{f': {words}' if words else ''}", effects)


def _settle(turn: Turn, pending: Pending, text: str, effects: Iterable[Effect]) -> None:
    rolled = pending.entry
    assert rolled.roll
    turn.remove(pending)
    rules = turn.whole.ruleset(rolled.roll.ruleset).harm
    turn.say(
        "choice",
        text,
        rolled.audience,
        who=pending.chooser,
        scene=rolled.scene,
        details=inflict(turn, effects, rules, rolled.audience),
        unseen=rolled.unseen,
        target=rolled.id,
    )
