"""Checks that are rolled at once, called for, proposed, or haggled over first."""

from contextlib import suppress

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.answers import Accept, Answer, Argue, RaiseAnte, Refuse, ToggleStunt
from nkr_tui.game.commands.rolls import Call, Check
from nkr_tui.game.draft import MOST_TERMS, Draft, Pick
from nkr_tui.game.entries import Entry
from nkr_tui.game.handlers.choices import take_default
from nkr_tui.game.handlers.pending import answered, still_waiting
from nkr_tui.game.handlers.rolls import check_real_dice, keep_ruling, roll_check
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.pending import BLIND_TERMS, Pending
from nkr_tui.game.planning import Planned, plan_check
from nkr_tui.game.seats import GM_ONLY, Audience, audience_of
from nkr_tui.game.sides import Team

_FALLEN = "The dice have fallen, so the terms can no longer change."


@handle.register
def check(command: Check, transaction: Transaction) -> None:
    draft = command.draft
    if transaction.seat.is_gm:
        planned = _plan_in_place_of(transaction, draft, command.replacing)
        roll_check(transaction, planned, planned.setup.to, draft.faces)
        return
    audience = audience_of(transaction.seat, draft.to)
    if draft.purpose != "check":
        raise Refusal("Only the GM can do that.")
    if draft.blind:
        raise Refusal("Only the GM can make a roll blind.")
    if not draft.actor:
        raise Refusal("A check needs your character. /pc NAME makes one.")
    transaction.own_character(draft.actor)
    check_real_dice(transaction, draft.faces)
    planned = _plan(transaction, draft)
    # A player's newer proposal takes the place of their last.
    transaction.remove(
        *(p for p in transaction.state.all(Pending) if _is_proposal_by(p, transaction))
    )
    if not transaction.state.campaign.trust:
        _open(transaction, planned, audience, None)
    else:
        _roll_or_confirm(transaction, planned, audience, transaction.seat.name)


def _is_proposal_by(pending: Pending, transaction: Transaction) -> bool:
    return pending.stage == "proposal" and transaction.seat.is_among([pending.entry.author])


@handle.register
def call(command: Call, transaction: Transaction) -> None:
    draft = command.draft
    if not draft.actor and draft.purpose != "clash":
        raise Refusal("Say who is to roll, as in /call Mira climb the wall.")
    if draft.faces:
        raise Refusal("Real dice are typed when the call is answered: /accept dice=…")
    planned = _plan_in_place_of(transaction, draft, command.replacing)
    players = _players(planned)
    to = planned.setup.to
    audience = None if to is None else tuple(dict.fromkeys((*to, *players)))
    _open(transaction, planned, audience, players)


def _plan(transaction: Transaction, draft: Draft) -> Planned:
    # The sender's own view comes first, so that no refusal tells them a secret.
    planned = plan_check(draft, transaction.view)
    if transaction.sees_all:
        return planned
    whole = _replan(transaction, draft)
    # Veiling a word that the sender typed would tell them that it names something hidden.
    return whole.veiling(planned.entry.unseen)


def _plan_in_place_of(transaction: Transaction, draft: Draft, replacing: str) -> Planned:
    """The GM's own terms, which settle a call or a proposal if they were opened from one."""
    if not replacing:
        return _plan(transaction, draft)
    pending = still_waiting(transaction, replacing)
    if pending.draft is None:
        raise Refusal(_FALLEN)
    transaction.remove(pending)
    planned = _plan(transaction, draft)
    shown = "\n".join((pending.draft.action, pending.draft.stakes)).lower()
    kept = _unseen(planned, pending)
    return planned.veiling(
        tuple(name for name in planned.entry.unseen if name in kept or name.lower() not in shown)
    )


def _players(planned: Planned) -> tuple[str, ...]:
    """Who must agree to the terms: the actor's player, and an opponent's."""
    teams = planned.setup.teams
    involved = (*teams["actor"].front[:1], *teams["opponent"].members)
    players = tuple({fold(c.player): c.player for c in involved if c.player}.values())
    # A blind roll has no terms to agree to, and a second name would give away who opposes it.
    return players[:1] if planned.entry.blind else players


def _roll_or_confirm(
    transaction: Transaction, planned: Planned, audience: Audience, proposer: str
) -> None:
    others = tuple(player for player in _players(planned) if fold(player) != fold(proposer))
    if others:
        _open(transaction, planned, None if audience is None else (*audience, *others), others)
    else:
        roll_check(transaction, planned, audience, planned.setup.draft.faces)


def _open(
    transaction: Transaction, planned: Planned, audience: Audience, players: tuple[str, ...] | None
) -> None:
    """Put terms to the players who must agree, or with None, propose them to the GM."""
    entry = transaction.stamped(planned.entry.but(kind="call", audience=audience))
    pending = Pending(
        id=transaction.new_id(),
        stage="proposal" if players is None else "call",
        revision=transaction.id,
        entry=entry,
        waiting_on=players or (),
        draft=planned.setup.draft,
        can_ante=_can_ante(planned),
    )
    transaction.put(pending)
    transaction.log_entry(entry)


def _can_ante(planned: Planned) -> bool:
    if planned.entry.blind:
        return False
    try:
        planned.setup.ruleset.raise_ante(planned.setup.terms)
    except Refusal:
        return False
    return True


def _replan(transaction: Transaction, draft: Draft) -> Planned:
    try:
        return plan_check(draft, transaction.gm_view)
    except Refusal:
        if transaction.sees_all:
            raise
        # The cause may name something hidden.
        raise Refusal("The rules do not allow these terms. Ask the GM to look at them.") from None


def _unseen(planned: Planned, pending: Pending) -> tuple[str, ...]:
    """Hidden names that take part or that the GM wrote, but none that a player merely typed."""
    taking_part = [c.name for team in planned.setup.teams.values() for c in team.members]
    return tuple(n for n in planned.entry.unseen if n in (*taking_part, *pending.entry.unseen))


def _revise(transaction: Transaction, pending: Pending, draft: Draft, news: str) -> None:
    """New terms, which everyone involved must agree to afresh."""
    planned = _replan(transaction, draft)
    entry = pending.entry.but(
        roll=planned.entry.roll, details=planned.entry.details, unseen=_unseen(planned, pending)
    )
    transaction.put(
        pending.but(
            entry=entry,
            draft=draft,
            revision=transaction.id,
            waiting_on=_players(planned) if pending.stage == "call" else (),
            can_ante=_can_ante(planned),
        )
    )
    _tell(
        transaction, pending.but(entry=entry.but(audience=GM_ONLY) if entry.blind else entry), news
    )


def _tell(transaction: Transaction, pending: Pending, news: str, who: str = "") -> None:
    entry = pending.entry
    transaction.log_line("call", news, entry.audience, who=who or entry.who, unseen=entry.unseen)


def _argued(pending: Pending) -> Pick:
    return Pick(
        name=pending.argued, relevance=pending.argued_relevance, theirs=bool(pending.argued_by)
    )


def _called(transaction: Transaction, command: Answer) -> tuple[Pending, Draft]:
    pending = answered(transaction, command)
    if pending.draft is None:
        raise Refusal(_FALLEN)
    if pending.entry.blind and not transaction.seat.is_gm:
        raise Refusal(BLIND_TERMS)
    return pending, pending.draft


def _terms(entry: Entry) -> object:
    """What was agreed to, which does not include who may read it."""
    assert entry.roll
    factors = tuple(factor.but(hidden=False) for factor in entry.roll.factors)
    risks = tuple(detail for detail in entry.details if not detail.is_for_gm)
    return entry.roll.but(factors=factors, private_marked=True), risks


@handle.register
def accept(command: Accept, transaction: Transaction) -> None:
    pending = answered(transaction, command)
    draft = pending.draft
    if draft is None:
        if command.dice:
            raise Refusal("The dice have already fallen. /accept alone takes the default.")
        take_default(transaction, pending)
        return
    if pending.argued:
        if not transaction.seat.is_gm:
            raise Refusal(f"The GM has yet to rule on {pending.argued}.")
        pick = _argued(pending)
        news = f"{pick.name} counts" + (f" for {pending.argued_by}" if pick.theirs else "")
        _revise(transaction, pending.but(argued="", argued_by=""), draft.with_pick(pick), news)
        return
    planned = _replan(transaction, draft)
    if not draft.blind and _terms(planned.entry) != _terms(pending.entry):
        _revise(transaction, pending, planned.setup.draft, "the terms have changed")
        transaction.notice = "The terms have changed since the call. Look again, then roll."
        return
    others = tuple(
        player for player in pending.waiting_on if not transaction.seat.is_among([player])
    )
    if others and not transaction.seat.is_gm:
        if command.dice:
            raise Refusal(f"{listed(others)} must agree to the terms before any dice are rolled.")
        transaction.put(pending.but(waiting_on=others))
        _tell(
            transaction, pending, f"{transaction.seat.name} agrees, and waits for {listed(others)}"
        )
        return
    transaction.remove(pending)
    planned = planned.veiling(_unseen(planned, pending))
    if pending.stage == "proposal" and not command.dice:
        _roll_or_confirm(transaction, planned, pending.entry.audience, pending.entry.author)
    else:
        roll_check(transaction, planned, pending.entry.audience, command.dice or draft.faces)


@handle.register
def refuse(command: Refuse, transaction: Transaction) -> None:
    pending = still_waiting(transaction, command.pending)
    if not _is_proposal_by(pending, transaction):
        answered(transaction, command)
    if pending.draft is None:
        raise Refusal("The dice have fallen. Make the choice, or have the GM /void the roll.")
    if pending.argued and transaction.seat.is_gm:
        argued, news = _argued(pending), "does not help here"
        if argued.but(relevance="loose") in pending.draft.picks:
            news = "counts, but is not extremely relevant"
        else:
            with suppress(Refusal):  # terms that can no longer be rolled set no precedent
                declined = argued.but(relevance="none")
                keep_ruling(transaction, _replan(transaction, pending.draft), declined)
        transaction.put(pending.but(argued="", argued_by="", revision=transaction.id))
        _tell(transaction, pending, f"{pending.argued} {news}", pending.argued_by)
        return
    transaction.remove(pending)
    _tell(transaction, pending, f"no roll for “{pending.entry.text or 'the check'}”")


@handle.register
def raise_ante(command: RaiseAnte, transaction: Transaction) -> None:
    pending, draft = _called(transaction, command)
    setup = _replan(transaction, draft).setup
    raised = setup.ruleset.raise_ante(setup.terms)
    news = f"{transaction.seat.name} raises the ante to {listed(raised.values())}"
    _revise(transaction, pending, draft.but(answers=draft.answers | raised), news)


@handle.register
def toggle_stunt(command: ToggleStunt, transaction: Transaction) -> None:
    pending, draft = _called(transaction, command)
    if not transaction.seat.is_gm:
        transaction.own_character(draft.actor)
    stunt = command.stunt
    if not stunt.name:
        raise Refusal("Name the stunt, such as disarm.")
    if len(draft.stunts) >= MOST_TERMS:
        raise Refusal(f"A roll can have at most {MOST_TERMS} stunts.")
    if stunt.cost is not None and not transaction.seat.is_gm:
        raise Refusal("Only the GM can price a stunt.")
    others = tuple(other for other in draft.stunts if fold(other.name) != fold(stunt.name))
    if others != draft.stunts:
        _revise(transaction, pending, draft.but(stunts=others), f"drops the stunt {stunt.name}")
    else:
        _revise(
            transaction, pending, draft.but(stunts=(*others, stunt)), f"adds the stunt {stunt.name}"
        )


def _arguing(transaction: Transaction, draft: Draft, theirs: bool) -> Character:
    """A player argues for their own character. The GM argues for the side that they chose."""
    sides = (*draft.opponents, draft.actor) if theirs else (draft.actor, *draft.opponents)
    own = {character.id for character in transaction.view.own_characters}
    if transaction.seat.is_gm:
        return transaction.find(Character, sides[0])
    return transaction.own_character(next((id for id in sides if id in own), draft.actor))


@handle.register
def argue(command: Argue, transaction: Transaction) -> None:
    pending, draft = _called(transaction, command)
    if draft.blind:
        raise Refusal("An argument would show players the terms. Call the roll again with +SKILL.")
    character = _arguing(transaction, draft, command.pick.theirs)
    defending = character.id != draft.actor
    if defending and character.npc:
        raise Refusal(f"{character.name} is an NPC. Call the roll again with -SKILL.")
    name = Team(character.name, (character,)).holding(command.pick.name).trait.name
    # No system weighs how relevant an opposing skill is.
    extreme = command.pick.relevance == "extreme" and not defending
    pending = pending.but(
        argued=name,
        argued_relevance="extreme" if extreme else "loose",
        argued_by=character.name if defending else "",
        revision=transaction.id,
    )
    if _argued(pending) in draft.picks:
        raise Refusal(f"{name} already counts.")
    transaction.put(pending)
    news = f"argues that {name} is {'extremely ' if extreme else ''}relevant"
    _tell(transaction, pending, news, pending.argued_by)
