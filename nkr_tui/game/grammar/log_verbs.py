"""Verbs for talk and for the log."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import choose, did_you_mean, find, fold, listed, quoted
from nkr_tui.game.commands.campaign import ChangeSession
from nkr_tui.game.commands.command import Command
from nkr_tui.game.commands.encounters import PutClock
from nkr_tui.game.commands.log import AddRemark, Narrate, Redo, Reveal, Say, Star, Undo, Void
from nkr_tui.game.commands.sheets import EditSheet
from nkr_tui.game.grammar.terms import reached_by
from nkr_tui.game.grammar.verb import Context, VerbGroup
from nkr_tui.game.grammar.words import leading_names, short_names
from nkr_tui.game.view import View

LOG_VERBS = VerbGroup("Talk and the log")
_STEPS = ("new", "end", "title")


LOG_VERBS.local_verb("/here", "Say who is at the table", "everyone")
LOG_VERBS.local_verb(
    "/log [SESSION]", "Read back from the newest entries, or a session from its start", "everyone"
)
LOG_VERBS.local_verb(
    "/replay [SESSION]", "Step through a session roll by roll, with how things stood", "everyone"
)
LOG_VERBS.local_verb("/story [SESSION]", "Read the story so far", "everyone")
LOG_VERBS.local_verb("/more", "Go on with a /log, a /replay, a /story or a search", "everyone")
LOG_VERBS.local_verb("/figures [SESSION|all]", "Show luck, spotlight, skills and faces", "everyone")


@LOG_VERBS.verb("/say TEXT", "Say something that would read as a command", "players")
def say(text: str, context: Context) -> Say:
    return Say(text=text)


@LOG_VERBS.verb("/note TEXT", "A note for yourself and the GM", "players")
def note(text: str, context: Context) -> Say:
    return Say(text=text, note=True)


@LOG_VERBS.verb(
    "/w WHO TEXT",
    "Whisper, or to several as in /w Ana, Ben: text; the GM hears it too",
    "players",
    lambda view: view.listeners,
)
def whisper(text: str, context: Context) -> Say:
    players, words = split_listeners(text, context.view)
    return Say(text=words, to=players)


def listener_names(view: View) -> dict[str, str]:
    """Who can be whispered to, by folded name, and by a first name that only one of them has."""
    first_names = {
        part: names[0]
        for part, names in short_names(view.listeners).items()
        if len(names) == 1 and fold(names[0]).startswith(part)
    }
    return first_names | {fold(name): name for name in view.listeners}


def split_listeners(text: str, view: View) -> tuple[tuple[str, ...], str]:
    """The players that a whisper opens by naming, and its words."""
    listeners = listener_names(view)
    names, colon, words = text.partition(":")
    if colon and all(fold(name) in listeners for name in names.split(",")):
        reached = (reached_by(listeners[fold(name)], view) for name in names.split(","))
        return tuple(dict.fromkeys(player for players in reached for player in players)), words
    first, *others = map(str.strip, names.split(","))
    for other in others if colon and fold(first) in listeners else ():
        unknown = fold(other) not in listeners and " " not in other
        if unknown and (hint := did_you_mean(other, view.listeners)):
            raise Refusal(f"There is no player called {quoted(other)}.{hint}")
    found = leading_names(text, listeners)
    if not found:
        word = (text.split() or [""])[0].rstrip(":")
        raise Refusal(
            f"There is no player called {quoted(word)}.{did_you_mean(word, view.listeners)}"
        )
    name, rest = found[0]
    settled = text[: len(text) - len(rest)].rstrip().endswith(":")
    if not settled and len({reached_by(other, view) for other, _ in found}) > 1:
        either = listed((other for other, _ in found), "or")
        raise Refusal(f"That could go to {either}. Put a colon after the name.")
    if text[: len(text) - len(rest)].rstrip().endswith(",") and leading_names(rest, listeners):
        raise Refusal("That could go to one person or to two. Put a colon after the last name.")
    return reached_by(name, view), rest


@LOG_VERBS.verb(
    "/undo [edit]", "Take back an edit or a message; “edit” reaches past rolls", "players"
)
def undo(text: str, context: Context) -> Undo:
    past_rolls = bool(text and choose(text, ["edit"], "/undo"))
    return Undo(entry=None if past_rolls else context.selected, past_rolls=past_rolls)


@LOG_VERBS.verb("/redo", "Put back what was undone", "players")
def redo(text: str, context: Context) -> Redo:
    return Redo()


def _whose(text: str, view: View) -> tuple[str, str]:
    """The player or character before a colon, if there is one, and the rest."""
    name, colon, rest = text.partition(":")
    known = dict.fromkeys((*view.listeners, *(character.name for character in view.characters)))
    if colon and (fold(name) in map(fold, known) or fold(name) in short_names(known)):
        return find(name, known, "There is no one called"), rest
    return "", text


@LOG_VERBS.verb("/void [WHO:] [reason]", "Void a roll, and take back what it did")
def void(text: str, context: Context) -> Void:
    whose, reason = _whose(text, context.view)
    return Void(entry=None if whose else context.selected, whose=whose, reason=reason)


def _reveals(view: View) -> dict[str, Command]:
    reveals: dict[str, Command] = {
        clock.name: PutClock(name=clock.name, size=clock.size, hidden=False)
        for clock in view.clocks(view.encounter)
        if clock.hidden
    }
    for npc in view.active:
        if npc.hidden:
            reveals[npc.name] = EditSheet(character=npc.id, values={"hidden": "no"})
    return reveals


@LOG_VERBS.verb(
    "/reveal [WHO: | NAME]",
    "Show the last secret roll, the selected entry, or a hidden NPC or clock",
    names=_reveals,
)
def reveal(text: str, context: Context) -> Command:
    if not text:
        return Reveal(entry=context.selected)
    whose, rest = _whose(text, context.view)
    if whose and not rest.strip():
        return Reveal(whose=whose)
    reveals = _reveals(context.view)
    return reveals[find(text, reveals, "Nothing hidden is called")]


@LOG_VERBS.verb("/narrate TEXT", "Add a line of narration to a roll", "players")
def narrate(text: str, context: Context) -> Narrate:
    return Narrate(entry=context.selected, text=text)


@LOG_VERBS.verb("/star", "Star an entry, or take its star away", "players")
def star(text: str, context: Context) -> Star:
    return Star(entry=context.selected)


@LOG_VERBS.verb("/remark TEXT", "Add a remark to an entry, for all who can see it", "players")
def remark(text: str, context: Context) -> AddRemark:
    return AddRemark(entry=context.selected, text=text)


@LOG_VERBS.verb(
    "/session new [TITLE] | end [SUMMARY] | title TITLE",
    "Start, end or name a session",
    names=lambda _: _STEPS,
)
def session(text: str, context: Context) -> ChangeSession:
    step, *rest = text.split(maxsplit=1) or [""]
    return ChangeSession.model_validate(
        {"step": choose(step, _STEPS, "/session"), "text": "".join(rest)}
    )
