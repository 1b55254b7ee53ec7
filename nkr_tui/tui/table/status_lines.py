"""The lines around the table's panes: the heading, the prompt, and what is said about typing."""

from rich.cells import cell_len

from nkr_tui.common.text import counted
from nkr_tui.game.conversation import Conversation
from nkr_tui.game.grammar.parse import is_command
from nkr_tui.game.seats import audience_words
from nkr_tui.link.client import Client
from nkr_tui.tui.drawing.spans import Line, Span, indented, joined, prose, spread, styled, width_of
from nkr_tui.tui.keys import Hint
from nkr_tui.tui.pane_screen import PLAYERS_VIEW
from nkr_tui.tui.table.command_bar import CommandBar


def heading(client: Client, alert: str, width: int) -> Line:
    view = client.view
    session = view.session
    parts = [session.heading + " (ended)" * session.ended] if session else []
    parts += [view.ruleset().name] if view.ruleset_names else []
    left = (
        Span(f" {view.campaign.name}", "accent bold"),
        *(Span(f" · {p}", "muted") for p in parts),
    )
    others = [person for person in view.people if person.name != view.seat.name]
    people = [
        (Span(f"{p.name} {'●' if p.online else '○'}", "success" if p.online else "muted"),)
        for p in others
    ]
    if width_of(joined(people, Span("  "))) > width // 2:
        people = [(Span(f"{sum(p.online for p in others)} of {len(others)} here", "success"),)]
    state = Span("saved", "muted") if view.seat.is_gm else Span(f"you: {view.seat.name}", "muted")
    if view.encounter and view.encounter.prepared:
        state = Span(" PREPARING ", "secret reverse bold")
    if client.knocks:
        state = Span(
            f" {len(client.knocks)} KNOCKING ", "accent reverse bold", "screen.do('table.seats')"
        )
    if client.warning:
        state = Span(" CHECK THE SAVE ", "failure reverse bold")
    if client.players_view:
        state = PLAYERS_VIEW
    if alert:
        state = Span(" NOT SAVED ", "failure reverse bold")
    right = (*joined([*people, (state,)], Span("  ")), Span(" "))
    return styled(spread(left, right, width), "surface")


def knock(words: str, width: int) -> list[Line]:
    lines = prose(words, width - 2, "accent bold")
    return [styled(line, click="screen.do('table.seats')") for line in indented(lines)]


def prompt(bar: CommandBar, width: int) -> Line:
    """What stands before the bar. In a conversation, it names who hears."""
    if not bar.conversation:
        return (Span(" › ", "accent bold"),)
    audience = bar.conversation.audience(bar.session.view.seat)
    names = audience_words(audience)
    if cell_len(names) > width // 3:
        names = f"GM and {counted(len(audience), 'player')}"
    return (Span(f" {bar.conversation.kind.upper()} to {names} › ", "secret reverse bold"),)


def typing(bar: CommandBar, lone_key: str, width: int) -> Line:
    """Completions, else the mistake so far, else the command's usage."""
    if lone_key:
        return (
            Span(" enter ", "accent bold"),
            Span(lone_key),
            Span("  or go on typing to talk", "muted"),
        )
    reading = bar.reading
    left: Line = (Span(reading.usage, "muted"),)
    if bar.conversation:
        left = (_conversation_advice(bar),)
    elif reading.completions and (
        bar.completion is not None or not bar.text.endswith(" ") or not reading.usage
    ):
        start = max((bar.completion or 0) - 2, 0)
        words = (
            (Span(found.word, "reverse" if place == bar.completion else ""),)
            for place, found in list(enumerate(reading.completions))[start : start + 20]
        )
        left = (Span("tab ", "accent bold"), *joined(words, Span("  ")))
    elif reading.trouble:
        left = (Span(reading.trouble, "mixed"),)
    elif not bar.text:
        left = (Span("Type to talk, or start with / for a command.", "muted"),)
    style = "muted" if reading.heard_by == "everyone" else "secret bold"
    right = (Span(f"to {reading.heard_by} ", style),) if reading.heard_by else ()
    return spread((Span(" "), *left), right, width)


def _conversation_advice(bar: CommandBar) -> Span:
    if bar.session.client.players_view:
        return Span("Whoever can see this screen can read what you type.", "mixed")
    if is_command(bar.text):
        return Span("This is text here. For a command, press esc first.", "mixed")
    return Span("Every line stays private until you press esc.", "muted")


def typing_hints(conversation: Conversation | None) -> tuple[list[Hint], list[Hint]]:
    completing = [] if conversation else [Hint("tab", "Complete")]
    back = f"End the {conversation.kind}" if conversation else "Back to the panes"
    hints = [Hint("enter", "Send", "screen.send"), *completing, Hint("↑↓", "History")]
    return hints, [Hint("esc", back, "screen.back")]
