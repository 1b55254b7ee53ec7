"""The options with which `nkr play` and `nkr serve` host."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from nkr_tui.link.hosting_queries import StartHosting

F = TypeVar("F", bound=Callable[..., Any])


def _port_option(name: str, what: str, usual: int) -> Callable[[F], F]:
    words = f"The port for {what}: the last one used, at first {usual}, and any free one for 0."
    return click.option(name, type=click.IntRange(0, 65535), metavar="N", help=words)


def hosting_options(command: F) -> F:
    """Each is a field of `StartHosting`."""
    options: tuple[Callable[[F], F], ...] = (
        _port_option("--port", "ssh", 2222),
        click.option("--public", is_flag=True, help="Let other machines join."),
        click.option(
            "--address",
            metavar="HOST[:PORT]",
            help="The address for invites to show, behind a VPN, a router or a domain name.",
        ),
        click.option(
            "--web/--no-web", default=None, help="Serve a page for browsers too. It is remembered."
        ),
        _port_option("--web-port", "browsers", 8222),
        click.option(
            "--web-url", metavar="https://HOST", help="Where your reverse proxy serves the page."
        ),
        click.option(
            "--tunnel",
            is_flag=True,
            help="Give the page an HTTPS address with cloudflared. The address changes at each "
            "start, and Cloudflare can read the traffic.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def hosting_request(options: Mapping[str, Any]) -> "StartHosting":
    from nkr_tui.link.hosting_queries import StartHosting

    return StartHosting(**options)
