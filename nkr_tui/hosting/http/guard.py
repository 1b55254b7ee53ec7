"""Which requests are looked at at all: from where, for which host, and from which page."""

import socket
from ipaddress import ip_address, ip_network

from starlette.requests import HTTPConnection

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.hosting_queries import ListenAddress, origin, split_address

NEARBY_NETWORKS = tuple(
    map(
        ip_network,
        (
            *("127.0.0.0/8", "::1/128"),
            *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"),
            *("169.254.0.0/16", "fe80::/10"),
            "100.64.0.0/10",  # Tailscale's
        ),
    )
)
NEEDS_HTTPS = (
    "From outside the GM's own network, this table can be reached only over HTTPS. "
    "Ask the GM for a link that starts with https://."
)
WRONG_HOST = "This table is not served under that name. Ask the GM for its link."
WRONG_ORIGIN = "That request came from another site."


def is_nearby(address: str) -> bool:
    """Whether it is this machine's, a private network's or a VPN's."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    return any(parsed in network for network in NEARBY_NETWORKS)


class Guard:
    def __init__(self) -> None:
        # Names for plain HTTP. Any other could be a stranger's, pointed at this machine.
        self._names: set[str] = set()
        # The origins at which a proxy or the tunnel serves the page.
        self._proxied: set[str] = set()

    def expect(self, listening: ListenAddress, tunnel_url: str) -> None:
        self._proxied = {listening.web_url, tunnel_url} - {""}
        self._names = {"localhost"}
        if listening.public:
            own = socket.gethostname().lower()
            self._names |= {own, f"{own.partition('.')[0]}.local"}
            if listening.address:
                self._names.add(split_address(listening.address)[0].lower())

    def check(self, request: HTTPConnection) -> None:
        """A forwarded header can get a request refused, but never lets one in."""
        forwarded_as = request.headers.get("x-forwarded-proto", "https")
        if not is_nearby(_peer(request)) or forwarded_as.lower() in ("http", "ws"):
            raise Refusal(NEEDS_HTTPS)
        origins = self.origins(request)
        if not origins:
            raise Refusal(WRONG_HOST)
        # Browsers name the origin of every POST and every socket.
        reading = request.scope.get("method") in ("GET", "HEAD")
        sender = request.headers.get("origin")
        if sender not in origins and (sender or not reading):
            raise Refusal(WRONG_ORIGIN)

    def origins(self, request: HTTPConnection) -> set[str]:
        """Where the page that makes this request can be. A proxy may change the Host to ours."""
        try:
            host, port = split_address(request.headers.get("host", "").lower())
        except Refusal:
            return set()
        if host in self._names or is_nearby(host):
            return {origin("http", host, port), *self._proxied}
        return {it for it in self._proxied if split_address(it.removeprefix("https://"))[0] == host}

    def visitor(self, request: HTTPConnection) -> str:
        """The address that knocks are counted by. A proxy adds the one that it saw last."""
        forwarded = ",".join(request.headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
        proxied = request.headers.get("origin") in self._proxied
        return forwarded if proxied and forwarded else _peer(request)


def _peer(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
