"""Player against player, from the defender's side."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.perspective import as_seen_by, own_side
from nkr_tui.journal.wording import entry_text
from nkr_tui.rules.check import LOSSES, WINS


def chance_of(entry, grades):
    return sum(chance.probability for chance in entry.roll.odds if chance.grade in grades)


@pytest.mark.parametrize("rules", ["nkr-d20", "scale", "one-roll"])
def test_the_defender_reads_their_own_odds_terms_and_outcome(ford, rules):
    game = ford(rules)
    ana, ben = game.seat("Ana"), game.seat("Ben")
    game.gm.do("/call Mira shove him +Poetry -1 mud vs=Oskar")
    call = ben.last
    seen = as_seen_by(call, ben.view)
    assert chance_of(seen, WINS) == chance_of(call, LOSSES)
    assert [f.value for f in seen.roll.factors] == [-f.value for f in call.roll.factors]
    assert [own_side(call, s.view).name for s in (ana, ben)] == ["Mira", "Oskar"]
    game.gm.do(f"/accept dice={' '.join('1' for _ in call.roll.dice)}")
    result = ben.last
    seen = as_seen_by(result, ben.view)
    assert seen.roll.grade in WINS
    assert "You win" in entry_text(seen)
    if rules == "nkr-d20":
        assert "Mira's roll, where your + is their −. Net" in entry_text(seen)
    assert "failure" not in entry_text(seen).lower()
    assert "Oskar wins" in entry_text(result)
    for other in (ana, game.gm, game.seat("Cy"), game.seat("Ben", "spectator")):
        assert as_seen_by(result, other.view) is result


def test_a_name_inside_another_is_not_a_defender(ford):
    game = ford()
    ben = game.seat("Ben")
    game.gm.do("/npc Lars and Oskar", "/npc Oskarina")
    for against, defends in (("Lars and Oskar", False), ("Oskarina", False), ("Ogre, Oskar", True)):
        game.gm.do(f"/check Mira shove vs={against}")
        assert bool(own_side(ben.last, ben.view)) == defends


def test_the_defender_argues_a_skill_of_their_own_against_the_actor(ford):
    game = ford()
    ben = game.seat("Ben")
    game.gm.do("/call Mira shove him vs=Oskar")
    with pytest.raises(Refusal, match="Oskar has no skill"):
        ben.do("/argue Poetry")
    ben.do("/argue team")
    assert ben.last.title == "Oskar: argues that Teamster is relevant"
    game.gm.do("/refuse")
    assert ben.view.pending[0].entry.roll.factors == ()
    ben.do("/argue Teamster")
    game.gm.do("/accept")
    game.seat("Ana").do("/argue Poetry")
    game.gm.do("/accept")
    factors = ben.view.pending[0].entry.roll.factors
    assert [(f.label, f.value) for f in factors] == [("Teamster", -1), ("Poetry", 1)]
    with pytest.raises(Refusal, match="already counts"):
        ben.do("/argue Teamster")


def test_a_skill_that_is_refused_as_extremely_relevant_still_counts(ford):
    game = ford("scale")
    game.gm.do("/call Mira recite +Poetry")
    game.seat("Ana").do("/argue ++Poetry")
    game.gm.do("/refuse")
    assert game.gm.last.text == "Poetry counts, but is not extremely relevant"
    assert [it.label for it in game.gm.view.pending[0].entry.roll.factors] == ["Poetry"]
