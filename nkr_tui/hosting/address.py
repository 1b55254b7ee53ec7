"""This machine's address on its network, found without sending anything."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address

from nkr_tui.link.hosting_queries import LOOPBACK, ListenAddress, origin, split_address

# Networks that lead only to this machine's own containers and virtual machines. Unix names come
# first. Hyper-V's external switch is the real network, so its inner ones go by name.
INNER_INTERFACES = re.compile(
    r"^(docker|br-|veth(?!ernet)|virbr|vmnet|vboxnet|bridge|lxc|lxd)"
    r"|vEthernet \((WSL|Default Switch|Docker|nat\))|VirtualBox Host-Only|VMnet|Wi-Fi Direct"
)
# These may lead to other machines, though not to everyone on the host's own network.
INDIRECT_INTERFACES = re.compile(
    r"^(tun|utun|tap|wg|zt)"
    r"|tailscale|wireguard|wintun|zerotier|hamachi|vpn|TAP-Windows|Hyper-V Virtual",
    re.IGNORECASE,
)


def join_address(listening: ListenAddress) -> tuple[str, int]:
    """The host and port that an invite names for ssh."""
    if listening.address:
        host, port = split_address(listening.address)
        return host, port or listening.port
    if listening.open and not listening.public:
        return LOOPBACK, listening.port
    return best_address(_interfaces()) or socket.gethostname(), listening.port


def web_address(listening: ListenAddress, tunnel_url: str) -> str:
    """What links start with. A TCP tunnel would carry plain HTTP, so its address is not used."""
    direct = listening.but(address="") if listening.open and not listening.public else listening
    return (
        tunnel_url
        or listening.web_url
        or origin("http", join_address(direct)[0], listening.web_port)
    )


def best_address(interfaces: list[tuple[str, str]]) -> str:
    """Of (interface, address) pairs, a real network's before a VPN's."""
    usable = [
        (bool(INDIRECT_INTERFACES.search(name)), address)
        for name, address in interfaces
        if not INNER_INTERFACES.search(name)
        and not (IPv4Address(address).is_loopback or IPv4Address(address).is_link_local)
    ]
    return min(usable, key=lambda found: found[0], default=(False, ""))[1]


def _interfaces() -> list[tuple[str, str]]:
    """On Windows, an interface's name is its connection's and then its device's."""
    import ifaddr  # it loads ctypes, which a table that is not hosting does not need

    with suppress(OSError):
        return [
            (f"{ip.nice_name} {adapter.nice_name}", ip.ip)
            for adapter in ifaddr.get_adapters()
            for ip in adapter.ips
            if isinstance(ip.ip, str)  # IPv4
        ]
    return []
