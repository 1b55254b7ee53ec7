"""The base of every value that is saved or sent, and the kinds of text that it holds."""

from collections.abc import Callable
from types import ModuleType
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_line, clean_name, clean_text

# As a validation's context, this has pydantic say where in the data a refusal arose.
WITH_PLACES = {"places": True}


def _cleaned_by(clean: Callable[[str], str]) -> AfterValidator:
    def validate(text: str, info: ValidationInfo) -> str:
        try:
            return clean(text)
        except Refusal as refusal:
            if info.context == WITH_PLACES:
                raise ValueError(str(refusal)) from None
            raise

    return AfterValidator(validate)


Name = Annotated[str, _cleaned_by(clean_name)]
Line = Annotated[str, _cleaned_by(clean_line)]
Prose = Annotated[str, _cleaned_by(clean_text)]


class Model(BaseModel):
    # Most runs use few of the models, so each builds its validator on first use.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, protected_namespaces=()
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Their names are checked, but not their values."""
        if not changes.keys() <= self.__pydantic_fields__.keys():
            unknown = ", ".join(sorted(changes.keys() - self.__pydantic_fields__.keys()))
            raise TypeError(f"{type(self).__name__} has no field {unknown}")
        return self.model_copy(update=changes)


M = TypeVar("M", bound=Model)


def declared_in(module: ModuleType, base: type[M]) -> list[type[M]]:
    """The kinds of `base` that a module defines, and does not just import."""
    kinds = (it for it in vars(module).values() if isinstance(it, type))
    return [it for it in kinds if it.__module__ == module.__name__ and issubclass(it, base)]
