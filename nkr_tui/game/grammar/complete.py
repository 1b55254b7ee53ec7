"""What Tab can make of a half-typed line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from nkr_tui.common.paths import matching_paths
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import TEXT_LIMIT, fold
from nkr_tui.game.draft import Draft
from nkr_tui.game.grammar.campaign_verbs import typed_path
from nkr_tui.game.grammar.parse import VERBS, is_command, split_verb, typed_verb
from nkr_tui.game.grammar.party_verbs import added_keys
from nkr_tui.game.grammar.sheet_completion import later_words
from nkr_tui.game.grammar.terms import HARM_MODES, KEYS, parse_draft
from nkr_tui.game.grammar.verb import Verb, character_names
from nkr_tui.game.grammar.words import Term, split_terms
from nkr_tui.game.planning import set_up
from nkr_tui.game.sides import standing_sides
from nkr_tui.game.view import View
from nkr_tui.rules.systems import SYSTEM_KEYS

MOST_COMPLETIONS = 40
# The verbs that take a file, and the endings of the files that each is offered.
_FILE_ENDINGS = {
    "import": (".csv", ".tsv", ".toml", ".txt", ".md"),
    "rules": (".toml",),
    "workshop": (".toml",),
}

ListFolder = Callable[[str], list[str]]


class Completion(NamedTuple):
    word: str
    line: str


def complete(line: str, view: View, list_folder: ListFolder | None = None) -> list[Completion]:
    """Only the seat on the host's own machine has a `list_folder`, and so completes paths."""
    if not is_command(line) or "\n" in line or len(line) > TEXT_LIMIT:
        return []
    verbs = [verb for verb in VERBS.values() if verb.open_to(view)]
    if " " not in line:
        return _extend(f"/{typed_verb(line)}", 0, (f"/{verb.name}" for verb in verbs))
    verb = VERBS.get(split_verb(line)[0])
    if verb not in verbs:
        return []
    assert verb
    start = len(line) - len(line.partition(" ")[2].lstrip())
    if verb.name == "help":
        return _extend(line, start, (other.name for other in verbs))
    # A bare sign is not yet a term, so a letter stands in for what is to come.
    terms = split_terms(f"{line}x", signs=verb.keys == KEYS)[1] if verb.keys else []
    found = []
    with suppress(Refusal):
        if terms:
            before = line[start : terms[-1].opening]
            found = _extend(line, terms[-1].start, _values(verb, terms[-1], before, view))
        elif verb.names:
            found = _extend(line, start, verb.names(view))
            for typed, words in later_words(verb.name, line[start:], view):
                found += _extend(line, len(line) - len(typed), words)
    if list_folder and view.seat.is_gm and verb.name in _FILE_ENDINGS and not terms:
        found += _paths(line, start, _FILE_ENDINGS[verb.name], list_folder)
    if found and not line.endswith(" "):
        return found
    keys = [key for key in verb.keys if key not in SYSTEM_KEYS or key in _system_keys(terms, view)]
    keys += added_keys(view) if verb.name in ("pc", "npc", "set") else []
    return found or _extend(line, line.rfind(" ") + 1, (f"{key}=" for key in keys))


def _paths(
    line: str, start: int, endings: tuple[str, ...], list_folder: ListFolder
) -> Iterator[Completion]:
    folder, names = matching_paths(typed_path(line[start:]), list_folder, endings)
    for name in names[:MOST_COMPLETIONS]:
        yield Completion(name, line[:start] + folder + name + ("" if name.endswith("/") else " "))


def _system_keys(terms: list[Term], view: View) -> tuple[str, ...]:
    changed = any(term.key == "rules" for term in terms)
    return SYSTEM_KEYS if changed else view.ruleset().keys


def _extend(line: str, start: int, words: Iterable[str]) -> list[Completion]:
    typed = fold(line[start:]) + (" " if line[start:].endswith(" ") else "")
    words = list(dict.fromkeys(words))
    fitting = [word for word in words if fold(word).startswith(typed)]
    fitting = fitting or [word for word in words if f" {typed}" in fold(word)]
    return [
        Completion(word, line[:start] + word + ("" if word.endswith("=") else " "))
        for word in fitting[:MOST_COMPLETIONS]
    ]


def _values(verb: Verb, term: Term, before: str, view: View) -> Iterable[str]:
    match term.key:
        case "vs" | "side" if verb.name == "clash":
            return standing_sides(view, view.live_encounter)
        case "vs" | "fight":
            here = [character for character in view.present(view.encounter) if character.npc]
            return (*(character.name for character in here), *character_names(view))
        case "help" | "with":
            return character_names(view)
        case "to":
            return view.listeners
        case "player":
            return (person.name for person in view.people if person.role == "player")
        case "rules":
            return view.ruleset_names
        case "side":
            return (member.side for member in view.encounter.members) if view.encounter else ()
        case "blind" | "hidden" | "page" | "private" | "retired" | "trust" | "legendary":
            return ("yes", "no")
        case "harm":
            return HARM_MODES if verb.keys == KEYS else view.ruleset().harm.names
        case "dice":
            return ["none"] if verb.keys == KEYS else []
    return _draft_values(verb, term, before, view) if verb.keys == KEYS else ()


def _draft_values(verb: Verb, term: Term, before: str, view: View) -> Iterable[str]:
    if verb.name == "save":
        before = before.partition(":")[2]
    blank = Draft(purpose="clash") if verb.name == "clash" else None
    setup = set_up(parse_draft(before, view, blank), view)
    if term.key in ("+", "++", "-", "not"):
        team = setup.teams["opponent" if term.key == "-" else "actor"]
        return (holding.trait.name for holding in team.holdings)
    if term.key == "without":
        return (factor.label for factor in setup.standing)
    if term.key == "stunt":
        return setup.ruleset.stunts
    asked = (q for q in setup.ruleset.questions(setup.terms) if q.key == term.key)
    return (value for question in asked for value, _ in question.options if value)
