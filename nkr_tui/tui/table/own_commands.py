"""The typed commands that the screen answers with a dialog or a screen of its own."""

from collections.abc import Callable

from nkr_tui.game.grammar.verb import LocalCommand
from nkr_tui.journal.reports import report
from nkr_tui.present.book.page_row import Subject, ThreadList
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.rules_page import rules_page
from nkr_tui.present.session import SeatSession
from nkr_tui.present.typed_lines import LOCAL_COMMANDS
from nkr_tui.tui.base_app import BaseApp

# What these import would slow the launch, so each does so as it is used.


def own_commands(app: BaseApp, session: SeatSession) -> dict[str, Callable[[str], object]]:
    def review(search: str = "", figures: bool = False) -> object:
        from nkr_tui.tui.review.screen import ReviewScreen

        return app.push_screen(ReviewScreen(app, search, figures=figures))

    def book(search: str = "", subject: Subject | None = None) -> object:
        from nkr_tui.tui.book.screen import BookScreen

        return app.push_screen(BookScreen(session, search, subject))

    def in_book(topic: str, shown: Callable[[str], object]) -> Callable[[str], object]:
        return lambda text: (
            shown(text) if session.sees_book else LOCAL_COMMANDS[topic](session, text)
        )

    def page(title: str) -> object:
        from nkr_tui.present.book_commands import subject_named

        if not title and session.view.place:
            session.front_end.go_to("place")
            return None
        return book(subject=subject_named(title, session.view) if title else None)

    def editor(page: str) -> object:
        from nkr_tui.tui.book.editor import edit_outside

        return edit_outside(app, session, session.view.page(page))

    def workshop(text: str) -> object:
        from nkr_tui.present.workshop.session import design_named
        from nkr_tui.tui.workshop.screen import WorkshopScreen

        return app.push_screen(WorkshopScreen(design_named(session, text), app.client))

    def theme(name: str) -> object:
        from nkr_tui.tui import preferences

        return preferences.choose_theme(app, name) if name else preferences.menu(app, session)

    def export(path: str) -> object:
        from nkr_tui.present.forms import export as forms

        return forms.export(session, path) if path else forms.export_form(session)

    def invite(text: str) -> object:
        from nkr_tui.present.forms import seats
        from nkr_tui.present.hosting_commands import invite_query

        return seats.invite(session, invite_query(text)) if text else seats.invite_form(session)

    def by_name_or_menu(topic: str) -> Callable[[str], object]:
        return lambda name: LOCAL_COMMANDS[topic](session, name) if name else seats("")

    def seats(text: str) -> object:
        return ANYWHERE["seats"].run(session)

    def alerts(text: str) -> str:
        from nkr_tui.tui.alerts import switch_alerts

        return switch_alerts(text, app.settings, app.change_settings)

    def odds(text: str) -> None:
        report(LocalCommand("odds", text), session.view)  # refuses a mistake
        session.front_end.go_to("check")

    return {
        "review": review,
        "book": book,
        "workshop": workshop,
        "find": in_book("find", book),
        "page": in_book("page", page),
        "threads": in_book("threads", lambda _: book(subject=ThreadList())),
        # An editor can open a shell, so only the campaign's own computer has one.
        **({"editor": editor} if session.host else {}),
        "figures": lambda text: (
            LOCAL_COMMANDS["figures"](session, text) if text else review("", True)
        ),
        "theme": theme,
        "export": export,
        "invite": invite,
        "seats": seats,
        "kick": by_name_or_menu("kick"),
        "revoke": by_name_or_menu("revoke"),
        "alerts": alerts,
        "odds": odds,
        "rules": lambda _: rules_page(session.view),
        "menu": lambda _: ANYWHERE["palette"].run(session),
        "quit": lambda _: app.exit(),
    }
