"""Verbs for the campaign as a whole, and for the program around it."""

import re
from pathlib import PurePath

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import ReadFile
from nkr_tui.game.commands.campaign import Import, Reopen, SetOptions, UseRuleset
from nkr_tui.game.grammar.verb import Context, LocalCommand, VerbGroup
from nkr_tui.game.grammar.words import split_keys
from nkr_tui.game.options import OPTIONS
from nkr_tui.game.ruleset_copies import named_ruleset
from nkr_tui.rules.loading import is_file_name, parse_ruleset

CAMPAIGN_VERBS = VerbGroup("Campaign")


def typed_path(typed: str) -> str:
    """Terminals quote a path that is dragged in, or put a backslash before each space."""
    return typed.strip("'\"").replace("\\ ", " ")


def _file_reader(context: Context) -> ReadFile:
    if not context.read_file:
        raise Refusal("Files can be read only on the machine that holds the campaign.")
    return context.read_file


@CAMPAIGN_VERBS.verb(
    "/import PATH [table=NAME] [roll=2d6]",
    "Bring in an adventure, a party or tables, from a file or a folder",
    keys=("table", "roll"),
)
def import_file(text: str, context: Context) -> Import:
    from nkr_tui.game.importing.files import import_path  # a launch does not need the readers

    # The path is left as typed, since backslashes and = mean nothing special in one.
    typed, *terms = re.split(r"(?<!\S)(?=(?:table|roll)=)", text, maxsplit=1)
    values = split_keys("".join(terms), ("table", "roll"))[1]
    if not typed:
        raise Refusal("Name the file, as in /import party.csv.")
    path = PurePath(typed_path(typed.strip()))
    table, dice = values.get("table", ""), values.get("roll", "")
    return import_path(path, _file_reader(context), table, dice, context.view.ruleset())


@CAMPAIGN_VERBS.verb(
    "/rules [RULESET|FILE.toml|update]",
    "Explain the rules in use; the GM can name others to change to",
    "everyone",
    lambda view: view.ruleset_names,
)
def rules(text: str, context: Context) -> UseRuleset | LocalCommand:
    if not text:
        return LocalCommand("rules")
    if not is_file_name(text.strip("'\"")):
        return named_ruleset(text, context.view)
    path = PurePath(typed_path(text))
    source = _file_reader(context)(str(path))
    parse_ruleset(source, path.name)
    return UseRuleset(name=path.stem, source=source)


CAMPAIGN_VERBS.local_verb("/workshop [RULESET|FILE]", "Make or tune a game, with live odds")


@CAMPAIGN_VERBS.verb(
    "/option [trust=yes] [stats=no] [legendary=no]",
    "Show or set the campaign's switches",
    keys=OPTIONS,
)
def option(text: str, context: Context) -> SetOptions | LocalCommand:
    words, values = split_keys(text, OPTIONS)
    if words:
        raise Refusal("Give a switch and yes or no, as in /option trust=yes.")
    return SetOptions(values=values) if values else LocalCommand("options")


@CAMPAIGN_VERBS.verb("/reopen", "Let players in again, once you have looked over a repair")
def reopen(text: str, context: Context) -> Reopen:
    if text:
        raise Refusal("/reopen takes nothing after it.")
    return Reopen()


CAMPAIGN_VERBS.local_verb(
    "/review [TEXT]", "Read, search and replay the campaign's sessions", "everyone"
)
CAMPAIGN_VERBS.local_verb(
    "/export [FILE]", "Write the public log to a .txt, .md, .html, .json or .csv file"
)
CAMPAIGN_VERBS.local_verb("/theme [NAME]", "Choose your own colours and other settings", "everyone")
CAMPAIGN_VERBS.local_verb("/view", "Turn the screen into the players' view, or back")
CAMPAIGN_VERBS.local_verb("/help [COMMAND]", "List the commands, or explain one", "everyone")
CAMPAIGN_VERBS.local_verb("/quit", "Leave; everything is already saved", "everyone")
