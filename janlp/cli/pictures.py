"""--plot: a picture beside a command's table."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from janlp.cli.options import bundle, choice, option
from janlp.cli.streams import Target
from janlp.files.atomic import atomic_write

_FORMATS = ("png", "svg", "pdf")
_DOTS_PER_INCH = 150


class Picture:
    """A file to draw in, or none. What would keep it from being drawn is reported at once."""

    def __init__(self, plot: str | None, language: str) -> None:
        self._path, self._language = plot, language
        if plot is None:
            return
        self._format = Path(plot).suffix[1:].lower()
        if self._format not in _FORMATS:
            raise click.UsageError("--plot takes a file that ends in .png, .svg or .pdf.")
        import_module("janlp.plot.canvas")  # It says how to install what is missing.

    def draw(self, name: str, result: Any) -> None:
        """Save the picture that `janlp.plot`'s function `name` makes of `result`."""
        if self._path is None:
            return
        from matplotlib import pyplot

        from janlp import plot

        pyplot.switch_backend("agg")  # which needs no display
        figure = getattr(plot, name)(result, language=self._language).figure
        with atomic_write(self._path) as file:
            figure.savefig(file, format=self._format, dpi=_DOTS_PER_INCH)
        pyplot.close(figure)


plot_options = bundle(
    "picture",
    Picture,
    [
        option(
            "Output", "--plot", type=Target(), help="Draw it too, in a .png, .svg or .pdf file."
        ),
        option(
            "Output",
            "--language",
            type=choice("ja", "en"),
            default="ja",
            help="Of the picture's captions.  [default: ja]",
        ),
    ],
)
