"""Review's queries as a test asks them, and a campaign with a secret of every kind."""

from nkr_tui.game.events import apply
from nkr_tui.game.state import State
from nkr_tui.journal.figures import figures_of
from nkr_tui.journal.filters import parse_filters, sessions_of
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.link.review_queries import CountRolls, ListSessions, Replay, Search

SECRETS = ("ferryman", "Lurker", "poison", "traitor", "Doom", "regret", "Crypt")


def ask(driver, query):
    return driver.request(query).response


def search(driver, typed, **options):
    query = Search(filters=parse_filters(typed, driver.view), **options)
    while not (hits := ask(driver, query)).complete:
        query = query.but(read_on=True)
    return hits


def found(driver, typed):
    return [entry.text for entry in search(driver, typed).entries]


def outlines(driver):
    listed = ask(driver, ListSessions())
    every = list(listed.outlines)
    while listed.rest:
        listed = ask(driver, ListSessions(start=listed.rest))
        every += listed.outlines
    return every


def figures(driver, session=None):
    view = driver.view
    counter, (first, last) = RollCounter(view), sessions_of(session, view.state)
    while last:
        counted = ask(driver, CountRolls(first=first, last=last))
        counter.absorb(counted.tally)
        last = counted.rest
    return figures_of(counter)


def state_at(driver, entry):
    return apply(State(), ask(driver, Replay(entry=entry)).changes)


def play_with_secrets(game):
    """Ana may see none of SECRETS. Ben was whispered one."""
    game.gm.do(
        "/pc Mira player=Ana skills=Knife Work 2, Poetry",
        "/pc Oskar player=Ben skills=Teamster",
        "/session new The Ford",
        "/scene Ambush",
        "/npc Lurker rating=2 hidden=yes",
        "/clock Doom 4 hidden=yes",
        "/note The ferryman lies",
        "/remark and is a traitor",
        "/w Ben You smell poison",
        "/check Mira spot the traitor to=gm dice=20",
        "/star",
        "/check Mira cut the rope +Knife -1 rain vs=Lurker dice=4,17",
        "Words that I regret",
        "/undo",
        "/prep Crypt",
        "/prep",
        "Arrows hiss from the reeds",
    )
