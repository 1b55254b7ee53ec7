"""Writing an export on a thread, while play goes on."""

import asyncio
from contextlib import closing
from threading import Event

from nkr_tui.common.new_files import WriteFile
from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.journal.exports import format_of
from nkr_tui.link.client import Client
from nkr_tui.link.export_queries import Export


async def export_file(
    client: Client,
    write_file: WriteFile,
    path: str,
    session: int | None = None,
    secrets: bool = False,
    show: ShowProgress = unshown,
    story: bool = False,
) -> str:
    """Write the log or the story in the format that the path's ending names. Returns a notice."""
    secrets = secrets and not client.players_view
    query = Export(form=format_of(path), session=session, story=story, public=not secrets)
    exported = await client.ask(query)
    loop, stopped = asyncio.get_running_loop(), Event()

    def show_or_stop(words: str) -> None:
        if stopped.is_set():
            raise Refusal("The export was stopped.")
        loop.call_soon_threadsafe(show, words)

    def write() -> str:
        with closing(exported.pieces(show_or_stop)) as pieces:
            return write_file(path, pieces)

    try:
        written = await asyncio.to_thread(write)
    finally:
        stopped.set()
    return f"Wrote {written}, {'secrets included' if secrets else 'with public entries only'}."
