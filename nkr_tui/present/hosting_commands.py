"""The typed commands of remote play: from their words to a query, and back to lines."""

from functools import partial
from typing import cast

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import choose, find, fold, listed, quoted, yes_or_no
from nkr_tui.common.user_files import validated
from nkr_tui.game.grammar.hosting_verbs import HOST_KEYS, HOST_SWITCHES, INVITE_KEYS
from nkr_tui.game.grammar.words import split_keys
from nkr_tui.game.seats import ROLE_WORDS, Knock, SeatRole
from nkr_tui.link.client import Client
from nkr_tui.link.hosting_queries import (
    HostingStatus,
    Invitation,
    InviteGuest,
    KickGuest,
    ListSeats,
    ReplaceTableLink,
    RevokeGuest,
    StartHosting,
    StopHosting,
    port_number,
)
from nkr_tui.present import knocks
from nkr_tui.present.dialogs import Button, Page, page_of
from nkr_tui.present.pieces import Text
from nkr_tui.present.qr_code import QrPage
from nkr_tui.present.session import SeatSession

# How someone at the table lets other machines in. A shell has its own way.
OPEN_BY_COMMAND = "/host public=yes"
TUNNEL_WARNING = (
    "A tunnel's address changes at each start, so links must be sent again. "
    "Cloudflare, which runs it, can read all that passes through."
)


def host_query(text: str) -> StartHosting | StopHosting:
    words, terms = split_keys(text, HOST_KEYS)
    switches = fold(words).split()
    if switches == ["off"] and not terms:
        return StopHosting()
    if not set(switches) <= {"on", *HOST_SWITCHES}:
        keys = listed((f"{key}=" for key in HOST_KEYS), "or")
        raise Refusal(f"/host takes off by itself, or {keys}, not {quoted(words)}.")
    fields: dict[str, object] = {it: True for it in switches if it != "on"}
    for key, value in terms.items():
        if key in HOST_SWITCHES:
            fields[key] = yes_or_no(value, f"{key}=")
        else:
            fields[key.replace("web", "web_")] = port_number(value) if "port" in key else value
    return validated(StartHosting, fields)


def invite_query(text: str) -> InviteGuest:
    # A public key has signs and "=" of its own, so it is whatever follows "key=".
    text, _, key = text.partition(" key=")
    name, terms = split_keys(text, INVITE_KEYS)
    role = cast("SeatRole", choose(terms["role"], ROLE_WORDS, "role=")) if "role" in terms else None
    return validated(InviteGuest, {"name": name, "role": role, "key": key})


def hosting_lines(status: HostingStatus, opener: str = OPEN_BY_COMMAND) -> list[str]:
    lines = [
        status.summary,
        status.web_summary,
        TUNNEL_WARNING * status.listening.tunnel,
        status.table_link and f"The table's link, for anyone to knock with: {status.table_link}",
        "" if status.reachable or status.web_reachable else f"To let other machines join: {opener}",
    ]
    return list(filter(None, lines))


def status_lines(status: HostingStatus, opener: str = OPEN_BY_COMMAND) -> list[str]:
    guests = [
        f"  {guest.name}: {ROLE_WORDS[guest.role]}, {'here' if guest.online else 'away'}"
        f"{', with a key' if guest.has_key else ''}. {status.ssh_line(guest.login)}"
        for guest in status.guests
    ]
    return [*hosting_lines(status, opener), *(guests or ["No one is invited yet."])]


def invitation_lines(invitation: Invitation, opener: str = OPEN_BY_COMMAND) -> list[str]:
    guest, status = invitation.guest, invitation.status
    return [
        f"Send this to {guest.name} ({ROLE_WORDS[guest.role]}). The code is shown only once.",
        *(f"  {line}" for line in invitation.message),
        *([] if invitation.usable else [status.summary, f"To let other machines join: {opener}"]),
        *["For a link that a phone can open, first host for browsers too: /host web=yes, or --web."]
        * bool(invitation.link and not invitation.offers_link),
    ]


def parting_words(query: KickGuest | RevokeGuest) -> str:
    if isinstance(query, KickGuest):
        return f"Disconnected {query.name}, who can join again."
    return f"Withdrew the invite of {query.name}."


async def start_hosting(client: Client, query: StartHosting) -> str:
    try:
        return "\n".join(hosting_lines(await client.ask(query)))
    except Refusal as refusal:
        raise Refusal(f"Not hosting. {refusal}") from None


async def host(session: SeatSession, text: str) -> str:
    return "\n".join(hosting_lines(await session.client.ask(host_query(text))))


async def invite(session: SeatSession, text: str) -> Page:
    return page_of("Invite", invitation_lines(await session.client.ask(invite_query(text))))


async def seats(session: SeatSession, text: str) -> Page:
    status = await session.client.ask(ListSeats())
    waiting = (knocks.knock_line(knock, session.view) for knock in status.knocks)
    return page_of("Seats", [*status_lines(status), *waiting])


async def link(session: SeatSession, text: str) -> Page | str:
    if fold(text) not in ("", "new"):
        raise Refusal(f"/link takes new, or nothing, not {quoted(text)}.")
    return await (replace_link(session.client) if text else table_link_page(session))


async def replace_link(client: Client) -> str:
    new = (await client.ask(ReplaceTableLink())).table_link
    return f"The table's old link no longer works.{new and f' The new one is {new}'}"


async def table_link_page(session: SeatSession) -> QrPage:
    """It shows who is knocking, since that is what comes next."""
    client = session.client
    status = await client.ask(ListSeats())
    if not (status.table_link or status.tunnel_starting):
        raise Refusal("Browsers cannot join yet. To let them: /host web=yes public=yes")
    blocks = [Text("Point a phone's camera at the code, or send the link.")]
    buttons = [Button("c", "copy", partial(session.front_end.copy, status.table_link))]
    if status.tunnel_starting:
        blocks, buttons = [Text(status.web_summary)], []
    elif not status.web_reachable:
        blocks = [Text(status.web_summary, "warning")]
    if status.listening.tunnel:
        blocks.append(Text(TUNNEL_WARNING, "quiet"))
    if status.knocks:
        first, *others = status.knocks
        blocks = [Text(knocks.knock_words(first, session.view), "heading")]
        blocks += [Text(f"Then {listed(it.name for it in others)}.")] * bool(others)
        buttons[:0] = [
            Button("A", "admit", partial(knocks.admit, client, first)),
            Button("x", "turn away", partial(knocks.answer, client, first, False)),
        ]
    else:
        blocks.append(Text("No one sees the game until you admit them.", "quiet"))
    if here := [guest.name for guest in status.guests if guest.online]:
        blocks.append(Text(f"Here: {listed(here)}.", "good"))
    reload = partial(table_link_page, session)
    return QrPage.of("The table's link", status.table_link, blocks, buttons, reload)


def _knock_named(session: SeatSession, text: str) -> Knock:
    """By its number or its name, or else the oldest."""
    waiting = session.client.knocks
    if not waiting:
        raise Refusal("No one is knocking.")
    if text.isdecimal():  # never a name, or a guest could pass for another's knock
        return knocks.numbered(waiting, int(text))
    return find(text, waiting, "No one is knocking as", lambda it: it.name) if text else waiting[0]


async def admit(session: SeatSession, text: str) -> str:
    name, terms = split_keys(text, ("handover",))
    agreed = yes_or_no(terms.get("handover", "no"), "handover=")
    return await knocks.answer(session.client, _knock_named(session, name), True, agreed)


async def deny(session: SeatSession, text: str) -> str:
    return await knocks.answer(session.client, _knock_named(session, text), False)


async def kick(session: SeatSession, text: str) -> str:
    await session.client.ask(query := KickGuest(name=text))
    return parting_words(query)


async def revoke(session: SeatSession, text: str) -> str:
    await session.client.ask(query := RevokeGuest(name=text))
    return parting_words(query)
