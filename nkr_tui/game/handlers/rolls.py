"""Rolling a check, and recording what comes of it."""

from collections.abc import Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.consequences import open_choice, result_effects
from nkr_tui.game.draft import Pick
from nkr_tui.game.effects import aftermath, suffer
from nkr_tui.game.entities import Ruling
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.consequences import inflict
from nkr_tui.game.handlers.old_ids import ruling_id, update_ids
from nkr_tui.game.handlers.transaction import Transaction
from nkr_tui.game.planning import Planned, Setup, unseen_in
from nkr_tui.game.precedent import MOST_RULINGS
from nkr_tui.game.seats import GM_ONLY, Audience
from nkr_tui.rules.bands import band_for
from nkr_tui.rules.check import WINS, Result
from nkr_tui.rules.dice import kept_faces, throw
from nkr_tui.rules.systems.scale import outcome_table


def check_real_dice(transaction: Transaction, faces: str, blind: bool = False) -> None:
    if not faces or transaction.seat.is_gm:
        return
    if blind:
        raise Refusal("A blind roll is not for you to see, so it cannot take your real dice.")
    if not transaction.state.campaign.trust:
        raise Refusal("Only the GM can type real dice at this table.")


def roll_check(transaction: Transaction, planned: Planned, audience: Audience, faces: str) -> None:
    setup = planned.setup
    check_real_dice(transaction, faces, setup.draft.blind)
    result = planned.resolve(throw(planned.plan.dice, faces, transaction.random))
    assert planned.entry.roll
    roll = planned.entry.roll.but(
        dice=result.dice,
        real=bool(faces),
        total=result.total,
        grade=result.grade,
        label=result.label,
        readings=dict(result.readings),
    )
    details = [Detail(text=text) for text in result.details]
    if result.grade in WINS:
        details += [Detail(text=f"Stunt: {stunt.name}") for stunt in setup.draft.stunts]
    details += _harm_to_strangers(transaction, setup, result)
    secret = audience is not None or setup.draft.blind
    details += inflict(transaction, result_effects(setup, result), setup.ruleset_name, secret)
    rows = list(_rows_read(transaction, setup, result))
    mentioned = unseen_in("\n".join(d.text for d in rows if not d.hidden), transaction.gm_view)
    entry = planned.entry.but(
        roll=roll,
        details=(*details, *rows),
        audience=audience,
        unseen=tuple(dict.fromkeys((*planned.entry.unseen, *mentioned))),
    )
    transaction.log_entry(entry)
    if setup.draft.purpose != "harm":
        _mark_as_having_acted(transaction, setup, audience)
        for pick in setup.draft.picks:
            keep_ruling(transaction, planned, pick)
    if result.choice:
        # That a blind roll has left a choice would tell how it went.
        entry = transaction.stamped(entry.but(audience=GM_ONLY) if entry.blind else entry)
        transaction.put(open_choice(setup, entry, result.choice, transaction.new_id()))
    if entry.blind and not transaction.seat.is_gm:
        transaction.notice = "Rolled. Only the GM sees how it went."


def _rows_read(transaction: Transaction, setup: Setup, result: Result) -> Iterator[Detail]:
    """With `table=`, each row on offer has its dice rolled and its links drawn from."""
    if not (table := outcome_table(setup.terms)):
        return
    from nkr_tui.rules.table_draws import read_row  # a launch does not need it

    tables = transaction.gm_view.drawable_tables
    for row in dict.fromkeys(band_for(table.rows, face) for face in kept_faces(result.dice)):
        try:
            text, notes = read_row(table, row, tables, transaction.random)
        except Refusal as refusal:
            # The sender may be a player, and the refusal may name tables.
            text, notes = row.label, [str(refusal)]
        if text != row.label:
            yield Detail(text=text)
        yield from map(Detail.for_gm, notes)


def _harm_to_strangers(transaction: Transaction, setup: Setup, result: Result) -> Iterator[Detail]:
    """What happens to someone with no character sheet is logged, and not saved."""
    ruleset = setup.targets.ruleset
    for blow in result.blows:
        for character, effect in setup.targets.effects(blow._replace(attrition=0)):
            matters = effect.harm != "unharmed" or effect.tracks
            if matters and not transaction.state.get(Character, character.id):
                hurt = suffer(character, effect, ruleset)
                yield from aftermath(character, hurt, effect, ruleset, private=False)


def _mark_as_having_acted(transaction: Transaction, setup: Setup, audience: Audience) -> None:
    for actor in setup.teams["actor"].front:
        character = transaction.state.get(Character, actor.id)
        if character and (audience is None or character.secret):
            transaction.put(character.but(acted=transaction.id, intent=""))


def keep_ruling(transaction: Transaction, planned: Planned, pick: Pick) -> None:
    draft = planned.setup.draft
    if pick.theirs or not draft.action:
        return
    asked = planned.setup.ruleset.questions(planned.setup.terms)
    difficulty = next((draft.answers.get(q.key, q.default) for q in asked if q.key == "diff"), "")
    action = draft.action[:120]
    id = ruling_id(pick.name, action)
    update_ids(transaction, Ruling, {id})
    transaction.put(
        Ruling(
            id=id,
            action=action,
            skill=pick.name,
            relevance=pick.relevance,
            difficulty=difficulty and f"difficulty {difficulty}",
            at=transaction.id,
        )
    )
    if len(rulings := transaction.state.all(Ruling)) > MOST_RULINGS:
        transaction.remove(min(rulings, key=lambda ruling: ruling.at))
