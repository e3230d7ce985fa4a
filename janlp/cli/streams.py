"""The flags that say what a command reads, and where its result goes."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from janlp import files
from janlp.cleaning.masks import told_apart
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import Decorator, bundle, choice, option
from janlp.files import Table
from janlp.files.atomic import is_same_file
from janlp.files.cells import cell_text, without_contacts
from janlp.files.decoding import codec_name
from janlp.files.formats import FORMATS, format_by_name, table_format
from janlp.files.source import bursts
from janlp.files.table import as_table
from janlp.files.writing import write_pieces

if TYPE_CHECKING:
    import pandas as pd

Compute = Callable[[Iterator[str]], Iterable[Any]]


class Input:
    """A file, a folder or standard input, to be read once. All of it comes masked."""

    def __init__(
        self,
        source: str,
        column: str | None,
        input_format: str | None,
        encoding: str | None,
        separator: str | None,
        sheet: str | None,
        header_rows: int | None,
        whole: bool,
    ) -> None:
        self.path = source
        for name, target in targets().items():
            if name != "output":  # which may be the input, with more columns
                self.refuse_as(target)
        self.column = column
        self.whole = whole
        self._options: dict[str, Any] = {
            "format": input_format,
            "encoding": encoding,
            "separator": "\t" if separator in ("tab", r"\t") else separator,
            "sheet": sheet,
            "header_rows": header_rows,
        }

    def table(self, *others: str | None, label: str | None = None) -> Table:
        """Open it with all its columns, which must include the text's, `others` and `label`.

        A mask that would make two values of the column `label` the same is refused.
        """
        return masking().read(self._unmasked(*others, label), self.column, label)

    def _unmasked(self, *others: str | None) -> Table:
        masking().source = self.path
        named = [name for name in (self.column, *others) if name is not None]
        table = files.read_table(self.path, columns=named, **self._options)
        if self.whole and table.format == "text":
            lines = chain.from_iterable(table.batches())
            table = Table(table.header, [["\n".join(lines)]])
            table.format = "text"
        is_guess = self.column is None and self._options["header_rows"] is None
        if self.column is None and len(table.header) > 1:
            try:
                table.index()
            except ValueError as error:
                table.close()
                raise click.ClickException(f"--{error}") from None
        elif is_guess and table.format in ("csv", "tsv", "xlsx") and table.header:
            # Nothing tells a list of answers from a question with its answers.
            say(f"Took the first row for the column's name: {_quoted(table.header[0])}")
        return table

    def texts(self) -> Iterator[str]:
        return chain.from_iterable(self._batches())

    def bursts(self, table: Table | None = None) -> Iterable[Iterator[str]]:
        """Return the texts, of `table` if that is open, in runs that end where a pipe pauses."""
        batches = self._batches(table)
        return bursts(batches) if self.path == "-" else [chain.from_iterable(batches)]

    def _batches(self, table: Table | None = None) -> Iterator[list[str]]:
        if table is None and self.column is not None and not masking():
            return files.read_batches(self.path, column=self.column, **self._options)
        return (table or self.table()).batches(self.column)

    def refuse_as(self, target: str | os.PathLike[str]) -> None:
        """Raise if `target` is this file, for a result that does not keep the file's content."""
        refuse_replacing(self.path, target)

    def columns(self, *others: str) -> list[list[str]]:
        """Return the texts, and then each of the columns `others`, such as the groups, as lists.

        Values of `others` that a mask would make the same are numbered: NAME, NAME 2.
        """
        held = self.held(*others)
        own, *places = map(held.table.index, (self.column, *others))
        return [held.texts(own), *map(held.masked, places)]

    def held(self, *others: str | None, whole: bool = False) -> "Columns":
        """Read the texts and `others`, or with `whole` every column, to be masked when taken."""
        table = self._unmasked(*others)
        named = [self.column, *(name for name in others if name is not None)]
        return Columns(table, () if whole else map(table.index, named))

    def with_columns(self, names: Sequence[str], compute: Compute) -> Table:
        """Return all rows and columns, and `compute(texts)` on their right."""
        return self.table().add_columns(names, compute, column=self.column)


class Columns:
    """The columns at `places` of a table, or else all of them, as text."""

    def __init__(self, table: Table, places: Iterable[int] = ()) -> None:
        self.table, self.header = table, table.header
        self.cells: dict[int, list[str]] = {
            at: [] for at in [*places] or range(len(self.header) or 1)
        }
        """As the file has them, so they are for comparing and never for showing."""
        for row in table:
            for place, cells in self.cells.items():
                cells.append(cell_text(row[place]))

    def __len__(self) -> int:
        return len(next(iter(self.cells.values())))

    def texts(self, place: int) -> list[str]:
        cells, masks = self.cells[place], masking()
        return (
            masks.column(self.table, place, is_analyzed=True)(cells) if masks and cells else cells
        )

    def masked(self, place: int, parts: list[str] | None = None) -> list[str]:
        """Return a column, or `parts` of its cells. Values that differed still do: NAME, NAME 2."""
        cells = self.cells[place] if parts is None else parts
        if not masking():
            return cells
        hidden = dict(zip(cells, masking().column(self.table, place)(cells), strict=True))
        return told_apart(cells, hidden.__getitem__)

    def ids(self, place: int) -> "pd.Series":
        """Return a column of ids under its name, and say if they cannot all be traced."""
        import pandas as pd

        ids, name = self.masked(place), masking().other(self.header[place])
        if ids != self.cells[place]:
            say(f"Masked the ids of {_quoted(name)} that look like personal data.")
        if again := len(ids) - len(set(ids) - {""}):
            say(f"Rows whose {_quoted(name)} is empty or repeats another's: {again:,}.")
        return pd.Series(ids, dtype=object, name=name)


class Output:
    """A file that is written whole or not at all, or standard output."""

    def __init__(
        self, output: str, output_encoding: str | None, raw: bool, format: str | None = None
    ) -> None:
        self.path = output
        self.format = format or format_by_name(output)
        """The format of table that was asked for, by a flag or by the file's name."""
        self._encoding = output_encoding and codec_name(output_encoding)
        self._raw = raw
        if output == "-" and sys.stdout.isatty():
            # A progress bar would be drawn into the data.
            os.environ.setdefault("TQDM_DISABLE", "1")

    def table(self, table: Any) -> None:
        """Write a `Table`, or a DataFrame."""
        table = as_table(table)
        if masks := masking():
            if masks.source and is_same_file(masks.source, self.path):
                table.close()
                raise click.ClickException(
                    f"{self.path} is the input, and would lose what is masked"
                )
            table = masks.written(table)
        files.write_table(
            self.path, table, format=self.format, encoding=self._encoding, raw=self._raw
        )
        if table.title:
            title = _quoted(" / ".join(table.title))
            say(f"Left out the title, or the header's other rows: {title}")

    def lines(self, lines: Iterable[str]) -> None:
        if (masks := masking()) and masks.source is None:
            lines = map(masks.other, lines)
        files.write_lines(self.path, lines, encoding=self._encoding)

    def pieces(self, pieces: Iterable[str]) -> None:
        """Write what was made from an `Input`, in pieces that hold their own line feeds."""
        write_pieces(self.path, pieces, encoding=self._encoding)

    def results(
        self, source: Input, names: Sequence[str], compute: Compute, *, streams: bool = False
    ) -> None:
        """Write several new columns beside the input's, or as text, the first of them alone.

        `streams` says that no result depends on another text, so a pipe need not end first.
        """
        if self.format != "text":
            self.table(source.with_columns(names, compute))
            return
        source.refuse_as(self.path)
        runs = source.bursts() if streams else [source.texts()]
        self.lines(cell_text(cells[0]) for texts in runs for cells in compute(texts))

    def beside(self, path: str) -> "Output":
        """Return another file, to be written with the same options."""
        return Output(path, self._encoding, self._raw, table_format(path))

    def takes_lines(self, source: Table) -> bool:
        """Tell whether results stand alone, one a line, and not beside the input's columns."""
        return (self.format or source.format) == "text"


def _quoted(cell: str) -> str:
    """Mask a cell before it is cut short, since no mask would find half an address."""
    return f"{without_contacts(masking().other(cell))!r:.200}"


def refuse_replacing(source: str | Path, target: str | os.PathLike[str]) -> None:
    if is_same_file(source, target):
        raise click.ClickException(f"{target} is the input, which would be lost")
    folder, path = Path(source).resolve(), Path(target).resolve()
    is_read = path.parent != folder or format_by_name(path.name) == "text"
    if is_read and folder in path.parents and path.is_file():
        raise click.ClickException(f"{target} is part of the input, and would be lost")


class Target(click.Path):
    """A file to write. A mistake in its path is reported before the work, not after it."""

    def __init__(self, *, allow_dash: bool = False) -> None:
        super().__init__(dir_okay=False, readable=False, writable=True, allow_dash=allow_dash)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not value or (value == "-" and not self.allow_dash):
            self.fail("it must name a file.", param, ctx)
        if not (folder := Path(value).parent).is_dir():
            raise FileNotFoundError(errno.ENOENT, "No such folder", os.fspath(folder))
        return super().convert(value, param, ctx)


def targets() -> dict[str | None, str]:
    """Return the files that this run writes, by their options. No two may be the same."""
    context, named = click.get_current_context(), dict[str | None, str]()
    for each in context.command.params:
        if isinstance(each.type, Target) and (path := context.params.get(each.name or "")):
            if Path(path).resolve() in [Path(other).resolve() for other in named.values()]:
                raise click.UsageError(f"{path} is named for two results.")
            named[each.name] = path
    return named


def keep_safe(lists: Iterable[str | Path]) -> None:
    """Raise if a result would replace one of `lists`, or another file that an option reads."""
    context = click.get_current_context()
    read = (each.name for each in context.command.params if getattr(each.type, "exists", False))
    for path in filter(None, [*lists, *(context.params.get(name or "") for name in read)]):
        for target in targets().values():
            refuse_replacing(path, target)


def file_option(description: str, *, required: bool = True) -> Decorator:
    """Return -o for a result that is no table, and cannot go to standard output."""
    return click.option("-o", "--output", type=Target(), required=required, help=description)


_READING = [
    option(
        "Input",
        "-c",
        "--column",
        metavar="NAME",
        help="The column that holds the text, by its name or as '#1'.",
    ),
    option(
        "Input",
        "--input-format",
        type=choice(*FORMATS),
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)}.  [default: by name and content]",
    ),
    option(
        "Input",
        "--encoding",
        metavar="NAME",
        help="[default: UTF-8, CP932, EUC-JP, ISO-2022-JP or UTF-16, as found]",
    ),
    option("Input", "--separator", metavar="CHAR", help="Of CSV cells.  [default: as found]"),
    option("Input", "--sheet", metavar="NAME", help="Of an xlsx file, by its name or as '#1'."),
    option(
        "Input",
        "--header-rows",
        type=click.IntRange(0),
        metavar="N",
        help="How many rows stand above the first text.  [default: as found]",
    ),
    option(
        "Input",
        "--whole",
        is_flag=True,
        default=False,
        help="Take a text file as one text, and not as a text on each line.",
    ),
]
input_options = bundle(
    "source", Input, [click.argument("source", metavar="[INPUT]", default="-"), *_READING]
)
id_option = option(
    "Input", "--id", "id_column", metavar="NAME", help="The column of the respondents' ids."
)

_WRITING: list[Decorator] = [
    option(
        "Output",
        "-o",
        "--output",
        type=Target(allow_dash=True),
        default="-",
        help="Its suffix chooses the format.  [default: standard output]",
    ),
    option("Output", "--output-encoding", metavar="NAME", help="[default: UTF-8]"),
    option(
        "Output",
        "--raw",
        is_flag=True,
        default=False,
        help="In CSV and TSV, put no ' before text that a spreadsheet would run as a formula.",
    ),
]
_FORMAT = option(
    "Output",
    "-f",
    "--format",
    type=choice(*FORMATS),
    metavar="FORMAT",
    help=f"{', '.join(FORMATS)}.",
)
output_options = bundle("output", Output, [_WRITING[0], _FORMAT, *_WRITING[1:]])
# For a command that has a --format of its own.
destination_options = bundle("output", Output, _WRITING)
# For a command with several files: each is `output.beside(path)`.
writing_options = bundle("output", partial(Output, "-"), _WRITING[1:])
