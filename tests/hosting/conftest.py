import pytest

from nkr_tui.hosting.host import Hosting
from nkr_tui.link.hosting_queries import AnswerKnock, InviteGuest, ListSeats, StartHosting
from tests.hosting.browser import Browser
from tests.hosting.ssh import Clients, Served


class Hosted(Clients):
    """A table that is hosted from the test's own process, so the GM can be a `ScriptedSeat`."""

    def __init__(self, game, scratch):
        super().__init__(scratch)
        self.game = game
        self.start()

    def start(self):
        self.hosting = self.enter_context(Hosting(self.game.table))
        self.port = self.ask(StartHosting(port=0)).port

    def ask(self, query):
        return self.game.gm.request(query).response

    def invite(self, name, role=None, key=""):
        invitation = self.ask(InviteGuest(name=name, role=role, key=key))
        return {"login": invitation.guest.login, "code": invitation.code}

    def join(self, name, role=None):
        """In plain mode."""
        guest = self.plain(self.invite(name, role))
        guest.expect(f"as {name}.")
        return guest

    def serve_page(self, **options):
        return self.ask(StartHosting(web=True, web_port=0, **options))

    def browser(self, name, role=None, **options):
        """With a personal link."""
        link = self.ask(InviteGuest(name=name, role=role)).link
        return self.enter_context(Browser(link, **options))

    def stranger(self, **options):
        """With the table's link."""
        return self.enter_context(Browser(self.ask(ListSeats()).table_link, **options))

    @property
    def knocks(self):
        return self.ask(ListSeats()).knocks

    def answer(self, admit=True, hand_over=False):
        self.ask(AnswerKnock(id=self.knocks[0].id, admit=admit, hand_over=hand_over))

    @property
    def online(self):
        return {person.name for person in self.game.gm.view.people if person.online} - {"GM"}


@pytest.fixture
def hosted(game, tmp_path):
    with Hosted(game, tmp_path / "ssh") as hosted:
        yield hosted
    assert not (game.folder / "errors.log").exists(), (game.folder / "errors.log").read_text()


@pytest.fixture
def web(hosted):
    hosted.serve_page()
    return hosted


@pytest.fixture
def served(game, tmp_path):
    game.table.close()
    with Served(game.folder.name, tmp_path / "ssh") as served:
        yield served
