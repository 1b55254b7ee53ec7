"""The GM's queries about remote play, and the words in which their answers are told."""

import re
from contextlib import suppress
from ipaddress import AddressValueError, IPv6Address
from typing import Annotated

from pydantic import AfterValidator, Field

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted, whole_number
from nkr_tui.game.seats import Knock, Presence, SeatRole
from nkr_tui.link.queries import Query, Response

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 2222
DEFAULT_WEB_PORT = 8222
MOST_SEATS = 16
_HOST_AND_PORT = re.compile(
    r"(?:([A-Za-z0-9][A-Za-z0-9.-]{0,252})|\[([0-9A-Fa-f:.]+)\])(?::([0-9]+))?"
)


def port_number(text: str) -> int:
    return whole_number(text, "A port", 0, 65535)


def split_address(text: str) -> tuple[str, int | None]:
    """A host, and any port. An address ends up in a shell's line, so it is kept plain."""
    bare_ipv6 = text.count(":") > 1 and not text.startswith("[")
    found = _HOST_AND_PORT.fullmatch(f"[{text}]" if bare_ipv6 else text)
    with suppress(AddressValueError):
        if found:
            host = found[1] or str(IPv6Address(found[2]))
            return host, port_number(found[3]) if found[3] else None
    raise Refusal(f"An address is a host, or host:port, not {quoted(text)}.")


def origin(scheme: str, host: str, port: int | None) -> str:
    """As a browser writes it."""
    usual = port in (None, {"http": 80, "https": 443}[scheme])
    return f"{scheme}://{f'[{host}]' if ':' in host else host.lower()}{'' if usual else f':{port}'}"


def clean_address(text: str) -> str:
    if text:
        split_address(text)
    return text


def clean_web_url(text: str) -> str:
    scheme, _, rest = text.strip().partition("://")
    if not scheme:
        return ""
    if scheme.lower() != "https":
        raise Refusal(f"A web URL starts with https://, unlike {quoted(text)}.")
    if "/" in rest.rstrip("/"):
        raise Refusal("A web URL can have no path. Give nkr a host name, or a port, of its own.")
    return origin("https", *split_address(rest.rstrip("/")))


Address = Annotated[str, AfterValidator(clean_address)]
WebUrl = Annotated[str, AfterValidator(clean_web_url)]
Port = Annotated[int, Field(ge=0, le=65535)]


class ListenAddress(Model):
    """Where the table listens, or would."""

    open: bool = False
    port: Port = DEFAULT_PORT
    public: bool = False
    # What players are told to join, where a TCP tunnel or a domain name stands in front.
    address: Address = ""
    # Whether browsers are served too.
    web: bool = False
    web_port: Port = DEFAULT_WEB_PORT
    # Where a reverse proxy serves the page.
    web_url: WebUrl = ""
    tunnel: bool = False

    def closed(self) -> "ListenAddress":
        """What lets other machines in has to be asked for again."""
        return self.but(open=False, public=False, tunnel=False)


class Guest(Presence):
    login: str
    has_key: bool = False


class HostingStatus(Response):
    listening: ListenAddress
    # Where players reach the table over ssh, and in a browser.
    host: str
    port: int
    web_address: str
    # Whether the tunnel has been asked for, and has no address yet.
    tunnel_starting: bool = False
    # Whoever opens it can knock. It is empty while no page is served.
    table_link: str = ""
    guests: tuple[Guest, ...] = ()
    knocks: tuple[Knock, ...] = ()

    @property
    def reachable(self) -> bool:
        return self.listening.open and (self.listening.public or bool(self.listening.address))

    @property
    def web_reachable(self) -> bool:
        it = self.listening
        return it.open and it.web and (it.public or it.tunnel or bool(it.web_url))

    @property
    def summary(self) -> str:
        if not self.listening.open:
            return "Not hosting."
        where = f"{self.host}, port {self.port}"
        return f"Hosting at {where}{'' if self.reachable else ', for this machine only'}."

    @property
    def web_summary(self) -> str:
        """Empty while no page is served."""
        if self.tunnel_starting:
            return "The tunnel for browsers is starting."
        only = "" if self.web_reachable else ", for this machine only"
        return self.table_link and f"Browsers join at {self.web_address}{only}."

    def ssh_line(self, login: str) -> str:
        port = "" if self.port == 22 else f"-p {self.port} "
        return f"ssh {port}{login}@{self.host}"


def join_link(web_address: str, secret: str) -> str:
    """What follows the # is sent to no server, so it reaches no log and no chat app's preview."""
    return f"{web_address}/join#{secret}"


class Invitation(Response):
    """The only time that a code is told: the table keeps just its hash."""

    status: HostingStatus
    guest: Guest
    code: str
    fingerprint: str

    @property
    def line(self) -> str:
        return self.status.ssh_line(self.guest.login)

    @property
    def link(self) -> str | None:
        """There is no GM's seat in a browser."""
        return None if self.guest.is_gm else join_link(self.status.web_address, self.code)

    @property
    def offers_link(self) -> bool:
        return bool(self.link) and self.status.listening.web

    @property
    def usable(self) -> bool:
        """Whether it works from another machine now."""
        return self.status.reachable or (self.offers_link and self.status.web_reachable)

    @property
    def message(self) -> list[str]:
        """What the GM sends. Where only the link would work, it is only the link."""
        if self.usable and not self.status.reachable:
            return [f"{self.link}"]
        ssh = [self.line, f"Invite code: {self.code}", f"Host fingerprint: {self.fingerprint}"]
        return [*ssh, *[f"Or in a browser: {self.link}"] * self.offers_link]


class ListSeats(Query[HostingStatus]):
    pass


class StartHosting(Query[HostingStatus]):
    """What is not given stays as it was, except that stopping turns `public` and `tunnel` off."""

    port: Port | None = None
    public: bool | None = None
    address: Address | None = None
    web: bool | None = None
    web_port: Port | None = None
    web_url: WebUrl | None = None
    tunnel: bool | None = None

    def applied_to(self, listening: ListenAddress) -> ListenAddress:
        """Whatever only a page can use turns the page on."""
        given = self.model_dump(exclude_none=True)
        if self.web_port is not None or self.web_url or self.tunnel:
            given.setdefault("web", True)
        if self.web is False:
            if self.tunnel:
                raise Refusal("The tunnel carries only the page for browsers, so that must be on.")
            given["tunnel"] = False
        return listening.but(open=True, **given)


class StopHosting(Query[HostingStatus]):
    pass


class InviteGuest(Query[Invitation]):
    """Someone who is already invited gets a new code, and keeps their role unless one is given."""

    name: Name
    role: SeatRole | None = None
    # A line of a .pub file.
    key: str = Field(default="", max_length=20_000)


class KickGuest(Query[HostingStatus]):
    name: Name


class RevokeGuest(Query[HostingStatus]):
    name: Name


class AnswerKnock(Query[HostingStatus]):
    id: int
    admit: bool
    # Whether the GM has agreed to hand over what already belongs to that name.
    hand_over: bool = False


class ReplaceTableLink(Query[HostingStatus]):
    """Whoever is knocking is turned away. Whoever has been admitted stays."""
