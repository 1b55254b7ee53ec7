"""Whatever is typed or brought in gives a value or a Refusal, and a draft survives its text."""

from contextlib import suppress
from pathlib import PurePath
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_line, fold
from nkr_tui.game.draft import Draft, Modifier, Pick, Stunt
from nkr_tui.game.events import NoLog, apply
from nkr_tui.game.grammar.complete import complete
from nkr_tui.game.grammar.parse import VERBS, parse
from nkr_tui.game.grammar.terms import KEYS, parse_draft, write_draft
from nkr_tui.game.grammar.verb import Context, LocalCommand
from nkr_tui.game.handlers.deciding import decide
from nkr_tui.game.importing.files import read_import
from nkr_tui.journal.reports import REPORTS, report
from nkr_tui.journal.rules_text import describe
from nkr_tui.journal.wording import entry_text
from nkr_tui.rules.free import split_formula
from nkr_tui.rules.loading import bundled_sources, parse_ruleset
from nkr_tui.rules.table_reading import parse_table
from nkr_tui.rules.tracks import SHEET_KEYS
from tests.support import Game

EXAMPLES = 150
NAMES = ("Bob", "Bob Smith", "Zoë, Jr", "R2 -D2", "a: b")
SKILLS = ("Knife", "Knife Work", "2 Handed Swords", "d20", "Cut - Thrust", "-ish")
MARKS = (*" +-−=:,;\\*()\n\t\"'|/.ͺ", "++", " = ", "  ")


def mixtures(*pieces, most=8):
    piece = st.sampled_from((*pieces, *MARKS)) | st.sampled_from(pieces) | st.text(max_size=2)
    return st.lists(piece, max_size=most).map("".join)


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("saves"))
    for name in NAMES:
        game.gm.do(f"/pc {name} player=Ana skills={', '.join(SKILLS)}")
    game.gm.do("/scene Ford", "/npc Ogre", "/mod -1 Rain", "/clock Alarm 4", "/save Go: go +1")
    game.gm.do("/check rules=scale ++A table=gradient dice=1,2,3", "/call Bob fight=Ogre")
    game.gm.do(
        "/check rules=one-roll vs=Ogre attrition=d4 dice=9,2,2", "/check harm=chosen dice=15,15"
    )
    view = game.gm.view
    game.table.close()
    return view


WORDS = mixtures(
    *(f" {key}=" for key in (*KEYS, *SHEET_KEYS, "likely", "roll", "with", "skills")),
    *(f"{word} " for word in (*NAMES, *SKILLS, "Ogre", "Rain", "Alarm", "Go", "Ana", "gm", "new")),
    *(" rules=scale ", " rules=one-roll ", " +1 ", " -2 ", "1-3", "2d6", "0", "7", "10m", "none"),
)


@settings(max_examples=4 * EXAMPLES)
@given(st.sampled_from([*VERBS, *["check"] * 20]), WORDS)
def test_commands(view, verb, words):
    line = f"/{verb} {words}"
    assert all(found.line.startswith("/") for found in complete(line, view))
    try:
        parsed = parse(line, Context(view))
        if isinstance(parsed, LocalCommand):
            assert parsed.topic not in REPORTS or report(parsed, view)
            return
        for event in decide(parsed, view, view.state, NoLog(), Random(1), 2e9).events:
            assert apply(view.state, event.changes).campaign.name == "Test"
            assert "\x1b" not in entry_text(event.entry)
    except Refusal as refusal:
        assert len(str(refusal).splitlines()) == 1


@settings(max_examples=EXAMPLES)
@given(mixtures("d", "D6", "2", "0", "999", "kh", "kl", "k", "%", "3d6"))
def test_dice(text):
    with suppress(Refusal):
        formula, _ = split_formula(text)
        assert split_formula(str(formula)) == (formula, "")


ROWS = ("1", "2", "0", "00", "1-3", "4-6", "3-Jan", "d6", "rain", "\n1 a", "\n2 b", "\r\n", "\x00")


@settings(max_examples=EXAMPLES)
@given(mixtures(*ROWS, most=12), st.sampled_from(["", "", "d6", "2d6", "d4-9", "x"]))
def test_tables(text, dice):
    with suppress(Refusal):
        table = parse_table("T", text, dice)
        assert len(table.rows) >= 2


@settings(max_examples=3 * EXAMPLES)
@given(
    st.sampled_from(["a.csv", "a.txt", "a.toml", ".txt", "a.csv.txt"]),
    st.sampled_from(["", "Name,Skills,Count\n", "d6;Result\n", '[[characters]]\nname = "A"\n']),
    mixtures(*ROWS, "name", "npc = ", "skills = ", "[1]", "{}", "true", "Bo,", "\n", most=12),
)
def test_imports(name, opening, text):
    with suppress(Refusal):
        command = read_import(PurePath(name), opening + text)
        assert command.sheets or command.tables


VALUES = ("0", "-1", "999", '""', '"x"', '"1-99"', '"1d1"', "[]", "{}", "[{}]", "nan", "07:00:00")
RULESET_KEYS = (
    "stunts",
    "harm",
    "harm.base",
    "harm.rolled",
    "diceless",
    "risks",
    "time",
    "readings",
)


@settings(max_examples=EXAMPLES)
@given(st.sampled_from(list(bundled_sources().values())), st.sampled_from(VALUES), st.data())
def test_rulesets(source, value, data):
    lines = source.splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    key = lines[at].split("=")[0] if "=" in lines[at] else data.draw(st.sampled_from(RULESET_KEYS))
    lines[at] = f"{key} = {value}"
    try:
        ruleset = parse_ruleset("\n".join(lines), "mine.toml")
    except Refusal as refusal:
        assert str(refusal).startswith("mine.toml: ")
    else:
        assert "The odds" in dict(describe(ruleset, reach=1))


# A comma that ends a term is punctuation, and so is not part of a draft.
PHRASES = mixtures("Bob", "Bob Smith", "Smith", "vs", "help=", "2", "table=", "x", most=5).map(
    lambda text: clean_line(text).rstrip(", ")
)


@st.composite
def drafts(draw, view):
    def some(things, **options):
        return tuple(draw(st.lists(things, max_size=2, **options)))

    ids = draw(st.permutations([character.id for character in view.party]))
    actor = draw(st.sampled_from(["", ids[0]]))
    opponents = some(st.sampled_from(ids[1:3]), unique=True)
    words = PHRASES.filter(fold)
    ours = st.builds(
        Pick,
        name=st.sampled_from(SKILLS) if actor else words,
        relevance=st.sampled_from(["none", "loose", "extreme"]),
    )
    theirs = st.builds(Pick, name=st.sampled_from(SKILLS), theirs=st.just(True))
    return Draft(
        actor=actor,
        action=draw(PHRASES),
        picks=some(ours | theirs, unique_by=lambda pick: (fold(pick.name), pick.theirs)),
        modifiers=some(st.builds(Modifier, value=st.integers(-20, 20), reason=PHRASES)),
        opponents=opponents,
        fight=bool(opponents) and draw(st.booleans()),
        helpers=some(st.sampled_from(ids[3:]), unique=True),
        stunts=some(st.builds(Stunt, name=words, cost=st.none() | st.integers(0, 20))),
        without=draw(st.sampled_from([(), ("Rain",)])),
        stakes=draw(PHRASES),
        harm=draw(st.sampled_from([None, 0, -2, "chosen", "automatic", "rolled"])),
        blind=draw(st.booleans()),
        to=draw(st.sampled_from([None, (), ("Ana",)])),
        dice=draw(st.sampled_from(["", "none", "4,17"])),
        rules=draw(st.sampled_from(["", "scale"])),
        answers=draw(st.dictionaries(st.sampled_from(["table", "impact", "time"]), words)),
    )


@settings(max_examples=2 * EXAMPLES)
@given(st.data())
def test_a_draft_survives_being_written_and_read(view, data):
    draft = data.draw(drafts(view))
    assert parse_draft(write_draft(draft, view), view) == draft


def test_so_does_a_clash(view):
    blank = Draft(purpose="clash")
    draft = blank.but(action="Bob leads", side="Party", against="Opponents", stakes="-1 morale")
    assert parse_draft(write_draft(draft, view), view, blank) == draft
