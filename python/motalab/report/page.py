"""Self-contained HTML pages: the template environment, and charts as inline SVG."""

import io
import threading
import warnings
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b6b6b")
"""Okabe and Ito's palette, which readers with any colour vision can tell apart."""

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "motalab",  # ids then follow from content, so pages repeat byte for byte
    "text.parse_math": False,  # a player's name may hold dollar signs
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.7,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}
_DRAWING = threading.Lock()  # matplotlib's settings are global


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("motalab.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_page(template: str, **context: object) -> str:
    """Fill a file of `templates/` that extends `base.html`. Every string is escaped."""
    return _environment().get_template(template).render(version=version("motalab"), **context)


def chart_svg(draw: Callable[["Axes"], None], width: float = 7.0, height: float = 2.6) -> Markup:
    """What `draw` puts on a pair of axes, ready for a page. Sizes are in inches."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    text = io.StringIO()
    with _DRAWING, rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        figure = Figure((width, height), layout="constrained")
        draw(figure.add_subplot())
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=blank, transparent=True)
    svg = text.getvalue()
    return Markup(" ".join(svg[svg.index("<svg") :].split()))
