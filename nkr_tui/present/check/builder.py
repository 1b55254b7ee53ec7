"""The builder's rows: only what the current system asks, and the terms that can be ticked."""

from collections.abc import Callable, Iterator
from functools import partial

from nkr_tui.common.text import fold, signed
from nkr_tui.game.draft import Draft, Pick, Relevance, Stunt
from nkr_tui.game.planning import Planned, Setup, stunt_factor
from nkr_tui.game.precedent import ruling_words
from nkr_tui.game.seats import audience_words
from nkr_tui.game.sides import Holding
from nkr_tui.present.check import draft_edits as edits
from nkr_tui.present.check import questions
from nkr_tui.present.pieces import Item, Ticked, Tone
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.check import Question

Ask = Callable[[SeatSession, Draft], object]

_TICKS: dict[Relevance | None, Ticked] = {
    None: "off",
    "loose": "on",
    "extreme": "extreme",
    "none": "no help",
}
# By whether it is a fight, and its harm.
_BLOWS = {
    (False, None): "no blows",
    (True, None): "a fight",
    (True, "chosen"): "a fight; winner chooses",
    (True, "rolled"): "a fight; harm is rolled",
    (False, 0): "actor's blow only",
}


def builder_items(session: SeatSession) -> list[Item]:
    preview = session.check.preview
    if preview.items is None:
        setup = preview.setup
        preview.items = list(_Builder(session, setup, preview.planned)) if setup else []
    return preview.items


class _Builder:
    def __init__(self, session: SeatSession, setup: Setup, planned: Planned | None) -> None:
        self.session = session
        self.setup = setup
        self.draft = setup.draft
        self.counted = (
            *(planned.plan.factors if planned else setup.terms.factors),
            *setup.uncounted,
        )

    def __iter__(self) -> Iterator[Item]:
        draft, setup = self.draft, self.setup
        ours, theirs = setup.teams["actor"], setup.teams["opponent"]
        harm, clash = draft.purpose == "harm", draft.purpose == "clash"
        if clash:
            sides = f"{ours.name} against {theirs.name}"
            yield self._field("Clash", sides, "", questions.ask_opponent, "strong")
        else:
            label = "Harm to" if harm else "Who"
            yield self._field(
                label, ours.name, "no one in particular", questions.ask_actor, "strong"
            )
        yield self._field("Action", draft.action, "what is being tried", questions.ask_action)
        if not clash:
            label = "By" if harm else "Against"
            yield self._field(label, theirs.name, "no one", questions.ask_opponent)
        yield from self._given()
        if theirs.members and draft.purpose == "check":
            yield self._blows()
        if not harm:
            yield from map(self._question, setup.ruleset.questions(setup.terms))
            yield from self._traits()
        yield from self._standing()
        yield from self._added()
        yield self._add("modifier", questions.ask_modifier)
        if draft.purpose == "check":
            yield self._add("helper", questions.ask_helper)
        if not harm:
            yield self._add("stunt", questions.ask_stunt)
            yield self._field("Stakes", draft.stakes, "what is at risk", questions.ask_stakes)
        tone: Tone = "" if setup.to is None else "secret"
        yield self._field("Seen by", audience_words(setup.to), "", questions.ask_audience, tone)
        if self.session.is_gm and any(it.player for it in (*ours.front, *theirs.members)):
            ticked: Ticked = "on" if draft.blind else "off"
            toggled, note = draft.but(blind=not draft.blind), "only you see terms and result"
            yield self._toggle("blind", "Blind", ticked, "", toggled, note=note)
        if self.session.is_gm:
            yield self._field("Rules", setup.ruleset.name, "", questions.ask_rules)

    def _field(self, label: str, value: str, empty: str, ask: Ask, tone: Tone = "") -> Item:
        press = partial(ask, self.session, self.draft)
        return Item("field", label, label, press, value=value, note=empty, tone=tone)

    def _add(self, what: str, ask: Ask) -> Item:
        return Item(
            "add", f"add {what}", what, partial(ask, self.session, self.draft), press_label="Add"
        )

    def _blows(self) -> Item:
        modes, current = list(_BLOWS), (self.draft.fight, self.draft.harm)

        def turn(steps: int) -> None:
            place = modes.index(current) if current in modes else 0
            fight, harm = modes[(place + steps) % len(modes)]
            self.session.revise(self.draft.but(fight=fight, harm=harm))

        typed = f"{'a fight, ' if self.draft.fight else ''}harm={self.draft.harm}"
        return Item(
            "dial", "blows", "Harm", partial(turn, 1), turn, value=_BLOWS.get(current, typed)
        )

    def _question(self, question: Question) -> Item:
        meanings = dict(question.options)
        current = self.draft.answers.get(question.key, question.default)

        def turn(steps: int) -> None:
            values = list(meanings)
            place = (values.index(current) if current in values else 0) + steps
            value = values[min(max(place, 0), len(values) - 1)]
            self.session.revise(edits.answered(self.draft, question.key, value, self.session.view))

        press = partial(questions.ask_question, self.session, self.draft, question)
        value = meanings.get(current, " ".join(current.split()))
        return Item("dial", f"ask {question.key}", question.prompt, press, turn, value=value)

    def _worth(self, label: str, theirs: bool = False) -> str:
        for factor in self.counted:
            if fold(factor.label) == fold(label) and (factor.kind != "opposing" or theirs):
                return factor.worth or signed(factor.value)
        return ""

    def _toggle(
        self,
        id: str,
        label: str,
        ticked: Ticked,
        worth: str,
        toggled: Draft,
        turn: Callable[[int], None] | None = None,
        note: str = "",
    ) -> Item:
        press, verb = partial(self.session.revise, toggled), "Tick" if ticked == "off" else "Change"
        return Item("toggle", id, label, press, turn, verb, worth, note, ticked)

    def _traits(self) -> Iterator[Item]:
        past = self.session.check.preview.precedents
        picked = {(fold(pick.name), pick.theirs): pick for pick in self.draft.picks}
        for theirs in (False, True):
            team = self.setup.teams["opponent" if theirs else "actor"]
            for holding in team.holdings:
                pick = picked.pop((fold(holding.trait.name), theirs), None)
                if holding.is_plain_item and not pick:
                    continue
                ruling = None if theirs else past.get(fold(holding.trait.name))
                note = f"ruled {ruling_words(ruling[1])}" if ruling else ""
                named = theirs or holding.owner.name != team.name
                yield self._holding(holding, pick.relevance if pick else None, theirs, named, note)
        for pick in picked.values():
            id, worth = f"pick {pick.name} {pick.theirs}", self._worth(pick.name, pick.theirs)
            yield self._toggle(
                id, pick.name, _TICKS[pick.relevance], worth, self.draft.without_pick(pick)
            )

    def _holding(
        self, holding: Holding, current: Relevance | None, theirs: bool, named: bool, note: str
    ) -> Item:
        trait, graded = holding.trait, holding.kind == "skills" and not theirs
        steps: list[Relevance | None] = [None, "loose"]
        steps += ["extreme"] if graded and self.setup.ruleset.relevance_counts else []

        def become(relevance: Relevance | None) -> None:
            pick = Pick(name=trait.name, relevance=relevance or "loose", theirs=theirs)
            draft = self.draft
            self.session.revise(draft.with_pick(pick) if relevance else draft.without_pick(pick))

        def turn(by: int) -> None:
            ladder: list[Relevance | None] = ["none", *steps] if graded else steps
            place = (ladder.index(current) if current in ladder else len(ladder) - 1) + by
            become(ladder[min(max(place, 0), len(ladder) - 1)])

        following = steps[(steps.index(current) + 1) % len(steps)] if current in steps else None
        words = [
            f"{holding.owner.name}'s {trait.name}" if named else trait.name,
            " ★" if trait.legendary else "",
            " (stat)" if holding.kind == "stats" else "",
            ", extremely" if current == "extreme" else "",
        ]
        worth = "no help" if current == "none" else self._worth(trait.name, theirs)
        return Item(
            "toggle",
            f"pick {trait.name} {theirs}",
            "".join(words),
            partial(become, following),
            turn,
            "Tick",
            worth if current else "",
            note,
            _TICKS[current],
        )

    def _switch(
        self, id: str, label: str, on: bool, value: int, toggled: Draft, note: str = ""
    ) -> Item:
        worth = (self._worth(label) if on else "") or signed(value)
        return self._toggle(id, label, "on" if on else "off", worth, toggled, note=note)

    def _given(self) -> Iterator[Item]:
        """What follows from who is there, such as a rating, and so has no box."""
        draft = self.draft
        boxed = [
            *(pick.name for pick in draft.picks),
            *(stunt.name for stunt in draft.stunts),
            *(modifier.reason for modifier in draft.modifiers),
            *(factor.label for factor in self.setup.standing),
            *(f"{helper.name} helps" for helper in self.setup.teams["actor"].behind),
        ]
        for factor in self.counted:
            if fold(factor.label) not in map(fold, boxed):
                worth = factor.worth or signed(factor.value)
                yield Item("term", "", factor.label, value=worth, ticked="on")

    def _standing(self) -> Iterator[Item]:
        for place, factor in enumerate(self.setup.standing):
            others = tuple(name for name in self.draft.without if fold(name) != fold(factor.label))
            on = others == self.draft.without
            toggled = self.draft.but(without=(*others, factor.label) if on else others)
            yield self._switch(f"standing {place}", factor.label, on, factor.value, toggled)

    def _added(self) -> Iterator[Item]:
        draft, ruleset = self.draft, self.setup.ruleset
        for helper in self.setup.teams["actor"].behind:
            toggled = edits.helped_by(draft, helper.id, self.session.view)
            yield self._switch(f"help {helper.id}", f"{helper.name} helps", True, 1, toggled)
        for place, modifier in enumerate(draft.modifiers):
            rest = draft.but(modifiers=draft.modifiers[:place] + draft.modifiers[place + 1 :])
            label, nudge = modifier.reason or "modifier", partial(self._nudge, place)
            yield self._toggle(
                f"modifier {place}", label, "on", signed(modifier.value), rest, nudge
            )
        named = {fold(stunt.name) for stunt in draft.stunts}
        offered = (Stunt(name=name) for name in ruleset.stunts if fold(name) not in named)
        for stunt in (*draft.stunts, *(offered if draft.purpose != "harm" else ())):
            value, note = stunt_factor(stunt, ruleset).value, ruleset.stunt(stunt.name).words()
            toggled, label = (
                draft.but(stunts=edits.toggled(draft.stunts, stunt)),
                f"stunt: {stunt.name}",
            )
            yield self._switch(label, label, stunt in draft.stunts, value, toggled, note)

    def _nudge(self, place: int, steps: int) -> None:
        self.session.revise(edits.nudged(self.draft, steps, place))
