"""The party pane's actions, on the chosen sheet or a part of it: a track, a skill, an item."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed
from nkr_tui.game.characters import TRAIT_KINDS, Character, Holder, Stash, Trait, TraitKind
from nkr_tui.game.commands.sheets import DropTrait, MoveTrack, PutTraits, Rest, UseItems
from nkr_tui.game.draft import Draft, Pick
from nkr_tui.game.items import require_spender, stash_of
from nkr_tui.game.sheets import HIGHEST_RANK, PLAYERS_TRAITS, write_trait
from nkr_tui.game.tracks import Gauge, gauges
from nkr_tui.journal.sheet_wording import gauge_words
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.check.questions import ask_action
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.forms import encounters, items, sheets
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.ruleset import Ruleset

PARTY = ActionGroup[SeatSession]("party", "Party")


class Held(NamedTuple):
    holder: Holder
    kind: TraitKind
    trait: Trait

    @property
    def text(self) -> str:
        return write_trait(self.trait, self.kind)

    @property
    def id(self) -> str:
        """The same for as long as it is on the sheet. Two items can differ by their bonus alone."""
        twins = (
            self.kind == "items" and sum(it.name == self.trait.name for it in self.holder.items) > 1
        )
        return f"{self.kind} {self.trait.name}{f' {self.trait.value}' * twins}"

    def changed(self, **changes: object) -> PutTraits:
        trait = Trait.model_validate(dict(self.trait) | changes)
        return PutTraits(character=self.holder.id, kind=self.kind, traits=(trait,))


class Tracked(NamedTuple):
    holder: Character
    gauge: Gauge

    @property
    def text(self) -> str:
        return gauge_words(self.gauge)

    @property
    def id(self) -> str:
        return f"track {self.gauge.name}"


CursorPart = Held | Tracked


def held_traits(holder: Holder) -> list[Held]:
    if isinstance(holder, Stash):
        return [Held(holder, "items", item) for item in holder.items]
    return [Held(holder, kind, it) for kind in TRAIT_KINDS for it in holder.traits(kind)]


def tracked(holder: Holder, ruleset: Ruleset) -> list[Tracked]:
    if isinstance(holder, Stash):
        return []
    return [Tracked(holder, gauge) for gauge in gauges(holder, ruleset)]


def parts(holder: Holder, ruleset: Ruleset) -> list[CursorPart]:
    """What the cursor can rest on. `session.trait` is a place in this list."""
    return [*tracked(holder, ruleset), *held_traits(holder)]


def characters(session: SeatSession) -> list[Character]:
    view = session.view
    if session.showing_cast:
        return [character for character in view.characters if character.npc or character.retired]
    return sorted(view.party, key=lambda character: character not in view.own_characters)


def holders(session: SeatSession) -> list[Holder]:
    """What the pane lists: the characters, and the stash while anything is in it."""
    stash = stash_of(session.view)
    return [*characters(session), *([stash] if stash.items and not session.showing_cast else [])]


def chosen(session: SeatSession) -> Holder | None:
    state, id = session.view.state, session.cursors["party"]
    return state.get(Character, id) or state.get(Stash, id)


def _chosen_parts(session: SeatSession) -> list[CursorPart]:
    holder = chosen(session)
    return parts(holder, session.view.ruleset()) if holder else []


def point_at(session: SeatSession, holder: str, part: CursorPart | None = None) -> None:
    """The part is found again by its id, since its place may have changed since it was listed."""
    session.cursors["party"], session.trait = holder, None
    if part:
        ids = [it.id for it in _chosen_parts(session)]
        if part.id not in ids:
            raise Refusal(f"{part.text} is no longer there.")
        session.trait = ids.index(part.id)


def step(session: SeatSession, steps: int) -> None:
    """Go to the next or the last part. Past the ends, none is chosen."""
    places = [None, *range(len(_chosen_parts(session)))]
    here = places.index(session.trait) if session.trait in places else 0
    session.trait = places[(here + steps) % len(places)]


def advice(session: SeatSession) -> str:
    found = _chosen_parts(session)
    track = "a track, " if found and isinstance(found[0], Tracked) else ""
    return f"↑↓ choose a character, ←→ {track}a skill or an item." if found else ""


def _holder(session: SeatSession) -> Holder:
    holder = chosen(session)
    if not holder:
        raise Refusal("There is no one here yet.")
    if not session.is_gm:
        require_spender(session.view, holder)
    return holder


def _character(session: SeatSession) -> Character:
    if not isinstance(holder := _holder(session), Character):
        raise Refusal("The stash only holds items. Choose one with ← and →.")
    return holder


def _added_to(session: SeatSession) -> Holder:
    return _holder(session) if session.is_gm else _character(session)


def _chosen_part(session: SeatSession) -> CursorPart | None:
    found = _chosen_parts(session)
    return (
        found[session.trait] if session.trait is not None and session.trait < len(found) else None
    )


def _part(session: SeatSession) -> CursorPart:
    _holder(session)
    if not (part := _chosen_part(session)):
        raise Refusal("Choose a skill or an item first, with ← and →.")
    return part


def _held(session: SeatSession) -> Held:
    if not isinstance(held := _part(session), Held):
        raise Refusal("That is not for a track.")
    return held


def _of_kind(*kinds: TraitKind) -> Callable[[SeatSession], Held]:
    def needs(session: SeatSession) -> Held:
        if (held := _held(session)).kind not in kinds:
            raise Refusal(f"That is for {listed(kinds)} only.")
        return held

    return needs


def _removable(session: SeatSession) -> Held:
    return _held(session) if session.is_gm else _of_kind(*PLAYERS_TRAITS)(session)


def _movable(session: SeatSession) -> CursorPart:
    """With nothing chosen, it is the sheet's first track."""
    first = tracked(_holder(session), session.view.ruleset()) if session.trait is None else []
    part = first[0] if first else _part(session)
    if not (session.is_gm or (isinstance(part, Tracked) and part.gauge.track.players)):
        raise Refusal("Only the GM can change that.")
    if isinstance(part, Held) and part.kind == "stats":
        raise Refusal("A stat has no rank.")
    return part


def _on_sheet(word: str) -> Callable[[SeatSession], str]:
    return lambda session: word if session.trait is None else ""


def _use_footer(session: SeatSession) -> str:
    if isinstance(_chosen_part(session), Tracked):
        return "" if PARTY["more"].why_not(session) else "Change"
    return "" if PARTY["edit"].why_not(session) else "Build check"


@PARTY.action(
    "enter",
    "Build a check for the chosen character and skill; on a track, change it by any amount",
    _use_footer,
    "players",
)
def use(session: SeatSession) -> object:
    if not chosen(session):
        return new(session)
    character, part = _character(session), _chosen_part(session)
    if isinstance(part, Tracked):
        _movable(session)
        return sheets.track_form(character, part.gauge)
    picks = (Pick(name=part.trait.name),) if part and part.kind != "conditions" else ()
    session.trait = None
    session.build(Draft(actor=character.id, action=character.intent, picks=picks))
    return None


@PARTY.action("e", "Edit the sheet", _on_sheet("Edit"), "players", _character)
def edit(session: SeatSession, character: Character) -> object:
    return sheets.sheet_form(session, character)


@PARTY.action("a", "Add skills, stats, items or conditions", _on_sheet("Add"), "players", _added_to)
def add(session: SeatSession, holder: Holder) -> object:
    if isinstance(holder, Stash):
        return items.stash_form(session.view)
    return sheets.traits_form(session, holder)


@PARTY.action("n", "Make a character", _on_sheet("New character"), "players")
def new(session: SeatSession) -> object:
    return (sheets.npc_form if session.showing_cast else sheets.creation_form)(session.view)


def _move_footer(sign: str) -> Callable[[SeatSession], str]:
    def footer(session: SeatSession) -> str:
        try:
            part = _movable(session)
        except Refusal:
            return ""
        if isinstance(part, Tracked):
            return f"{part.gauge.name} {sign}1"
        if part.trait.count:
            return "One more" if sign == "+" else "One fewer"
        return ("Rank" if part.kind == "skills" else "Bonus") if sign == "+" else ""

    return footer


@PARTY.action(
    "+ =", "Raise the chosen track, rank, count or bonus", _move_footer("+"), "players", _movable
)
def more(session: SeatSession, part: CursorPart, steps: int = 1) -> object:
    if isinstance(part, Tracked):
        return MoveTrack(character=part.holder.id, track=part.gauge.name, by=steps)
    if part.trait.count:
        one = (part.trait.but(count=1),)
        return part.changed(count=1) if steps > 0 else UseItems(holder=part.holder.id, items=one)
    value = part.trait.value + steps
    return part.changed(value=min(max(value, 1), HIGHEST_RANK) if part.kind == "skills" else value)


@PARTY.action(
    "-", "Lower the chosen track, rank, count or bonus", _move_footer("−"), "players", _movable
)
def less(session: SeatSession, part: CursorPart) -> object:
    return more(session, part, -1)


@PARTY.action("S", "Spend or use up the chosen item", "Use", "players", _of_kind("items"))
def spend(session: SeatSession, held: Held) -> object:
    return items.use_form(held.holder, held.trait)


@PARTY.action(
    "p", "Pass the chosen item to someone, or to the stash", "Give", "players", _of_kind("items")
)
def give(session: SeatSession, held: Held) -> object:
    return items.give_dialog(session.view, held.holder, held.trait)


@PARTY.action(
    "*", "Make the chosen skill legendary, or ordinary", "Legendary", needs=_of_kind("skills")
)
def legend(session: SeatSession, held: Held) -> object:
    return held.changed(legendary=not held.trait.legendary)


@PARTY.action(
    "x delete", "Remove the chosen skill, item or condition", "Remove", "players", _removable
)
def drop(session: SeatSession, held: Held, too_broad: bool = False) -> object:
    session.trait = None
    if held.kind == "items":
        return UseItems(holder=held.holder.id, items=(held.trait,), dropped=True)
    return DropTrait(
        character=held.holder.id, kind=held.kind, name=held.trait.name, too_broad=too_broad
    )


@PARTY.action(
    "b", "Turn the chosen skill down as too broad", "Too broad", needs=_of_kind("skills", "stats")
)
def veto(session: SeatSession, held: Held) -> object:
    return drop(session, held, too_broad=True)


@PARTY.action(
    "g", "Who is good at this? Rank the party's skills for an action", _on_sheet("Who's good?")
)
def who_is_good(session: SeatSession) -> object:
    return ask_action(session, Draft())


@PARTY.action("i", "Declare what the character wants to do", users="players")
def intend(session: SeatSession) -> object:
    return encounters.intent_dialog(session.view, chosen(session))


@PARTY.action("d", "Roll harm for the character", needs=_character)
def harm(session: SeatSession, character: Character) -> None:
    session.build(Draft(purpose="harm", actor=character.id))


@PARTY.action(
    "c",
    "Switch between the party and the cast, with the retired",
    lambda session: _on_sheet("Party" if session.showing_cast else "Cast")(session),
)
def cast(session: SeatSession) -> None:
    session.showing_cast, session.trait = not session.showing_cast, None


@PARTY.action("s", "Rest: recover from harm, and on tracks", _on_sheet("Rest"), needs=_character)
def rest(session: SeatSession, character: Character) -> object:
    options = [
        Option("The whole party", Rest),
        Option(character.name, partial(Rest, character=character.id)),
    ]
    return Picker("Who rests?", options)
