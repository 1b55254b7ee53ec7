"""Running a typed line: a command for the table, or one that the seat answers by itself."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.book import ShowPage
from nkr_tui.game.commands.campaign import Import
from nkr_tui.game.commands.rolls import Call, Check
from nkr_tui.game.grammar.parse import VERBS, parse, split_verb
from nkr_tui.game.grammar.verb import LocalCommand
from nkr_tui.game.seats import GM, ROLE_WORDS
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.journal.reports import REPORTS, report
from nkr_tui.link.queries import ShowPlayersView
from nkr_tui.present.book_fetching import line_uses_book, with_book
from nkr_tui.present.dialogs import Button, Option, confirmation, page_of
from nkr_tui.present.session import SeatSession

LocalHandler = Callable[[SeatSession, str], object]


def run_line(session: SeatSession, line: str) -> object:
    """Returns a command to send, a dialog to show, a notice or None."""
    step = partial(_run_line, session, line)
    return with_book(session, step) if line_uses_book(line) else step()


def _run_line(session: SeatSession, line: str) -> object:
    verb = VERBS.get(split_verb(line)[0])
    if verb and verb.name == "import":
        return _import(session, line)
    parsed = parse(line, session.context)
    if isinstance(parsed, Check | Call):
        return parsed.but(replacing=session.check.replacing)
    if isinstance(parsed, ShowPage):
        return _showing(session.view, parsed)
    if not isinstance(parsed, LocalCommand):
        return parsed
    if own := session.front_end.own_commands.get(parsed.topic):
        return own(parsed.text)
    if handler := LOCAL_COMMANDS.get(parsed.topic):
        return handler(session, parsed.text)
    if parsed.topic not in REPORTS:
        raise Refusal(f"/{parsed.topic} belongs to the full screen.")
    return page_of(line.strip()[:60], report(parsed, session.view))


def commands_option(session: SeatSession) -> Option:
    return Option("Commands that you can type", lambda: run_line(session, "/help"))


def _showing(view: View, command: ShowPage) -> object:
    """All else that is done while preparing stays unseen, so this is asked about first."""
    if not (view.encounter and view.encounter.prepared):
        return command
    title = f"You are preparing {view.encounter.title}. Show {command.title} to the players now?"
    return confirmation(title, "Show it now", lambda: command)


async def _import(session: SeatSession, line: str) -> object:
    from nkr_tui.game.importing.report import preview_lines  # a launch does not need it

    session.front_end.progress("Reading…")
    try:
        command = await asyncio.to_thread(parse, line, session.context)
    finally:
        session.front_end.progress("")
    if not (isinstance(command, Import) and session.front_end.previews_imports):
        return command
    page = page_of("Import", preview_lines(command))
    return replace(page, buttons=[Button("enter", "Import", lambda: command)])


async def switch_view(session: SeatSession, text: str = "") -> str:
    session.revise(None)
    session.check.set_aside = session.selected = session.more = None
    await session.client.ask(ShowPlayersView(on=not session.client.players_view))
    await session.front_end.view_changed()
    return f"Showing {'only what players see' if session.client.players_view else 'everything'}."


def _here(session: SeatSession, text: str) -> object:
    lines = [
        (person.name if person.name == GM.name else f"{person.name} ({ROLE_WORDS[person.role]})")
        + f": {labels.presence(person.online)}"
        for person in session.view.people
    ]
    return page_of(labels.WHO_IS_HERE, lines)


def _loaded_on_use(module: str, function: str) -> LocalHandler:
    """These modules would slow the launch."""
    name = f"nkr_tui.present.{module}"
    return lambda session, text: getattr(import_module(name), function)(session, text)


LOCAL_COMMANDS: dict[str, LocalHandler] = {
    "view": switch_view,
    "here": _here,
    "find": _loaded_on_use("book_commands", "find_text"),
    **{it: _loaded_on_use("book_commands", it) for it in ("page", "read", "write", "threads")},
    "replay": _loaded_on_use("replay", "replay"),
    "story": _loaded_on_use("story", "story"),
    "export": _loaded_on_use("forms.export", "export"),
    **{it: _loaded_on_use("log_reading", it) for it in ("review", "log", "more", "figures")},
    **{
        it: _loaded_on_use("hosting_commands", it)
        for it in ("host", "invite", "seats", "kick", "revoke", "link", "admit", "deny")
    },
}
