"""Making and editing characters."""

from collections.abc import Iterable

from nkr_tui.common.plurals import possessive
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, fold, listed, signed
from nkr_tui.game.characters import Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import (
    AddCharacter,
    DropTrait,
    EditSheet,
    MoveTrack,
    PutTraits,
    Rest,
    Sheet,
)
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.items import gain_items
from nkr_tui.game.handlers.joining import join_encounter
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.sheet_keys import SheetKey, sheet_key, sheet_keys
from nkr_tui.game.sheets import (
    PLAYERS_TRAITS,
    character_from,
    filled_in,
    with_traits,
    with_values,
    write_trait,
)
from nkr_tui.game.tracks import change_track, gauge_of, moved_gauges, track_news, with_tracks_rested


def _check_rights(
    transaction: Transaction, keys: Iterable[str], others: Iterable[str] = ()
) -> None:
    """`keys` are those of /set. `others` are kinds of trait, or words for something else."""
    if transaction.seat.is_gm:
        return
    ruleset = transaction.view.ruleset()
    closed = [key for key in keys if key == "side" or not sheet_key(key, ruleset).players]
    if closed := closed + [other for other in others if other not in PLAYERS_TRAITS]:
        raise Refusal(f"Only the GM can change {closed[0]}. Your name, skills and notes are yours.")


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
        again = f" /set {holder.name} count={character.count} makes them a group of that many."
        hint = retired or again * (holder.npc and character.count > 1)
        raise Refusal(f"There is already someone called {holder.name}.{hint}")


def new_character(transaction: Transaction, sheet: Sheet) -> Character:
    character = character_from(sheet, transaction.new_id(), transaction.view.ruleset())
    _check_name_is_free(transaction, character)
    return character


@handle.register
def add_character(command: AddCharacter, transaction: Transaction) -> None:
    sheet = command.sheet
    _check_rights(transaction, sheet.values, (*sheet.traits, *(["NPCs"] if sheet.npc else [])))
    _check_ranks(transaction, sheet.traits.get("skills", ()))
    if any(character.harm != "dead" for character in transaction.view.own_characters):
        raise Refusal("You already have a character. The GM can add another for you.")
    known = transaction.view.by_name.get(fold(sheet.name))
    encounter = transaction.view.encounter if sheet.npc else transaction.view.public_encounter
    if known and known.npc and sheet.npc and encounter and not encounter.side_of(known.id):
        # Naming one of the cast brings them into this encounter.
        character = transaction.find(Character, known.id).but(retired=False)
        character = filled_in(character, sheet, transaction.view.ruleset())
    else:
        character = new_character(transaction, sheet)
    if not transaction.seat.is_gm:
        character = character.but(player=transaction.seat.name)
    transaction.put(character)
    if encounter:
        character = join_encounter(transaction, character, encounter, sheet.values.get("side", ""))
    if not sheet.npc:
        skills = ", ".join(write_trait(skill, "skills") for skill in character.skills)
        # A player can choose a track's size, so the GM must hear of it.
        sizes = (f"{it.name} {it.value}/{it.size}" for it in character.tracks if it.size)
        sheet_words = "; ".join(filter(None, (skills, ", ".join(sizes))))
        transaction.log_change(
            f"{character.name} joins the party{sheet_words and f': {sheet_words}'}", public=True
        )
    elif encounter:
        public = not (encounter.prepared or character.secret)
        transaction.log_change(f"{character.does('join')} {encounter.title}", public)
    else:
        transaction.log_change(f"{character.does('join')} the cast", public=False)


@handle.register
def edit_sheet(command: EditSheet, transaction: Transaction) -> None:
    before = transaction.own_character(command.character)
    _check_rights(transaction, command.values, command.traits)
    values, ruleset = dict(command.values), transaction.view.ruleset()
    side = values.pop("side", None)
    character = with_values(before, values, ruleset)
    if character.name != before.name:
        _check_name_is_free(transaction, character)
    for kind, traits in command.traits.items():
        _check_ranks(transaction, traits, before.traits(kind))
        character = with_traits(character.but(**{kind: ()}), kind, traits)
    transaction.put(character)
    changed = [key for key in sheet_keys(ruleset) if key.text(character) != key.text(before)]
    changes: list[str] = []
    private: list[str] = []
    for key in changed:
        if key.key != "notes":
            (private if key.added and character.npc else changes).append(
                _change_words(key, character)
            )
    if unused := [key.key for key in changed if not key.used and key.kind == "modifier"]:
        transaction.notice = f"Kept for one-roll contests. {ruleset.name} has no {listed(unused)}."
    encounter = transaction.view.encounter
    if side is not None:
        if not encounter:
            raise Refusal("Sides belong to an encounter. /scene TITLE starts one.")
        character = join_encounter(transaction, character, encounter, side)
        changes.append(f"side {clean_name(side) or 'reset'}")
    public = [", ".join(changes)] if changes else []
    for kind in command.traits:
        words = _trait_changes(before, character, kind)
        (public if _in_plain_sight(character, kind) else private).extend(words)
    in_prep = bool(side is not None and encounter and encounter.prepared)
    _log_edit(transaction, before, character, public, private, in_prep)


@handle.register
def move_track(command: MoveTrack, transaction: Transaction) -> None:
    before, ruleset = transaction.own_character(command.character), transaction.view.ruleset()
    old = gauge_of(before, ruleset, command.track)
    if not old:
        raise Refusal(f"{before.name} has no track called {command.track}.")
    _check_rights(transaction, [old.name])
    after = change_track(before, ruleset, old.name, command.by)
    if after == before:
        transaction.notice = f"Nothing changed: {before.name} has {old.text}."
        return
    transaction.put(after)
    if after.count < before.count:
        _log_edit(transaction, before, after, [f"1 of {before.count} lost"], [])
        return
    [(_, new)] = moved_gauges(before, after, ruleset)
    words = [f"{new.text} ({signed(new.value - old.value)})"]
    _log_edit(transaction, before, after, [] if after.npc else words, words if after.npc else [])


def _log_edit(
    transaction: Transaction,
    before: Character,
    after: Character,
    public: list[str],
    private: list[str],
    in_prep: bool = False,
) -> None:
    """`private` is for the GM alone. A fall is said first, so that a story can tell it alone."""
    news = track_news(before, after, transaction.view.ruleset())[0]
    fallen = after.harm in ("downed", "dead") and after.harm_word != before.harm_word
    if fallen:
        news.insert(0, after.is_now(after.harm_word))
        public = [words for words in public if words != f"harm {after.harm_word}"]
    secret = after.secret or in_prep or bool(private and not (public or news))
    public, private = (public + private, []) if secret else (public, private)
    fall = fallen or bool(after.out and not before.out)
    edits = [f"{before.name}: {'; '.join(public)}"] if public else []
    lines = [*news, *edits] if fall else [*edits, *news]
    if before.hidden and not after.secret:
        lines = [f"{after.title} {'are' if after.count > 1 else 'is'} revealed"]
    owner = (after.player,) if after.player else GM_ONLY
    transaction.log_line(
        "edit",
        lines[0] if lines else f"{before.name}: notes changed",
        GM_ONLY if secret else None if lines else owner,
        details=(
            *(Detail(text=line) for line in lines[1:]),
            *(Detail(text=words, hidden=True) for words in private),
        ),
        milestone="fall" if fall else "",
    )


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


def _change_words(key: SheetKey, after: Character) -> str:
    text = key.text(after)
    if key.kind == "flag":
        return key.key if text else f"no longer {key.key}"
    if key.key == "name":
        return f"now called {text}"
    return f"{key.key} {text or ('cleared' if key.added or key.kind == 'text' else 0)}"


@handle.register
def put_traits(command: PutTraits, transaction: Transaction) -> None:
    _check_rights(transaction, (), [command.kind])
    if not command.traits:
        raise Refusal(f"Name the {command.kind} to add.")
    if command.kind == "items":
        gain_items(transaction, command.character, command.traits)
        return
    character = transaction.own_character(command.character)
    _check_ranks(transaction, command.traits, character.skills)
    transaction.put(with_traits(character, command.kind, command.traits))
    words = ", ".join(write_trait(trait, command.kind) for trait in command.traits)
    transaction.log_change(
        f"{possessive(character.name)} {command.kind}: {words}",
        _in_plain_sight(character, command.kind),
    )


@handle.register
def drop_trait(command: DropTrait, transaction: Transaction) -> None:
    character = transaction.own_character(command.character)
    _check_rights(
        transaction, (), (command.kind, *(["what is too broad"] if command.too_broad else []))
    )
    kept = tuple(t for t in character.traits(command.kind) if fold(t.name) != fold(command.name))
    transaction.put(character.but(**{command.kind: kept}))
    if command.too_broad:
        text = f"{possessive(character.name)} {command.name} is turned down as too broad"
    else:
        text = f"{character.does('lose')} {command.name}"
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
    ruleset = transaction.view.ruleset()
    rested = [with_tracks_rested(character.unharmed(), ruleset) for character in living]
    transaction.put(*rested)
    details = (
        Detail(text=f"{after.name}: {', '.join(new.text for _, new in moved)}", hidden=after.npc)
        for before, after in zip(living, rested, strict=True)
        if (moved := moved_gauges(before, after, ruleset))
    )
    transaction.log_line(
        "edit",
        f"Rested and recovered: {listed(character.name for character in living)}",
        GM_ONLY if any(character.secret for character in living) else None,
        details=tuple(details),
    )
