"""The base of everything in a campaign's state."""

from typing import ClassVar

from nkr_tui.common.model import Model


class Entity(Model):
    kind: ClassVar[str]
    id: str
