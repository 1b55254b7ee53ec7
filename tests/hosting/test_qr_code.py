"""The QR code, read back by a real decoder from a picture of the screen's cells."""

import pytest
import zxingcpp
from PIL import Image, ImageDraw

from nkr_tui.link.hosting_queries import ListSeats
from tests.hosting.browser import Browser
from tests.tui.driver import seated

WIDTH, HEIGHT = 8, 17
# The part of a cell's height that each block covers.
INK = {"█": (0, 1), "▀": (0, 0.5), "▄": (0.5, 1)}
LONG_ADDRESS = "https://nevertheless-characteristics-responsibilities-infrastructure.example.com"


def scanned(screen):
    columns, rows = screen.app.size
    picture = Image.new("RGB", (columns * WIDTH, rows * HEIGHT))
    draw = ImageDraw.Draw(picture)
    with screen.app._context():
        strips = screen.app.screen._compositor.render_strips()
    for y, strip in enumerate(strips):
        cells = ((character, part.style) for part in strip for character in part.text)
        for x, (character, style) in enumerate(cells):
            layers = [(style.bgcolor, 0, 1), (style.color, *INK.get(character, (0, 0)))]
            for colour, top, bottom in (it for it in layers if it[2]):
                box = x * WIDTH, (y + top) * HEIGHT, (x + 1) * WIDTH, (y + bottom) * HEIGHT
                draw.rectangle(box, tuple(colour.get_truecolor()))
    return [found.text for found in zxingcpp.read_barcodes(picture, try_invert=False)]


@pytest.mark.parametrize(
    ("theme", "address"), [("lantern", LONG_ADDRESS), ("parchment", "https://game.example")]
)
async def test_the_tables_code_decodes_at_80_by_24_and_its_page_admits(web, game, theme, address):
    port = web.serve_page(web_url=address).listening.web_port
    async with seated(game, size=(80, 24)) as screen:
        screen.app.apply_theme(theme)
        await screen.press("H", "l")
        [link] = scanned(screen)
        assert link == web.ask(ListSeats()).table_link
        ana = Browser(link, port)
        ana.knock("Ana")
        await screen.see("Ana is knocking.")
        assert scanned(screen) == [link]
        await screen.press("A")
        assert ana.request("/").status == 200 and not web.knocks
        await screen.pilot.resize_terminal(50, 16)
        await screen.see("too small for the QR code")


async def test_a_personal_link_can_be_shown_as_a_code(web, game):
    async with seated(game, size=(80, 24)) as screen:
        await screen.press(("/invite Ana",), "enter", "s")
        [link] = scanned(screen)
    web.enter_context(Browser(link)).sit()
    assert web.online == {"Ana"}
