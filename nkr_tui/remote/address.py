"""This machine's address on its network, found without sending anything."""

import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address

from nkr_tui.link.hosting import LOOPBACK, Door

# Networks that lead only to this machine's own containers and virtual machines.
INNER_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "lxc", "lxd")
TUNNEL_INTERFACES = ("tun", "utun", "tap", "wg", "tailscale", "zt")


def join_address(door: Door) -> tuple[str, int]:
    """The host and port that an invite names."""
    if door.address:
        host, _, port = door.address.partition(":")
        return host, int(port or door.port)
    if door.open and not door.public:
        return LOOPBACK, door.port
    return best_address(_interfaces()) or socket.gethostname(), door.port


def best_address(interfaces: list[tuple[str, str]]) -> str:
    """Of (interface, address) pairs, a real network's before a VPN's."""
    usable = [
        (name.startswith(TUNNEL_INTERFACES), address)
        for name, address in interfaces
        if not name.startswith(INNER_INTERFACES)
        and not (IPv4Address(address).is_loopback or IPv4Address(address).is_link_local)
    ]
    return min(usable, key=lambda found: found[0], default=(False, ""))[1]


def _interfaces() -> list[tuple[str, str]]:
    found = []
    if sys.platform == "win32":
        # Windows answers for its own name from its adapters.
        with suppress(OSError):
            found = [("", it) for it in socket.gethostbyname_ex(socket.gethostname())[2]]
    else:
        from fcntl import ioctl

        get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # it has no IPv4 address
                    answer = ioctl(handle, get_address, name.encode().ljust(40, b"\0"))
                    found.append((name, socket.inet_ntoa(answer[20:24])))
    return found
