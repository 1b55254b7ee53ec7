"""Players learn what NPCs add up to in a roll, but not from what, nor from how many."""

import pytest

from nkr_tui.common.progress import unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.draft import Draft, Pick
from nkr_tui.game.entries import Entry, Roll
from nkr_tui.game.seats import GM, PUBLIC
from nkr_tui.game.visibility import entry_for
from nkr_tui.journal.exports import ENDINGS
from nkr_tui.journal.filters import Filters
from nkr_tui.journal.index import Segment, index_parts
from nkr_tui.journal.saved_entries import as_saved
from nkr_tui.journal.search import SeatIndex, count_of
from nkr_tui.journal.wording import entry_text
from nkr_tui.link.export_queries import Export
from nkr_tui.rules.check import Factor
from tests.review.asking import ask

PRIVATE = ("sneaky", "wiry", "garrotte")


@pytest.fixture
def table(ford):
    game = ford()
    game.gm.do(
        "/npc Thug skills=Sneaky 2 stats=Wiry items=+1 Garrotte",
        "/npc Wraith hidden=yes rating=3 skills=Chill",
        "/npc Ghoul hidden=yes",
        "/set Wraith harm=injured",
    )
    return game.gm, game.seat("Ana")


def found(word, seat, state, entries):
    parts = index_parts([as_saved(entry) for entry in entries], marks=[])
    seat_index = SeatIndex(seat, state, [Segment.in_memory(parts)])
    return count_of(seat_index.find(Filters(text=word), 1, 1))


@pytest.mark.parametrize(
    "line",
    [
        "/check Mira spot vs=Thug -Sneaky -Wiry -Garrotte",
        "/call Mira spot vs=Thug -Sneaky -Garrotte",
        "/check Thug creep +Sneaky +Wiry +Garrotte",
        "/check Mira creep help=Thug +Sneaky +Garrotte",
        "/check Thug creep ++Sneaky +Wiry +Garrotte rules=scale",
        "/check Thug creep +Sneaky fight=Mira rules=one-roll",
        "/clash -Sneaky -Garrotte",
    ],
)
def test_an_npcs_traits_are_not_named(table, line):
    gm, ana = table
    gm.do(line)
    assert "Sneaky" in entry_text(gm.last) and "players see “unseen”" in entry_text(gm.last)
    assert [factor.label for factor in ana.last.roll.factors].count("unseen") == 1
    exports = ["".join(ask(ana, Export(form=form)).pieces(unshown)) for form in ENDINGS]
    everything = repr((ana.entries, ana.updates, exports)).lower()
    assert [word for word in PRIVATE if word in everything] == []
    hits = [found("sneaky", seat, gm.view.state, [gm.last]) for seat in (GM, PUBLIC)]
    assert hits == [1, 0]


def test_an_npcs_skill_that_is_no_help_is_not_named(table):
    gm, ana = table
    picks = (Pick(name="Sneaky", relevance="none"),)
    gm.request(Check(draft=Draft(actor=gm.sheet("Thug").id, action="sing", picks=picks)))
    assert (ana.last.text, ana.last.roll.factors) == ("sing", ())
    assert "sneaky" not in repr(ana.updates).lower()


def test_hidden_terms_are_one_term(table):
    gm, ana = table
    gm.do("/check Wraith haunt +Chill help=Ghoul vs=Mira +1 dusk")
    assert ana.last.roll.factors == (Factor(label="dusk"), Factor(label="unseen", value=4))
    gm.do("/check Wraith haunt +Chill vs=Mira rules=scale")
    assert "\n    +1 die and +2 unseen\n" in entry_text(ana.last)


@pytest.mark.parametrize("opponents", ["Wraith, Ghoul", "Wraith, Ogre, Ghoul"])
def test_hidden_opponents_cannot_be_counted(table, opponents):
    gm, ana = table
    gm.do(f"/check Mira fight={opponents} rules=one-roll +5 aim dice=10,2,2", "/accept", "/void")
    lines = [line for entry in ana.entries[-3:] for line in entry_text(entry).split("\n")]
    assert max(line.count("unseen") for line in lines) == 1


def test_voiding_a_roll_does_not_name_someone_hidden_since(table):
    gm, ana = table
    gm.do("/harm Thug dice=5", "/set Thug name=Spy harm=downed hidden=yes", "/void")
    assert "Spy" in entry_text(gm.last)
    assert "Spy" not in entry_text(ana.last)


def test_a_players_guess_at_an_item_is_not_confirmed(table):
    gm, ana = table
    ana.do("/check duck vs=Thug -1 Garrotte")
    gm.do("/accept")
    assert "−1 Garrotte" in entry_text(ana.last)


def test_a_roll_saved_without_marks_is_veiled_by_the_sheets(table):
    gm, _ = table
    state = gm.view.state

    def saved(against, *factors):
        roll = Roll(against=against, factors=factors, label="Success")
        return Entry(id=1, kind="check", actor=gm.sheet("Mira").id, who="Mira", roll=roll)

    own = (Factor(label="Poetry", kind="skill"), Factor(label="Rope"), Factor(label="Rain"))
    theirs = (Factor(label="Sneaky", value=-2, kind="opposing"), Factor(label="Garrotte", value=-1))
    old = saved("Thug", *own, *theirs)
    assert entry_for(PUBLIC, old, state).roll.factors == (*own, Factor(label="unseen", value=-3))
    assert [found(word, PUBLIC, state, [old]) for word in ("sneaky", "garr", "poetry")] == [0, 0, 1]
    assert found("sneaky", GM, state, [old]) == 1
    friendly = saved("Oskar", Factor(label="Teamster", value=-1, kind="opposing"))
    assert entry_for(PUBLIC, friendly, state) == friendly
    crowd = saved("Wraith, Ogre and Ghoul").but(unseen=("Wraith", "Ghoul"))
    assert entry_for(PUBLIC, crowd, state).roll.against == "Ogre and unseen"


@pytest.mark.parametrize("line", ["/reveal", "/reveal Ana:", "/reveal GM:"])
def test_only_a_selected_note_or_whisper_is_revealed(ford, line):
    game = ford()
    ana, ben = game.seat("Ana"), game.seat("Ben")
    for seat in (game.gm, ana):
        seat.do("/roll d6 luck to=gm", "/note traitor", "/w GM traitor")
    game.gm.do(line)
    with pytest.raises(Refusal, match="select it"):
        game.gm.do(line)
    assert "luck" in ben.log and "traitor" not in ben.log
    game.gm.do("/reveal", selected=next(e.id for e in game.gm.entries if e.kind == "note"))
    assert "traitor" in ben.log
