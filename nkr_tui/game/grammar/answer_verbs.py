"""Verbs that answer what is pending."""

import re
from collections.abc import Callable, Iterable
from typing import TypedDict

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import choose, find, fold, listed, plain_signs, quoted, whole_number
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.answers import (
    Accept,
    Argue,
    ChooseFate,
    PickOutcome,
    RaiseAnte,
    Refuse,
    Spend,
    ToggleStunt,
)
from nkr_tui.game.draft import Pick
from nkr_tui.game.grammar.terms import parse_stunt
from nkr_tui.game.grammar.verb import Context, VerbGroup
from nkr_tui.game.grammar.words import leading_names, split_keys, split_who, unquoted
from nkr_tui.game.pending import Pending
from nkr_tui.game.perspective import opposes
from nkr_tui.game.view import View

ANSWER_VERBS = VerbGroup("Answering")


class PendingRef(TypedDict):
    pending: str
    revision: int


def address(pending: Pending) -> PendingRef:
    return {"pending": pending.id, "revision": pending.revision}


def _waiting(view: View) -> Iterable[str]:
    return (pending.entry.who for pending in view.pending if pending.entry.who)


def _by_name(context: Context, what: str, suits: Callable[[Pending], bool]) -> dict[str, Pending]:
    """What waits, under each name in it. Under "" is the first that waits for this seat."""
    waiting = [pending for pending in context.view.pending if suits(pending)]
    if not waiting:
        raise Refusal(f"There is no {what} waiting.")
    party, oldest_first = context.view.party, waiting[::-1]
    defenders = {c.name: p for p in oldest_first for c in party if _defends(c, p, context.view)}
    actors = {name: p for p in oldest_first for name in (p.chooser, p.entry.who)}
    return defenders | actors | {"": waiting[0]}


def _defends(character: Character, pending: Pending, view: View) -> bool:
    return bool(pending.entry.roll and opposes(character, pending.entry.roll, view))


def _named(text: str, waiting: dict[str, Pending]) -> Pending:
    """For a verb that takes only a name."""
    return waiting[
        text and find(unquoted(text.rstrip(":,")), filter(None, waiting), "Nothing is waiting for")
    ]


def _split_name(text: str, waiting: dict[str, Pending], view: View) -> tuple[str, str]:
    if found := leading_names(text, {fold(name): name for name in waiting if name}):
        return found[0]
    character, rest = split_who(text, view, guess=False)
    return (character.name, rest) if character and character.name in waiting else ("", text)


def _calls(context: Context) -> dict[str, Pending]:
    return _by_name(context, "called roll", lambda pending: not pending.choice)


def _choice(text: str, context: Context, kind: str) -> tuple[Pending, str]:
    waiting = _by_name(context, kind, lambda p: bool(p.choice and p.choice.kind == kind))
    name, rest = _split_name(text, waiting, context.view)
    return waiting[name], rest


@ANSWER_VERBS.verb(
    "/accept [WHO] [dice=…]",
    "Roll a called check, or take the default",
    "players",
    _waiting,
    ["dice"],
)
def accept(text: str, context: Context) -> Accept:
    words, values = split_keys(text, ["dice"])
    pending = _named(words, _by_name(context, "roll or choice", bool))
    return Accept(**address(pending), dice=values.get("dice", ""))


@ANSWER_VERBS.verb(
    "/refuse [WHO]", "Turn down a call, a proposal or an argument", "players", _waiting
)
def refuse(text: str, context: Context) -> Refuse:
    return Refuse(**address(_named(text, _calls(context))))


@ANSWER_VERBS.verb("/ante [WHO]", "Make both attrition dice a size larger", "players", _waiting)
def ante(text: str, context: Context) -> RaiseAnte:
    return RaiseAnte(**address(_named(text, _calls(context))))


@ANSWER_VERBS.verb("/stunt [WHO] NAME", "Add a stunt to a called roll, or drop it", "players")
def stunt(text: str, context: Context) -> ToggleStunt:
    calls = _calls(context)
    who, name = _split_name(text, calls, context.view)
    other = split_who(text, context.view, guess=False)[0]
    if not who and other and not other.npc:
        raise Refusal(f"Nothing is waiting for {quoted(other.name)}.")
    return ToggleStunt(**address(calls[who]), stunt=parse_stunt(name))


@ANSWER_VERBS.verb(
    "/argue [WHO] [++]SKILL",
    "Ask the GM to count a skill in a called roll",
    "players",
    lambda view: (skill.name for own in view.own_characters for skill in own.skills),
)
def argue(text: str, context: Context) -> Argue:
    calls = _calls(context)
    who, name = _split_name(text, calls, context.view)
    pick = Pick(
        name=name.lstrip("+"),
        relevance="extreme" if name.startswith("++") else "loose",
        theirs=who not in ("", calls[who].entry.who),
    )
    return Argue(**address(calls[who]), pick=pick)


def _offered(view: View) -> Iterable[str]:
    return (option for p in view.pending if p.choice for option in p.choice.options)


@ANSWER_VERBS.verb("/pick [WHO] FACE|OUTCOME", "Choose among the dice rolled", "players", _offered)
def pick(text: str, context: Context) -> PickOutcome:
    pending, wanted = _choice(text, context, "pick")
    choice = pending.choice
    assert choice
    offers = listed((f"{f} {o}" for f, o in zip(choice.faces, choice.options, strict=True)), "or")
    if not re.fullmatch("[0-9]{1,4}", wanted):
        outcome = find(wanted, dict.fromkeys(choice.options), f"The dice offer {offers}, not")
        return PickOutcome(**address(pending), option=choice.options.index(outcome))
    if (face := int(wanted) or 10) not in choice.faces:
        raise Refusal(f"No die shows {wanted}. The dice offer {offers}.")
    return PickOutcome(**address(pending), option=choice.faces.index(face))


@ANSWER_VERBS.verb(
    "/spend [WHO] OWN THEIRS",
    "Move the attrition dice, as in /spend -2 +1",
    "players",
    keys=("own", "theirs"),
)
def spend(text: str, context: Context) -> Spend:
    words, values = split_keys(text, ("own", "theirs"))
    pending, words = _choice(words, context, "spend")
    numbers = plain_signs(words).replace(",", " ").split()
    if bool(numbers) == bool(values) or len(numbers) > 2:
        raise Refusal("Give the steps for your die and for theirs, as in /spend -2 +1.")
    values = values or dict(zip(("own", "theirs"), numbers, strict=False))
    own, theirs = (whole_number(values.get(key, "0"), key, -99, 99) for key in ("own", "theirs"))
    # Without a sign, the winner's own die goes the way that they would want.
    unsigned = values.get("own", "0")[0].isdigit()
    return Spend(**address(pending), own=-own if unsigned else own, theirs=theirs)


def _fates(view: View) -> Iterable[str]:
    choices = (p.choice for p in view.pending if p.choice and p.choice.kind == "fate")
    return dict.fromkeys(fate for choice in choices for fate in choice.fates)


@ANSWER_VERBS.verb(
    "/fate [WHO] HARM [words]", "Decide the loser's fate, such as downed", "players", _fates
)
def fate(text: str, context: Context) -> ChooseFate:
    pending, words = _choice(text, context, "fate")
    assert pending.choice
    fates = pending.choice.fates
    if found := leading_names(words, {fold(name): name for name in fates}):
        harm, rest = found[0]
    else:
        word, _, rest = words.partition(" ")
        harm = choose(word.rstrip(":,"), fates, "/fate")
    return ChooseFate(**address(pending), harm=harm, text=rest)
