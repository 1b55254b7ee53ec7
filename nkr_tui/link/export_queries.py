"""Asking for an export. The answer is a function, so this never crosses to another process."""

from collections.abc import Callable, Generator

from nkr_tui.common.progress import ShowProgress
from nkr_tui.link.queries import Query, Response


class Exported(Response):
    # The text of the campaign as it stood when asked. Nothing is read until this is gone through.
    pieces: Callable[[ShowProgress], Generator[str, None, None]]


class Export(Query[Exported]):
    form: str
    # Else all of them.
    session: int | None = None
    story: bool = False
    # Only what everyone may see, whoever asks.
    public: bool = False
