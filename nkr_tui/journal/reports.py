"""Answers in words to questions about the present: odds, sheets, the encounter, help."""

from collections.abc import Callable, Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import signed
from nkr_tui.game import example_skills
from nkr_tui.game.entities import PARTY, Clock
from nkr_tui.game.grammar.free_rolls import parse_odds
from nkr_tui.game.grammar.terms import parse_draft, write_draft
from nkr_tui.game.grammar.verb import LocalCommand
from nkr_tui.game.options import OPTIONS, option_words
from nkr_tui.game.planning import plan_check
from nkr_tui.game.precedent import ruling_words, who_is_good
from nkr_tui.game.ruleset_copies import copy_notes
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.journal.help import help_report
from nkr_tui.journal.odds_wording import dice_odds_lines, preview_lines
from nkr_tui.journal.sheet_wording import character_line, sheet_report, track_words
from nkr_tui.journal.wording import answer_words, waiting_words
from nkr_tui.rules.durations import write_duration

MOST_ROWS_LISTED = 20


def clock_words(clock: Clock) -> str:
    return f"{clock.name} {clock.filled}/{clock.size}{' (hidden)' if clock.hidden else ''}"


def standing_lines(view: View, past: bool = False) -> Iterator[str]:
    """The encounter and everyone in it. The past has the party even between encounters."""
    scene = view.encounter
    if scene:
        elapsed = f", {labels.time_in(write_duration(scene.elapsed))}" if scene.elapsed else ""
        yield f"{scene.title}{' (prepared, unseen)' if scene.prepared else elapsed}"
        yield from [f"  {labels.PRIVATE_ENCOUNTER}"] * scene.private
        yield from ["  /page prints this place."] * bool(scene.page and not past)
    else:
        yield labels.NO_ENCOUNTER
    yield from (f"  {signed(m.value)} {m.name}" for m in view.modifiers(scene))
    yield from (f"  {clock_words(clock)}" for clock in view.clocks(scene))
    sides = {PARTY: list(view.party)} if past and view.party and not scene else view.sides(scene)
    for side, members in sides.items():
        yield f"  {side}{f' ({labels.BEATEN})' if scene and side in scene.beaten else ''}"
        for member in members:
            intent = member.intent and f"wants to: {member.intent}"
            parts = character_line(member), track_words(member, view.ruleset()), intent
            yield f"    {' '.join(filter(None, parts))}"


def _look(text: str, view: View) -> Iterator[str]:
    if text:
        raise Refusal("/look takes nothing after it. /sheet NAME describes someone.")
    yield from standing_lines(view)
    scene = view.encounter
    if waiting := view.spotlight(scene):
        yield f"{labels.LONGEST_WAITING}: {waiting.name}"
    for other in view.encounters:
        if other is not scene:
            yield f"{'Prepared' if other.prepared else labels.ALSO_OPEN}: {other.title}"
    for pending in view.pending:
        yield f"{pending.entry.title}. {waiting_words(pending)}: {answer_words(pending)}"


def _who(text: str, view: View) -> Iterator[str]:
    suggestions = who_is_good(text, view)
    if not suggestions:
        yield "No skill or past ruling is like that. It is your call."
    for found in suggestions[:10]:
        precedent = f" (ruled {ruling_words(found.precedent)})" if found.precedent else ""
        yield f"{found.character.name}: {found.skill.name}{precedent}"


def _tables(text: str, view: View) -> Iterator[str]:
    for table in view.drawable_tables:
        rows = [f"{row.range} {row.label}" for row in table.rows[:MOST_ROWS_LISTED]]
        rest = len(table.rows) - len(rows)
        rows += [f"and {rest:,} more"] if rest else []
        yield f"/table {table.name} ({table.dice}): {'; '.join(rows)}"
    for saved in view.saved_checks:
        try:
            yield f"/run {saved.name}: {write_draft(saved.draft, view)}"
        except Refusal:
            yield f"/run {saved.name}: someone in it is no longer here"


def _options(text: str, view: View) -> Iterator[str]:
    return (option_words(key, getattr(view.campaign, key)) for key in OPTIONS)


def _rules(text: str, view: View) -> Iterator[str]:
    from nkr_tui.journal.rules_text import describe  # a launch does not need these
    from nkr_tui.journal.rules_text.sections import plain_lines

    ruleset = view.ruleset()
    yield ruleset.name
    yield from plain_lines(describe(ruleset))
    if view.seat.is_gm:
        yield from copy_notes(view)


def _examples(text: str, view: View) -> Iterator[str]:
    yield example_skills.ADVICE
    yield f"Skills: {', '.join(example_skills.SKILLS)}"
    yield f"Stats: {', '.join(example_skills.STATS)}"
    yield from (
        f"Too broad: {broad}. Try {better}." for broad, better in example_skills.TOO_BROAD.items()
    )


REPORTS: dict[str, Callable[[str, View], Iterator[str]]] = {
    "odds": lambda text, view: preview_lines(plan_check(parse_draft(text, view), view).entry),
    "dice_odds": lambda text, view: dice_odds_lines(parse_odds(text)),
    "sheet": sheet_report,
    "look": _look,
    "who": _who,
    "tables": _tables,
    "options": _options,
    "rules": _rules,
    "examples": _examples,
    "help": help_report,
}


def report(ask: LocalCommand, view: View) -> list[str]:
    return list(REPORTS[ask.topic](ask.text, view))
