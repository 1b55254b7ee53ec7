"""Who may join a campaign. It is kept beside the log, and any process may change it."""

import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from filelock import FileLock

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import did_you_mean, fold, quoted, slug
from nkr_tui.game.seats import GM, Seat, SeatRole
from nkr_tui.storage.campaign_folder import CampaignFolder
from nkr_tui.storage.files import write_rows

# No two of these are easily mistaken for each other. Twenty-five of them hold 123 bits.
CODE_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
LOCK_PATIENCE = 10
MOST_BROWSERS = 8
# Within this many seconds, a file can change again and keep its time.
COARSEST_FILE_TIME = 2


class Invite(Model):
    name: Name
    role: SeatRole
    login: str
    code_hash: str
    key: str = ""
    # A seat lasts only while its invite is unchanged, so counting a kick ends it.
    kicks: int = 0
    # The hashes of the cookies of the browsers that are remembered, the newest last.
    browsers: tuple[str, ...] = ()

    @property
    def seat(self) -> Seat:
        return Seat(name=self.name, role=self.role)

    def opens_with(self, code: str) -> bool:
        return secrets.compare_digest(self.code_hash, hashed(code))

    def with_browser(self, browser: str) -> "Invite":
        return self.but(browsers=(*self.browsers, browser)[-MOST_BROWSERS:])


Invites = dict[str, Invite]  # by login


def hashed(code: str) -> str:
    """A code is too long to guess, so a quick hash is enough. Case and dashes do not count."""
    return sha256(re.sub(r"[\W_]", "", code.lower()).encode()).hexdigest()


def random_letters(length: int) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def _new_code() -> str:
    return "-".join(random_letters(5) for _ in range(5))


def _free_login(name: str, taken: Invites) -> str:
    from anyascii import anyascii  # only a new guest pays for this import

    stem = slug(re.sub("['`]", "", anyascii(fold(name))))[:24].rstrip("-") or "guest"
    return next(it for it in chain([stem], (f"{stem}{n}" for n in count(2))) if it not in taken)


def _named(name: str, invites: Invites) -> Invite | None:
    return next((invite for invite in invites.values() if fold(invite.name) == fold(name)), None)


def _require_admissible(name: str, invites: Invites) -> None:
    if not fold(name):
        raise Refusal("Give your name.")
    old = _named(name, invites)
    if fold(name) == fold(GM.name) or (old and old.seat.is_gm):
        raise Refusal("That name is the GM's. Give another.")


def _parsed(data: bytes) -> Invites:
    try:
        invites = [Invite.model_validate(row) for row in json.loads(data)["invites"].values()]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refusal(
            "The campaign's file invites.json cannot be read. "
            "Delete it, and then invite everyone again."
        ) from None
    return {invite.login: invite for invite in invites}


class GuestList:
    def __init__(self, folder: Path) -> None:
        self._path = CampaignFolder(folder).invites
        self._known: tuple[tuple[int, ...] | None, Invites] = (None, {})

    def read(self) -> Invites:
        try:
            return _parsed(self._path.read_bytes())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise Refusal(f"The campaign's file invites.json: {error.strerror}.") from None

    def current(self) -> Invites:
        """Cheap enough to ask before every message. A damaged list lets no one in."""
        try:
            # One system call, since after each this thread waits its turn behind the GM's screen.
            found = self._path.stat()
            stamp = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
            if stamp != self._known[0]:
                settled = time.time() - found.st_mtime > COARSEST_FILE_TIME
                self._known = stamp if settled else None, _parsed(self._path.read_bytes())
        except (FileNotFoundError, Refusal):
            self._known = None, {}
        except OSError:
            pass  # Windows refuses a reader while the file is being replaced
        return self._known[1]

    def find(self, name: str) -> Invite:
        return _require(name, self.read())

    def opened_by(self, code: str) -> Invite | None:
        return next((it for it in self.current().values() if it.opens_with(code)), None)

    def of_browser(self, browser: str) -> Invite | None:
        guests = (it for it in self.current().values() if not it.seat.is_gm)
        return next((it for it in guests if browser in it.browsers), None)

    def require_admissible(self, name: str) -> None:
        _require_admissible(name, self.current())

    def admit(self, seat: Seat, browser: str) -> None:
        """A name that is invited keeps its role and code. A new one gets a code that no one has."""
        with self._editing() as invites:
            _require_admissible(seat.name, invites)
            invite = _named(seat.name, invites) or Invite(
                name=seat.name,
                role=seat.role,
                login=_free_login(seat.name, invites),
                code_hash=hashed(_new_code()),
            )
            invites[invite.login] = invite.with_browser(browser)

    def add_browser(self, invite: Invite, browser: str) -> None:
        """Unless the invite has been replaced or withdrawn since its code was checked."""
        with self._editing() as invites:
            now = invites.get(invite.login)
            if now and now.code_hash == invite.code_hash:
                invites[now.login] = now.with_browser(browser)

    def invite(self, name: str, role: SeatRole | None, key: str) -> tuple[Invite, str]:
        """A new invite and its code. It replaces any that the same name had."""
        if not fold(name):
            raise Refusal("Name the person to invite.")
        code = _new_code()
        with self._editing() as invites:
            old = _named(name, invites)
            role = role or (old.role if old else "player")
            if fold(name) == fold(GM.name) and role != "gm":
                raise Refusal("Only someone with the role gm can be called GM.")
            invite = Invite(
                name=old.name if old else name,
                role=role,
                login=old.login if old else _free_login(name, invites),
                code_hash=hashed(code),
                key=key,
            )
            invites[invite.login] = invite
        return invite, code

    def kick(self, name: str) -> None:
        with self._editing() as invites:
            invite = _require(name, invites)
            invites[invite.login] = invite.but(kicks=invite.kicks + 1)

    def revoke(self, name: str) -> None:
        with self._editing() as invites:
            del invites[_require(name, invites).login]

    @contextmanager
    def _editing(self) -> Iterator[Invites]:
        try:
            with FileLock(self._path.with_suffix(".lock"), timeout=LOCK_PATIENCE):
                invites = self.read()
                yield invites
                write_rows(self._path, "invites", [it.model_dump() for it in invites.values()])
        except OSError as error:
            cause = error.strerror or "another nkr is changing them"
            raise Refusal(f"The invites were not changed: {cause}.") from None


def differing_invites(campaign_folder: CampaignFolder, copy: Path) -> list[str]:
    """Whose invites are not the same in another copy of the file."""
    try:
        ours, theirs = GuestList(campaign_folder.path).read(), _parsed(copy.read_bytes())
    except Refusal:
        return []
    return [
        it.name for login, it in (theirs | ours).items() if ours.get(login) != theirs.get(login)
    ]


def _require(name: str, invites: Invites) -> Invite:
    if not name:
        raise Refusal("Name someone who is invited.")
    if invite := _named(name, invites) or invites.get(name.lower()):
        return invite
    hint = did_you_mean(name, (invite.name for invite in invites.values()))
    raise Refusal(f"No one called {quoted(name)} is invited.{hint}")
