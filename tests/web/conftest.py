import pytest

from nkr_tui.link.hosting_queries import InviteGuest, StartHosting
from tests.hosting.conftest import Hosted
from tests.web.browser import Chromium

# Fewer pixels to paint, and no animation to wait for.
QUICK = {"device_scale_factor": 1, "reduced_motion": "reduce"}


class HostedForBrowsers(Hosted):
    def __init__(self, game, scratch, chromium):
        super().__init__(game, scratch)
        self.status = self.ask(StartHosting(port=self.port, web=True, web_port=0))
        self._chromium = chromium
        self.devices = []

    def device(self, size=None, **options):
        device = self._chromium.device(size, **QUICK | options)
        self.devices.append(self.enter_context(device))
        return device

    def phone(self, name, role=None, **options):
        return self.device(**options).join(self.ask(InviteGuest(name=name, role=role)).link)


# Playwright keeps an event loop running, which would stop the async tests of any later module.
@pytest.fixture(scope="module")
def chromium():
    with Chromium() as chromium:
        yield chromium


@pytest.fixture
def ruleset():
    return "nkr-d20"


@pytest.fixture
def game(new_game, ruleset):
    return new_game(ruleset)


@pytest.fixture
def hosted(chromium, game, tmp_path):
    with HostedForBrowsers(game, tmp_path / "ssh", chromium) as hosted:
        yield hosted
        assert [fault for device in hosted.devices for fault in device.faults] == []
    assert not (game.folder / "errors.log").exists(), (game.folder / "errors.log").read_text()
