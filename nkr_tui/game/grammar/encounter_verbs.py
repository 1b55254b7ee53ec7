"""Verbs for encounters."""

import re
from collections.abc import Iterable, Mapping

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    did_you_mean,
    find,
    fold,
    listed,
    matches,
    plain_signs,
    quoted,
    whole_number,
    yes_or_no,
)
from nkr_tui.game.book_entities import Place
from nkr_tui.game.commands.encounters import (
    EndEncounter,
    Intend,
    Leave,
    PrepareEncounter,
    PutClock,
    StartEncounter,
    Tick,
)
from nkr_tui.game.grammar.book_verbs import name_for_players, page_labels, page_named
from nkr_tui.game.grammar.terms import character_ids
from nkr_tui.game.grammar.verb import Context, VerbGroup, character_names
from nkr_tui.game.grammar.words import given_keys, refuse_unused, require_who, split_keys, split_who
from nkr_tui.game.view import View

ENCOUNTER_VERBS = VerbGroup("Encounters")
_SCENE_KEYS = ("as", "with", "private", "page")


def _clock_names(view: View) -> Iterable[str]:
    return (clock.name for clock in view.clocks(view.encounter))


def place_named(typed: str, view: View) -> tuple[str, str]:
    """The id of the page that a title means, if any, and the name that players are to see."""
    known = [(it.title, it.page) for it in view.encounters if not (it.page and it.prepared)]
    known += ((place.title, place.id) for place in view.state.all(Place) if place.title)
    page = page_named(typed, view) if not _plain_encounter(typed, view) else None
    alike = [it for it in known if (it[1] == page.id if page else fold(it[0]) == fold(typed))]
    if len(alike) > 1 and alike[0][1]:
        labels = (view.book.label(view.page(id)) for _, id in alike[:5])
        raise Refusal(f"{quoted(typed)} could be {listed(labels, 'or')}.")
    if alike:
        return alike[0][1], alike[0][0]
    return (page.id, name_for_players(typed, page)) if page else ("", typed)


def _destination(typed: str, values: Mapping[str, str], view: View) -> tuple[str, str]:
    if "page" in values and not yes_or_no(values["page"], "page="):
        refuse_unused(values, ("page", "with", "private"), "an encounter that has no page")
        return "", typed
    page, title = place_named(typed, view)
    # Part of a page's title could be meant as that place, or as a new encounter.
    if not (page or _plain_encounter(typed, view)) and (near := matches(typed, page_labels(view))):
        raise Refusal(
            f"Did you mean {listed(near[:3], 'or')}? Tab completes a page's title. "
            "For an encounter that has no page, add page=no."
        )
    if not page and ("as" in values or "page" in values):
        raise Refusal(f"There is no page {quoted(typed)}.{did_you_mean(typed, page_labels(view))}")
    return page, title


def _plain_encounter(typed: str, view: View) -> bool:
    return any(not it.page and fold(it.title) == fold(typed) for it in view.encounters)


@ENCOUNTER_VERBS.verb(
    "/scene TITLE [as=A damp cave] [with=Mira, Oskar] [private=yes]",
    "Go to a page of the book, start an encounter, or turn to one; with= splits the party",
    names=lambda view: (*(it.title for it in view.encounters), *page_labels(view)),
    keys=_SCENE_KEYS,
    uses_book=True,
)
def encounter(text: str, context: Context) -> StartEncounter:
    typed, values = given_keys(text, _SCENE_KEYS)
    page, title = _destination(typed, values, context.view)
    return StartEncounter(
        title=values.get("as", title),
        party=character_ids(values["with"], context.view) if "with" in values else (),
        page=page,
        private=yes_or_no(values["private"], "private=") if "private" in values else None,
    )


@ENCOUNTER_VERBS.verb(
    "/prep [TITLE]",
    "Prepare an encounter or a place unseen; with no title, go back to play",
    names=lambda view: (*(it.title for it in view.encounters if it.prepared), *page_labels(view)),
    keys=["page"],
    uses_book=True,
)
def prep(text: str, context: Context) -> PrepareEncounter:
    typed, values = given_keys(text, ["page"])
    page, title = _destination(typed, values, context.view) if typed else ("", "")
    return PrepareEncounter(title=title, page=page)


@ENCOUNTER_VERBS.verb("/end [outcome]", "End the encounter, and write how it went to the log")
def end(text: str, context: Context) -> EndEncounter:
    if not context.view.encounter:
        raise Refusal("No encounter is open. /scene TITLE starts one.")
    if context.view.encounter.prepared:
        title = context.view.encounter.title
        raise Refusal(f"You are preparing {title}. /prep goes back to play; /drop discards it.")
    return EndEncounter(scene=context.view.encounter.id, outcome=text)


@ENCOUNTER_VERBS.verb("/leave WHO", "Take someone out of the encounter", names=character_names)
def leave(text: str, context: Context) -> Leave:
    return Leave(character=context.view.find_character(text).id)


@ENCOUNTER_VERBS.verb(
    "/clock NAME 4 [hidden=yes]", "Add a clock, or change one", names=_clock_names, keys=["hidden"]
)
def clock(text: str, context: Context) -> PutClock:
    words, values = split_keys(text, ["hidden"])
    hidden = yes_or_no(values["hidden"], "hidden=") if "hidden" in values else None
    for known in context.view.clocks(context.view.encounter):
        if fold(known.name) == fold(words):
            return PutClock(name=known.name, size=known.size, hidden=hidden)
    name, _, size = words.rpartition(" ")
    if not name or not size[-1].isdigit():
        raise Refusal("Give a name and a number of steps, as in /clock Alarm 4.")
    if plain_signs(size)[0] in "+-":
        raise Refusal(f"A clock's size has no sign. /tick {name} {size} moves it.")
    return PutClock(name=name, size=whole_number(size, "A clock's size", 1, 24), hidden=hidden)


@ENCOUNTER_VERBS.verb(
    "/tick NAME [steps]", "Advance a clock; a minus winds it back", names=_clock_names
)
def tick(text: str, context: Context) -> Tick:
    clocks = context.view.clocks(context.view.encounter)
    steps = re.search(r"(?:^|\s)([+-]?[0-9]{1,3})$", plain_signs(text))
    if fold(text) in map(fold, _clock_names(context.view)):
        steps = None
    name = text[: steps.start()] if steps else text
    if not name and len(clocks) != 1:
        raise Refusal("Name the clock." if clocks else "There is no clock. /clock NAME 4 adds one.")
    found = find(name, clocks, "There is no clock", lambda c: c.name) if name else clocks[0]
    return Tick(clock=found.id, steps=int(steps[1]) if steps else 1)


@ENCOUNTER_VERBS.verb(
    "/intent [WHO] TEXT", "Declare what a character wants to do", "players", character_names
)
def intent(text: str, context: Context) -> Intend:
    view, own = context.view, context.view.own_characters
    character, rest = split_who(text, view, guess=False) if own else require_who(text, view)
    if character is None:
        character = own[0]
    elif own and character not in own and not text.removesuffix(rest).rstrip().endswith(":"):
        character, rest = own[0], text  # "Oskar needs my help" is the player's own intent
    return Intend(character=character.id, text=rest)


ENCOUNTER_VERBS.local_verb(
    "/menu", "Choose from all that you can do now", "everyone", uses_book=True
)
ENCOUNTER_VERBS.local_verb("/look", "Describe the encounter, and what is waiting", "everyone")
