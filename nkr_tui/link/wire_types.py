"""Every command, query and response that can cross a link between processes."""

from functools import cache
from importlib import import_module

from nkr_tui.common.model import M, Model, declared_in
from nkr_tui.link.queries import Response

# Each is imported only if a name is not in those before it, so the most used come first.
_MODULES = (
    "link.queries",
    "game.commands.rolls",
    "game.commands.answers",
    "game.commands.log",
    "game.commands.sheets",
    "game.commands.encounters",
    "game.commands.campaign",
    "game.commands.book",
    "link.hosting_queries",
    "link.review_queries",
)


def wire_type(base: type[M], name: str) -> type[M] | None:
    kind = next((kinds[name] for kinds in map(_kinds_in, _MODULES) if name in kinds), None)
    return kind if kind and issubclass(kind, base) else None


@cache
def _kinds_in(module: str) -> dict[str, type[Model]]:
    """A request that others extend, such as `Answer`, is never sent itself."""
    kinds = declared_in(import_module(f"nkr_tui.{module}"), Model)
    return {it.__name__: it for it in kinds if it is Response or not it.__subclasses__()}
