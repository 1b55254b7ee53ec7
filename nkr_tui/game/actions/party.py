"""Making and editing characters."""

from collections.abc import Iterable

from nkr_tui.game.actions.scenes import join_scene
from nkr_tui.game.actions.turn import Turn, act
from nkr_tui.game.commands import AddCharacter, DropTrait, EditSheet, PutTraits, Rest, Sheet
from nkr_tui.game.entities import Character, Trait, TraitKind
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.sheets import character_from, filled_in, with_traits, with_values, write_trait
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import clean_name, fold, listed

PLAYERS_KEYS = ("name", "notes")
PLAYERS_TRAITS: tuple[TraitKind, ...] = ("skills", "stats")


def _check_rights(turn: Turn, keys: tuple[str, ...]) -> None:
    for key in keys:
        if not turn.seat.is_gm and key not in (*PLAYERS_KEYS, *PLAYERS_TRAITS):
            raise Refusal(f"Only the GM can change {key}. Your name, skills and notes are yours.")


def _check_ranks(turn: Turn, skills: Iterable[Trait], held: Iterable[Trait] = ()) -> None:
    """What a skill is worth is the GM's to say, unless the table is trusting."""
    raised = any((s.value > 1 or s.legendary) and s not in held for s in skills)
    if raised and not (turn.seat.is_gm or turn.state.campaign.trust):
        raise Refusal("Only the GM can give a skill a rank, or make it legendary.")


def _check_name_is_free(turn: Turn, character: Character) -> None:
    # Against the sender's own view, so that the error cannot give away a hidden NPC.
    players = {fold(p.name) for p in turn.view.people} | {fold(c.player) for c in turn.view.party}
    if not turn.seat.is_gm and fold(character.name) in players - {fold(turn.seat.name)}:
        raise Refusal(f"{character.name} is someone else at this table. Choose another name.")
    holder = turn.view.by_name.get(fold(character.name))
    if holder and holder.id != character.id:
        retired = f" /set {holder.name} retired=no brings them back." if holder.retired else ""
        raise Refusal(f"There is already someone called {holder.name}.{retired}")


def new_character(turn: Turn, sheet: Sheet) -> Character:
    character = character_from(sheet, turn.new_id())
    _check_name_is_free(turn, character)
    return character


@act.register
def add_character(command: AddCharacter, turn: Turn) -> None:
    sheet = command.sheet
    _check_rights(turn, (*sheet.values, *sheet.traits, *(["NPCs"] if sheet.npc else [])))
    _check_ranks(turn, sheet.traits.get("skills", ()))
    if any(character.harm != "dead" for character in turn.view.own_characters):
        raise Refusal("You already have a character. The GM can add another for you.")
    known = turn.view.by_name.get(fold(sheet.name))
    scene = turn.view.scene if sheet.npc else turn.view.live_scene
    if known and known.npc and sheet.npc and scene and not scene.side_of(known.id):
        # Naming one of the cast brings them into this encounter.
        character = filled_in(turn.find(Character, known.id).but(retired=False), sheet)
    else:
        character = new_character(turn, sheet)
    if not turn.seat.is_gm:
        character = character.but(player=turn.seat.name)
    turn.put(character)
    if scene:
        character = join_scene(turn, character, scene, sheet.values.get("side", ""))
    joins = "join" if character.count > 1 else "joins"
    if not sheet.npc:
        skills = ", ".join(write_trait(skill, "skills") for skill in character.skills)
        turn.edited(f"{character.name} joins the party{skills and f': {skills}'}", True)
    elif scene:
        public = not (scene.prepared or character.secret)
        turn.edited(f"{character.title} {joins} {scene.title}", public)
    else:
        turn.edited(f"{character.title} {joins} the cast", False)


@act.register
def edit_sheet(command: EditSheet, turn: Turn) -> None:
    before = turn.own_character(command.character)
    _check_rights(turn, tuple(command.values))
    values = dict(command.values)
    side = values.pop("side", None)
    character = with_values(before, values)
    if "name" in values:
        _check_name_is_free(turn, character)
    turn.put(character)
    changes = [_change_words(key, character) for key in values if key != "notes"]
    scene = turn.view.scene
    if side is not None:
        if not scene:
            raise Refusal("Sides belong to an encounter. /scene TITLE starts one.")
        character = join_scene(turn, character, scene, side)
        changes.append(f"side {clean_name(side) or 'reset'}")
    if before.hidden and not character.secret:
        turn.edited(f"{character.title} is revealed", True)
    elif character.secret or (side is not None and scene and scene.prepared):
        turn.edited(f"{before.name}: {', '.join(changes) or 'notes'}", False)
    elif changes:
        turn.edited(f"{before.name}: {', '.join(changes)}", True)
    else:
        owner = (character.player,) if character.player else GM_ONLY
        turn.say("edit", f"{before.name}: notes changed", owner)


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


@act.register
def put_traits(command: PutTraits, turn: Turn) -> None:
    character = turn.own_character(command.character)
    _check_rights(turn, (command.kind,))
    _check_ranks(turn, command.traits, character.skills)
    if not command.traits:
        raise Refusal(f"Name the {command.kind} to add.")
    turn.put(with_traits(character, command.kind, command.traits))
    words = ", ".join(write_trait(trait, command.kind) for trait in command.traits)
    turn.edited(
        f"{character.name}'s {command.kind}: {words}", _in_plain_sight(character, command.kind)
    )


@act.register
def drop_trait(command: DropTrait, turn: Turn) -> None:
    character = turn.own_character(command.character)
    _check_rights(turn, (command.kind, *(["what is too broad"] if command.too_broad else [])))
    kept = tuple(t for t in character.traits(command.kind) if fold(t.name) != fold(command.name))
    turn.put(character.but(**{command.kind: kept}))
    if command.too_broad:
        text = f"{character.name}'s {command.name} is turned down as too broad"
    else:
        text = f"{character.name} loses {command.name}"
    turn.edited(text, _in_plain_sight(character, command.kind))


@act.register
def rest(command: Rest, turn: Turn) -> None:
    resting = [turn.find(Character, command.character)] if command.character else turn.whole.party
    living = [character for character in resting if character.harm != "dead"]
    if not living:
        raise Refusal("There is no one alive to rest.")
    turn.put(*(character.but(harm="unharmed", tally=0) for character in living))
    names = listed(character.name for character in living)
    turn.edited(f"Rested and recovered: {names}", not any(c.secret for c in living))
