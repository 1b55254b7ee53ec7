"""The pickers and forms that fill in a draft."""

from collections.abc import Callable, Sequence
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_line, fold, plain_signs
from nkr_tui.game.characters import Character
from nkr_tui.game.draft import Draft, Pick, Relevance
from nkr_tui.game.grammar.terms import parse_draft, parse_stunt, reached_by
from nkr_tui.game.planning import plan_check, set_up
from nkr_tui.game.precedent import Suggestion, ruling_words, who_is_good
from nkr_tui.game.sheets import write_trait
from nkr_tui.game.sides import standing_sides
from nkr_tui.present.check import draft_edits as edits
from nkr_tui.present.dialogs import Form, Option, Picker, narrowed, text_form
from nkr_tui.present.forms.characters import character_picker, living
from nkr_tui.present.forms.rulesets import ruleset_picker, rulesets_of
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.check import Question


def _draft_form(
    session: SeatSession,
    title: str,
    label: str,
    change: Callable[[str], Draft],
    value: str = "",
    hint: str = "",
) -> Form:
    def submit(text: str) -> None:
        draft = change(text)
        plan_check(draft, session.view)  # a mistake is mended in the form, while it is still typed
        session.amend(draft)

    return text_form(title, label, submit, value, hint)


def _who_rolls(session: SeatSession, chosen: Callable[[Character | None], object]) -> Picker:
    view = session.view
    if not session.is_gm:
        return character_picker("Who rolls?", view, view.own_characters, chosen)
    anyone = Option("No one in particular", partial(chosen, None))
    return character_picker("Who rolls?", view, living(view), chosen, [anyone])


def quick_check(session: SeatSession) -> Picker | None:
    """Who, which skill, how relevant and how hard, each by a digit. The builder has the rest."""
    view = session.view

    def ask_skill(actor: Character | None) -> Picker | None:
        draft = Draft(actor=actor.id, action=actor.intent) if actor else Draft()
        if not (actor and actor.skills):
            return ask_difficulty(draft)
        options = [
            Option(write_trait(skill, "skills"), partial(ask_relevance, draft, skill.name))
            for skill in actor.skills
        ]
        none = Option("No skill", partial(ask_difficulty, draft))
        return Picker(f"{actor.name} uses", [*options, none], len(options))

    def ask_relevance(draft: Draft, skill: str) -> Picker | None:
        def step(relevance: Relevance) -> Picker | None:
            return ask_difficulty(draft.with_pick(Pick(name=skill, relevance=relevance)))

        if not view.ruleset().relevance_counts:
            return step("loose")
        options = [
            Option("Loosely relevant", partial(step, "loose")),
            Option("Extremely relevant", partial(step, "extreme")),
        ]
        return Picker(f"How relevant is {skill}?", options)

    def ask_difficulty(draft: Draft) -> Picker | None:
        session.build(draft)
        setup = set_up(draft, view)
        asked = (it for it in setup.ruleset.questions(setup.terms) if it.key == "diff")
        question = next(asked, None)
        return ask_question(session, draft, question) if question and session.is_gm else None

    own = view.own_characters
    return ask_skill(own[0]) if len(own) == 1 else _who_rolls(session, ask_skill)


def ask_actor(session: SeatSession, draft: Draft) -> Picker:
    def choose(actor: Character | None) -> None:
        action = draft.action or (actor.intent if actor else "")
        session.amend(edits.acted_by(draft, actor.id if actor else "").but(action=action))

    return _who_rolls(session, choose)


def ask_action(session: SeatSession, draft: Draft) -> Picker:
    """It offers the skills that suit the action, as that is typed."""
    view = session.view

    def adopt(action: str, found: Suggestion) -> None:
        relevance = found.precedent.relevance if found.precedent else "loose"
        pick = Pick(name=found.skill.name, relevance=relevance)
        chosen = edits.acted_by(draft, found.character.id).with_pick(pick)
        session.amend(chosen.but(action=clean_line(action)))

    def options(action: str) -> list[Option]:
        keep = Option(
            f"Just “{action}”" if action else "Type what is being tried",
            lambda: session.amend(draft.but(action=clean_line(action))),
        )
        found = who_is_good(action[:200], view) if draft.purpose == "check" else []
        suggestions = (
            Option(
                f"{it.character.name}: {it.skill.name}",
                partial(adopt, action, it),
                f"ruled {ruling_words(it.precedent)}" if it.precedent else "sounds alike",
            )
            for it in found[:8]
            if session.is_gm or it.character in view.own_characters
        )
        return [keep, *suggestions]

    return Picker("The action, and who is good at it", options, text=draft.action)


def ask_opponent(session: SeatSession, draft: Draft, fight: bool = False) -> Picker:
    def choose(opponent: Character) -> None:
        session.amend(edits.against(draft, opponent.id).but(fight=fight or draft.fight))

    if draft.purpose == "clash":
        return _ask_sides(session, draft)
    others = [it for it in living(session.view, npcs_first=True) if it.id != draft.actor]
    no_one = Option("No one", lambda: session.amend(edits.against(draft, "")))
    return character_picker("Against whom?", session.view, others, choose, [no_one])


def _ask_sides(session: SeatSession, draft: Draft) -> Picker:
    def choose(side: str, other: str) -> None:
        same = side == (draft.side or sides[0])
        picks = tuple(pick for pick in draft.picks if same and not pick.theirs)
        session.amend(draft.but(side=side, against=other, picks=picks))

    sides = list(standing_sides(session.view, session.view.live_encounter))
    pairs = ((side, other) for side in sides for other in sides if side != other)
    options = [
        Option(f"{one} against {other}", partial(choose, one, other)) for one, other in pairs
    ]
    return Picker("Which sides clash?", options)


def ask_helper(session: SeatSession, draft: Draft) -> Picker:
    view, busy = session.view, (draft.actor, *draft.opponents, *draft.helpers)
    return character_picker(
        "Who helps?",
        view,
        [it for it in living(view) if it.id not in busy and it.standing],
        lambda helper: session.amend(edits.helped_by(draft, helper.id, view)),
    )


def ask_question(session: SeatSession, draft: Draft, question: Question) -> Picker:
    def answer(value: str) -> None:
        changed = edits.answered(draft, question.key, value, session.view)
        if value not in values:
            plan_check(changed, session.view)
        session.amend(changed)

    def with_typed(text: str) -> Sequence[Option]:
        """No key is a shortcut here, since "10m" starts with a digit."""
        if not text:
            return options
        found = narrowed(options, text)
        exact = [it for value, it in zip(values, options, strict=True) if fold(value) == fold(text)]
        typed = exact or [Option(f"“{text}”", partial(answer, text), "as typed")]
        return list(dict.fromkeys([*typed, *found] if text[0].isdigit() else [*found, *typed]))

    values = [value for value, _ in question.options]
    options = [
        # Where the answers are numbers, each is its own shortcut.
        Option(meaning, partial(answer, value), shortcut=value if value.isdigit() else "")
        for value, meaning in question.options
    ]
    current = draft.answers.get(question.key, question.default)
    start = values.index(current) if current in values else 0
    typed_whole = question.open_ended or any(v[:1] in "+d" and v[1:].isdigit() for v in values)
    return Picker(question.prompt, with_typed if typed_whole else options, start)


def ask_modifier(session: SeatSession, draft: Draft) -> Form:
    def change(text: str) -> Draft:
        if plain_signs(text[:1]) not in ("+", "-"):
            raise Refusal("Start with a sign and a number, as in +2 high ground or -1 rain.")
        return parse_draft(f": {text}", session.view, draft)

    return _draft_form(session, "Add a modifier", "Modifier", change, hint="+2 high ground")


def ask_stunt(session: SeatSession, draft: Draft) -> Form:
    return _draft_form(
        session,
        "Trade dice for an effect on a success",
        "Stunt",
        lambda text: draft.but(stunts=(*draft.stunts, parse_stunt(text))) if text else draft,
        hint="disarm, or disarm:2 to price it",
    )


def ask_stakes(session: SeatSession, draft: Draft) -> Form:
    return _draft_form(
        session,
        "What is at risk?",
        "Stakes",
        lambda text: draft.but(stakes=clean_line(text)),
        draft.stakes,
        "they reach the wagon",
    )


def ask_audience(session: SeatSession, draft: Draft) -> Picker:
    def choose(name: str) -> None:
        session.amend(draft.but(to=reached_by(name, view)))

    view = session.view
    names = [name for name in view.listeners if name == "GM" or fold(name) != fold(view.seat.name)]
    options = [
        Option("Everyone", lambda: session.amend(draft.but(to=None))),
        *(Option("GM only" if it == "GM" else f"GM and {it}", partial(choose, it)) for it in names),
    ]
    return Picker("Who sees the roll?", options)


def ask_rules(session: SeatSession, draft: Draft) -> Picker:
    view = session.view
    return ruleset_picker(
        "Rules for this check",
        rulesets_of(view),
        lambda name: session.amend(edits.ruled_by(draft, name, view)),
        draft.rules or view.campaign.ruleset,
    )
