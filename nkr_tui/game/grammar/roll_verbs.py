"""Verbs that roll dice."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import by_name, find, whole_number
from nkr_tui.game.commands.campaign import SaveCheck, SaveTable
from nkr_tui.game.commands.rolls import AskOracle, Call, Check, DrawFromTable, RollDice
from nkr_tui.game.draft import Draft
from nkr_tui.game.grammar.free_rolls import (
    DRAW_KEYS,
    ROLL_KEYS,
    audience_in,
    is_free_dice,
    names_a_table,
    parse_draw,
    parse_roll,
)
from nkr_tui.game.grammar.terms import KEYS, parse_draft
from nkr_tui.game.grammar.verb import Context, LocalCommand, VerbGroup, character_names
from nkr_tui.game.grammar.words import given_keys, leading_names, refuse_unused, require_who

ROLL_VERBS = VerbGroup("Rolling")


@ROLL_VERBS.verb("/check [WHO] [action] [terms]", "Roll a check", "players", character_names, KEYS)
def check(text: str, context: Context) -> Check:
    return Check(draft=parse_draft(text, context.view))


@ROLL_VERBS.verb(
    "/call WHO [action] [terms]", "Put a check to its player", "gm", character_names, KEYS
)
def call(text: str, context: Context) -> Call:
    require_who(text, context.view)
    return Call(draft=parse_draft(text, context.view))


@ROLL_VERBS.verb(
    "/odds [WHO] [action] [terms]",
    "Show the odds of a check, or of dice such as 2d6, without rolling",
    "everyone",
    character_names,
    KEYS,
)
def odds(text: str, context: Context) -> LocalCommand:
    return LocalCommand("dice_odds" if is_free_dice(text, context.view) else "odds", text)


@ROLL_VERBS.verb(
    "/clash [terms]", "Settle the encounter, side against side, in one roll", keys=KEYS
)
def clash(text: str, context: Context) -> Check:
    return Check(draft=parse_draft(text, context.view, Draft(purpose="clash")))


@ROLL_VERBS.verb(
    "/harm WHO [terms]",
    "Roll harm; plus is a worse blow",
    "gm",
    character_names,
    ("vs", *ROLL_KEYS),
)
def harm(text: str, context: Context) -> Check:
    require_who(text, context.view)
    return Check(draft=parse_draft(text, context.view, Draft(purpose="harm")))


@ROLL_VERBS.verb("/roll 2d6+1 [label]", "Roll free dice; /r for short", "players", keys=ROLL_KEYS)
def roll(text: str, context: Context) -> RollDice:
    return parse_roll(text, context.view)


@ROLL_VERBS.verb(
    "/oracle question [likely=7]", "Ask the dice about the world", keys=("likely", *ROLL_KEYS)
)
def oracle(text: str, context: Context) -> AskOracle:
    question, values = given_keys(text, ("likely", *ROLL_KEYS))
    return AskOracle(
        question=question,
        likelihood=whole_number(values["likely"], "likely=", 1, 10) if "likely" in values else None,
        dice=values.get("dice", ""),
        to=audience_in(values, context.view),
    )


@ROLL_VERBS.verb(
    "/table NAME[: rows] [+1] [roll=2d6]",
    "Draw from a saved table, also with count=3 or column=; with rows, save one",
    names=lambda view: (table.name for table in view.drawable_tables),
    keys=("roll", *DRAW_KEYS),
    uses_book=True,
)
def table(text: str, context: Context) -> DrawFromTable | SaveTable | LocalCommand:
    words, values = given_keys(text, ("roll", *DRAW_KEYS))
    if not words:
        refuse_unused(values, (), "listing the tables. Name one first")
        return LocalCommand("tables")
    name, rows = _split_title(words)
    # A saved table's own name may hold a colon.
    if rows and not names_a_table(words, context.view):
        refuse_unused(values, ("roll",), "saving a table. Save it, and then draw")
        return pasted_table(name, rows, values.get("roll", ""))
    return parse_draw(words, values, context.view)


def pasted_table(name: str, rows: str, dice: str) -> SaveTable:
    from nkr_tui.rules.table_reading import read_pasted  # a launch does not need the readers

    table, left_out = read_pasted(name, rows, dice)
    return SaveTable(table=table, left_out=left_out)


def _split_title(text: str) -> tuple[str, str]:
    """A name ends at a colon, or with its line."""
    first, _, lines = text.partition("\n")
    name, _, rest = first.partition(":")
    return name.strip(), f"{rest}\n{lines}".strip()


@ROLL_VERBS.verb(
    "/save NAME: [WHO] [action] [terms]", "Keep a check that is rolled often", keys=KEYS
)
def save(text: str, context: Context) -> SaveCheck:
    name, terms = _split_title(text)
    if not terms:
        raise Refusal("Give a name, a colon and the check, as in /save Watch: keep watch -1 dark.")
    return SaveCheck(name=name, draft=parse_draft(terms, context.view))


@ROLL_VERBS.verb(
    "/run NAME [WHO] [terms]",
    "Roll a saved check",
    names=lambda view: (saved.name for saved in view.saved_checks),
    keys=KEYS,
)
def run(text: str, context: Context) -> Check | LocalCommand:
    checks = context.view.saved_checks
    if not text:
        return LocalCommand("tables")
    if found := leading_names(text, by_name(checks, lambda saved: saved.name)):
        saved, rest = found[0]
    else:
        word, _, rest = text.partition(" ")
        saved = find(word, checks, "There is no saved check", lambda saved: saved.name)
    return Check(draft=parse_draft(rest, context.view, saved.draft))
