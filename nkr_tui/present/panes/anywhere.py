"""The actions that work in every pane, and the help and the menu, which list all actions."""

from collections.abc import Callable, Iterator
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed
from nkr_tui.game.book_entities import BookChange
from nkr_tui.game.commands.log import Redo, Undo
from nkr_tui.game.conversation import NOTES, Conversation
from nkr_tui.game.grammar.parse import VERBS
from nkr_tui.game.grammar.terms import reached_by
from nkr_tui.present.action import Action, ActionGroup
from nkr_tui.present.book_fetching import with_book
from nkr_tui.present.check import questions
from nkr_tui.present.dialogs import Option, Page, Picker, confirmation
from nkr_tui.present.forms import campaign as campaign_forms
from nkr_tui.present.forms import dice
from nkr_tui.present.panes.check import CHECK
from nkr_tui.present.panes.encounter import ENCOUNTER, point_at_intent
from nkr_tui.present.panes.log import LOG
from nkr_tui.present.panes.page import PAGE
from nkr_tui.present.panes.party import PARTY
from nkr_tui.present.pieces import Text
from nkr_tui.present.rules_page import rules_page
from nkr_tui.present.session import SeatSession, own_command
from nkr_tui.present.typed_lines import run_line, switch_view

ANYWHERE = ActionGroup[SeatSession]("table", "Anywhere")
GROUPS = {group.id: group for group in (ANYWHERE, ENCOUNTER, PARTY, CHECK, LOG, PAGE)}
MOVING_KEYS = (
    ("1 2 3 4 5", "Go to a pane; tab goes to the next"),
    ("↑ ↓ ← →", "Move, and change the chosen value"),
    ("esc", "Back out. What you had typed is kept"),
)


def action_called(id: str) -> Action[SeatSession]:
    group, _, name = id.partition(".")
    return GROUPS[group][name]


@ANYWHERE.action("r", "Roll a check: who, which skill, how hard", "New check", "players")
def quick_check(session: SeatSession) -> object:
    return questions.quick_check(session)


@ANYWHERE.action("o", "Other dice: free dice, the oracle, tables and saved checks", users="players")
def other_dice(session: SeatSession) -> object:
    return with_book(session, lambda: dice.other_dice(session))


@ANYWHERE.action("w", "Show what is waiting: a call, a choice or an intent", users="everyone")
def waiting(session: SeatSession) -> None:
    if session.view.pending:
        session.check.show_next_waiting()
        session.revise(None)
        session.front_end.go_to("check")
    elif session.is_gm and point_at_intent(session):
        session.front_end.go_to("encounter")
    else:
        raise Refusal("Nothing is waiting for an answer.")


def _book_footer(session: SeatSession) -> str:
    if session.view.state.all(BookChange):
        return "Book"
    return "Handouts" if session.view.handouts else ""


@ANYWHERE.action(
    "B",
    "The book, and one search over everything; for players, their handouts",
    _book_footer,
    "everyone",
)
async def book(session: SeatSession) -> object:
    from nkr_tui.present.book import handouts  # a launch does not need these
    from nkr_tui.present.panes.book_menu import book_menu

    if not session.sees_book:
        return handouts.handout_picker(session.view)
    await session.client.read_book()
    own = session.front_end.own_commands.get("book")
    return own("") if own else book_menu(session)


@ANYWHERE.action("/", "Type a command", "Command", "everyone")
def command(session: SeatSession) -> None:
    session.front_end.type_line("/")


@ANYWHERE.action("t", "Talk to the table", users="players")
def talk(session: SeatSession) -> None:
    session.front_end.type_line("")


@ANYWHERE.action("W", "Whisper to someone, until Esc", users="players")
def whisper(session: SeatSession) -> object:
    def start(name: str) -> None:
        session.front_end.converse(Conversation(reached_by(name, view)))

    view = session.view
    names = [name for name in view.listeners if fold(name) != fold(view.seat.name)]
    if not names:
        raise Refusal("There is no one to whisper to yet.")
    return Picker("Whisper to", [Option(name, partial(start, name)) for name in names])


@ANYWHERE.action("N", "Write notes for yourself and the GM, until Esc", users="players")
def note(session: SeatSession) -> None:
    session.front_end.converse(NOTES)


@ANYWHERE.action("u", "Undo your last edit or message", users="players")
def undo(session: SeatSession) -> object:
    return Undo(entry=session.selected_id if session.pane == "log" else None)


@ANYWHERE.action("U", "Redo", users="players")
def redo(session: SeatSession) -> object:
    return Redo()


@ANYWHERE.action("v", "Show the players' view, or your own")
def players_view(session: SeatSession) -> object:
    return switch_view(session)


@ANYWHERE.action(
    "z", "Make the pane fill the screen, or put it back", "", "everyone", own_command("maximise")
)
def maximise(session: SeatSession, own: Callable[[str], object]) -> object:
    return own("")


@ANYWHERE.action("C", "Campaign: sessions, import, export, rules and switches")
def campaign(session: SeatSession) -> object:
    return Picker("Campaign", campaign_forms.campaign_options(session))


@ANYWHERE.action("R", "Review: read, search and replay the sessions", users="everyone")
def review(session: SeatSession) -> object:
    return run_line(session, "/review")


@ANYWHERE.action("Y", "The story so far", users="everyone")
def story(session: SeatSession) -> object:
    return run_line(session, "/story")


def _knocking(session: SeatSession) -> None:
    if not session.client.knocks:
        raise Refusal("No one is knocking.")


@ANYWHERE.action("A ctrl+o", "Admit whoever is knocking", "Admit", needs=_knocking)
def admit(session: SeatSession, _: None) -> object:
    from nkr_tui.present.knocks import admit_oldest  # most launches never need it

    return admit_oldest(session.client)


@ANYWHERE.action("H", "Seats: host, invite players, and show a QR code for phones")
def seats(session: SeatSession) -> object:
    from nkr_tui.present.forms.seats import seats_menu  # most launches never need it

    return seats_menu(session)


@ANYWHERE.action(
    "T", "Theme, keys and other settings of your own", "", "everyone", own_command("theme")
)
def preferences(session: SeatSession, own: Callable[[str], object]) -> object:
    return own("")


@ANYWHERE.action("D", "How the dice work in this campaign", users="everyone")
def rules(session: SeatSession) -> object:
    return rules_page(session.view)


@ANYWHERE.action("ctrl+p", "Find any action", "More", "everyone")
def palette(session: SeatSession) -> Picker:
    def run(action: Action[SeatSession]) -> object:
        if action.group != ANYWHERE.id:
            session.front_end.go_to(action.group)
        return action.run(session)

    view, front_end = session.view, session.front_end
    options = [
        *(
            Option(it.description, partial(run, it), f"{group.title}: {front_end.key_for(it.id)}")
            for group in GROUPS.values()
            for it in group.open_to(view.seat.role)
        ),
        *(campaign_forms.campaign_options(session) if session.is_gm else []),
        *(
            Option(verb.summary, partial(front_end.type_line, f"/{name} "), f"/{name}")
            for name, verb in VERBS.items()
            if verb.open_to(view)
        ),
    ]
    return Picker("Find an action", options, wide=True)


@ANYWHERE.action("?", "List the keys", "Help", "everyone")
def help(session: SeatSession) -> Page:
    def blocks() -> Iterator[Text]:
        for group in (GROUPS[id] for id in dict.fromkeys((session.pane, *GROUPS))):
            actions = group.open_to(session.view.seat.role)
            keys = [(session.front_end.key_for(it.id), it.description) for it in actions]
            if keys := [*MOVING_KEYS, *keys] if group is ANYWHERE else keys:
                yield Text(group.title, "heading")
                yield from (Text(words, lead=key) for key, words in keys)
                yield Text("")
        yield Text("Every action is also a command: /help lists them.", "quiet")

    return Page("Keys", list(blocks()))


@ANYWHERE.action("Q", "Quit; everything is already saved", "", "everyone", own_command("quit"))
def quit(session: SeatSession, own: Callable[[str], object]) -> object:
    view = session.view
    guests = [it.name for it in view.people if it.online and it.name != view.seat.name]
    if not (guests and session.host):
        return own("")
    title = f"Still here: {listed(guests)}"
    return confirmation(title, "Quit, and close the table", partial(own, ""), refusal="Stay")
