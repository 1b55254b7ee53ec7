"""What an action is. The footer, help, menus and the reference are all read from these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.grammar.verb import Users, is_among_users
from nkr_tui.game.seats import SeatRole

# What an action works on: a seat's session, or a screen of one front end.
T = TypeVar("T")
Run = TypeVar("Run", bound=Callable[..., object])


class Action(NamedTuple, Generic[T]):
    # As in settings.json.
    id: str
    # Its usual keys, by Textual's names for those that are not characters.
    keys: tuple[str, ...]
    description: str
    users: Users
    # A word for the footer. With none, it is not shown there.
    footer: str | Callable[[T], str]
    # Finds what the action works on, which its function is then given. Or it raises a Refusal
    # that says why the action cannot be done now.
    needs: Callable[[T], object] | None
    function: Callable[..., object]

    @property
    def group(self) -> str:
        return self.id.partition(".")[0]

    def open_to(self, role: SeatRole) -> bool:
        return is_among_users(role, self.users)

    def why_not(self, target: T) -> str:
        try:
            if self.needs:
                self.needs(target)
        except Refusal as refusal:
            return str(refusal)
        return ""

    def footer_label(self, target: T) -> str:
        """Its word, while it is worth offering."""
        word = self.footer if isinstance(self.footer, str) else self.footer(target)
        return word if word and not self.why_not(target) else ""

    def run(self, target: T) -> object:
        """Returns a command to send, a dialog to show, a notice or None."""
        return self.function(target, *([self.needs(target)] if self.needs else []))

    def step(self, target: T, point: Callable[[], object]) -> Callable[[], object]:
        """For a front end with no cursor: `point` puts the target's on the row that was listed."""

        def run() -> object:
            point()
            return self.run(target)

        return run


@dataclass
class ActionGroup(Generic[T]):
    id: str
    title: str
    # In the order of the footer.
    actions: list[Action[T]] = field(default_factory=list)

    def action(
        self,
        keys: str,
        description: str,
        footer: str | Callable[[T], str] = "",
        users: Users = "gm",
        needs: Callable[[T], object] | None = None,
        name: str = "",
    ) -> Callable[[Run], Run]:
        """Declare a function as an action. It is given the target, and then what it needs."""

        def declare(function: Run) -> Run:
            id = f"{self.id}.{name or function.__name__}"
            self.actions.append(
                Action(id, tuple(keys.split()), description, users, footer, needs, function)
            )
            return function

        return declare

    def open_to(self, role: SeatRole) -> list[Action[T]]:
        return [action for action in self.actions if action.open_to(role)]

    def __getitem__(self, name: str) -> Action[T]:
        return next(action for action in self.actions if action.id == f"{self.id}.{name}")
