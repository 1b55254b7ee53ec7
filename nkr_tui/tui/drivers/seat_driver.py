"""Textual's remote driver, made to survive whatever a guest's terminal sends."""

from collections.abc import Iterable

from textual import events
from textual.drivers.web_driver import WebDriver
from textual.message import Message

from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.drivers.key_parser import KeyParser
from nkr_tui.tui.drivers.pipe_reader import read_with_ticks
from nkr_tui.tui.textual_internals import ByteStream

MOST_WAITING_EVENTS = 100


class SeatDriver(WebDriver):
    _app: BaseApp

    def start_application_mode(self) -> None:
        super().start_application_mode()
        # It starts blurred, and waits for a browser to say otherwise.
        self._app.call_later(self._app.post_message, events.AppFocus())

    def run_input_thread(self) -> None:
        packets, self._parser = ByteStream(), KeyParser()
        for data in read_with_ticks(0):
            if self.exit_event.is_set():
                return
            for kind, payload in packets.feed(data) if data else ():
                if kind == "D":
                    self._pass_on(self._parser.feed(payload.decode()))
                else:
                    self._on_meta(kind, payload)
            if not data:
                self._pass_on(self._parser.tick())
        if not self.exit_event.is_set():
            self.on_meta("quit", {})

    def _pass_on(self, parsed: Iterable[Message]) -> None:
        for event in parsed:
            if isinstance(event, events.Resize):
                # Only the server, which clamps them, gives sizes. The parser forgets it too.
                self._parser = KeyParser()
                continue
            # A flood of keys waits in the guest's own connection, and not in the host's memory.
            while self._backlog() > MOST_WAITING_EVENTS and not self.exit_event.wait(0.005):
                pass
            self.process_message(event)

    def _backlog(self) -> int:
        return self._app.message_queue_size + len(self._app.input)
