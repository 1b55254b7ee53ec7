"""Encounters, their modifiers and their clocks."""

from collections.abc import Iterator

from nkr_tui.game.actions.turn import Turn, act
from nkr_tui.game.commands import (
    EndScene,
    Leave,
    PrepareScene,
    PutClock,
    PutModifier,
    StartScene,
    Tick,
)
from nkr_tui.game.entities import OPPONENTS, PARTY, Character, Clock, Member, Scene, SceneModifier
from nkr_tui.game.entries import Detail
from nkr_tui.game.seats import GM_ONLY, PUBLIC
from nkr_tui.game.sheets import required_name, write_trait
from nkr_tui.game.view import View
from nkr_tui.game.visibility import entity_for, state_for
from nkr_tui.rules.durations import write_duration
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import clean_name, fold, listed


def join_scene(turn: Turn, character: Character, scene: Scene, side: str = "") -> Character:
    """Put someone on a side. No one is in two open encounters at once."""
    if not scene.prepared:
        for other in turn.whole.scenes:
            if other.id != scene.id and not other.prepared:
                _leave(turn, other, character.id)
        character = character.but(unmet=False)
    scene = turn.state.get(Scene, scene.id) or scene
    sides = {fold(name): name for name in (PARTY, *(member.side for member in scene.members))}
    side = clean_name(side) or (OPPONENTS if character.npc else PARTY)
    joined = Member(id=character.id, side=sides.get(fold(side), side))
    members = {member.id: member for member in (*scene.members, joined)}
    # Someone new on a beaten side puts it back in the fight.
    beaten = tuple(name for name in scene.beaten if name != joined.side or character.secret)
    turn.put(character, scene.but(members=tuple(members.values()), beaten=beaten))
    return character


def _leave(turn: Turn, scene: Scene, character: str) -> None:
    turn.put(scene.but(members=tuple(m for m in scene.members if m.id != character)))


def _titled(turn: Turn, title: str) -> Scene | None:
    return next((scene for scene in turn.view.scenes if fold(scene.title) == fold(title)), None)


@act.register
def start_scene(command: StartScene, turn: Turn) -> None:
    title = required_name(command.title, "encounter's title")
    known = _titled(turn, title)
    scene = turn.find(Scene, known.id) if known else Scene(id=turn.new_id(), title=title)
    if known and not known.prepared and not command.party:
        turn.put(turn.state.campaign.but(scene=scene.id, prep=""))
        turn.edited(f"Turning to {scene.title}", scene.id != turn.view.campaign.scene)
        return
    going = [turn.find(Character, id) for id in command.party] or turn.whole.party
    staying = {character.id for character in turn.whole.party} - {c.id for c in going}
    details: list[Detail] = []
    for other in turn.whole.scenes:
        abandoned = not any(member.id in staying for member in other.members)
        if abandoned and not other.prepared and other.id != scene.id:
            details += [Detail(text=f"{other.title} is over"), *_close(turn, other)]
    turn.remove(*turn.whole.modifiers(None))
    turn.put(scene.but(prepared=False), turn.state.campaign.but(scene=scene.id, prep=""))
    waiting = [c for members in turn.whole.sides(scene).values() for c in members]
    for character in {c.id: c for c in (*going, *waiting)}.values():
        join_scene(turn, character, scene.but(prepared=False), scene.side_of(character.id))
    if command.party and (seen := [c.name for c in going if not c.hidden]):
        details.append(Detail(text=f"With {listed(seen)}"))
    turn.say("scene", scene.title, details=tuple(details))


@act.register
def prepare_scene(command: PrepareScene, turn: Turn) -> None:
    if not command.title:
        turn.put(turn.state.campaign.but(prep=""))
        turn.edited("Back from prep", False)
        return
    scene = _titled(turn, command.title)
    if scene and not scene.prepared:
        raise Refusal(f"{scene.title} is already open, so the players have seen it.")
    scene = scene or Scene(id=turn.new_id(), title=required_name(command.title), prepared=True)
    turn.put(scene, turn.state.campaign.but(prep=scene.id))
    turn.edited(f"Preparing {scene.title}", False)


@act.register
def end_scene(command: EndScene, turn: Turn) -> None:
    scene = turn.find(Scene, command.scene)
    details = _close(turn, scene)
    if scene.prepared:
        turn.say("edit", f"The prepared encounter {scene.title} is discarded", GM_ONLY)
        return
    outcome = [Detail(text=command.outcome)] if command.outcome else []
    turn.say("ending", f"{scene.title} is over", scene=scene.title, details=(*outcome, *details))


def _close(turn: Turn, scene: Scene) -> list[Detail]:
    """Clear an encounter away, and say how it stood as far as the players know."""
    public = View(PUBLIC, state_for(PUBLIC, turn.state))
    seen = public.state.get(Scene, scene.id)
    details = [Detail(text=text) for text in _outcome(public, seen)] if seen else []
    view = turn.whole
    turn.remove(scene, *view.modifiers(scene), *(c for c in view.clocks(scene) if c.scene))
    campaign = turn.state.campaign
    still_open = next((other.id for other in turn.whole.scenes if not other.prepared), "")
    turn.put(
        campaign.but(
            scene=still_open if campaign.scene == scene.id else campaign.scene,
            prep="" if campaign.prep == scene.id else campaign.prep,
            elapsed=campaign.elapsed + scene.elapsed,
        )
    )
    return details


def _outcome(view: View, scene: Scene) -> Iterator[str]:
    if scene.beaten:
        yield f"Beaten: {listed(scene.beaten)}"
    present = [character for members in view.sides(scene).values() for character in members]
    if hurt := [f"{c.name} {c.harm}" for c in present if c.harm != "unharmed"]:
        yield ", ".join(hurt)
    if clocks := [f"{c.name} {c.filled}/{c.size}" for c in view.clocks(scene) if c.scene]:
        yield ", ".join(clocks)
    if scene.elapsed:
        yield f"It took {write_duration(scene.elapsed)}"


@act.register
def leave(command: Leave, turn: Turn) -> None:
    character = turn.find(Character, command.character)
    scene = turn.view.scene
    if not scene or not scene.side_of(character.id):
        raise Refusal(f"{character.name} is not in this encounter.")
    _leave(turn, turn.find(Scene, scene.id), character.id)
    turn.edited(f"{character.name} leaves {scene.title}", not (scene.prepared or character.secret))


def is_public(turn: Turn, entity: SceneModifier | Clock) -> bool:
    return entity_for(PUBLIC, entity, turn.state) is not None


@act.register
def put_modifier(command: PutModifier, turn: Turn) -> None:
    if not command.modifiers:
        raise Refusal("Name the modifier with its number, as in -1 Rain.")
    scene = turn.view.scene
    for trait in command.modifiers:
        names = (fold(trait.name), fold(command.replacing))
        turn.remove(*(m for m in turn.whole.modifiers(scene) if fold(m.name) in names))
        modifier = SceneModifier(
            id=turn.new_id(),
            scene=scene.id if scene else "",
            name=required_name(trait.name),
            value=trait.value,
        )
        turn.put(modifier)
    words = ", ".join(write_trait(trait, "conditions") for trait in command.modifiers)
    turn.edited(f"In this scene: {words}", is_public(turn, modifier))


@act.register
def put_clock(command: PutClock, turn: Turn) -> None:
    name, scene = required_name(command.name, "clock's name"), turn.view.scene
    namesakes = (c for c in turn.view.clocks(scene) if fold(c.name) == fold(name))
    clock = next(namesakes, None)
    if command.replacing:
        if clock and clock.id != command.replacing:
            raise Refusal(f"There is already a clock called {clock.name}.")
        clock = turn.find(Clock, command.replacing)
    clock = clock or Clock(id=turn.new_id(), scene=scene.id if scene else "", name=name, size=1)
    hidden = clock.hidden if command.hidden is None else command.hidden
    filled = min(clock.filled, command.size)
    _show_clock(turn, clock.but(name=name, size=command.size, filled=filled, hidden=hidden))


@act.register
def tick(command: Tick, turn: Turn) -> None:
    clock = turn.find(Clock, command.clock)
    filled = min(max(clock.filled + command.steps, 0), clock.size)
    if filled == clock.filled:
        raise Refusal(f"{clock.name} is already at {clock.filled} of {clock.size}.")
    _show_clock(turn, clock.but(filled=filled))


def _show_clock(turn: Turn, clock: Clock) -> None:
    turn.put(clock)
    full = ": it is full" if clock.filled == clock.size else ""
    turn.edited(f"{clock.name} {clock.filled}/{clock.size}{full}", is_public(turn, clock))
