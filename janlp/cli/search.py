"""The commands that make a search index, and ask it."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import tee
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import COUNT, command, encoder_option, jobs_option, option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, input_options, output_options
from janlp.errors import ArgumentError, IndexBusyError
from janlp.files import Table
from janlp.files.cells import cell_text
from janlp.files.header import unused_names
from janlp.text.excerpts import Excerpts

if TYPE_CHECKING:
    from janlp.tasks.search.index import SearchIndex

_CONDITION = r"(?s)([^<>=＜＞＝]+?)\s*([<>＜＞]?[=＝])(.*)"
_SNIPPET_CONTEXT = 40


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
    for row, cells in enumerate(table, 1):
        text, id_, heading = ("" if at is None else cell_text(cells[at]) for at in places)
        if id_ := id_.strip():
            if (first := seen.setdefault(id_, row)) != row:
                raise click.ClickException(f"rows {first:,} and {row:,} have the same id")
        elif not (text.strip() or heading.strip()):
            continue
        elif id_column is not None:
            raise click.ClickException(f"row {row:,} has no id in the column {id_column!r}")
        yield text, id_ or row, heading, {name: _value(cells[at]) for name, at in fields.items()}


def _value(cell: Any, *, is_item: bool = False) -> Any:
    """Return a cell as metadata: as text if it is of no type that an index takes."""
    if isinstance(cell, list) and not is_item:
        return [_value(item, is_item=True) for item in cell]
    if isinstance(cell, int | float | Decimal | date):
        return cell
    return cell_text(cell).strip() or None


def _conditions(_: click.Context, __: click.Parameter, typed: Sequence[str]) -> dict[str, Any]:
    """Return the `where` that the flags stand for. All after the first = is the value."""
    where: dict[str, Any] = {}
    for each in typed:
        if not (found := re.fullmatch(_CONDITION, each.strip())):
            raise click.BadParameter("write NAME=VALUE, or in quotes NAME>=VALUE or NAME<=VALUE.")
        name, sign, value = found[1], found[2][:-1], found[3].strip() or None
        own = where.get(name, (None, None) if sign else [])
        if not sign and isinstance(own, list):
            where[name] = [*own, value]
        elif sign and isinstance(own, tuple) and value and own[sign in "<＜"] is None:
            where[name] = (own[0], value) if sign in "<＜" else (value, own[1])
        else:
            raise click.BadParameter(f"give {name} values with =, or one each with >= and <=.")
    return where


@command
@click.argument("folder")
@click.argument("query", nargs=-1, required=True)
@output_options
@click.option("-k", "--top", "k", **COUNT, default=10, help="How many hits.  [default: 10]")
@click.option(
    "--where",
    multiple=True,
    callback=_conditions,
    metavar="NAME=VALUE",
    help="Only texts with this metadata. Repeat a name for any of several. Also >= and <=.",
)
@click.option("--per-id", **COUNT, default=1, help="How many pieces of one text.  [default: 1]")
@click.option(
    "--encoder",
    metavar="MODEL",
    help="The index's encoder, if its folder has moved or it has yet to be downloaded.",
)
def search(
    folder: str,
    query: tuple[str, ...],
    output: Output,
    k: int,
    where: dict[str, Any],
    per_id: int,
    encoder: str | None,
) -> None:
    """List the texts of an index that best match a question, or keywords.

    The columns are id, score, text, matches (the words that matched), snippet (the sentences round
    them), and what else the index holds. A terminal shows the snippet without the text. An index
    that was made with --encoder remembers it.
    """
    from janlp.tasks.search.folder import is_index
    from janlp.tasks.search.index import SearchIndex
    from janlp.tasks.search.values import by_column

    if not is_index(folder):
        raise click.ClickException(f"{folder} is not a search index; 'janlp index' makes one")
    opened = SearchIndex(folder, encoder=encoder)
    masking().adopt(opened)
    hits = opened.search(" ".join(query), k, where=where, per_id=per_id)
    found = hits.to_dict("records")
    own = ["id", "score", "text", "matches", "snippet"]
    own += [name for name in ("title", "start", "end", "headings") if name in hits]
    if output.path == "-" and output.format is None and sys.stdout.isatty():
        own.remove("text")
    fields = opened.fields
    metadata = by_column(
        [hit.get("metadata", {}) for hit in found],
        lambda name: masking().column(Table([name], []), 0),
    )
    rows = [
        [*itemgetter(*own)(_shown(hit)), *map(values.get, fields)]
        for hit, values in zip(found, metadata, strict=True)
    ]
    output.table(Table(own + unused_names(fields, own), rows))
    if not rows:
        say("No text matches")


def _shown(hit: dict[str, Any]) -> dict[str, Any]:
    """Mask a hit before it is cut: no mask could tell the 1234 of a phone number by itself."""
    from janlp.tasks.search.hits import best_match

    matches: list[str] = []
    for written, spans in (
        (hit.get("title", ""), hit.get("title_spans", [])),
        (hit["text"], hit["spans"]),
    ):
        text = masking().other(written)
        matches += [written[a:b] for a, b in spans if written[a:b] in text]
    if text != written:
        places = [(text.find(word), len(word)) for word in matches if word in text]
        spans = sorted((start, start + length) for start, length in places)
    snippet = Excerpts(text).quote(*best_match(text, spans, _SNIPPET_CONTEXT), _SNIPPET_CONTEXT)
    return hit | {
        "score": round(hit["score"], 4),
        "text": text,
        "matches": " ".join(dict.fromkeys(matches)),
        "snippet": " ".join(snippet.split()),
        "headings": " > ".join(hit.get("headings", ())),
    }
