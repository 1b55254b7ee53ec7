"""What a seat is offered, with no screen: a real table, a session, and its dialogs as data."""

from contextlib import asynccontextmanager
from functools import partial

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import GM, Seat
from nkr_tui.plain.session import PlainSession
from nkr_tui.present.dialogs import Form, Picker
from nkr_tui.present.keymap import check_usable
from nkr_tui.present.panes import check, encounter
from nkr_tui.present.panes.anywhere import ANYWHERE, GROUPS, action_called
from nkr_tui.present.session import finish

ANA = Seat(name="Ana", role="player")


@pytest.fixture
def cast(game):
    game.gm.do("/pc Mira player=Ana skills=Poetry", "/pc Oskar skills=Teamster", "/scene Ford")
    game.gm.do("/npc Goblins count=2", "/npc XYZZY hidden=yes", "/mod -1 Rain", "/clock Alarm 4")
    return game


@asynccontextmanager
async def session_of(game, seat=GM):
    said = []
    session = PlainSession(game.table.link(seat), said.append, said.append).session
    await session.client.open()
    yield session
    session.client.close()


async def run(session, step):
    return await finish(step, session.client.send)


async def do(session, id):
    return await run(session, partial(action_called(id).run, session))


async def submit(session, form, **values):
    return await run(session, partial(form.submit, form.first_values | values))


def test_no_two_actions_in_reach_of_each_other_share_a_key():
    for group in GROUPS.values():
        actions = {action.id: action for action in (*group.actions, *ANYWHERE.actions)}
        owners = {}
        for id, action in actions.items():
            for key in action.keys:
                check_usable(key)
                assert owners.setdefault(key, id) == id, f"{key} is taken by {owners[key]}"


@pytest.mark.parametrize(
    "seat", [GM, ANA, Seat(name="Di", role="spectator")], ids=lambda it: it.role
)
async def test_every_action_on_every_row_works_or_says_why_not(cast, seat):
    cast.gm.do("/call Mira leap")
    dialogs = []
    async with session_of(cast, seat) as session:
        for thing in encounter.things(session.view):
            session.cursors["encounter"] = session.cursors["party"] = thing.id
            for action in (it for group in GROUPS.values() for it in group.open_to(seat.role)):
                if why := action.why_not(session):
                    assert why.endswith(".") and not action.footer_label(session)
                elif action.id not in ("table.quit", "table.review"):
                    try:
                        outcome = action.run(session)
                    except Refusal:
                        continue
                    getattr(outcome, "close", str)()  # a coroutine that is not to be run
                    dialogs += [outcome] * isinstance(outcome, Form | Picker)
    assert dialogs
    assert seat is GM or "XYZZY" not in repr(
        [(it.title, getattr(it, "fields", ())) for it in dialogs]
    )


async def test_a_character_keeps_their_digit_when_the_party_splits(cast):
    async with session_of(cast) as session:
        before = (await do(session, "table.quick_check")).chosen_by("2").label
    cast.gm.do("/scene Cellar", "/leave Mira")
    async with session_of(cast) as session:
        after = (await do(session, "table.quick_check")).chosen_by("2").label
    assert before == after == "Oskar"


async def test_the_scale_asks_how_relevant_a_skill_is(new_game):
    game = new_game("scale")
    game.gm.do("/pc Mira skills=Poetry")
    async with session_of(game) as session:
        picker = await do(session, "table.quick_check")
        for typed in "112":
            titles, picker = picker.title, await run(session, picker.chosen_by(typed).step)
        assert titles == "How relevant is Poetry?"
        assert picker.chosen_by("1") is None  # it may go on to be 10
        await run(session, picker.chosen_by("10").step)
        assert session.check.draft.picks[0].relevance == "extreme"
        assert session.check.draft.answers == {"diff": "10"}


async def test_saving_a_sheet_is_one_edit_or_none(cast):
    mira, logged = cast.gm.sheet("Mira"), len(cast.gm.entries)
    async with session_of(cast) as session:
        session.cursors["party"] = mira.id
        form = await do(session, "party.edit")
        changes = {"skills": "Knots", "items": "+1 Rope", "notes": "shy", "name": "Myra"}
        with pytest.raises(Refusal):
            await submit(session, form, **changes | {"name": "Oskar"})
        assert cast.gm.sheet("Mira") == mira
        await submit(session, form, **changes)
        assert (len(cast.gm.entries), cast.gm.sheet("Myra").notes) == (logged + 1, "shy")
        await do(session, "table.undo")
    assert cast.gm.sheet("Mira") == mira


async def test_the_builders_rows_change_the_draft_and_its_odds(cast):
    async with session_of(cast) as session:
        session.cursors["party"] = cast.gm.sheet("Mira").id
        await do(session, "party.use")
        assert session.check.preview.planned.plan.summary.startswith("Net −1")
        for label in ("Poetry", "Rain"):
            await run(session, next(it for it in check.rows(session) if it.label == label).press)
        assert session.check.preview.planned.plan.summary.startswith("Net +1")
        await do(session, "check.go")
    assert [factor.label for factor in cast.gm.last.roll.factors] == ["Poetry"]
