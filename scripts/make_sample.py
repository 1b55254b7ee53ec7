"""Play sample_play.txt through a real table, and keep the result as the sample campaign.

uv run python -m scripts.make_sample
"""

import asyncio
import shutil
from contextlib import chdir
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random

from nkr_tui.cli.local_campaigns import LocalCampaigns
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import GM, Seat
from nkr_tui.link.queries import History
from nkr_tui.plain.session import PlainSession
from nkr_tui.present.session import finish
from nkr_tui.present.typed_lines import run_line
from nkr_tui.rules.check import WINS
from nkr_tui.rules.loading import DEFAULT_RULESET, load_source
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.table.table import Table

HERE = Path(__file__).parent
SAVES = HERE.parent / "saves"
SEED = 5


class Clock:
    def __init__(self) -> None:
        self.now = datetime(2026, 12, 4, tzinfo=UTC).timestamp()
        self._pauses = Random(SEED)

    def __call__(self) -> float:
        self.now += self._pauses.randint(60, 360)
        return self.now


async def play(table: Table, clock: Clock, host: LocalCampaigns) -> None:
    seats = [GM, *(Seat(name=name, role="player") for name in ("Ana", "Ben", "Cy"))]
    sessions = {it.name: PlainSession(table.link(it), print, print, host).session for it in seats}
    for session in sessions.values():
        await session.client.open()
    for line in (HERE / "sample_play.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            clock.now = datetime.fromisoformat(line[2:]).replace(tzinfo=UTC).timestamp()
        elif line and not line.startswith("#"):
            name, _, typed = line.partition("> ")
            session, line = (sessions[name], typed) if name in sessions else (sessions["GM"], line)
            client = session.client
            recent = (await client.ask(History(limit=10))).entries
            if line.startswith("?"):
                grade = [entry.roll.grade for entry in recent if entry.kind == "check"][-1]
                line = "/narrate " + line[2:].split(" | ")[grade not in WINS]
            if line == "/accept" and not client.view.pending:
                continue  # the dice left nothing to choose
            try:
                await finish(partial(run_line, session, line), client.send)
            except Refusal as refusal:
                raise SystemExit(f"{line}\n{refusal}") from None


def main() -> None:
    shutil.rmtree(SAVES / "the-drowned-bell", ignore_errors=True)
    clock = Clock()
    folder = SavesFolder(SAVES).create(
        "The Drowned Bell", *load_source(DEFAULT_RULESET), now=clock()
    )
    with Table(folder, Random(SEED), clock) as table, chdir(HERE.parent):
        asyncio.run(play(table, clock, LocalCampaigns(SavesFolder(SAVES))))
    for name in ("table.lock", "attendance.json"):
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / "spare")


if __name__ == "__main__":
    main()
