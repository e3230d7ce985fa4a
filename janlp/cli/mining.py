"""The commands that give one table about all the texts."""

from typing import TYPE_CHECKING, Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.options import Decorator, Function, command, jobs_option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, input_options, output_options
from janlp.files import Table

if TYPE_CHECKING:
    import pandas as pd

    from janlp import Analyzer

_DECIMALS = 6
_COUNTS = click.option(
    "--counts",
    is_flag=True,
    help="Add the counts. The result is then for reading, not for loading.",
)


def for_readers(settings: Settings) -> "Analyzer":
    from janlp.tasks.display import reader_analyzer

    return settings.analyzer(reader_analyzer)


def _table_command(function: Function) -> click.Command:
    for decorate in analyzer_options, jobs_option, output_options, input_options:
        function = decorate(function)
    return command(function)


def _top(what: str, default: int) -> Decorator:
    return click.option(
        "-k",
        "--top",
        "k",
        type=click.IntRange(0),
        metavar="N",
        default=default,
        callback=lambda _context, _option, value: value or None,
        help=f"How many {what}, or 0 for all.  [default: {default}]",
    )


def _min_count(rule: str, default: int | None = 1) -> Decorator:
    text = f"Leave out {rule}.  [default: {default or '2, or 1 if that leaves none'}]"
    return click.option(
        "--min-count", type=click.IntRange(1), metavar="N", default=default, help=text
    )


@_table_command
@_top("terms", 0)
@_min_count("terms that are used less often")
def frequencies(source: Input, output: Output, settings: Settings, **options: Any) -> None:
    """Count terms, most frequent first."""
    _write(output, janlp.frequencies(source.texts(), analyzer=for_readers(settings), **options))


@_table_command
@_top("terms for each text", 5)
def keywords(source: Input, output: Output, settings: Settings, **options: Any) -> None:
    """Find the terms that best describe each text.

    "row" is the text's number, counted from 1.
    """
    _write(output, janlp.keywords(source.texts(), analyzer=for_readers(settings), **options))


@_table_command
@click.option("-g", "--group", required=True, metavar="NAME", help="The column of the groups.")
@_top("terms for each group", 10)
@_min_count("terms that fewer of the group's texts use")
def group_terms(
    source: Input, output: Output, group: str, settings: Settings, **options: Any
) -> None:
    """Find the terms that set each group apart."""
    analyzer = for_readers(settings)
    _write(output, janlp.group_terms(*source.columns(group), analyzer=analyzer, **options))


@command
@click.argument("term")
@input_options
@output_options
@click.option(
    "--width",
    type=click.IntRange(0),
    metavar="N",
    default=20,
    help="Characters on each side.  [default: 20]",
)
@_top("uses", 0)
@jobs_option
@analyzer_options
def kwic(term: str, source: Input, output: Output, settings: Settings, **options: Any) -> None:
    """List each use of TERM in its context.

    Any inflection or spelling matches. "row" is the text's number, counted from 1.
    """
    analyzer = settings.analyzer(lambda: janlp.Analyzer(clean=True))
    _write(output, janlp.kwic(source.texts(), term, analyzer=analyzer, **options))


@_table_command
@click.option(
    "--within",
    type=click.Choice(["sentence", "text"], case_sensitive=False),
    default="sentence",
    help="What two terms must share.  [default: sentence]",
)
@click.option(
    "--measure",
    type=click.Choice(["jaccard", "npmi"], case_sensitive=False),
    default="jaccard",
    help="[default: jaccard]",
)
@_top("pairs", 60)
@_min_count("pairs that are used less often", None)
@click.option(
    "--max-terms",
    type=click.IntRange(0),
    metavar="N",
    default=150,
    help="Pair only the N terms that the most texts use, or 0 for all.  [default: 150]",
)
def cooccurrence(
    source: Input, output: Output, max_terms: int, settings: Settings, **options: Any
) -> None:
    """Find the pairs of terms that are used together."""
    options |= {"max_terms": max_terms or None, "analyzer": for_readers(settings)}
    _write(output, janlp.cooccurrence(source.texts(), **options))


@_table_command
@_top("words", 100)
@_min_count("words that are used less often", 2)
@_COUNTS
def suggest_user_words(
    source: Input, output: Output, counts: bool, settings: Settings, **options: Any
) -> None:
    """List nouns that the dictionary lacks or cuts.

    Look through the list, then give the CSV file to --user-words.
    """
    found = janlp.suggest_user_words(source.texts(), analyzer=for_readers(settings), **options)
    _write(output, found if counts else found[["word", "pos"]])


@_table_command
@_top("variants", 100)
@_min_count("variants that are used less often")
@_COUNTS
def suggest_synonyms(
    source: Input, output: Output, counts: bool, settings: Settings, **options: Any
) -> None:
    """List words that are spelled in several ways.

    Look through the list, then give the CSV file to --synonyms.
    """
    found = janlp.suggest_synonyms(source.texts(), analyzer=for_readers(settings), **options)
    _write(output, found if counts else found[["term", "synonym"]])


def _write(output: Output, found: "pd.DataFrame") -> None:
    if found.empty:
        say("Nothing was found, so the table has only its header.")
    if "row" in found:
        found["row"] += 1
    output.table(Table(list(found.columns), found.round(_DECIMALS).to_numpy(object).tolist()))
