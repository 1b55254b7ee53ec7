"""Names and commands typed in any script, and with characters that cannot be seen."""

from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, matches
from nkr_tui.game.characters import Character
from nkr_tui.game.draft import Draft
from nkr_tui.game.entities import Ruling, SavedCheck, SavedTable
from nkr_tui.game.events import NoLog, apply
from nkr_tui.game.grammar.complete import complete
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.handlers.deciding import decide
from nkr_tui.game.precedent import precedents
from nkr_tui.game.seats import GM
from nkr_tui.game.state import key_of
from nkr_tui.game.view import View
from nkr_tui.rules.table_reading import parse_table

INVISIBLES = "\u200b\u200c\u200d\u200e\u2060\u00ad\u034f\u180e\u3164\ufe0f\U000e0020"


@pytest.mark.parametrize(
    "opening",
    [
        *(f"{slash}note " for slash in "／⁄∕⧸╱・、\\"),
        *(f"{invisible} {invisible}/note " for invisible in f"{INVISIBLES}\u2800"),
        "／ｎｏｔｅ\u3000",
        "/\u200bnote\u200b ",
        "／w GM ",
    ],
    ids=ascii,
)
def test_what_looks_like_a_private_command_is_one(gm, opening):
    gm.do(f"{opening}secret")
    assert (gm.last.text, gm.last.audience) == ("secret", ())


def test_a_lookalike_slash_is_completed_and_its_mistakes_are_refused(gm):
    assert [found.line for found in complete("／no", gm.view)] == ["/note "]
    with pytest.raises(Refusal, match="no command"):
        gm.do("／ntoe secret")


@pytest.mark.parametrize("text", ["・roll call", "\\o/", "👩\u200d🚀 می\u200cروم", "1／2"])
def test_talk_stays_as_it_was_typed(gm, text):
    gm.do(text)
    assert (gm.last.text, gm.last.audience) == (text, None)


def test_a_character_called_everyone_is_whispered_to_alone(gm):
    gm.do("/pc Everyone player=Ana", "/w Everyone: psst")
    assert gm.last.audience == ("Ana",)


@pytest.mark.parametrize(
    "names", [("Мой", "Мои"), ("Всё", "Все"), ("Їжа", "Іжа"), ("ガイ", "カイ"), ("मिल", "मेल")]
)
def test_different_letters_make_different_names(gm, names):
    gm.do(*(f"/pc {name}" for name in names))
    assert tuple(gm.sheet(name.upper()).name for name in names) == names


def test_a_letter_is_not_the_start_of_another():
    assert matches("カ", ["ガイ", "カイ"]) == ["カイ"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zoë Ångström", "zoe angstrom"),
        ("Nguyễn", "NGUYEN"),
        ("İz", "iz"),
        ("Άρης", "ΑΡΗΣ"),
        ("Ива\u0301н", "иван"),
        ("и\u0306", "Й"),
        ("ｶﾞｲ", "ガイ"),
    ],
)
def test_accents_case_and_width_still_match(one, other):
    assert fold(one) == fold(other)


def test_vowel_signs_tell_precedents_apart(gm):
    gm.do("/pc Mira skills=Poetry", "/check Mira मिल +Poetry")
    assert [bool(precedents(action, gm.view)) for action in ("मिल", "मेल")] == [True, False]


def test_invisible_characters_make_no_name(gm, new_game):
    gm.do("/pc Mira")
    for invisible in INVISIBLES:
        with pytest.raises(Refusal, match="already someone called Mira"):
            gm.do(f"/pc Mi{invisible}ra")
        with pytest.raises(Refusal, match="missing"):
            gm.do(f"/pc {invisible}\u2800")
        with pytest.raises(Refusal, match="missing"):
            new_game(name=invisible)


class Saved:
    """A campaign with entities as 0.1.0 saved them."""

    def __init__(self, gm, *entities):
        self.state = gm.view.state.updated((key_of(entity), entity) for entity in entities)

    def do(self, line):
        view = View(GM, self.state)
        command = parse(line, Context(view))
        event = decide(command, view, self.state, NoLog(), Random(1), 1e9).events[-1]
        self.state = apply(self.state, event.changes)
        return event.entry


OLD_IDS = [("Мой", "мои"), ("ガイ", "カ\u3099イ"), ("Lo\u200bot", "lo\u200bot")]


@pytest.mark.parametrize(("name", "id"), OLD_IDS)
def test_an_old_table_is_found_replaced_and_dropped(gm, name, id):
    saved = Saved(gm, SavedTable(id=id, table=parse_table(name, "old, old")))
    assert saved.do(f"/table {name}").roll.label == "old"
    assert saved.do(f"/table {name}: new, new").text.startswith("Replaced")
    assert saved.do(f"/table {name}").roll.label == "new"
    saved.do(f"/drop {name}")
    assert not saved.state.all(SavedTable)


@pytest.mark.parametrize(("name", "id"), OLD_IDS)
def test_an_old_check_is_found_replaced_and_dropped(gm, name, id):
    saved = Saved(gm, SavedCheck(id=id, name=name, draft=Draft(action="old")))
    assert saved.do(f"/run {name}").text == "old"
    saved.do(f"/save {name}: new")
    assert saved.do(f"/run {name}").text == "new"
    saved.do(f"/drop {name}")
    assert not saved.state.all(SavedCheck)


def test_a_new_name_does_not_overwrite_what_has_its_id(gm):
    gm.do("/pc Mira skills=Poetry")
    saved = Saved(
        gm,
        SavedTable(id="мои", table=parse_table("Мой", "old, old")),
        Ruling(id="poetry|мои", action="мой", skill="Poetry", relevance="extreme", at=1),
    )
    saved.do("/table Мои: new, new")
    assert [saved.do(f"/table {name}").roll.label for name in ("Мой", "Мои")] == ["old", "new"]
    saved.do("/check Mira мои +Poetry")
    rulings = {ruling.action: ruling.relevance for ruling in saved.state.all(Ruling)}
    assert rulings == {"мой": "extreme", "мои": "loose"}


def test_old_names_that_differ_invisibly_are_each_found(gm):
    names = ("Mi\u200bra", "Mira", "\u200b")
    saved = Saved(
        gm,
        *(Character(id=name, name=name) for name in names),
        *(SavedTable(id=name.lower(), table=parse_table(name, "a, b")) for name in names),
    )
    for name in names:
        assert saved.do(f"/check {name} leap").actor == name
        assert saved.do(f"/table {name}").text == name
