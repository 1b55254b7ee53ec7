import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.queries import ShowPlayersView
from nkr_tui.link.review_queries import Read
from nkr_tui.storage import campaign_folder
from nkr_tui.table import search_index
from tests.review.asking import (
    SECRETS,
    ask,
    figures,
    found,
    outlines,
    play_with_secrets,
    search,
    state_at,
)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(campaign_folder, "PAGE_EVENTS", 4)
    monkeypatch.setattr(search_index, "PAGES_IN_A_FILE", 2)


@pytest.fixture
def played(gm):
    gm.do(
        "/pc Zoë skills=Knife Work",
        "/pc Oskar",
        "/scene Room 1",
        "/check Zoë cut the rope +Knife -1 driving rain stakes=the wagon sinks dice=20",
        "/check Oskar hold the rope dice=3",
        "/star",
        "/session new",
        "/scene Room 10",
        "The rope is long gone",
        "/check Oskar jump dice=1",
    )
    return gm


@pytest.mark.parametrize(
    ("typed", "texts"),
    [
        ("ROPE", ["The rope is long gone", "hold the rope", "cut the rope"]),
        ("rope zoe", ["cut the rope"]),
        ("rain sinks", ["cut the rope"]),
        ('"the rope is"', ["The rope is long gone"]),
        ('"is rope"', []),
        ("who=Osk", ["jump", "hold the rope"]),
        ("rope kind=talk", ["The rope is long gone"]),
        ("outcome=failure", ["jump", "hold the rope"]),
        ("outcome=fumble", ["jump"]),
        ('kind=checks scene="Room 1"', ["hold the rope", "cut the rope"]),
        ('kind=checks encounter="Room 10"', ["jump"]),
        ("kind=encounters 10", ["Room 10"]),
        ("kind=scenes 10", ["Room 10"]),
        ("starred=yes", ["hold the rope"]),
        ("rope session=2", ["The rope is long gone"]),
    ],
)
def test_words_and_filters_find_the_newest_first(played, typed, texts):
    assert [e.text for e in search(played, typed).entries if e.kind != "session"] == texts


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("who=Nobody", "no one called"), ("kind=x", "kind= takes"), ("session=3", "no session 3")],
)
def test_a_wrong_filter_is_refused(played, typed, cause):
    with pytest.raises(Refusal, match=cause):
        search(played, typed)


def test_search_follows_what_happens_after_the_index_is_made(played):
    [hit] = search(played, "kind=checks hold").entries
    played.do("/remark a heroic grip", selected=hit.id)
    assert found(played, "heroic hold") == ["hold the rope"]
    played.do(*["A gull cries"] * 9)
    assert search(played, "gull").count == 9
    played.do("/undo")
    assert search(played, "gull").count == 8
    played.do("/redo")
    assert search(played, "gull").count == 9


def test_hits_come_in_pages(played):
    played.do(*(f"gull {n}" for n in range(7)))
    first = search(played, "gull", limit=4)
    rest = search(played, "gull", limit=4, before=first.entries[-1].id)
    assert [e.text[-1] for e in first.entries + rest.entries] == list("6543210")
    assert (first.more, rest.more, first.words) == (True, False, "7 entries match")
    assert first.but(count=1234, rest=7).words == "1,234 entries match so far"


def test_sessions_are_listed_with_their_scenes_and_highlights(game):
    game.gm.do("/pc Mira player=Ana", "/pc Idle", "/session new The Ford", "/scene Ambush")
    game.seat("Ana").do("Hello")
    game.gm.do("/check Mira dull dice=12", "/check Mira struck dice=1", "/void")
    game.now += 3600
    game.gm.do("/check Mira leap dice=20", "/session end We crossed")
    game.now += 90_000
    game.gm.do("/note prep, a day later", "/session new", "Morning")
    second, first = outlines(game.gm)
    assert (first.heading, first.summary) == ("Session 1: The Ford", "We crossed")
    assert first.company == "Ana · Mira"
    assert first.facts.endswith("· 1h · 3 rolls")
    assert [(scene.title, scene.rolls) for scene in first.scenes] == [("Ambush", 3)]
    assert [it.line for it in first.highlights] == ["Mira: leap → Critical success (5% chance)"]
    assert [scene.title for scene in second.scenes] == ["Ambush"]


@pytest.mark.parametrize("who", ["player", "spectator", "players' view"])
def test_no_answer_holds_a_secret(game, who):
    play_with_secrets(game)
    assert all(found(game.gm, word) for word in SECRETS if word != "regret")
    if who == "players' view":
        seat = game.gm
        seat.request(ShowPlayersView(on=True))
    else:
        seat = game.seat("Ana", who)
    assert [search(seat, word).count for word in SECRETS] == [0] * len(SECRETS)
    assert search(seat, "").count == len(seat.entries)
    assert found(seat, "starred=yes") == found(seat, "outcome=critical") == []
    assert found(seat, "unseen") == ["cut the rope"]
    assert outlines(seat)[0].rolls == figures(seat).rolls == 1
    answers = [outlines(seat), figures(seat), ask(seat, Read()), search(seat, "")]
    answers += [state_at(seat, entry.id) for entry in seat.entries]
    assert [word for word in SECRETS if word in repr(answers)] == []


def test_a_whisper_is_found_by_its_hearer_and_by_all_once_revealed(game):
    play_with_secrets(game)
    ana, ben = game.seat("Ana"), game.seat("Ben")
    [whisper] = search(ben, "poison").entries
    assert found(ana, "poison") == []
    game.gm.do("/reveal", selected=whisper.id)
    assert found(ana, "poison kind=whispers") == ["You smell poison"]


def test_who_takes_a_player_for_their_words_and_their_characters(game):
    game.gm.do("/pc Anatole player=Ben", "/pc Mira player=Ana")
    game.gm.do("/check Mira climb", "/check Anatole swim", "Night falls")
    game.seat("Ana").do("I wait")
    assert found(game.gm, "who=ana") == ["I wait", "climb"]
    assert found(game.gm, "who=Anat") == found(game.gm, "who=Be") == ["swim"]
    assert found(game.gm, "who=GM kind=talk") == ["Night falls"]
    with pytest.raises(Refusal, match="no one called"):
        found(game.gm, "who=Cy")


def test_a_blind_roll_cannot_be_found_out_until_it_is_revealed(game):
    game.gm.do("/pc Mira player=Ana", "/check Mira sneak +1 soft moss blind=yes dice=20,20")
    ana = game.seat("Ana")
    telling = ("critical", "moss", "outcome=success", "kind=checks")
    assert [found(ana, typed) for typed in telling] == [[]] * 4
    assert found(ana, "sneak") == ["sneak (rolled blind)"]
    assert found(game.gm, "outcome=success") == ["sneak"]
    assert (outlines(ana)[0].highlights, figures(ana).rolls) == ((), 0)
    game.gm.do("/reveal")
    assert [found(ana, typed).count("sneak") for typed in (*telling, "sneak")] == [1] * 5
