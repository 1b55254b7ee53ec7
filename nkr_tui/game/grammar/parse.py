"""From a typed line to a command."""

import re

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    BRAILLE_BLANK,
    INVISIBLE,
    TEXT_LIMIT,
    did_you_mean,
    fold,
    printable,
    quoted,
)
from nkr_tui.common.user_files import refusing_invalid
from nkr_tui.game.commands.command import Command, authorise
from nkr_tui.game.commands.log import Say
from nkr_tui.game.grammar.answer_verbs import ANSWER_VERBS
from nkr_tui.game.grammar.book_verbs import BOOK_VERBS
from nkr_tui.game.grammar.campaign_verbs import CAMPAIGN_VERBS
from nkr_tui.game.grammar.encounter_verbs import ENCOUNTER_VERBS
from nkr_tui.game.grammar.hosting_verbs import HOSTING_VERBS
from nkr_tui.game.grammar.log_verbs import LOG_VERBS
from nkr_tui.game.grammar.party_verbs import PARTY_VERBS
from nkr_tui.game.grammar.roll_verbs import ROLL_VERBS
from nkr_tui.game.grammar.verb import Context, LocalCommand, Verb
from nkr_tui.game.view import View

GROUPS = (
    ROLL_VERBS,
    ANSWER_VERBS,
    PARTY_VERBS,
    ENCOUNTER_VERBS,
    BOOK_VERBS,
    LOG_VERBS,
    CAMPAIGN_VERBS,
    HOSTING_VERBS,
)
VERBS = {verb.name: verb for group in GROUPS for verb in group.verbs}
ALIASES = {
    "r": "roll",
    "c": "check",
    "whisper": "w",
    "party": "sheet",
    "exit": "quit",
    "recap": "story",
    "threads": "thread",
    "handouts": "page",
    "book": "page",
    "?": "help",
}
# Room for the longest message, or for a table of a thousand short rows.
LINE_LIMIT = 10 * TEXT_LIMIT
PRIVATE_VERBS = ("note", "w")

_NOTHING = rf"[\s\x00-\x1f\x7f-\x9f\u0300-\u036f{BRAILLE_BLANK}{INVISIBLE}]*+"
_SLASHES = "/\uff0f\u2044\u2215\u2571\u27cb\u29f8\u1735\u2afd\u2e4a\u3033\U0001f67c"
# What the slash key gives in Chinese and Japanese input, and backslashes. Talk can start with
# these too, so they are a slash only where the alternative is to say a secret aloud.
_NEAR_SLASHES = "\u3001\uff64\u30fb\uff65\\\\\uff3c"
_COMMAND = re.compile(rf"{_NOTHING}(?:([{_SLASHES}])|[{_NEAR_SLASHES}]){_NOTHING}(\S*)\s*")


def typed_verb(line: str) -> str:
    """The word after the slash, folded."""
    opening = _COMMAND.match(line)
    return fold(opening[2]) if opening else ""


def _verb_of(line: str) -> str:
    word = typed_verb(line)
    return ALIASES.get(word, word)


def is_command(line: str) -> bool:
    """Whether the first thing to be seen in a line is a slash, or looks like one."""
    opening = _COMMAND.match(line)
    return bool(opening and (opening[1] or _verb_of(line) in PRIVATE_VERBS))


def split_verb(line: str) -> tuple[str, str]:
    """A command's verb, with its alias resolved, and the words after it. Talk has no verb."""
    opening = _COMMAND.match(line)
    if not (opening and is_command(line)):
        return "", line.strip()
    return _verb_of(line), line[opening.end() :].rstrip()


def find_verb(name: str, view: View) -> Verb:
    if name not in VERBS:
        usable = [f"/{verb.name}" for verb in VERBS.values() if verb.open_to(view)]
        hint = did_you_mean(f"/{name}", (verb for verb in usable if len(verb) > 2))
        raise Refusal(f"There is no command {quoted('/' + name)}.{hint or ' /help lists them.'}")
    return VERBS[name]


def split_commands(text: str) -> list[str]:
    """Pasted lines stay together, except that each one with a slash is a command of its own."""
    commands: list[list[str]] = []
    for line in text.strip().split("\n"):
        if not commands or split_verb(line)[0][:1].isalpha():
            commands.append([])
        commands[-1].append(line)
    return ["\n".join(lines).strip() for lines in commands]


def _refuse_false_secrecy(text: str, what: str) -> None:
    """Taken as words, these would publish what was meant to be secret."""
    if found := re.search(r"(?<!\S)(?:to|hidden|secret)=(?=\S)", text, re.IGNORECASE):
        raise Refusal(f"{what} has no {found[0]}, so that would not be secret. /note and /w are.")


def parse(line: str, context: Context) -> Command | LocalCommand:
    if len(line) > LINE_LIMIT:
        raise Refusal(f"A message or note can be at most {TEXT_LIMIT:,} characters.")
    line = printable(line).strip()
    with refusing_invalid():
        if not is_command(line):
            _refuse_false_secrecy(line, "Talk")
            return Say(text=line)
        name, text = split_verb(line)
        verb = find_verb(name, context.view)
        if not verb.open_to(context.view):
            authorise(context.view.seat, for_players=False)
        parsed = verb.parse(text, context)
        if isinstance(parsed, Command) and not isinstance(parsed, Say) and not verb.keys:
            _refuse_false_secrecy(text, f"/{name}")
        return parsed
