"""The commands that make a search index, and ask it."""

import shutil
from collections.abc import Iterator
from functools import partial
from itertools import tee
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
from janlp.errors import IndexBusyError
from janlp.files import Table

if TYPE_CHECKING:
    from janlp.tasks.search.index import SearchIndex


@command
@input_options
@click.option("-o", "--output", "folder", required=True, metavar="FOLDER", help="The index.")
@option("Input", "--id", "id_column", metavar="NAME", help="The column of ids.  [default: the row]")
@click.option("--add", is_flag=True, help="Add to an index. A text replaces any with its id.")
@click.option("--replace", is_flag=True, help="Drop an index's texts. Its cleaning stays.")
@encoder_option
@jobs_option
@analyzer_options
def index(
    source: Input,
    folder: str,
    id_column: str | None,
    add: bool,
    replace: bool,
    encoder: "janlp.Encoder | str | None",
    n_jobs: int | None,
    settings: Settings,
) -> None:
    """Make an index of texts, for 'janlp search'.

    Without --id, a text's id is its row, from 1 below the header. With --add, the numbers go on
    from the highest id in the index. Rows with no text and no id are left out.

    A mask outlasts --replace, unless --keep names it.
    """
    from janlp.tasks.search import cleaners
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
        made.add(*_texts_and_ids(source, id_column, numbers_rows=False))
    else:
        # The flags lie over the stored cleaner, so a mask goes only if --keep names it.
        kept = cleaners.stored_in(folder) if exists else None
        analyzer = settings.analyzer(partial(janlp.Analyzer.for_matching, clean=kept or False))
        dropped = [kind for kind, action in settings.cleaning().items() if action == "keep"]
        masking().adopt(SimpleNamespace(analyzer=analyzer))
        is_new = not Path(folder).exists()
        texts, ids = _texts_and_ids(source, id_column, numbers_rows=True)
        try:
            made = SearchIndex._built(folder, texts, ids, analyzer, encoder, n_jobs, dropped)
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


def _texts_and_ids(
    source: Input, id_column: str | None, *, numbers_rows: bool
) -> tuple[Iterator[str], Iterator[Any] | None]:
    rows: Iterator[tuple[str, Any]]
    if id_column is None:
        rows = ((text, row) for row, text in enumerate(source.texts(), 1) if text.strip())
    else:
        rows = _with_ids(source, id_column)
    if id_column is None and not numbers_rows:
        return (text for text, _ in rows), None
    rows, same = tee(rows)
    return (text for text, _ in rows), (id_ for _, id_ in same)


def _with_ids(source: Input, column: str) -> Iterator[tuple[str, str]]:
    table = source.table(label=column)  # As with labels, a mask may not make two ids the same.
    rows: dict[str, int] = {}
    for row, (text, cell) in enumerate(table.select([source.column, column]), 1):
        if id_ := cell.strip():
            if (first := rows.setdefault(id_, row)) != row:
                raise click.ClickException(f"rows {first:,} and {row:,} have the same id")
            yield text, id_
        elif text.strip():
            raise click.ClickException(f"row {row:,} has no id in the column {column!r}")


@command
@click.argument("folder")
@click.argument("query", nargs=-1, required=True)
@output_options
@click.option("-k", "--top", "k", **COUNT, default=10, help="How many texts.  [default: 10]")
@click.option(
    "--encoder",
    metavar="MODEL",
    help="The index's encoder, if its folder has moved or it has yet to be downloaded.",
)
def search(
    folder: str, query: tuple[str, ...], output: Output, k: int, encoder: str | None
) -> None:
    """List the texts of an index that best match a question, or keywords.

    The columns are id, score, text, and matches: the words of the text that matched. An index that
    was made with --encoder remembers it.
    """
    from janlp.tasks.search.folder import is_index
    from janlp.tasks.search.index import SearchIndex

    if not is_index(folder):
        raise click.ClickException(f"{folder} is not a search index; 'janlp index' makes one")
    opened = SearchIndex(folder, encoder=encoder)
    masking().adopt(opened)
    rows = []
    for id_, score, text, spans in opened.search(" ".join(query), k).itertuples(index=False):
        # No mask could tell the 1234 of a phone number by itself.
        shown = masking().other(text)
        matches = dict.fromkeys(text[a:b] for a, b in spans if text[a:b] in shown)
        rows.append([id_, round(score, 4), shown, " ".join(matches)])
    output.table(Table(["id", "score", "text", "matches"], rows))
    if not rows:
        say("No text matches")
