"""One seat's part of the state, and finding things in it by name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from nkr_tui.book.pages import BookEdit, BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import by_name, clean_name, find, fold
from nkr_tui.game.book_entities import BookChange, Handout, Pin
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import (
    PARTY,
    Campaign,
    Clock,
    Encounter,
    EncounterModifier,
    RulesetCopy,
    SavedCheck,
    SavedTable,
    Session,
)
from nkr_tui.game.pending import Pending
from nkr_tui.game.private_encounters import insiders
from nkr_tui.game.seats import Audience, Presence, Seat
from nkr_tui.game.state import State
from nkr_tui.rules.loading import saved_ruleset
from nkr_tui.rules.oracle import gradient
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.tables import RandomTable

if TYPE_CHECKING:
    from nkr_tui.book.book import Book

GetBook = Callable[[], "Book"]


def book_of(edits: Iterable[BookEdit]) -> "Book":
    from nkr_tui.book.book import Book  # a launch does not need its indexes

    return Book(edits)


@cache
def _empty_book() -> "Book":
    return book_of(())


def book_file_names(state: State) -> list[str]:
    changes = sorted(state.all(BookChange), key=lambda change: int(change.id))
    return [name for change in changes for name in change.files]


@dataclass(frozen=True)
class View:
    seat: Seat
    state: State
    people: tuple[Presence, ...] = ()
    # With no campaign there is no cast, so any name stands for an ordinary stranger.
    strangers: bool = False
    # It is called only if the book is needed, since that may have to be read from disk.
    get_book: GetBook = _empty_book

    @property
    def campaign(self) -> Campaign:
        return self.state.campaign

    @cached_property
    def session(self) -> Session | None:
        return max(self.state.all(Session), key=lambda session: session.number, default=None)

    def ruleset(self, name: str = "") -> Ruleset:
        copy = self.state.get(RulesetCopy, name or self.campaign.ruleset)
        if copy is None:
            raise Refusal("That ruleset is not in this campaign. /rules lists those that are.")
        return saved_ruleset(copy.source)

    @cached_property
    def ruleset_names(self) -> list[str]:
        return [copy.id for copy in self.state.all(RulesetCopy)]

    def find_ruleset(self, typed: str) -> str:
        if typed not in self.ruleset_names:
            for name in self.ruleset_names:
                if fold(self.ruleset(name).name) == fold(typed):
                    return name
        return find(typed, self.ruleset_names, "There is no ruleset")

    @cached_property
    def characters(self) -> list[Character]:
        """The party first, so that a PC wins over a hidden NPC of the same name."""
        return sorted(self.state.all(Character), key=lambda c: (c.retired, c.npc, fold(c.name)))

    @cached_property
    def by_name(self) -> dict[str, Character]:
        return by_name(self.characters, lambda character: character.name)

    @cached_property
    def active(self) -> list[Character]:
        return [character for character in self.characters if not character.retired]

    @cached_property
    def party(self) -> list[Character]:
        party = (it for it in self.state.all(Character) if not (it.npc or it.retired))
        return sorted(party, key=lambda character: fold(character.name))

    @cached_property
    def own_characters(self) -> list[Character]:
        """The living first."""
        own = (character for character in self.party if self.seat.is_among([character.player]))
        return sorted(own, key=lambda character: character.harm == "dead")

    def character(self, id: str) -> Character:
        if found := self.state.get(Character, id):
            return found
        if self.strangers:
            return Character(id=id, name=id, npc=True)
        raise Refusal("That character is no longer here.")

    def find_character(self, typed: str) -> Character:
        if self.strangers and typed:
            return self.character(clean_name(typed))
        whole = self.by_name.get(typed) or self.by_name.get(fold(typed))
        return whole or find(typed, self.active, "There is no one called", lambda c: c.name)

    @cached_property
    def encounters(self) -> list[Encounter]:
        return sorted(
            self.state.all(Encounter),
            key=lambda encounter: (encounter.prepared, fold(encounter.title)),
        )

    @property
    def live_encounter(self) -> Encounter | None:
        """For a seat that is outside the private one in play, any other that is open."""
        live = self.state.get(Encounter, self.campaign.scene)
        if live or not self.campaign.scene:
            return live
        return next((it for it in self.encounters if not it.prepared), None)

    @property
    def public_encounter(self) -> Encounter | None:
        """The one in play, unless that is private. A new PC joins it."""
        live = self.live_encounter
        return None if live and live.private else live

    @property
    def encounter(self) -> Encounter | None:
        """The encounter that this seat is looking at, and that its commands go to."""
        if self.own_characters:
            return self.encounter_of(self.own_characters[0].id)
        return self.state.get(Encounter, self.campaign.prep) or self.live_encounter

    def encounter_of(self, character: str) -> Encounter | None:
        """The open encounter that someone is in, else the one in play if they may hear it."""
        live = self.live_encounter
        for encounter in (live, *self.encounters):
            if encounter and not encounter.prepared and encounter.side_of(character):
                return encounter
        sheet = self.state.get(Character, character)
        return self.public_encounter if sheet and not sheet.npc else live

    def speaker(self, actor: str = "") -> str:
        """Who acts. With no one given, a player speaks as their own character."""
        return actor or next((it.id for it in self.own_characters), "")

    def heard_by(self, actor: str = "") -> Audience:
        """Who hears what is said or rolled in the open."""
        return insiders(self.encounter_of(self.speaker(actor)), self.state)

    def sides(self, encounter: Encounter | None) -> dict[str, list[Character]]:
        """Those who are beaten, while their side fights on, are listed apart from it."""
        if not encounter:
            return {}
        sides: dict[str, list[Character]] = {PARTY: []}
        for member in encounter.members:
            character, side = self.state.get(Character, member.id), member.side
            if member.id in encounter.beaten_members and side not in encounter.beaten:
                side = f"{side} (beaten)"
            if character and not character.retired:
                sides.setdefault(side, []).append(character)
        return {side: members for side, members in sides.items() if members}

    def present(self, encounter: Encounter | None) -> list[Character]:
        """Everyone in an encounter, side by side."""
        return [character for members in self.sides(encounter).values() for character in members]

    def spotlight(self, encounter: Encounter | None) -> Character | None:
        """Whoever in the party has gone longest without acting."""
        present = [
            c for c in self.party if c.standing and (not encounter or encounter.side_of(c.id))
        ]
        return min(present, key=lambda c: c.acted) if len(present) > 1 else None

    def modifiers(self, encounter: Encounter | None) -> list[EncounterModifier]:
        here = (
            m
            for m in self.state.all(EncounterModifier)
            if m.scene == (encounter.id if encounter else "")
        )
        return sorted(here, key=lambda modifier: fold(modifier.name))

    def clocks(self, encounter: Encounter | None) -> list[Clock]:
        here = (
            c for c in self.state.all(Clock) if c.scene in ("", encounter.id if encounter else "")
        )
        return sorted(here, key=lambda clock: fold(clock.name))

    @cached_property
    def tables(self) -> tuple[RandomTable, ...]:
        saved = [saved.table for saved in self.state.all(SavedTable)]
        built_in = [] if self.state.get(SavedTable, "gradient") else [gradient()]
        return tuple(sorted((*saved, *built_in), key=lambda table: fold(table.name)))

    @cached_property
    def drawable_tables(self) -> tuple[RandomTable, ...]:
        """The saved tables, and then the book's."""
        clashes = any(self.book.page_of_table(table.name) for table in self.tables)
        renamed = (it.but(name=self.book_table_name(it.name)) for it in self.book.tables)
        return (*self.tables, *(renamed if clashes else self.book.tables))

    def book_table_name(self, name: str) -> str:
        """A table of the book gives way to a saved one of the same name."""
        return f"{name} (book)" if any(fold(it.name) == fold(name) for it in self.tables) else name

    @cached_property
    def book(self) -> "Book":
        return self.get_book()

    def page(self, id: str) -> BookPage:
        return self.book.page(id)

    @property
    def place(self) -> BookPage | None:
        """The page of the encounter that this seat is looking at."""
        here = self.encounter
        return self.book.pages.get(here.page) if here and here.page else None

    @cached_property
    def pins(self) -> list[Pin]:
        return sorted(self.state.all(Pin), key=lambda pin: int(pin.id))

    @cached_property
    def handouts(self) -> list[Handout]:
        """The latest of each page, newest first."""
        in_order = sorted(self.state.all(Handout), key=lambda handout: int(handout.id))
        return sorted({it.page: it for it in in_order}.values(), key=lambda it: -int(it.id))

    @cached_property
    def saved_checks(self) -> list[SavedCheck]:
        return sorted(self.state.all(SavedCheck), key=lambda saved: fold(saved.name))

    @cached_property
    def pending(self) -> list[Pending]:
        """What waits for this seat first, and then the newest first."""
        return sorted(self.state.all(Pending), key=lambda p: (not self.awaited(p), -p.entry.id))

    @property
    def first_awaited(self) -> Pending | None:
        return next(filter(self.awaited, self.pending), None)

    def awaited(self, pending: Pending) -> bool:
        return pending.needs_gm if self.seat.is_gm else self.seat.is_among(pending.waiting_on)

    @cached_property
    def listeners(self) -> dict[str, tuple[str, ...]]:
        """Each name that can be whispered to, and the players that it reaches."""
        seated = [person for person in self.people if person.role != "spectator"]
        names: Iterable[tuple[str, tuple[str, ...]]] = (
            ("GM", ()),
            *((p.name, () if p.is_gm else (p.name,)) for p in seated),
            *((c.player, (c.player,)) for c in self.party if c.player),
            *((c.name, (c.player or c.name,)) for c in self.party),
        )
        listeners: dict[str, tuple[str, ...]] = {}
        spelling: dict[str, str] = {}
        for name, reached in names:
            name = spelling.setdefault(fold(name), name)
            both = (*listeners.get(name, ()), *reached) if name != "GM" else ()
            listeners[name] = tuple({fold(player): player for player in both}.values())
        return listeners
