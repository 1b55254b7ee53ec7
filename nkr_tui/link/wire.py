"""Messages as lines of JSON, for a link between two processes."""

from typing import Any, Literal

from pydantic_core import from_json, to_json

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import validated
from nkr_tui.game.commands.command import Command
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import Knock, Presence, Seat
from nkr_tui.game.state import KINDS, dump
from nkr_tui.link.messages import Goodbye, Message, Reply, Request, Update
from nkr_tui.link.queries import Query, Response
from nkr_tui.link.wire_types import wire_type


class RawRequest(Model):
    """A request whose number can be read, so that a faulty body can still be answered."""

    number: int
    family: Literal["command", "query"]
    kind: str
    fields: dict[str, Any]

    def checked(self) -> Request:
        family: type[Command | Query[Any]] = Command if self.family == "command" else Query
        kind = wire_type(family, self.kind)
        if kind is None:
            raise Refusal("This table does not know that request.")
        return Request(self.number, validated(kind, self.fields))


class _Reply(Model):
    number: int
    refusal: str
    notice: str
    response: tuple[str, dict[str, Any]] | None


class _Update(Model):
    welcome: Seat | None = None
    players_view: bool = False
    entities: tuple[tuple[tuple[str, str], dict[str, Any] | None], ...] = ()
    entries: tuple[Entry, ...] = ()
    withdrawn: tuple[int, ...] = ()
    people: tuple[Presence, ...] | None = None
    alert: str = ""
    notice: str = ""
    warning: str | None = None
    knocks: tuple[Knock, ...] | None = None


def write_request(request: Request) -> bytes:
    body = request.body
    family = "command" if isinstance(body, Command) else "query"
    return _line(
        {"number": request.number, "family": family, "kind": _name(body), "fields": _fields(body)}
    )


def read_request(line: bytes) -> RawRequest:
    """Raises ValueError for a line that is no request at all."""
    return RawRequest.model_validate_json(line)


def write_message(message: Message) -> bytes:
    fields = message._asdict()
    if isinstance(message, Update):
        fields["entities"] = tuple((key, e and dump(e)) for key, e in message.entities)
        fields = _fields(_Update.model_construct(**fields))
    elif isinstance(message, Reply) and message.response:
        fields["response"] = _name(message.response), _fields(message.response)
    return _line([type(message).__name__, fields])


def read_message(line: bytes) -> Message:
    kind, fields = from_json(line)
    if kind == Goodbye.__name__:
        return Goodbye(**fields)
    if kind == Reply.__name__:
        reply = _Reply.model_validate(fields)
        response = _response(*reply.response) if reply.response else None
        return Reply(reply.number, reply.refusal, reply.notice, response)
    update = _Update.model_validate(fields)
    entities = tuple(
        (key, None if row is None else KINDS[key[0]].model_validate(row))
        for key, row in update.entities
    )
    return Update(**{**dict(update), "entities": entities})


def _response(name: str, fields: dict[str, Any]) -> Response:
    kind = wire_type(Response, name)
    assert kind, f"{name} is not in wire_types.py"
    return kind.model_validate(fields)


def _name(model: Model) -> str:
    return type(model).__name__


def _fields(model: Model) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True)


def _line(value: object) -> bytes:
    return to_json(value) + b"\n"
