"""What this user has chosen for hosting a campaign on this machine.

It is kept in their settings folder, so a campaign from someone else brings none of it along.
"""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic import Field

from nkr_tui.common.model import Model
from nkr_tui.hosting.status import UNREADABLE, Status, StatusFile
from nkr_tui.link.hosting_queries import WebUrl
from nkr_tui.storage.config import config_folder
from nkr_tui.storage.files import read_file, replace_file
from nkr_tui.storage.invites import random_letters

# 79 bits, and short enough for a QR code that fits a small terminal.
TABLE_SECRET_LETTERS = 16


def new_table_secret() -> str:
    return random_letters(TABLE_SECRET_LETTERS)


def private_file(folder: Path, within: str) -> Path:
    """A file for this campaign, within a folder of the user's settings."""
    return config_folder() / within / sha256(bytes(folder.resolve())).hexdigest()[:32]


def remembered_file(folder: Path) -> Path:
    return private_file(folder, "hosted").with_suffix(".json")


class Remembered(Model):
    # The id in the campaign's own hosting.json.
    campaign: str
    # Whether the table was hosting when it was closed, and for other machines.
    resume: bool = False
    public: bool = False
    web_url: WebUrl = ""
    table_secret: str = Field(default_factory=new_table_secret, min_length=TABLE_SECRET_LETTERS)

    def save(self, folder: Path) -> None:
        path = remembered_file(folder)
        with suppress(OSError):  # play goes on, and the next start begins afresh
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(path, self.model_dump_json().encode())


def last_hosting(folder: Path) -> tuple[Status, Remembered]:
    """How a campaign is hosted now, or else how it last was."""
    status = StatusFile(folder).read()
    remembered = Remembered(campaign=status.id)
    with suppress(*UNREADABLE):
        saved = Remembered.model_validate_json(read_file(remembered_file(folder)))
        remembered = saved if saved.campaign == status.id else remembered
    if status.listening.open:
        return status, remembered
    # Links go to the web URL with their secrets, so only this user's own choice counts.
    return status.but(listening=status.listening.but(web_url=remembered.web_url)), remembered
