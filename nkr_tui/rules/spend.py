"""Spending a one-roll margin on the attrition dice."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import signed
from nkr_tui.rules.check import Choice


def _reach(choice: Choice) -> tuple[int, int]:
    """The least and the most that a die can be made to show."""
    return (0, choice.sides + choice.margin) if choice.past_faces else (1, choice.sides)


def default_spend(choice: Choice) -> tuple[int, int]:
    """Steps for the winner's die and the loser's: own die down first, then theirs up."""
    own, theirs = choice.faces
    lowest, highest = _reach(choice)
    down = min(choice.margin, own - lowest)
    return -down, min(choice.margin - down, highest - theirs)


def spent_faces(choice: Choice, steps: tuple[int, int]) -> tuple[int, int]:
    cost = sum(map(abs, steps))
    if cost > choice.margin:
        raise Refusal(f"That spends {cost}, and the margin is {choice.margin}.")
    lowest, highest = _reach(choice)
    for face, step in zip(choice.faces, steps, strict=True):
        if not lowest <= face + step <= highest:
            raise Refusal(f"A d{choice.sides} that shows {face} cannot move by {signed(step)}.")
    return choice.faces[0] + steps[0], choice.faces[1] + steps[1]
