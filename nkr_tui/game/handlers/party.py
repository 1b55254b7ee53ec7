"""Making and editing characters."""

from collections.abc import Iterable

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, fold, listed
from nkr_tui.game.characters import Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import AddCharacter, DropTrait, EditSheet, PutTraits, Rest, Sheet
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.encounters import join_encounter
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.sheets import character_from, filled_in, with_traits, with_values, write_trait

PLAYERS_KEYS = ("name", "notes")
PLAYERS_TRAITS: tuple[TraitKind, ...] = ("skills", "stats")


def _check_rights(transaction: Transaction, keys: tuple[str, ...]) -> None:
    for key in keys:
        if not transaction.seat.is_gm and key not in (*PLAYERS_KEYS, *PLAYERS_TRAITS):
            raise Refusal(f"Only the GM can change {key}. Your name, skills and notes are yours.")


def _check_ranks(
    transaction: Transaction, skills: Iterable[Trait], held: Iterable[Trait] = ()
) -> None:
    """What a skill is worth is the GM's to say, unless the table is trusting."""
    raised = any((s.value > 1 or s.legendary) and s not in held for s in skills)
    if raised and not (transaction.seat.is_gm or transaction.state.campaign.trust):
        raise Refusal("Only the GM can give a skill a rank, or make it legendary.")


def _check_name_is_free(transaction: Transaction, character: Character) -> None:
    # Against the sender's own view, so that the error cannot give away a hidden NPC.
    players = {fold(p.name) for p in transaction.view.people} | {
        fold(c.player) for c in transaction.view.party
    }
    if not transaction.seat.is_gm and fold(character.name) in players - {
        fold(transaction.seat.name)
    }:
        raise Refusal(f"{character.name} is someone else at this table. Choose another name.")
    holder = transaction.view.by_name.get(fold(character.name))
    if holder and holder.id != character.id:
        retired = f" /set {holder.name} retired=no brings them back." if holder.retired else ""
        raise Refusal(f"There is already someone called {holder.name}.{retired}")


def new_character(transaction: Transaction, sheet: Sheet) -> Character:
    character = character_from(sheet, transaction.new_id())
    _check_name_is_free(transaction, character)
    return character


@handle.register
def add_character(command: AddCharacter, transaction: Transaction) -> None:
    sheet = command.sheet
    _check_rights(transaction, (*sheet.values, *sheet.traits, *(["NPCs"] if sheet.npc else [])))
    _check_ranks(transaction, sheet.traits.get("skills", ()))
    if any(character.harm != "dead" for character in transaction.view.own_characters):
        raise Refusal("You already have a character. The GM can add another for you.")
    known = transaction.view.by_name.get(fold(sheet.name))
    encounter = transaction.view.encounter if sheet.npc else transaction.view.live_encounter
    if known and known.npc and sheet.npc and encounter and not encounter.side_of(known.id):
        # Naming one of the cast brings them into this encounter.
        character = filled_in(transaction.find(Character, known.id).but(retired=False), sheet)
    else:
        character = new_character(transaction, sheet)
    if not transaction.seat.is_gm:
        character = character.but(player=transaction.seat.name)
    transaction.put(character)
    if encounter:
        character = join_encounter(transaction, character, encounter, sheet.values.get("side", ""))
    joins = "join" if character.count > 1 else "joins"
    if not sheet.npc:
        skills = ", ".join(write_trait(skill, "skills") for skill in character.skills)
        transaction.log_change(
            f"{character.name} joins the party{skills and f': {skills}'}", public=True
        )
    elif encounter:
        public = not (encounter.prepared or character.secret)
        transaction.log_change(f"{character.title} {joins} {encounter.title}", public)
    else:
        transaction.log_change(f"{character.title} {joins} the cast", public=False)


@handle.register
def edit_sheet(command: EditSheet, transaction: Transaction) -> None:
    before = transaction.own_character(command.character)
    _check_rights(transaction, (*command.values, *command.traits))
    values = dict(command.values)
    side = values.pop("side", None)
    character = with_values(before, values)
    if "name" in values:
        _check_name_is_free(transaction, character)
    for kind, traits in command.traits.items():
        _check_ranks(transaction, traits, before.traits(kind))
        character = with_traits(character.but(**{kind: ()}), kind, traits)
    transaction.put(character)
    changed = [key for key in values if getattr(character, key) != getattr(before, key)]
    changes = [_change_words(key, character) for key in changed if key != "notes"]
    encounter = transaction.view.encounter
    if side is not None:
        if not encounter:
            raise Refusal("Sides belong to an encounter. /scene TITLE starts one.")
        character = join_encounter(transaction, character, encounter, side)
        changes.append(f"side {clean_name(side) or 'reset'}")
    public = [", ".join(changes)] if changes else []
    private: list[str] = []
    for kind in command.traits:
        words = _trait_changes(before, character, kind)
        (public if _in_plain_sight(character, kind) else private).extend(words)
    for_gm = tuple(Detail(text=words, hidden=True) for words in private)
    in_prep = side is not None and encounter and encounter.prepared
    if before.hidden and not character.secret:
        transaction.log_line("edit", f"{character.title} is revealed", details=for_gm)
    elif character.secret or in_prep or (private and not public):
        transaction.log_change(
            f"{before.name}: {'; '.join(public + private) or 'notes'}", public=False
        )
    elif public:
        transaction.log_line("edit", f"{before.name}: {'; '.join(public)}", details=for_gm)
    else:
        owner = (character.player,) if character.player else GM_ONLY
        transaction.log_line("edit", f"{before.name}: notes changed", owner)


def _trait_changes(before: Character, after: Character, kind: TraitKind) -> list[str]:
    old, new = before.traits(kind), after.traits(kind)
    kept = {fold(trait.name) for trait in new}
    words = []
    if gained := [write_trait(trait, kind) for trait in new if trait not in old]:
        words.append(f"{kind} {', '.join(gained)}")
    if lost := [trait.name for trait in old if fold(trait.name) not in kept]:
        words.append(f"loses {listed(lost)}")
    return words or ([f"{kind} reordered"] if new != old else [])


def _in_plain_sight(character: Character, kind: TraitKind) -> bool:
    """Whether players can read these traits, so that a change is not logged as a secret."""
    return not character.secret and (not character.npc or kind == "conditions")


def _change_words(key: str, after: Character) -> str:
    value = getattr(after, key)
    if isinstance(value, bool):
        return key if value else f"no longer {key}"
    if key == "name":
        return f"now called {value}"
    return f"{key} {value if value != '' else 'cleared'}"


@handle.register
def put_traits(command: PutTraits, transaction: Transaction) -> None:
    character = transaction.own_character(command.character)
    _check_rights(transaction, (command.kind,))
    _check_ranks(transaction, command.traits, character.skills)
    if not command.traits:
        raise Refusal(f"Name the {command.kind} to add.")
    transaction.put(with_traits(character, command.kind, command.traits))
    words = ", ".join(write_trait(trait, command.kind) for trait in command.traits)
    transaction.log_change(
        f"{character.name}'s {command.kind}: {words}", _in_plain_sight(character, command.kind)
    )


@handle.register
def drop_trait(command: DropTrait, transaction: Transaction) -> None:
    character = transaction.own_character(command.character)
    _check_rights(
        transaction, (command.kind, *(["what is too broad"] if command.too_broad else []))
    )
    kept = tuple(t for t in character.traits(command.kind) if fold(t.name) != fold(command.name))
    transaction.put(character.but(**{command.kind: kept}))
    if command.too_broad:
        text = f"{character.name}'s {command.name} is turned down as too broad"
    else:
        text = f"{character.name} loses {command.name}"
    transaction.log_change(text, _in_plain_sight(character, command.kind))


@handle.register
def rest(command: Rest, transaction: Transaction) -> None:
    resting = (
        [transaction.find(Character, command.character)]
        if command.character
        else transaction.gm_view.party
    )
    living = [character for character in resting if character.harm != "dead"]
    if not living:
        raise Refusal("There is no one alive to rest.")
    transaction.put(*(character.but(harm="unharmed", tally=0) for character in living))
    names = listed(character.name for character in living)
    transaction.log_change(f"Rested and recovered: {names}", not any(c.secret for c in living))
