import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.book_entities import text_checksum
from nkr_tui.game.commands.book import CastPage, WritePage
from nkr_tui.game.threads import threads_of
from tests.play_book.plain import typed


def npcs_here(view):
    return {it.name: it for side in view.sides(view.encounter).values() for it in side if it.npc}


def test_a_place_is_stocked_when_it_is_first_opened(crypt):
    view = crypt.gm.view
    assert (view.encounter.title, view.place.title) == ("A damp cave", "Zzcrypt of the Lich")
    assert {name: it.rating for name, it in npcs_here(view).items()} == {"Guard": 1, "Zzlurker": 0}
    assert [it.name for it in view.clocks(view.encounter)] == ["Torch", "Zzdoom"]
    assert view.saved_checks[0].draft.opponents == (npcs_here(view)["Guard"].id,)
    opening = crypt.seat("Ana").last
    assert [it.text for it in opening.details] == ["Here: Guard", "−1 Darkness, Torch 0/4"]


def test_a_place_is_as_it_was_left_after_a_restart(crypt):
    crypt.gm.do("/set Guard harm=injured", "/tick Torch 3", "/drop Darkness", "/mod +1 Embers")
    crypt.gm.do("/scene Zzhall")
    assert crypt.gm.view.clocks(crypt.gm.view.encounter) == []
    crypt.restart()
    crypt.gm.do("/scene zzcrypt of the lich")
    view = crypt.gm.view
    assert view.encounter.title == "A damp cave"
    assert npcs_here(view)["Guard"].harm == "injured"
    assert npcs_here(view)["Zzlurker"].hidden
    assert {it.name: it.filled for it in view.clocks(view.encounter)} == {"Torch": 3, "Zzdoom": 0}
    assert [it.name for it in view.modifiers(view.encounter)] == ["Embers"]


def test_a_place_is_found_by_the_name_that_players_know(crypt):
    crypt.gm.do("/end", "/scene a damp cave")
    assert crypt.gm.view.place.title == "Zzcrypt of the Lich"


def test_each_room_has_its_own_guard_but_one_who_left_is_not_pulled_back(crypt):
    crypt.gm.do("/scene Zzhall")
    assert {n: it.rating for n, it in npcs_here(crypt.gm.view).items()} == {
        "Guard 2": 3,
        "Marta": 0,
    }
    crypt.gm.do("/npc Zzlurker", "/scene A damp cave")
    assert list(npcs_here(crypt.gm.view)) == ["Guard"]
    assert crypt.gm.last.details[-1].text == "GM only: Zzlurker has since been at Zzhall"


def test_an_npc_who_waits_in_the_cast_is_not_made_twice(crypt):
    crypt.gm.do("/end", "/npc Guard 2 rating=5", "/scene Zzhall")
    assert npcs_here(crypt.gm.view)["Guard 2"].rating == 5


def test_a_signed_size_does_not_shrink_a_clock(crypt):
    with pytest.raises(Refusal, match="/tick Torch"):
        crypt.gm.do("/clock Torch +2")


def test_one_undo_takes_the_stocking_back(crypt):
    crypt.gm.do("/undo")
    view = crypt.gm.view
    assert ([it.name for it in view.characters], view.saved_checks) == (["Mira", "Oskar"], [])


def test_a_prepared_place_stays_unseen_and_takes_the_name_that_opens_it(crypt):
    ana = crypt.seat("Ana")
    crypt.gm.do("/prep Zzhall")
    assert [it.title for it in ana.view.encounters] == ["A damp cave"]
    crypt.gm.do("/scene Zzhall as=Upstairs")
    assert [it.title for it in ana.view.encounters] == ["Upstairs"]
    assert "Marta" in npcs_here(ana.view)


@pytest.mark.parametrize(
    "line", ["/item Mira +9 Crown", "/set Mira harm=dead", "/item party 5 gold", "/clock Fuse"]
)
def test_stock_cannot_touch_the_campaign_and_a_failed_line_is_named(crypt, tmp_path, line):
    (trap := tmp_path / "trap.md").write_text(f"# Trap\n\nText.\n\n```nkr\n{line}\n/npc Rat\n```\n")
    before = crypt.gm.sheet("Mira")
    crypt.gm.do(f"/import {trap}", "/scene Trap")
    assert crypt.gm.sheet("Mira") == before
    assert "stash" not in crypt.gm.view.state.entities
    assert list(npcs_here(crypt.gm.view)) == ["Rat"]
    assert f"“{line}” was left out" in crypt.gm.log
    assert "left out" not in crypt.seat("Ana").log


def test_a_title_that_two_pages_share_is_refused_until_a_parent_tells_them_apart(game, tmp_path):
    (path := tmp_path / "a.md").write_text("# East\n## Cell\nOne.\n# West\n## Cell\nTwo.\n")
    game.gm.do(f"/import {path}")
    with pytest.raises(Refusal, match="could be East / Cell or West / Cell"):
        game.gm.do("/scene Cell")
    game.gm.do("/scene West / Cell")
    assert (game.gm.view.place.text.strip(), game.gm.view.encounter.title) == ("Two.", "Cell")


async def test_passages_are_read_in_turn_and_without_their_secrets(crypt):
    said = await typed(crypt, "/read", "/read", "/read", "/read 1", "/read 3")
    read = [it.text for it in crypt.seat("Ana").entries if it.kind == "read"]
    first = "Dust lies on the steps. A door stands open."
    assert read == [first, "Something stirs.", first]
    assert "Every passage here has been read" in said
    assert "from 1 to 2" in said


async def test_a_page_is_printed_with_its_secrets_marked(crypt):
    said = await typed(crypt, "/page")
    assert "To read (/read 1): Dust lies on the steps. (GM only: zzcomment)" in said
    assert "[GM only] Zzlabel: The door is zztrapped." in said
    assert "/table Zztreasure" in await typed(crypt, "/page zzhal")


async def test_an_npc_has_a_card_with_their_page_and_where_they_were(crypt):
    [page] = crypt.gm.view.book.named("Marta")
    crypt.gm.request(CastPage(page=page.id))
    assert (crypt.gm.sheet("Marta").rating, crypt.seat("Ana").view.by_name.get("marta")) == (
        2,
        None,
    )
    crypt.gm.do("/scene Zzhall as=Upstairs", "/pin Marta: owes Mira a drink", "/end")
    card = await typed(crypt, "/page Marta")
    for words in ("Zzbrewing", "Last seen: Upstairs", "owes Mira a drink", "She keeps the zzinn"):
        assert words in card


def test_a_table_of_the_book_is_drawn_and_gives_way_to_a_saved_one(crypt):
    crypt.gm.do("/table Zztreasure dice=2")
    assert crypt.gm.last.roll.label == "zzsilver"
    crypt.gm.do("/table Zztreasure: 1 tin; 2 lead", "/table Zztreasure dice=2")
    assert crypt.gm.last.roll.label == "lead"
    crypt.gm.do("/table Zztreasure (book) dice=1")
    assert crypt.gm.last.roll.label == "zzgold"


async def test_threads_are_gathered_and_ticked_off(crypt):
    crypt.gm.do("/thread Repay the ferryman", "/done who rang")
    assert [(it.text, it.done) for it in threads_of(crypt.gm.view)] == [
        ("Repay the ferryman", False),
        ("Who rang zzthread?", True),
    ]
    listing = await typed(crypt, "/thread")
    assert listing.index("[ ] Repay the ferryman") < listing.index("[x] Who rang")


async def test_one_search_covers_pages_sheets_tables_and_the_log(crypt):
    crypt.gm.do("/skill Mira Dust Reading", "/table Wind: dust; rain", "/note dust to dust")
    found = await typed(crypt, "/find dust")
    for words in ("Zzcrypt of the Lich", "Mira (party)", "Wind (table)", "dust to dust"):
        assert words in found


def test_a_place_keeps_the_name_that_players_know_through_prep(crypt):
    gm = crypt.gm
    gm.do("/end", "/prep Zzcrypt of the Lich", "/drop A damp cave")
    gm.do("/prep Zzcrypt of the Lich", "/scene Zzcrypt of the Lich")
    assert (gm.last.text, gm.view.encounter.side_of(gm.sheet("Guard").id)) == (
        "A damp cave",
        "Opponents",
    )


def test_a_prepared_place_that_is_discarded_is_stocked_again_with_nothing_doubled(gm, adventure):
    gm.do(f"/import {adventure}", "/prep Zzcrypt of the Lich", "/clock Extra 4")
    gm.do("/drop Zzcrypt of the Lich", "/scene Zzcrypt of the Lich")
    view = gm.view
    assert [it.name for it in (*view.characters, *view.saved_checks)] == [
        "Guard",
        "Zzlurker",
        "Zzslip",
    ]
    assert [it.name for it in view.clocks(view.encounter)] == ["Torch", "Zzdoom"]


def test_a_loser_who_is_part_of_a_side_stays_beaten(crypt):
    gm, ana = crypt.gm, crypt.seat("Ana")

    def sides(seat):
        view = seat.view
        return {side: [it.name for it in on] for side, on in view.sides(view.encounter).items()}

    gm.do("/rules one-roll", "/npc Rat", "/check Mira fight=Guard diff=1 dice=3,1,1", "/void")
    assert "Opponents (beaten)" not in sides(gm)
    gm.do("/check Mira fight=Guard diff=1 dice=3,1,1", "/end")
    assert "Beaten: Guard" in ana.last.details[0].text
    gm.do("/scene A damp cave")
    assert (sides(ana)["Opponents (beaten)"], sides(ana)["Opponents"]) == (["Guard"], ["Rat"])
    gm.do("/check Mira fight=Rat diff=1 dice=2,1,1")
    assert (gm.view.encounter.beaten, sides(ana)["Opponents"]) == (("Opponents",), ["Guard", "Rat"])


def test_a_page_titled_as_a_handout_is_shown_by_the_rest_of_its_title(gm, tmp_path):
    (path := tmp_path / "mill.md").write_text("# Mill\nIt turns.\n## Handout: A letter\nCome soon.")
    gm.do(f"/import {path}", "/show A letter", "/show Handout: A letter")
    assert [it.text for it in gm.entries[-2:]] == ["A letter", "A letter"]


@pytest.mark.parametrize("spoilt", [b"\x00\x01", b"word " * 50_000], ids=["binary", "too long"])
def test_a_file_that_cannot_be_read_again_keeps_its_pages(gm, tmp_path, spoilt):
    vault = tmp_path / "vault"
    (vault / "Fen").mkdir(parents=True)
    for name in ("Inn", "Well", "Fen/Crypt"):
        (vault / f"{name}.md").write_text(f"This is the {name}.\n\n## Under {name[-3:]}\nDark.")
    gm.do(f"/import {vault}")
    (vault / "Fen/Crypt.md").write_bytes(spoilt)
    (vault / "Well.md").unlink()
    assert "Not read this time" in gm.do(f"/import {vault}")
    assert list(gm.view.book.labels) == ["Fen", "Crypt", "Under ypt", "Inn", "Under Inn"]


def test_a_known_npc_is_hidden_when_their_place_opens_and_not_when_it_is_prepared(game, tmp_path):
    (path := tmp_path / "fen.md").write_text("# Fen\n## Cave\n```nkr\n/npc Marta hidden=yes\n```")
    gm, ana = game.gm, game.seat("Ana")
    gm.do(f"/import {path}", "/scene Inn", "/npc Marta", "/prep Cave", "/drop Cave", "/prep Cave")
    assert ana.sheet("Marta")
    gm.do("/scene Cave")
    assert gm.sheet("Marta").hidden
    assert "Marta" not in repr((ana.last, ana.view.state))


def test_the_gm_is_told_when_one_of_the_cast_stands_in_for_a_stocked_npc(game, adventure):
    game.gm.do("/npc Guard rating=-2", f"/import {adventure}", "/scene Zzcrypt of the Lich")
    assert game.gm.sheet("Guard").rating == -2
    assert "Guard was already in the cast" in game.gm.log
    assert "already in the cast" not in game.seat("Ana").log


def _restocked(crypt, adventure):
    """The crypt gains a ghost, a check and a clock, and its guard is written stronger."""
    lines = "/npc Guard rating=3\n/npc Ghost\n/clock Bell 2\n/save Trip: trip vs=Guard"
    adventure.write_text(adventure.read_text().replace("/npc Guard rating=1", lines))
    return crypt.gm.do(f"/import {adventure}")


def _here(crypt):
    view = crypt.gm.view
    things = [*(it for it in view.present(view.encounter) if it.npc), *view.clocks(view.encounter)]
    return sorted(it.name for it in things)


RESTOCKED = ["Bell", "Ghost", "Guard", "Torch", "Zzdoom", "Zzlurker"]


def test_new_lines_of_an_nkr_block_are_run_when_the_party_returns(crypt, adventure):
    crypt.gm.do("/tick Torch", "/drop Darkness", "/clock Bell 8")
    assert "when the party next arrives" in _restocked(crypt, adventure)
    crypt.gm.do("/scene The road", "/scene A damp cave")
    view = crypt.gm.view
    assert _here(crypt) == RESTOCKED
    assert [(it.size, it.filled) for it in view.clocks(view.encounter)[:2]] == [(8, 0), (4, 1)]
    assert (crypt.gm.sheet("Guard").rating, view.modifiers(view.encounter)) == (1, [])
    assert view.saved_checks[0].draft.opponents == (crypt.gm.sheet("Guard").id,)
    assert "It adds Ghost and Trip." in crypt.gm.log
    assert "nkr" not in crypt.seat("Ana").log
    crypt.gm.do("/leave Ghost", "/scene The road", "/scene A damp cave")
    assert "Ghost" not in _here(crypt)


def test_a_prepared_place_takes_new_lines_at_once_and_again_if_it_is_discarded(crypt, adventure):
    crypt.gm.do("/scene The road", "/prep A damp cave")
    assert "It adds Ghost, Bell and Trip." in _restocked(crypt, adventure)
    assert _here(crypt) == RESTOCKED
    assert "Ghost" not in str(crypt.seat("Ana").updates)
    crypt.gm.do("/drop A damp cave", "/scene A damp cave")
    assert _here(crypt) == RESTOCKED


def test_editing_a_block_says_what_becomes_of_it_only_where_play_has_been(crypt):
    def edited(title):
        [page] = crypt.gm.view.book.named(title)
        text, was = page.text.replace("/npc Guard", "/npc Ogre"), text_checksum(page.text)
        return crypt.gm.request(WritePage(page=page.id, title=title, text=text, was=was)).notice

    assert "nkr block has changed" in edited("Zzcrypt of the Lich")
    assert edited("Zzhall") == ""


async def test_an_nkr_block_in_a_section_says_that_it_does_not_stock_the_page(game):
    game.gm.request(WritePage(title="Inn", text="Warm.\n\n# Cellar\n\n```nkr\n/npc Rat\n```"))
    assert "These lines stock Cellar" in await typed(game, "/scene Inn", "/page")
    assert "These lines stock" not in await typed(game, "/page Cellar")
