"""The command that makes a search index."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import tee
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import COUNT, command, encoder_option, jobs_option, option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, input_options
from janlp.errors import ArgumentError, IndexBusyError
from janlp.files import Table
from janlp.files.cells import cell_text
from janlp.files.header import unused_names

if TYPE_CHECKING:
    from janlp.tasks.search.index import SearchIndex

_MOST_SPELLINGS = 100_000


@command
@input_options
@click.option("-o", "--output", "folder", required=True, metavar="FOLDER", help="The index.")
@option("Input", "--id", "id_column", metavar="NAME", help="The column of ids.  [default: the row]")
@option("Input", "--title", metavar="NAME", help="The column of titles.")
@option(
    "Input",
    "--metadata",
    multiple=True,
    metavar="NAME",
    help="A column to keep with each text, for 'search --where'. Repeat it, or use commas.",
)
@click.option("--max-chars", **COUNT, help="Search long texts in pieces of up to this length.")
@click.option("--add", is_flag=True, help="Add to an index. A text replaces any with its id.")
@click.option("--replace", is_flag=True, help="Drop an index's texts. Its cleaning stays.")
@encoder_option
@jobs_option
@analyzer_options
def index(
    source: Input,
    folder: str,
    id_column: str | None,
    title: str | None,
    metadata: tuple[str, ...],
    max_chars: int | None,
    add: bool,
    replace: bool,
    encoder: "janlp.Encoder | str | None",
    n_jobs: int | None,
    settings: Settings,
) -> None:
    """Make an index of texts, for 'janlp search'.

    Without --id, a text's id is its row, from 1 below the header. With --add, the numbers go on
    from the highest id in the index. Rows with no text, title or id are left out.

    A mask outlasts --replace, unless --keep names it.
    """
    from janlp.tasks.search import cleaners
    from janlp.tasks.search.entries import Given
    from janlp.tasks.search.folder import is_index
    from janlp.tasks.search.index import SearchIndex

    if add and replace:
        raise click.UsageError("Give only one of --add and --replace.")
    if folder in ("", "-"):
        raise click.UsageError("-o must name a folder.")
    if Path(source.path).resolve() in Path(folder).resolve().parents and source.path != "-":
        raise click.ClickException(f"{folder} is inside the input, and would be read as texts")
    exists = is_index(folder)
    if exists and not (add or replace):
        raise click.ClickException(f"{folder} holds an index already; give --add or --replace")
    if exists and add:
        made = SearchIndex(folder, encoder=encoder, n_jobs=n_jobs)
        _refuse_other_settings(made, settings)
        masking().adopt(made)
        made.add(**_columns(source, id_column, title, metadata, by_row=False), max_chars=max_chars)
        _tell_of_lacking(made, titles=title, metadata=metadata, max_chars=max_chars)
    else:
        # The flags lie over the stored cleaner, so a mask goes only if --keep names it.
        kept = cleaners.stored_in(folder) if exists else None
        analyzer = settings.analyzer(partial(janlp.Analyzer.for_matching, clean=kept or False))
        dropped = [kind for kind, action in settings.cleaning().items() if action == "keep"]
        masking().adopt(SimpleNamespace(analyzer=analyzer))
        is_new = not Path(folder).exists()
        columns = _columns(source, id_column, title, metadata, by_row=True)
        given = Given(**columns, max_chars=max_chars)
        try:
            made = SearchIndex._built(folder, given, analyzer, encoder, n_jobs, dropped)
        except BaseException as error:
            if is_new and not isinstance(error, IndexBusyError):
                shutil.rmtree(folder, ignore_errors=True)
            raise
    masks = ", ".join(cleaners.masked(made.analyzer.clean))
    say(f"{folder} holds {len(made):,} texts" + (masks and f", and hides {masks}"))


def _refuse_other_settings(made: "SearchIndex", settings: Settings) -> None:
    from janlp.terms.config import analyzer_to_config, are_alike

    if not settings:
        return
    stored = made.analyzer
    own, given = map(analyzer_to_config, [stored, settings.analyzer(lambda: stored)])
    if own["dictionary"] != given["dictionary"] or not are_alike(
        own["parameters"], given["parameters"]
    ):
        raise click.ClickException(
            "--add reads texts as the index was told to; leave out the options of analysis and "
            "masking, or give --replace"
        )


def _tell_of_lacking(made: "SearchIndex", **given: Any) -> None:
    """A text that is replaced without its metadata drops out of every filter."""
    flags = {"titles": "--title", "metadata": "--metadata", "max_chars": "--max-chars"}
    if lacking := [flags[name] for name in made._store.snapshot().uses if not given[name]]:
        say(f"Added these texts without {' or '.join(lacking)}, which earlier ones were given")


def _columns(
    source: Input, id_column: str | None, title: str | None, fields: Sequence[str], *, by_row: bool
) -> dict[str, Iterator[Any]]:
    """Return the arguments of `add`, which read the input side by side."""
    wanted = {
        "texts": True,
        "ids": by_row or id_column is not None,
        "titles": title is not None,
        "metadata": bool(fields),
    }
    rows: Iterator[tuple[Any, ...]]
    if id_column is None and title is None and not fields:
        rows = ((text, row) for row, text in enumerate(source.texts(), 1) if text.strip())
    else:
        # As with labels, a mask may not make two ids the same.
        table = source.table(title, label=id_column)
        rows = _rows(table, source.column, id_column, title, _places(table, fields))
    places = {name: place for place, name in enumerate(wanted) if wanted[name]}
    copies = zip(places.items(), tee(rows, len(places)), strict=True)
    return {name: map(itemgetter(place), own) for (name, place), own in copies}


def _places(table: Table, fields: Sequence[str]) -> dict[str, int]:
    """Return where the columns are, by their names in the file. One name may hold a comma."""
    places = []
    for field in fields:
        try:
            places.append(table.index(field))
        except ArgumentError:
            places += map(table.index, re.split("[,，、]", field))
    places = list(dict.fromkeys(places))
    names = masking().names(table.header[place].strip() or f"#{place + 1}" for place in places)
    return dict(zip(unused_names(names, []), places, strict=True))


def _rows(
    table: Table,
    column: str | None,
    id_column: str | None,
    title: str | None,
    fields: dict[str, int],
) -> Iterator[tuple[str, int | str, str, dict[str, Any]]]:
    places = [
        table.index(column),
        *(n if n is None else table.index(n) for n in (id_column, title)),
    ]
    seen: dict[str, int] = {}
    strays = _Strays()
    for row, cells in enumerate(table, 1):
        text, id_, heading = ("" if at is None else cell_text(cells[at]) for at in places)
        if id_ := id_.strip():
            if (first := seen.setdefault(id_, row)) != row:
                raise click.ClickException(f"rows {first:,} and {row:,} have the same id")
        elif not (text.strip() or heading.strip()):
            continue
        elif id_column is not None:
            raise click.ClickException(f"row {row:,} has no id in the column {id_column!r}")
        metadata = {name: _value(cells[at]) for name, at in fields.items()}
        strays.note(row, metadata)
        yield text, id_ or row, heading, metadata
    strays.tell()


class _Strays:
    """Finds what a filter would pass over: 500円 among numbers, or ﾊﾞｯｸﾞ beside バッグ."""

    def __init__(self) -> None:
        from janlp.tasks.search.value_terms import is_ordered

        self._is_ordered, self._ordered = is_ordered, set[str]()
        self._strays, self._first = Counter[str](), dict[str, int]()
        self._spellings, self._respelled = dict[tuple[str, str], str](), dict[str, int]()

    def note(self, row: int, metadata: dict[str, Any]) -> None:
        for name, value in metadata.items():
            if self._is_ordered(value):
                self._ordered.add(name)
            elif isinstance(value, str) and any(map(str.isdigit, value)):
                self._strays[name] += 1
                self._first.setdefault(name, row)
            if isinstance(value, str) and len(self._spellings) < _MOST_SPELLINGS:
                plain = normalize("NFKC", value)
                if self._spellings.setdefault((name, plain), value) != value:
                    self._respelled.setdefault(name, row)

    def tell(self) -> None:
        for name, count in self._strays.items():
            if name in self._ordered:
                say(
                    f"No range will find {count:,} of the cells under {name!r}, as in row "
                    f"{self._first[name]:,}; write them as 2500.5 or 2024/4/1"
                )
        for name, row in self._respelled.items():
            say(
                f"A value under {name!r} is written in two widths, as in row {row:,}; "
                "--where finds only the one that you type"
            )


def _value(cell: Any, *, is_item: bool = False) -> Any:
    """Return a cell as metadata: as text if it is of no type that an index takes."""
    if isinstance(cell, list) and not is_item:
        return [_value(item, is_item=True) for item in cell]
    if isinstance(cell, int | float | Decimal | date):
        return cell
    # A Mac may save バ as ハ and a mark, which no one types.
    return normalize("NFC", cell_text(cell)).strip() or None
