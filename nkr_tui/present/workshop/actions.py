"""What each key does in the workshop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from nkr_tui.common.refusal import Refusal
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.dialogs import Option
from nkr_tui.present.pieces import Step
from nkr_tui.present.rules_page import ruleset_page
from nkr_tui.present.workshop import saving
from nkr_tui.present.workshop.session import WorkshopSession
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.rescue import rescued

WORKSHOP = ActionGroup[WorkshopSession]("workshop", "The workshop")


def _offered(name: str, refusal: str) -> Callable[[WorkshopSession], Step]:
    """Finds a step of the chosen row, for an action that needs it."""

    def step(workshop: WorkshopSession) -> Step:
        found: Step | None = getattr(workshop.chosen_part(), name, None)
        if not found:
            raise Refusal(refusal)
        return found

    return step


@WORKSHOP.action(
    "enter",
    "Open the form for the chosen row",
    "Edit",
    needs=_offered("edit", "Go to a row of the game first."),
)
def edit(workshop: WorkshopSession, step: Step) -> object:
    return step()


@WORKSHOP.action(
    "e",
    "Add an effect to an outcome, a reading's row or a stunt",
    lambda workshop: "Effect" * bool(workshop.design.ruleset.tracks),
    needs=_offered("add_effect", "Only an outcome, a reading's row or a stunt has effects."),
)
def effect(workshop: WorkshopSession, step: Step) -> object:
    return step()


@WORKSHOP.action(
    "x delete",
    "Remove the chosen row",
    "Remove",
    needs=_offered("remove", "That cannot be removed."),
)
def take_out(workshop: WorkshopSession, step: Step) -> object:
    return step()


@WORKSHOP.action("u ctrl+z", "Undo the last change", "Undo")
def undo(workshop: WorkshopSession) -> None:
    workshop.design.undo()


@WORKSHOP.action("U ctrl+y", "Redo it")
def redo(workshop: WorkshopSession) -> None:
    workshop.design.redo()


@WORKSHOP.action("s ctrl+s", "Save the game", "Save")
def save(workshop: WorkshopSession) -> object:
    return saving.save(workshop.design)


@WORKSHOP.action("S", "Save it under another name")
def save_as(workshop: WorkshopSession) -> object:
    return saving.save_form(workshop.design)


@WORKSHOP.action("c", "Compare its odds with another game's", "Compare")
def compare(workshop: WorkshopSession) -> object:
    def show(ruleset: Ruleset | None) -> str:
        workshop.rival = ruleset
        workshop.game_changed(())
        return f"The odds now show {ruleset.name} too." if ruleset else ""

    game = workshop.design.ruleset
    now = Option("This game as it is now", partial(show, game), "to see what changes do")
    others = [*[Option("Nothing", partial(show, None))] * bool(workshop.rival), now]
    return saving.game_picker("Compare with", workshop.client, lambda it: show(it.ruleset), others)


@WORKSHOP.action("g", "Play it: in this campaign, or else in a new one", "Play")
def play(workshop: WorkshopSession) -> object:
    return workshop.play_it()


@WORKSHOP.action(
    "p", "Write a page of rules and a character sheet, to print", "Print", name="print"
)
def print_sheets(workshop: WorkshopSession) -> object:
    return saving.print_form(workshop.design)


@WORKSHOP.action("r", "Read the rules as players will", "Rules")
def rules(workshop: WorkshopSession) -> object:
    return ruleset_page(workshop.design.ruleset)


@WORKSHOP.action("o", "Open another game, or start a new one", "Open", name="open")
def open_game(workshop: WorkshopSession) -> object:
    def rescue(spare: Path) -> object:
        return workshop.switch_to(rescued(spare), spare)

    others = [
        Option("A new game", lambda: workshop.switch_to(Design())),
        *(
            Option("Unsaved work", partial(rescue, it), it.stem[:16])
            for it in workshop.earlier_work
        ),
    ]
    return saving.game_picker("Open", workshop.client, workshop.switch_to, others)
