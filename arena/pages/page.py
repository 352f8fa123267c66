"""What every report is made of: a self-contained page, charts in one style, and CSV files.

A page is a template that extends base.html, and lives in its application's templates/. Users' text stays text in
all three.
"""

import base64
import codecs
import csv
import io
import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arena.store.files import replacing, write_text
from arena.store.spreadsheets import inert

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, MUTED, RULE = "#1c2430", "#667085", "#e4e7ec"
COLOURS = ("#2563c9", "#e0701a", "#1a9371", "#a04fc4", "#c9384f", "#8a7420", "#2aa5c4", "#667085")
"""For lines and bars, in order."""

LOSS_TO_WIN = ("#c2500f", "#f0a566", "#f3f1ee", "#7fabe8", "#1c4fa8")
"""The scale of a share of points, from none to all."""

_PHONE_INCHES = 4.4


def render(template: str, **values: Any) -> str:
    """base.html needs a `title`. Its macros are in parts.html."""
    return _environment().get_template(template).render(values)


def write_page(path: Path, template: str, **values: Any) -> Path:
    write_text(path, render(template, **values))
    return path


@cache
def _environment() -> Environment:
    package = Path(__file__).parents[1]
    environment = Environment(
        loader=FileSystemLoader(sorted(package.glob("*/templates"))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, short=short, zip=zip)
    environment.globals["loss_to_win"] = LOSS_TO_WIN
    return environment


def number(value: Any, digits: int = 3) -> Any:
    """A number as people write it, and a dash for a missing one. Anything else passes unchanged."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, float):
        return f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:.{digits}g}"
    return f"{value:,}" if type(value) is int else value


def short(name: str, length: int) -> str:
    """Cuts from the middle, as names such as run@120 differ at their ends."""
    return name if len(name) <= length else f"{name[: (length - 1) // 2]}…{name[-(length // 2) :]}"


def chart(x_label: str = "", y_label: str = "", size: tuple[float, float] = (5.4, 3.0)) -> "tuple[Figure, Axes]":
    """Empty axes in the house style. The default size suits half a page's width, and 11 inches the whole."""
    from matplotlib.figure import Figure

    figure = Figure(size, layout="constrained")
    axes = figure.add_subplot()
    axes.set_prop_cycle(color=COLOURS)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(RULE)
    axes.tick_params(length=0, pad=5, labelsize=9, labelcolor=MUTED)
    axes.grid(axis="y", color=RULE)
    axes.set_axisbelow(True)
    axes.set_xlabel(x_label, color=MUTED, size=9)
    axes.set_ylabel(y_label, color=MUTED, size=9)
    return figure, axes


def legend(axes: "Axes") -> None:
    """Name the labelled lines in a row above the chart."""
    longest = max(map(len, axes.get_legend_handles_labels()[1]), default=0)
    columns = max(int(axes.figure.bbox.width / axes.figure.dpi * 14 / (longest + 5)), 1)  # 14 letters fill an inch
    axes.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False, borderaxespad=0.2, borderpad=0,
        handlelength=1.2, columnspacing=1.2, fontsize=9, labelcolor=INK,
    )  # fmt: skip


def svg(figure: "Figure") -> Markup:
    """The figure, ready to go in a page. A wide one is drawn again for phones, where it would shrink past reading."""
    width, height = figure.get_size_inches()
    if width < 2 * _PHONE_INCHES:
        return _svg(figure, "any")
    wide = _svg(figure, "wide")
    figure.set_size_inches(_PHONE_INCHES, height)
    return wide + _svg(figure, "narrow")


def _svg(figure: "Figure", screen: str) -> Markup:
    """A dollar sign in a label is a dollar sign."""
    from matplotlib import rc_context
    from matplotlib.text import Text

    buffer = io.StringIO()
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": screen, "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, with its own fonts
        for text in figure.findobj(Text):
            text.set_parse_math(False)
        no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(buffer, format="svg", transparent=True, metadata=no_metadata)
    return Markup(f'<svg class="for-{screen}"{buffer.getvalue().partition("<svg")[2]}')


def win_colours(shares: "np.ndarray") -> "np.ndarray":
    """Red, green and blue bytes for each share of points, and white where it is NaN."""
    import numpy as np

    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in LOSS_TO_WIN])
    channels = [np.interp(shares, np.linspace(0, 1, len(stops)), channel) for channel in stops.T]
    return np.nan_to_num(np.stack(channels, axis=-1), nan=255).round().astype(np.uint8)


def within_range(scores: "np.ndarray") -> "np.ndarray":
    """Scores as shares of the way from the lowest to the highest, for `win_colours`. NaN stays NaN."""
    import numpy as np

    finite = scores[np.isfinite(scores)]
    low, span = (finite.min(), np.ptp(finite)) if len(finite) else (0, 0)
    return (scores - low) / span if span else np.where(np.isnan(scores), np.nan, 0.5)


def score_writer(scores: Iterable[float], figures: int = 4) -> Callable[[float], str]:
    """Writes all these scores with the same decimals, enough to give the largest so many figures."""
    largest = max((abs(score) for score in scores if 0 < abs(score) < math.inf), default=1.0)
    decimals = max(figures - 1 - math.floor(math.log10(largest)), 0)
    style = f"z,.{decimals}f" if decimals <= 8 and largest < 1e12 else f".{figures}g"
    return lambda score: f"{score:{style}}".replace("inf", "∞").replace("nan", "–")


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. None is an empty cell."""
    with replacing(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file))
        writer.writerow(map(inert, header))
        writer.writerows(map(inert, row) for row in rows)
    return path
