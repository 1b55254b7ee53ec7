"""/workshop: a game's parts as pickers, and its odds, fight and advice as lines."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from nkr_tui.common.text import signed
from nkr_tui.link.client import Client
from nkr_tui.plain.lines import Unanswered
from nkr_tui.present.dialogs import Option, Page, Picker, page_of
from nkr_tui.present.pieces import Text
from nkr_tui.present.workshop.actions import WORKSHOP
from nkr_tui.present.workshop.fighters import fighter_form, fitted_to
from nkr_tui.present.workshop.listing import parts_of
from nkr_tui.present.workshop.parts import GamePart
from nkr_tui.present.workshop.session import WorkshopSession
from nkr_tui.rules.check import percent
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.workshop.advice import advise
from nkr_tui.workshop.design import Design, KeyPath
from nkr_tui.workshop.fight_report import fight_lines
from nkr_tui.workshop.fights import SIDE_NAMES, Fighter, fight_odds
from nkr_tui.workshop.odds import chance_of, odds_of


def _part_text(part: GamePart) -> str:
    value = f"{part.around[0]}{part.value}{part.around[1]}"
    return f"{part.label}: {value}" if value else part.label


def _odds_lines(ruleset: Ruleset) -> Iterator[str]:
    yield ruleset.name
    for net, shares in odds_of(ruleset).items():
        outcomes = ", ".join(f"{it.label} {percent(it.chance)}" for it in shares)
        yield f"  Net {signed(net)} wins {percent(chance_of(shares))}: {outcomes}"


class PlainWorkshop(WorkshopSession):
    """It outlasts its menu, so that leaving that loses nothing."""

    def __init__(
        self, design: Design, client: Client, settings_file: Path | None, say: Callable[[str], None]
    ) -> None:
        super().__init__(design, client, settings_file)
        self.closed = False
        self._say = say
        self._part: GamePart | None = None
        self._sides = [Fighter(), Fighter()]
        self.work_on(design)

    def chosen_part(self) -> GamePart | None:
        return self._part

    def game_changed(self, place: KeyPath) -> None:
        if place:
            part = next((it for it in parts_of(self.design) if it.place == place), None)
            self._say(f"Changed. {_part_text(part)}" if part else "Changed.")
        self.spare.update()

    def close_workshop(self) -> None:
        super().close_workshop()
        self.closed = True

    def _sections(self) -> dict[str, list[GamePart]]:
        """By their headings. The parts before the first heading are under ""."""
        sections: dict[str, list[GamePart]] = {"": []}
        title = ""
        for part in parts_of(self.design):
            if part.kind == "heading":
                sections[title := part.label] = []
            else:
                sections[title].append(part)
        return sections

    def _part_option(self, part: GamePart) -> Option:
        def choose() -> object:
            self._part = part
            words = ((it.footer_label(self), it) for it in WORKSHOP.actions if it.needs)
            options = [Option(word, partial(it.run, self)) for word, it in words if word]
            if len(options) == 1:
                return options[0].step()
            return Picker(_part_text(part), [*options, Option("Back", lambda: None)])

        return Option(_part_text(part), choose)

    async def menu(self) -> Picker:
        if self.closed:
            raise Unanswered
        sections, general = self._sections(), (it for it in WORKSHOP.actions if not it.needs)
        options = [
            *map(self._part_option, sections.pop("")),
            *(Option(title, partial(self._section, title)) for title in sections),
            Option("Odds", self._odds),
            Option("Fight", self._fight_menu),
            Option("Advice", self._advice),
            *(Option(it.description, partial(it.run, self)) for it in general),
        ]
        title = f"Workshop, {self.design.ruleset.name}{', not saved' * self.design.unsaved}"
        earlier = [Text("Some earlier work was never saved. Open another game to find it.")]
        return Picker(title, options, above=earlier * bool(self.earlier_work), reload=self.menu)

    async def _section(self, title: str) -> Picker:
        if (parts := self._sections().get(title)) is None:
            return await self.menu()
        options = [*map(self._part_option, parts), Option("Back", self.menu)]
        return Picker(title, options, reload=partial(self._section, title))

    async def _odds(self) -> Page:
        lines = (line for ruleset in self.charted for line in _odds_lines(ruleset))
        return page_of("Odds", await asyncio.to_thread(list, lines))

    async def _advice(self) -> Page:
        odds = await asyncio.to_thread(odds_of, self.design.ruleset)
        advice = advise(self.design, odds)
        return page_of("Advice", [f"{'Warning: ' * it.warning}{it.text}" for it in advice])

    async def _fight_menu(self) -> Picker:
        ruleset = self.design.ruleset
        self._sides = sides = fitted_to(ruleset, self._sides)

        async def count() -> Page:
            odds = await asyncio.to_thread(fight_odds, ruleset, sides[0], sides[1])
            return page_of("Fight", list(fight_lines(sides, odds)))

        options = [
            Option("How it goes", count),
            *(
                Option(f"Change {name}", partial(fighter_form, ruleset, sides, side, count))
                for side, name in enumerate(SIDE_NAMES)
            ),
            Option("Back", self.menu),
        ]
        return Picker("Fight", options, reload=self._fight_menu)
