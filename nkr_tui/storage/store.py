"""The one writer of a campaign."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.events import Event, apply
from nkr_tui.game.state import State
from nkr_tui.storage.campaign_folder import CampaignFolder, Damage, Header, inner_name, is_full
from nkr_tui.storage.checksums import chained, id_of, link, to_event, to_row
from nkr_tui.storage.files import FileChanged, encode, remove_drafts, replace_file
from nkr_tui.storage.locking import take_lock
from nkr_tui.storage.opening import open_campaign
from nkr_tui.storage.page_writer import PageWriter
from nkr_tui.storage.snapshots import Snapshot, is_kept

STILL_CHANGING = "the campaign's files are being changed by something else. Try again"


class SaveFailed(Refusal):
    def __init__(self, error: OSError | FileChanged) -> None:
        cause = (error.strerror or error) if isinstance(error, OSError) else STILL_CHANGING
        super().__init__(f"Not saved, so it did not happen: {cause}.")


class Store:
    def __init__(self, folder: Path, show: ShowProgress = unshown) -> None:
        self.campaign_folder = campaign_folder = CampaignFolder(folder)
        # What the GM should know of how the campaign was opened.
        self.notice = ""
        self._unusable = ""
        self._lock = take_lock(campaign_folder)
        try:
            if not campaign_folder.read_header().has_checksums:
                # The doctor is slow to import, and a campaign is upgraded only once.
                from nkr_tui.storage.doctor.upgrade import upgrade

                self.notice = upgrade(campaign_folder, show)
            self.notice += self._open()
        except BaseException as error:
            self._lock.close()
            if isinstance(error, FileChanged):
                raise Refusal(f"Not opened: {STILL_CHANGING}.") from None
            raise
        for inner in (campaign_folder.log, campaign_folder.snapshots, campaign_folder.spares):
            remove_drafts(inner)

    @property
    def warning(self) -> str:
        """What is wrong with the files, for as long as it is."""
        return self._unusable or self._damage

    def _open(self) -> str:
        """Returns words about any copies that went further than their pages."""
        opened = open_campaign(self.campaign_folder)
        self._writer = PageWriter(opened)
        self.archive, self._sizes = opened.archive, opened.sizes
        self._damage = opened.archive.warning
        self._untidy, self._spared = True, b""
        self._state_before_tail: State | None = None
        longest = {number: versions[0].path for number, versions in opened.versions.items()}
        taken = [
            inner_name(path) for n, path in longest.items() if path != self.campaign_folder.page(n)
        ]
        return f"Took the longer copy, {taken[-1]}. Nothing is lost." if taken else ""

    def close(self) -> None:
        with self._lock:
            self.check_files()
            self.tidy()

    def append(self, events: Sequence[Event]) -> None:
        """Save them together, or raise with nothing saved. After FileChanged, `check_files`."""
        archive = self.archive
        state = apply(archive.state, (change for event in events for change in event.changes))
        rows = [archive.tail[-1]]
        for event in events:
            rows.append(chained(to_row(event), link(rows[-1])))
            to_event(rows[-1])  # a bug must not save what could never be read back
        size = len(self._writer.data(archive.pages))
        new_page = is_full(len(archive.tail), size)
        page = archive.pages + new_page
        tail = rows[1:] if new_page else [*archive.tail, *rows[1:]]
        try:
            self._writer.write(page, encode("events", tail))
        except OSError as error:
            raise SaveFailed(error) from None
        if new_page:
            archive.reader.note_start(page, tail[0])
            self._sizes.append(size)
            self._untidy, self._state_before_tail = True, archive.state
        self.archive = replace(archive, pages=page, tail=tail, state=state)

    def check_files(self) -> bool:
        """Whether something else has changed the log. If so, neither side is lost.

        Files that hold all of this table's play become the archive. Beside any others, this
        table goes on in copies of its own, and `warning` says so.
        """
        try:
            if not self._writer.has_changed():
                was_unusable, self._unusable = self._unusable, ""
                return bool(was_unusable)
            self._writer.switch_to_copies()
        except OSError as error:
            self._unusable = f"The campaign's folder cannot be used: {error.strerror}."
            return True
        self._unusable = ""
        try:
            self._open()
        except (Refusal, OSError, FileChanged) as error:
            finding = f": {error.finding}" if isinstance(error, Damage) else ""
            self._damage = (
                f"The campaign's files changed under this table{finding}. Play on: both "
                "versions are kept. Run nkr doctor after the session."
            )
        return True

    def tidy(self) -> None:
        """Bring the header, the snapshot and the spare up to date. The log depends on none."""
        if self._writer.writes_copies:
            return
        with suppress(OSError, Refusal):
            self._keep_spare()
        if self._untidy:
            with suppress(OSError, Refusal):
                self._keep_header()
                if self.archive.pages > 1:
                    self._keep_snapshot(self.archive.pages - 1)
                for path, page in self.campaign_folder.spare_files().items():
                    if page <= self.archive.pages and path != self.campaign_folder.spare(
                        self.archive.pages
                    ):
                        path.unlink()
                self._untidy = False

    def _keep_spare(self) -> None:
        data = self._writer.data(self.archive.pages)
        if data is not self._spared:
            self.campaign_folder.spares.mkdir(exist_ok=True)
            replace_file(self.campaign_folder.spare(self.archive.pages), data, durable=False)
            self._spared = data

    def _keep_header(self) -> None:
        archive, saved = self.archive, self.campaign_folder.read_header()
        header = Header(name=archive.state.campaign.name, pages=archive.pages, sizes=self._sizes)
        # A higher count has come from another computer, ahead of its pages.
        if saved != header and saved.pages <= header.pages:
            self.campaign_folder.write_header(header)

    def _keep_snapshot(self, page: int) -> None:
        """The newest makes opening quick, and holds the changes of any full page that is lost."""
        archive, kept = self.archive, self.campaign_folder.snapshot_numbers()
        if page not in kept or page in archive.bad_snapshots or self._state_before_tail:
            state = self._state_before_tail or archive.state_at(id_of(archive.rows(page)[-1]), page)
            archive.snapshots.write(page, Snapshot(state, archive.tail[0]["previous"]))
            archive.bad_snapshots.discard(page)
            self._state_before_tail = None
        for older in kept:
            path = self.campaign_folder.snapshot(older)
            if older < page and not is_kept(older, path.stat().st_size):
                path.unlink()
