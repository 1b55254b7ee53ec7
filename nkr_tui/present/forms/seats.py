"""The Seats menu: who can reach the table, who is invited, and who is here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from nkr_tui.common.text import counted, fold, listed
from nkr_tui.common.user_files import validated
from nkr_tui.game.seats import ROLE_WORDS, Knock
from nkr_tui.link.hosting_queries import (
    Guest,
    HostingStatus,
    Invitation,
    InviteGuest,
    KickGuest,
    ListSeats,
    RevokeGuest,
    StartHosting,
    StopHosting,
    port_number,
)
from nkr_tui.present import knocks
from nkr_tui.present.dialogs import Button, Field, Form, Option, Page, Picker, Values, confirmation
from nkr_tui.present.hosting_commands import TUNNEL_WARNING, replace_link, table_link_page
from nkr_tui.present.pieces import Step, Text
from nkr_tui.present.qr_code import QrPage
from nkr_tui.present.session import SeatSession

ROLE_NOTES = {
    "player": "A player makes a character, talks, and rolls when you call for it.",
    "spectator": "A spectator sees what is public, and can do nothing.",
    "gm": "A GM sees every secret and can do all that you can, except reach your files.",
}


async def seats_menu(session: SeatSession) -> Picker:
    ask = session.client.ask
    status = await ask(ListSeats())
    listening, guests = status.listening, status.guests
    here = sum(guest.online for guest in guests)

    def stop() -> object:
        cost = f"disconnects {counted(here, 'guest')}"
        step = partial(ask, StopHosting())
        return confirmation("Stop hosting?", "Stop hosting", step, cost) if here else step()

    ways: list[tuple[str, Step, str]] = [
        ("Off", stop, ""),
        (
            "This machine only",
            partial(ask, StartHosting(public=False)),
            "to try it, or behind a tunnel",
        ),
        (
            "Other machines too",
            partial(ask, StartHosting(public=True)),
            "no one gets in without an invite",
        ),
    ]
    current = listening.open + (listening.open and listening.public)
    serving = listening.open and listening.web
    options = [
        *(
            Option(f"{_mark(place == current)} {label}", step, note, shortcut=str(place + 1))
            for place, (label, step, note) in enumerate(ways)
        ),
        Option(
            f"{_box(serving)} Browsers too",
            partial(ask, StartHosting(web=not serving)),
            "a page for phones, beside ssh",
            shortcut="b",
        ),
        Option(
            f"{_box(listening.tunnel)} Tunnel",
            partial(ask, StartHosting(tunnel=False)) if listening.tunnel else _tunnel(session),
            "for browsers anywhere, with cloudflared",
            shortcut="t",
        ),
        Option("Ports and addresses", partial(_address_form, session, status), shortcut="a"),
        Option(
            "The table's link and QR code",
            partial(_table_link, session, status),
            "one for everyone",
            shortcut="l",
            buttons=[Button("n", "new link", partial(_replace_link, session))],
        ),
        Option(
            "Invite someone", partial(invite_form, session), "a code of their own", shortcut="i"
        ),
    ]
    start = len(options) - (not status.knocks)
    if status.knocks:
        admit = Button("A", "admit", partial(knocks.admit, session.client, status.knocks[0]))
        options = [replace(it, buttons=[*it.buttons, admit]) for it in options]
    options += (_knock_option(session, knock) for knock in status.knocks)
    options += (_guest_option(session, status, guest) for guest in guests)
    count = f"{len(guests)} invited, {here} here." if guests else "No one is invited yet."
    above = [
        Text(status.summary, "good" if listening.open else "strong"),
        *[Text(status.web_summary, "good")] * serving,
        Text(f"{count} {len(status.knocks)} knocking." if status.knocks else count),
    ]
    return Picker("Seats", options, start, above=above, reload=partial(seats_menu, session))


def _mark(chosen: bool) -> str:
    return "●" if chosen else "○"


def _box(ticked: bool) -> str:
    return "[x]" if ticked else "[ ]"


async def _host_for_link(session: SeatSession, query: StartHosting) -> Page:
    await session.client.ask(query)
    return await table_link_page(session)


def _tunnel(session: SeatSession) -> Step:
    start = partial(_host_for_link, session, StartHosting(tunnel=True))
    question = confirmation("Open a tunnel?", "Open it", start, "anyone with a link can reach you")
    return lambda: replace(question, above=[Text(TUNNEL_WARNING, "warning")])


def _table_link(session: SeatSession, status: HostingStatus) -> object:
    """A link that no phone could open would be of no use, so that is settled first."""
    if status.web_reachable:
        return table_link_page(session)
    nearby = partial(_host_for_link, session, StartHosting(public=True, web=True))
    local = partial(_host_for_link, session, StartHosting(web=True))
    options = [
        Option("On this network, or my VPN", nearby, "lets other machines join"),
        Option("Elsewhere", _tunnel(session), "through a tunnel"),
        *[Option("On this machine", local, "to try it")] * (not status.listening.public),
    ]
    return Picker("Where are the players?", options)


def _replace_link(session: SeatSession) -> Picker:
    step = partial(replace_link, session.client)
    return confirmation("Replace the table's link?", "Replace it", step, "those admitted stay")


def _knock_option(session: SeatSession, knock: Knock) -> Option:
    client, owned = session.client, knocks.handover(knock, session.view)
    admit = partial(knocks.admit, client, knock)
    return Option(
        f"{knock.name} ({ROLE_WORDS[knock.role]})",
        admit,
        "◆ knocking",
        owned and f"Hands over {owned}.",
        buttons=[
            Button("A", "admit", admit),
            Button("x", "turn away", partial(knocks.answer, client, knock, False)),
        ],
    )


def _guest_option(session: SeatSession, status: HostingStatus, guest: Guest) -> Option:
    ask, name = session.client.ask, guest.name
    kick = partial(ask, KickGuest(name=name))
    renew = partial(
        confirmation,
        f"Make {name} a new code?",
        "Make a new code",
        partial(invite, session, InviteGuest(name=name)),
        f"the old code, link{', key' * guest.has_key} and browsers stop working",
    )
    revoke = partial(
        confirmation,
        f"Revoke the invite of {name}?",
        "Revoke it",
        partial(ask, RevokeGuest(name=name)),
        "their character stays",
    )
    options = [
        *([Option("Kick", kick, "they can join again")] if guest.online else []),
        Option("Make a new code", renew, "if they have lost theirs"),
        Option("Revoke the invite", revoke, "they cannot join again"),
    ]
    return Option(
        f"{name} ({ROLE_WORDS[guest.role]}{', with a key' if guest.has_key else ''})",
        partial(Picker, f"{name}: {status.ssh_line(guest.login)}", options),
        "● here" if guest.online else "○ away",
        buttons=[
            Button("k", "kick", kick),
            Button("n", "new code", renew),
            Button("x", "revoke", revoke),
        ],
    )


def _address_form(session: SeatSession, status: HostingStatus) -> Form:
    def submit(values: Values) -> object:
        changed = form.changed(values)
        ports = {key: port_number(text) for key, text in changed.items() if "port" in key}
        return session.client.ask(validated(StartHosting, {**changed, **ports}))

    listening = status.listening
    fields = [
        Field("port", "ssh port", str(listening.port)),
        Field("address", "Address", listening.address, "host or host:port, for invites to show"),
        Field("web_port", "Web port", str(listening.web_port)),
        Field("web_url", "Web URL", listening.web_url, "https://…, behind a reverse proxy"),
    ]
    form = Form("Ports and addresses", fields, submit, "host")
    return form


def invite_form(session: SeatSession) -> Form:
    view = session.view
    known = {fold(person.name) for person in view.people}
    unseated = sorted({c.player for c in view.party if c.player and fold(c.player) not in known})

    def guide(values: Values, key: str) -> Sequence[Text]:
        role = Text(ROLE_NOTES[values["role"]], "quiet")
        if fold(values["name"]) in known - {"gm"}:
            return role, Text("Already invited: this replaces their code.", "warning")
        return (role, Text(f"In the party, with no invite: {listed(unseated)}."))[
            : 1 + bool(unseated)
        ]

    fields = [
        Field("name", "Name", hint="the person's own, not their character's"),
        Field("role", "Role", options=list(ROLE_WORDS)),
        Field("key", "Public key", hint="optional: lets them in without the code"),
    ]
    return Form(
        "Invite someone",
        fields,
        lambda it: invite(session, validated(InviteGuest, it)),
        "invite",
        guide,
    )


async def invite(session: SeatSession, query: InviteGuest) -> Page:
    return _invitation_page(session, await session.client.ask(query))


def _invitation_page(session: SeatSession, invitation: Invitation) -> Page:
    async def host(web: bool | None = None) -> Page:
        status = await session.client.ask(StartHosting(public=True, web=web))
        return _invitation_page(session, invitation.but(status=status))

    guest, status = invitation.guest, invitation.status
    title = f"Invite for {guest.name} ({ROLE_WORDS[guest.role]})"
    # The view can be turned while the invite is still being made.
    if session.client.players_view:
        return Page(title, [Text("An invite code is not shown in the players' view.", "secret")])
    copy = partial(session.front_end.copy, "\n".join(invitation.message))
    copy()
    first, *rest = invitation.message
    blocks = [
        Text(f"Send this to {guest.name}, and to no one else. It is shown only once."),
        *(Text(""), Text(first, "prompt"), *map(Text, rest)),
    ]
    buttons = [Button("c", "copy again", copy)]
    if invitation.link and invitation.offers_link:
        advice = [Text(f"For the phone of {guest.name} alone: it opens their seat.", "warning")]
        show = partial(QrPage.of, title, invitation.link, advice, buttons[:1])
        buttons.append(Button("s", "show as a QR code", show))
    if not invitation.usable:
        blocks += [Text(""), Text(f"{status.summary} No one else can join yet.", "warning")]
        buttons.append(Button("h", "let other machines join", host))
    if invitation.link and not status.web_reachable:
        buttons.append(Button("p", "let phones join too", partial(host, web=True)))
    return Page(title, blocks, buttons, once_only=True)
