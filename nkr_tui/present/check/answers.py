"""The pickers and forms for haggling over a called roll, and for real dice."""

from collections.abc import Callable
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, signed
from nkr_tui.game.commands.answers import Argue, ToggleStunt
from nkr_tui.game.draft import Pick, Stunt
from nkr_tui.game.entries import Entry
from nkr_tui.game.grammar.answer_verbs import address
from nkr_tui.game.grammar.terms import parse_stunt
from nkr_tui.game.pending import Pending
from nkr_tui.game.perspective import own_side
from nkr_tui.game.sides import Team
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import Field, Form, Option, Picker, text_form
from nkr_tui.present.pieces import DiceShown


def stunt_dialog(view: View, pending: Pending) -> Form | Picker:
    """A game's own stunts are listed with their prices. Choosing one again drops it."""
    roll = pending.entry.roll
    assert roll
    ruleset = view.ruleset(roll.ruleset)
    if not ruleset.stunts:
        return _stunt_form(pending)
    chosen = {fold(factor.label) for factor in roll.factors if factor.kind == "stunt"}
    options = [
        Option(
            name,
            partial(ToggleStunt, **address(pending), stunt=Stunt(name=name)),
            "drop it" if fold(name) in chosen else signed(-ruleset.price_of(name)),
            stunt.words(),
        )
        for name, stunt in ruleset.stunts.items()
    ]
    return Picker("Which stunt?", [*options, Option("Another", partial(_stunt_form, pending))])


def _stunt_form(pending: Pending) -> Form:
    return text_form(
        "A stunt: worse odds, for an extra effect on a success",
        "Stunt",
        lambda text: ToggleStunt(**address(pending), stunt=parse_stunt(text)),
        hint="disarm; name one again to drop it",
    )


def argument_picker(view: View, pending: Pending) -> Picker:
    entry, roll = pending.entry, pending.entry.roll
    arguer = own_side(entry, view) or (view.character(entry.actor) if entry.actor else None)
    if not (roll and arguer):
        raise Refusal("A skill is argued for by someone who is in the roll.")
    acting = arguer.id == entry.actor
    counted = {it.label: it.extreme for it in roll.factors if it.value and (it.value > 0) == acting}
    degrees = acting and view.ruleset(roll.ruleset).relevance_counts
    options = []
    for holding in Team(arguer.name, (arguer,)).holdings:
        name = holding.trait.name
        if name not in counted:
            options.append(Option(name, partial(Argue, **address(pending), pick=Pick(name=name))))
        if degrees and holding.kind == "skills" and not counted.get(name):
            argue = partial(Argue, **address(pending), pick=Pick(name=name, relevance="extreme"))
            options.append(Option(name, argue, "as extremely relevant"))
    if not options:
        raise Refusal(f"{arguer.name} has nothing more to argue for.")
    return Picker("Ask the GM to count", options)


def real_dice_form(terms: Entry, roll: Callable[[str], object]) -> Form:
    """It repeats the terms, since it may stand in front of them."""

    def submit(faces: str) -> object:
        if not faces:
            raise Refusal("Type the faces that you rolled.")
        return roll(faces)

    assert terms.roll
    if not terms.roll.dice:
        raise Refusal("This is settled without dice.")
    shown = (DiceShown(terms.roll.dice), terms)
    return Form(
        f"Real dice for {terms.who}" if terms.who else "Real dice",
        [Field("faces", "Faces", hint="in this order, as in 4 17")],
        lambda values: submit(values["faces"]),
        "use them",
        lambda *_: shown,
    )
