"""Render HTML. templates/ has what every page shares, and the parts that show a Report."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.text import counted, join_words, printable
from . import wording
from .failure_view import view_of_result

if TYPE_CHECKING:
    import jinja2

GENERATOR_TAG = b'<meta name="generator" content="stringlab">'
"""base.html puts this near the start of every page, which shows that the page is ours."""
_SHARED_TEMPLATES = Path(__file__).with_name("templates")


def render(template: Path, **values: object) -> str:
    """Fill a template, which may use those beside it and the shared ones. Values are escaped."""
    return _environment(template.parent).get_template(template.name).render(values)


@cache
def _environment(folder: Path) -> "jinja2.Environment":
    import jinja2  # Not at the top: the bundles import this module, and have no Jinja.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, _SHARED_TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_without_control_characters,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        wording=wording, counted=counted, join_words=join_words, view_of_result=view_of_result
    )
    environment.filters.update(number="{:g}".format)
    return environment


def _without_control_characters(value: object) -> object:
    # Markup that a macro has made is a subclass of str, and must stay as it is.
    return printable(value, keep="\t") if type(value) is str else value
