"""A page with a QR code. It takes the whole screen, since the code needs most of 24 lines."""

from collections.abc import Sequence

from rich.text import Text as RichText
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from nkr_tui.common.refusal import Refusal
from nkr_tui.present.pieces import Block, Text
from nkr_tui.present.qr_code import QUIET_ZONE, QrPage, qr_rows
from nkr_tui.tui.base_app import Input, typed_text
from nkr_tui.tui.dialogs.dialog import DialogScreen
from nkr_tui.tui.drawing.blocks import block_lines
from nkr_tui.tui.drawing.spans import BLANK, Line
from nkr_tui.tui.widgets.canvas import SelectableLines

NARROWEST_WORDS = 24
TOO_SMALL = Text("The window is too small for the QR code.", "warning")


class QrScreen(DialogScreen):
    dialog: QrPage
    DEFAULT_CSS = """
    QrScreen, QrScreen.clear, QrScreen:ansi { background: $background; }
    QrScreen > Horizontal { height: 1fr; align-vertical: middle; }
    QrScreen #code { width: auto; }
    QrScreen #words { width: 1fr; margin: 0 1 0 2; }
    QrScreen #link { margin-left: 1; }
    QrScreen #hints { margin-top: 0; }
    """

    def compose(self) -> ComposeResult:
        self._code = Static(id="code")
        self._words = SelectableLines(self._word_lines, "words")
        self._link = SelectableLines(self._link_lines, "link")
        yield from (Horizontal(self._code, self._words), self._link, self._hints)

    async def reload(self) -> None:
        if self.dialog.reload and self.is_attached:
            try:
                self.dialog = await self.dialog.reload()
            except Refusal:  # the link has gone, and the table's notice says why
                self.close()
            else:
                self.fit()

    @property
    def _rows(self) -> Sequence[str]:
        """With the widest margin that fits, or none at all."""
        width, height = self.app.size
        margins = range(QUIET_ZONE, 0, -1) if self.dialog.link else ()
        codes = (qr_rows(self.dialog.link, margin) for margin in margins)
        fitting = (it for it in codes if len(it) < height and len(it[0]) + NARROWEST_WORDS < width)
        return next(fitting, ())

    @property
    def _link_has_a_line(self) -> bool:
        """In one piece, it can be selected or clicked."""
        width, height = self.app.size
        return len(self._rows) + 1 < height and len(self.dialog.link) < width

    def fit(self) -> None:
        code = RichText("\n".join(self._rows), "#ffffff on #000000", no_wrap=True)
        # Where lines are spaced apart, a background fills the gaps that a block would leave.
        code.highlight_regex("█+", "on #ffffff")
        self._code.update(code)
        for canvas in (self._words, self._link, self._hints):
            canvas.redraw()

    def _word_lines(self, width: int) -> Sequence[Line]:
        *words, link = self.dialog.blocks
        blocks: list[Block] = [Text(self.dialog.title, "strong"), *words]
        blocks += [TOO_SMALL] * bool(self.dialog.link and not self._rows)
        blocks += [link] * (not self._link_has_a_line)
        paragraphs = [line for it in blocks for line in (BLANK, *block_lines([it], width))]
        return [*paragraphs[1:], *self._message_lines(width)]

    def _link_lines(self, width: int) -> Sequence[Line]:
        return block_lines(self.dialog.blocks[-1:], width) if self._link_has_a_line else ()

    async def take(self, event: Input) -> bool:
        return await self.action_press(typed_text(event))
