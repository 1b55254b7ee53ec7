"""The base of every value that is saved or sent, and the kinds of text that it holds."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

from nkr_tui.rules.text import clean_line, clean_name, clean_text

Name = Annotated[str, AfterValidator(clean_name)]
Line = Annotated[str, AfterValidator(clean_line)]
Prose = Annotated[str, AfterValidator(clean_text)]


class Model(BaseModel):
    # Most runs use few of the models, so each builds its validator on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The new values are not validated."""
        return self.model_copy(update=changes)
