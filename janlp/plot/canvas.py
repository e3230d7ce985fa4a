"""Axes whose text shows Japanese, stays literal, and shrinks rather than overlap.

This is the only module that imports matplotlib on loading, so the plots import it when called.
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from janlp.errors import import_extra
from janlp.plot.boxes import place_labels
from janlp.plot.style import FAINT, colour

import_extra("matplotlib", "plot")

from matplotlib import font_manager, get_data_path  # noqa: E402
from matplotlib.artist import Artist  # noqa: E402
from matplotlib.axes import Axes  # noqa: E402
from matplotlib.collections import LineCollection  # noqa: E402
from matplotlib.text import Text  # noqa: E402
from matplotlib.textpath import text_to_path  # noqa: E402

POINTS_PER_INCH = 72
_LABEL_PADDING = np.array([4.0, 3.0])


@cache
def _font_file() -> str:
    # Importing matplotlib_fontja would change the font of every other plot.
    spec = find_spec("matplotlib_fontja")
    origin = spec.origin if spec else import_extra("matplotlib_fontja", "plot").__file__
    return str(Path(str(origin)).parent / "fonts" / "ipaexg.ttf")


def monospace_file() -> str:
    return str(Path(get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf"))


def _families() -> list[str]:
    """Return the Japanese font with matplotlib's own behind it, or behind the user's choice."""
    name = font_manager.get_font(_font_file()).family_name
    if not any(entry.fname == _font_file() for entry in font_manager.fontManager.ttflist):
        font_manager.fontManager.addfont(_font_file())
    current = font_manager.FontProperties()
    is_default = Path(font_manager.findfont(current)).name.startswith("DejaVuSans")
    return [name, *current.get_family()] if is_default else [*current.get_family(), name]


def literal(**properties: Any) -> dict[str, Any]:
    """Return the properties of a text that shows as it is written, $x$ included."""
    return {"fontfamily": _families(), "parse_math": False, "usetex": False} | properties


def write(ax: Axes, place: Any, text: str, size: float, **properties: Any) -> Text:
    """Add a literal text, by default centred on `place`."""
    style = literal(fontsize=size, ha="center", va="center", clip_on=True) | properties
    return ax.text(place[0], place[1], text, **style)


def pill(number: int, padding: float) -> dict[str, Any]:
    """Return the `bbox` of a text on a rounded label, with `padding` in font sizes."""
    shape = f"round,pad={padding},rounding_size=0.6"
    return {"boxstyle": shape, "fc": colour(number, 0.82), "ec": colour(number), "lw": 0.9}


def text_widths(texts: Sequence[str], sizes: np.ndarray | float) -> np.ndarray:
    """Return the widths, in points, of texts at those font sizes."""
    font = font_manager.FontProperties(family=_families(), size=100)
    measure = text_to_path.get_text_width_height_descent
    return np.array([measure(text, font, False)[0] if text else 0 for text in texts]) * sizes / 100


def axes(ax: Axes | None, points: Sequence[float] | np.ndarray) -> Axes:
    """Return `ax`, or a new figure's of that size, ready for a Japanese title and axis labels."""
    if ax is None:
        from matplotlib import pyplot

        inches = np.divide(points, POINTS_PER_INCH)
        ax = pyplot.subplots(figsize=tuple(inches), layout="constrained")[1]
    titles = [child for child in ax.get_children() if isinstance(child, Text)]
    for text in *titles, ax.xaxis.label, ax.yaxis.label:
        if text not in ax.texts:
            text.set_fontfamily(_families())
    return ax


def aspect(ax: Axes | None) -> float:
    return 1.5 if ax is None else ax.bbox.width / ax.bbox.height


def sheet(ax: Axes | None, size: np.ndarray) -> Axes:
    """Return bare axes for a drawing of `size` points, with y downward."""
    margin = np.maximum(6, (np.array([240, 120]) - size) / 2)
    ax = axes(ax, size + 2 * margin + 8)
    ax.set(xlim=(-margin[0], size[0] + margin[0]), ylim=(size[1] + margin[1], -margin[1]))
    ax.set_axis_off()
    return ax


class _BeforeDrawing(Artist):
    """Adjusts texts at each drawing, since only then is the size of the axes final."""

    zorder = -1e9

    def __init__(self, ax: Axes, texts: Sequence[Text]) -> None:
        super().__init__()
        self._ax, self._texts = ax, list(texts)
        self._font_sizes = np.array([text.get_fontsize() for text in texts], float)
        self.set_in_layout(False)
        ax.add_artist(self)

    def _in_points(self, data: Any) -> np.ndarray:
        pixels = self._ax.transData.transform(data) - self._ax.bbox.min
        return pixels * POINTS_PER_INCH / self._ax.figure.dpi


class ShrinkToFit(_BeforeDrawing):
    """Shrinks texts when a unit of data is smaller than the `room`, in points, that they need."""

    def __init__(self, ax: Axes, texts: Sequence[Text], room: tuple[float, float]) -> None:
        super().__init__(ax, texts)
        self._room = np.maximum(room, 1e-9)

    def draw(self, renderer: Any) -> None:
        unit = np.ptp(self._in_points([(0, 0), (1, 1)]), axis=0)
        for text, size in zip(self._texts, self._font_sizes, strict=True):
            text.set_fontsize(size * min(1, *unit / self._room))


class KeepApart(_BeforeDrawing):
    """Moves each centred text to a free spot near its point. One with no room is hidden."""

    def __init__(self, ax: Axes, texts: Sequence[Text], *, dot: float, padding: float = 0) -> None:
        super().__init__(ax, texts)
        self._points = np.array([text.get_position() for text in texts], float).reshape(-1, 2)
        widths = text_widths([text.get_text() for text in texts], self._font_sizes)
        self._sizes = np.column_stack([widths, self._font_sizes]) + _LABEL_PADDING + 2 * padding
        self._dot = dot
        self._leaders = LineCollection([], colors=FAINT, linewidths=0.6, zorder=0.9)
        ax.add_collection(self._leaders, autolim=False)
        for text in texts:
            text.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        ax = self._ax
        scale = ax.figure.dpi / POINTS_PER_INCH
        points = self._in_points(self._points)
        centres = place_labels(points, self._sizes, np.divide(ax.bbox.size, scale), self._dot)
        is_shown = ~np.isnan(centres[:, 0])
        centres[~is_shown] = points[~is_shown]
        nearest = points.clip(centres - self._sizes / 2, centres + self._sizes / 2)
        is_far = np.linalg.norm(nearest - points, axis=1) > self._dot
        to_data = ax.transData.inverted().transform
        places, ends = (to_data(spots * scale + ax.bbox.min) for spots in (centres, nearest))
        for text, place, shown in zip(self._texts, places, is_shown, strict=True):
            text.set(position=place, visible=shown)
        self._leaders.set_segments(list(np.stack([self._points, ends], axis=1)[is_far]))


def draw_lines(ax: Axes, segments: np.ndarray, **style: Any) -> None:
    ax.add_collection(LineCollection(list(segments), **style), autolim=False)
