"""One command's work in progress: its changes so far, and the entry that will show them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import singledispatch
from random import Random
from typing import Any

from nkr_tui.book.pages import BookEdit, BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.book_entities import BookChange
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.command import Command
from nkr_tui.game.entities import Campaign, Encounter
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import ROLLS, Entry, Kind
from nkr_tui.game.events import Change, Effect, Event, Log, apply, changes_between
from nkr_tui.game.pending import Pending
from nkr_tui.game.private_encounters import insiders, private_encounter_of
from nkr_tui.game.seats import GM, GM_ONLY, Audience
from nkr_tui.game.state import E, Key, State, key_of
from nkr_tui.game.view import GetBook, View

# Of text in one file of the book, so that reading one never holds up a key for long.
BOOK_FILE_CHARACTERS = 200_000
# These happen in an encounter. Any other entry is in one only if it changes what is there.
_ACTS = (*ROLLS, "say", "intent", "call", "choice", "read", "scene")


class Transaction:
    def __init__(
        self,
        view: View,
        state: State,
        log: Log,
        random: Random,
        now: float,
        id: int = 0,
        get_book: GetBook | None = None,
    ) -> None:
        self.view = view
        self.seat = view.seat
        self.log = log
        self.random = random
        self.now = now
        self.id = id or self._next_id()
        self.state = self._before = state
        self.notice = ""
        self.held: list[Effect] = []
        # The call, proposal or choice that the command answers.
        self.answering: Pending | None = None
        # The files of the book that must be on disk before the event is, by name.
        self.book_files: dict[str, BookEdit] = {}
        self._entry: Entry | None = None
        self.touched: dict[Key, None] = {}
        self._gm_view = view
        # A player who answers a call has no book, though its terms may name one of its tables.
        self._get_book = get_book or view.get_book
        # A GM who is showing the players' view has a GM's rights and a spectator's view.
        self.sees_all = view.state is state

    def _next_id(self) -> int:
        last = next(self.log.backwards(), None)
        # If the clock was set back, a step of one would let a player count the secrets between two.
        floor = last.entry.id + 2 + self.random.getrandbits(20) if last else 2
        clock = int(self.now * 1_000_000)
        return clock if last and clock > last.entry.id + 1 else max(clock, floor)

    @property
    def gm_view(self) -> View:
        """The state so far, with nothing hidden. Never word a player's refusal from this."""
        if self._gm_view.state is not self.state:
            self._gm_view = replace(self.view, seat=GM, state=self.state, get_book=self._get_book)
        return self._gm_view

    def new_id(self) -> str:
        return f"{self.random.getrandbits(48):012x}"

    def find(self, kind: type[E], id: str) -> E:
        """An entity that the sender can see, in full."""
        entity = self.state.get(kind, id)
        if entity is None or self.view.state.get(kind, id) is None:
            raise Refusal(f"That {kind.kind} is no longer here.")
        return entity

    def latest(self, entity: E) -> E:
        """As the changes so far have left it."""
        return self.state.get(type(entity), entity.id) or entity

    def own_character(self, id: str) -> Character:
        character = self.find(Character, id)
        if not (self.seat.is_gm or self.seat.is_among([character.player])):
            raise Refusal(f"{character.name} is not your character.")
        return character

    def put(self, *entities: Entity) -> None:
        self._update([(key_of(entity), entity) for entity in entities])

    def remove(self, *entities: Entity) -> None:
        self._update([(key_of(entity), None) for entity in entities])

    def _update(self, updates: list[tuple[Key, Entity | None]]) -> None:
        self.touched.update((key, None) for key, _ in updates)
        self.state = self.state.updated(updates)

    def apply(self, changes: Iterable[Change]) -> None:
        changes = list(changes)
        self.touched.update((change.key, None) for change in changes)
        self.state = apply(self.state, changes)

    def change_book(self, edit: BookEdit) -> None:
        parts: list[list[BookPage]] = [[]]
        size = 0
        for page in edit.pages:
            if parts[-1] and (size := size + len(page.text)) > BOOK_FILE_CHARACTERS:
                parts, size = [*parts, []], len(page.text)
            parts[-1].append(page)
        for pages in parts if edit.pages or edit.removed else ():
            removed = edit.removed if pages is parts[0] else ()
            self.book_files[self.new_id()] = BookEdit(pages=tuple(pages), removed=removed)
            self.put(BookChange(id=str(self.id), files=tuple(self.book_files)))

    def mark(self, entry_id: int, **marks: Any) -> None:
        self.put(self.state.mark(entry_id).but(**marks))

    def stamped(self, entry: Entry) -> Entry:
        """With when and where it happens, and who is there."""
        session, (scene, there) = self.gm_view.session, self._whereabouts(entry)
        return entry.but(
            id=self.id,
            at=self.now,
            author=self.seat.name,
            session=session.number if session else 1,
            scene=scene,
            insiders=there,
        )

    def _whereabouts(self, entry: Entry) -> tuple[str, Audience]:
        """The title of the encounter that an entry happens in, and its `insiders`."""
        earlier = self.answering
        if earlier and (earlier.choice or earlier.entry.insiders is not None):
            # The encounter may have ended since, or the GM have turned to another.
            return earlier.entry.scene, earlier.entry.insiders
        encounter = self._acted_in(entry) if entry.kind in _ACTS else self._changed_encounter()
        there = insiders(encounter, self.state)
        outsiders = [it for it in entry.audience or () if fold(it) not in map(fold, there or ())]
        if there is not None and outsiders:
            return "", (*there, *outsiders)
        return entry.scene or (encounter.title if encounter else ""), there

    def _acted_in(self, entry: Entry) -> Encounter | None:
        actor = entry.actor or (self.answering.entry.actor if self.answering else "")
        encounter = self.gm_view.encounter_of(self.view.speaker(actor))
        return encounter if self.seat.hears(insiders(encounter, self.state)) else None

    def _changed_encounter(self) -> Encounter | None:
        """A private one only if the change is to what is there, and not to the whole campaign."""
        touched = [self.state.at(key) or self._before.at(key) for key in self.touched]
        for entity in () if any(isinstance(it, Campaign) for it in touched) else touched:
            encounter = self.state.get(Encounter, getattr(entity, "scene", ""))
            if isinstance(entity, Character) and entity.npc:
                encounter = private_encounter_of(entity.id, self.state)
            if encounter and encounter.private:
                return encounter
        inside = [private_encounter_of(it.id, self.state) if it else None for it in touched]
        together = inside[0] if inside and all(it is inside[0] for it in inside) else None
        return together or self.gm_view.public_encounter

    def log_entry(self, entry: Entry) -> None:
        """A command has one entry. With none, nothing is saved."""
        self._entry = entry

    def log_line(self, kind: Kind, text: str, audience: Audience = None, **fields: Any) -> None:
        self.log_entry(Entry(kind=kind, text=text, audience=audience, **fields))

    def log_change(self, text: str, public: bool) -> None:
        """It is dropped, with a notice, if no entity has changed."""
        self.log_line("edit", text, None if public else GM_ONLY)

    def event(self) -> Event | None:
        if self._entry is None:
            return None
        changes = tuple(changes_between(self._before, self.state, self.touched))
        if self._entry.kind in ("edit", "mark") and not changes:
            self.notice = "Nothing changed."
            return None
        entry = self.stamped(self._entry)
        if entry.audience is None:
            entry = entry.but(audience=entry.insiders)
        return Event(entry=entry, changes=changes, held=tuple(self.held))


@singledispatch
def handle(command: Command, transaction: Transaction) -> None:
    raise Refusal("The table does not know that command.")
