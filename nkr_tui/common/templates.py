"""HTML templates, in which all text is escaped and a missing name is an error."""

from collections.abc import Callable, Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def html_templates(package: str, filters: Iterable[Callable[..., Any]] = ()) -> Environment:
    """Those in the package's `templates` folder. Each filter goes by its function's name."""
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update({function.__name__: function for function in filters})
    return templates
