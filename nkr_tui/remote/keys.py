"""The host's key, and guests' public keys."""

import asyncssh
from filelock import FileLock

from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.config import config_folder
from nkr_tui.storage.files import replace_file


def host_key() -> asyncssh.SSHKey:
    """Made on first use, and shared by all of a user's campaigns."""
    path = config_folder() / "host_key"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                key = asyncssh.generate_private_key("ssh-ed25519")
                replace_file(path, key.export_private_key())
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise Refusal(f"The file host_key in nkr's settings folder: {error.strerror}.") from None
    except asyncssh.KeyImportError:
        raise Refusal(
            "The file host_key in nkr's settings folder is damaged. Delete it to get a new one."
        ) from None


def key_line(key: asyncssh.SSHKey) -> str:
    """A public key without its comment, which is the form in which keys are compared."""
    return " ".join(key.export_public_key().decode().split()[:2])


def read_public_key(text: str) -> str:
    if "PRIVATE KEY" in text:
        raise Refusal("That is a private key. Give the public one, whose file ends in .pub.")
    try:
        key = asyncssh.import_public_key(text.strip().encode())
    except ValueError:
        raise Refusal("That is not an ssh public key, such as id_ed25519.pub holds.") from None
    key.set_comment(None)
    return key_line(key)
