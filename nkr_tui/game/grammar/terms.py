"""A draft and its line of text, in both directions."""

import re
from collections.abc import Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    choose,
    clean_name,
    find,
    fold,
    matches,
    quoted,
    whole_number,
    yes_or_no,
)
from nkr_tui.common.user_files import validated
from nkr_tui.game.commands.command import To
from nkr_tui.game.draft import MOST_TERMS, Draft, Modifier, Pick, Relevance, Stunt
from nkr_tui.game.grammar.words import (
    Term,
    escaped,
    escaped_value,
    leading_names,
    split_terms,
    split_who,
    unknown_key,
)
from nkr_tui.game.planning import set_up
from nkr_tui.game.sides import standing_sides, teams
from nkr_tui.game.view import View
from nkr_tui.rules.check import NET_LIMIT
from nkr_tui.rules.free.spellings import DICE, plain_notation
from nkr_tui.rules.systems import SYSTEM_KEYS

COMMON_KEYS = ("vs", "fight", "help", "stunt", "stakes", "harm", "to", "dice", "rules")
HARM_MODES = ("chosen", "automatic", "rolled")
KEYS = (*COMMON_KEYS, "blind", "without", "not", "side", *SYSTEM_KEYS)
_ONCE = ("blind", "stakes", "harm", "dice", "rules", "fight", "side", *SYSTEM_KEYS)
_NAMING = "+", "++", "-", "not", "vs", "fight", "help"
_RELEVANCE: dict[str, Relevance] = {"++": "extreme", "not": "none"}
_VERSUS = re.compile(r"(?<!\S)(?:vs\.?|versus)(?!\S)", re.IGNORECASE)
_PRICED = r"(.+):\s*[-−]?([0-9]+)"
# After a sign, these are more likely a mistyped number than a skill.
_NO_NAME = r"[-+]|[0-9.]++(?!(?:st|nd|rd|th)\b)|d[0-9]+$"


def parse_draft(text: str, view: View, draft: Draft | None = None) -> Draft:
    """Read "[WHO] [action] [terms]", on top of a saved or empty draft."""
    draft = draft or Draft()
    actor = None
    if draft.purpose != "clash":
        actor, text = split_who(text, view)
        actor = actor or next(iter(view.own_characters), None)
    action, terms = split_terms(text)
    if len(terms) > MOST_TERMS:
        raise Refusal(f"A check can have at most {MOST_TERMS} terms.")
    _refuse_dice(text, terms, view)
    _refuse_bare_versus(text[: terms[0].opening] if terms else text, view)
    keys = [term.key for term in terms]
    for key in _ONCE:
        if keys.count(key) > 1:
            raise Refusal(f"{key}= is given twice.")
    draft = draft.but(actor=actor.id if actor else draft.actor, action=action or draft.action)
    if "to" in keys:
        draft = draft.but(to=None)  # a saved check's audience is replaced, never widened
    for term in terms:
        draft = _with_term(draft, term, view)
    draft = _with_whole_names(draft, view)
    if "without" in keys:
        labels = dict.fromkeys(factor.label for factor in set_up(draft, view).standing)
        unticked = (find(name, labels, "There is no standing modifier") for name in draft.without)
        draft = draft.but(without=tuple(dict.fromkeys(unticked)))
    return validated(Draft, draft.model_dump())


def _refuse_dice(text: str, terms: list[Term], view: View) -> None:
    """A check rolls its ruleset's dice, so any others in its words would go unrolled."""
    ends = [*(term.opening for term in terms), len(text)]
    parts = [text[: ends[0]]]
    for term, end in zip(terms, ends[1:], strict=True):
        # With sheets to look in, a name that is really dice is refused as an unknown name.
        is_name = term.key in _NAMING and view.strangers and not term.literal
        if is_name or (term.key in "+-" and not term.literal and term.value[:1].isdigit()):
            parts.append(text[term.start : end])
    for word in " ".join(parts).split():
        if _has_dice(word):
            raise Refusal(
                f"{quoted(word)} looks like dice, which a check does not take. "
                "Put dice first, as in /roll 2d6 or /odds 2d6. A backslash makes it text."
            )


def _refuse_bare_versus(action: str, view: View) -> None:
    """As words of the action, "vs Bandits" would leave them out of the odds."""
    if found := _VERSUS.search(action):
        for character, _ in leading_names(action[found.end() :], view.by_name):
            raise Refusal(
                f"For an opponent, write vs={character.name}. A backslash makes {found[0]} a word."
            )


def _has_dice(word: str) -> bool:
    return not word.startswith("\\") and bool(DICE.search(plain_notation(word)))


def _as_words(text: str) -> str:
    """Escaped, so that nothing in it is read as a term or as dice."""
    words = escaped(text).split(" ")
    return " ".join(f"\\{it}" if _has_dice(it) or _VERSUS.match(it) else it for it in words)


def _with_term(draft: Draft, term: Term, view: View) -> Draft:
    key, value = term.key, term.value.rstrip(", ")
    if key[0].isalpha() and key not in KEYS:
        raise unknown_key(key, KEYS)
    if not value:
        raise Refusal(f"{key}{'=' if key[0].isalpha() else ''} needs something after it.")
    match key:
        case "+" | "++" | "-" | "not" if term.literal:
            return _with_pick(draft, key, value)
        case "+" | "-" if number := re.fullmatch(r"([0-9]+)(?:\s+(.*))?", value, re.DOTALL):
            if len(number[1]) > 3 or int(number[1]) > 100:
                raise Refusal(f"A net modifier can be at most ±{NET_LIMIT}.")
            modifier = Modifier(value=int(key + number[1]), reason=number[2] or "")
            return draft.but(modifiers=(*draft.modifiers, modifier))
        case "+" | "++" | "-" | "not":
            if re.match(_NO_NAME, value):
                raise Refusal(f"{quoted(key + value)} is not a term. Try +2 high ground or +Skill.")
            return _with_pick(draft, key, value)
        case "vs" | "fight" if draft.purpose == "clash":
            return draft.but(against=_side_called(value, view))
        case "side" if draft.purpose == "clash":
            return draft.but(side=value)
        case "side":
            raise Refusal("side= belongs to /clash.")
        case "vs":
            return draft.but(opponents=(*draft.opponents, *character_ids(value, view)))
        case "fight":
            return draft.but(opponents=(*character_ids(value, view), *draft.opponents), fight=True)
        case "help":
            return draft.but(helpers=(*draft.helpers, *character_ids(value, view)))
        case "stunt":
            # A name that itself starts with a backslash can still have a price.
            literal = term.literal and not value.startswith("\\")
            return draft.but(stunts=(*draft.stunts, parse_stunt(value, literal)))
        case "without":
            return draft.but(without=(*draft.without, value))
        case "stakes":
            return draft.but(stakes=value)
        case "harm" if value[0].isalpha():
            return draft.but(harm=choose(value, HARM_MODES, "Beside a number, harm="))
        case "harm":
            return draft.but(harm=whole_number(value, "harm=", -NET_LIMIT, NET_LIMIT))
        case "to":
            more = parse_audience(value, view)
            both = None if more is None else tuple(dict.fromkeys((*(draft.to or ()), *more)))
            return draft.but(to=both)
        case "blind":
            return draft.but(blind=yes_or_no(value, "blind="))
        case "dice":
            return draft.but(dice=value.lower())
        case "rules":
            return draft.but(rules=view.find_ruleset(value))
    return draft.but(answers={**draft.answers, key: value})


def _side_called(typed: str, view: View) -> str:
    """A side goes by its own name, or by that of anyone on it."""
    sides = standing_sides(view, view.live_encounter)
    names = {side: side for side in sides}
    if not matches(typed, sides):
        names |= {member.name: side for side, members in sides.items() for member in members}
    return names[find(typed, names, "There is no standing side")]


def _with_pick(draft: Draft, key: str, name: str) -> Draft:
    pick = Pick(name=name, relevance=_RELEVANCE.get(key, "loose"), theirs=key == "-")
    return draft.but(picks=(*draft.picks, pick))


def character_ids(text: str, view: View) -> tuple[str, ...]:
    names = [text] if fold(text) in view.by_name else text.split(",")
    return tuple(view.find_character(name.strip()).id for name in names)


def _with_whole_names(draft: Draft, view: View) -> Draft:
    """Prefixes are spelled out, and a trait that is named twice counts once."""
    if not draft.picks:
        return draft
    ours, theirs = teams(draft, view)
    picks, draft = draft.picks, draft.but(picks=())
    for pick in picks:
        team = theirs if pick.theirs else ours
        if team.front and not view.strangers:
            pick = pick.but(name=team.holding(pick.name).trait.name)
        draft = draft.with_pick(pick)
    return draft


def parse_stunt(text: str, literal: bool = False) -> Stunt:
    """A name, or a name and its price, as in disarm:2."""
    priced = re.fullmatch(_PRICED, text)
    if literal or not priced:
        return Stunt(name=text)
    return Stunt(name=priced[1], cost=whole_number(priced[2], "A stunt's price", 0, NET_LIMIT))


def parse_audience(text: str, view: View) -> To:
    if fold(text) in ("all", "everyone"):
        return None
    whole = fold(text) in map(fold, view.listeners)
    players: list[str] = []
    for name in map(str.strip, [text] if whole else text.split(",")):
        if view.strangers and fold(name) != "gm":
            players.append(clean_name(name))
        else:
            players += reached_by(find(name, view.listeners, "There is no player called"), view)
    return tuple(dict.fromkeys(players))


def reached_by(name: str, view: View) -> tuple[str, ...]:
    players = view.listeners[name]
    if len(players) > 1:
        raise Refusal(f"{name} is both a player and {players[-1]}'s character. Rename one of them.")
    return players


def write_draft(draft: Draft, view: View) -> str:
    """The words that `parse_draft` turns back into this draft."""
    action = _as_words(draft.action)
    if draft.purpose == "clash":
        opening = [action]
    elif draft.actor:
        opening = [view.character(draft.actor).name + (":" if action else ""), action]
    else:
        opening = [":" if action and _reads_as_someone(action, view) else "", action]
    return " ".join(word for word in (*opening, *_written_terms(draft, view)) if word)


def _reads_as_someone(action: str, view: View) -> bool:
    try:
        return split_who(action, view) != (None, action)
    except Refusal:
        return True


def _written_terms(draft: Draft, view: View) -> Iterator[str]:
    def term(key: str, value: str) -> str:
        return f"{key}{escaped_value(value)}"

    def literal(key: str, value: str) -> str:
        return key + "\\" + escaped(value).removeprefix("\\")

    for pick in draft.picks:
        signs = {"none": "not=", "loose": "+", "extreme": "++"}
        write = literal if re.match(_NO_NAME, pick.name) else term
        yield write("-" if pick.theirs else signs[pick.relevance], pick.name)
    for modifier in draft.modifiers:
        yield f"{modifier.value:+d} {_as_words(modifier.reason)}".strip()
    for helper in draft.helpers:
        yield term("help=", view.character(helper).name)
    for place, opponent in enumerate(draft.opponents):
        yield term("fight=" if draft.fight and not place else "vs=", view.character(opponent).name)
    for stunt in draft.stunts:
        if stunt.cost is None:
            yield (literal if re.fullmatch(_PRICED, stunt.name) else term)("stunt=", stunt.name)
        else:
            yield term("stunt=", f"{stunt.name}:{stunt.cost}")
    for name in draft.without:
        yield term("without=", name)
    for key, value in draft.answers.items():
        yield term(f"{key}=", value)
    if draft.harm is not None:
        yield f"harm={draft.harm:+d}" if isinstance(draft.harm, int) else f"harm={draft.harm}"
    if draft.to is not None:
        yield term("to=", ", ".join(draft.to) or "gm")
    if draft.blind:
        yield "blind=yes"
    for key in ("side", "against", "rules", "dice", "stakes"):
        if value := getattr(draft, key):
            yield term("vs=" if key == "against" else f"{key}=", value)
