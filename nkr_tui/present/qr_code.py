"""A link as a QR code in block characters, and the page that shows one."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Self

from nkr_tui.present.dialogs import Button, Page
from nkr_tui.present.pieces import Text

# The standard's light margin, in modules. Phones manage with half of it.
QUIET_ZONE = 4
# By whether the upper and the lower module are dark. The ink is the light part.
_CELLS = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


@lru_cache(maxsize=4)
def qr_rows(link: str, margin: int = QUIET_ZONE) -> tuple[str, ...]:
    """To be drawn in white on black. Each character is two modules, one above the other."""
    import segno

    modules = [*segno.make_qr(link, error="L").matrix_iter(border=margin)]
    pairs = zip_longest(modules[::2], modules[1::2], fillvalue=modules[0])
    return tuple("".join(_CELLS[cell] for cell in zip(*pair, strict=True)) for pair in pairs)


@dataclass(frozen=True, eq=False)
class QrPage(Page):
    """Its last block is its link. A front end that cannot draw the code shows it as any page."""

    link: str = ""
    # Keeps it up to date while it is open.
    reload: Callable[[], Awaitable["QrPage"]] | None = None

    @classmethod
    def of(
        cls,
        title: str,
        link: str,
        words: Sequence[Text],
        buttons: Sequence[Button] = (),
        reload: Callable[[], Awaitable["QrPage"]] | None = None,
    ) -> Self:
        return cls(title, [*words, Text(link, "prompt")], buttons, link=link, reload=reload)
