"""Work on one game at a time, as the screen and plain mode share it."""

from pathlib import Path

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entities import RulesetCopy
from nkr_tui.game.grammar.campaign_verbs import typed_path
from nkr_tui.game.ruleset_copies import named_ruleset
from nkr_tui.link.client import Client
from nkr_tui.present.session import SeatSession
from nkr_tui.present.workshop import saving
from nkr_tui.present.workshop.parts import GamePart
from nkr_tui.rules.loading import is_file_name
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.workshop.design import Design, KeyPath
from nkr_tui.workshop.files import open_design
from nkr_tui.workshop.rescue import SpareCopy, left_behind


def design_named(session: SeatSession, typed: str) -> Design:
    """A file, one of the campaign's rulesets, or with nothing typed, the one in play."""
    if not session.host:
        raise Refusal("The workshop reads and writes files, so it opens only on the host.")
    if is_file_name(path := typed_path(typed)):
        return open_design(path)
    named = named_ruleset(typed or session.view.campaign.ruleset, session.view)
    copy = session.view.state.get(RulesetCopy, named.name)
    return Design(copy.source if copy else named.source)


class WorkshopSession:
    """A front end adds `chosen_part` and `game_changed`, and then calls `work_on`."""

    def __init__(self, design: Design, client: Client | None, settings_file: Path | None) -> None:
        """`client` is at the table that it was opened from, if any."""
        self.design, self.client = design, client
        # The game that it is compared with.
        self.rival: Ruleset | None = None
        self._spares = settings_file and settings_file.with_name("workshop")
        self.spare = SpareCopy(design, None)

    def chosen_part(self) -> GamePart | None:
        raise NotImplementedError

    def game_changed(self, place: KeyPath) -> None:
        raise NotImplementedError

    def work_on(self, design: Design, spare: Path | None = None) -> None:
        """With a `spare`, the design is work that was left behind in that file."""
        self.spare.discard()
        self.spare = SpareCopy(design, self._spares, spare)
        self.design, design.changed = design, self.game_changed

    def switch_to(self, design: Design, spare: Path | None = None) -> object:
        return saving.after_asking(
            self.design, "open the other", lambda: self.work_on(design, spare)
        )

    def close_workshop(self) -> None:
        self.spare.discard()

    def play_it(self) -> object:
        assert self.client
        return saving.play_here(self.design, self.client, self.close_workshop)

    @property
    def charted(self) -> list[Ruleset]:
        return [self.design.ruleset, *filter(None, [self.rival])]

    @property
    def earlier_work(self) -> list[Path]:
        """Spare copies of other games that were never saved, the newest first."""
        return [it for it in left_behind(self._spares) if it != self.spare.path]
