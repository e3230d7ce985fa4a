"""The commands that give one table about all the texts."""

from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.options import COUNT, Decorator, Function, choice, command, jobs_option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, id_option, input_options, output_options
from janlp.files.header import unused_names

if TYPE_CHECKING:
    import pandas as pd

_DECIMALS = 6
_COUNTS = click.option(
    "--counts",
    is_flag=True,
    help="Add the counts. The result is then for reading, not for loading.",
)


def writes_frame(function: Function, analysis: Decorator = analyzer_options) -> Function:
    """Add the usual options, and write the frame that `function` returns."""

    @wraps(function)
    def written(source: Input, output: Output, **options: Any) -> None:
        source.refuse_as(output.path)
        found = function(source=source, **options)
        if found.empty:
            say("Nothing was found, so the table has only its header.")
        if "row" in found:
            found["row"] += 1
        output.table(rounded(found))

    decorated: Function = written
    for decorate in analysis, jobs_option, output_options, input_options:
        decorated = decorate(decorated)
    return decorated


def rounded(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Return `frame` for a file. A small p-value keeps its digits, and a period is text."""
    periods = [name for name in ("period", "since") if name in frame]
    written = frame.astype(dict.fromkeys(periods, str)).round(_DECIMALS)
    if "p_value" in frame:
        written["p_value"] = [float(f"{p:.{_DECIMALS}g}") for p in frame["p_value"]]
    return written


def group_option(*, required: bool) -> Decorator:
    text = "The column of the groups."
    return click.option("-g", "--group", required=required, metavar="NAME", help=text)


def _texts_and_groups(source: Input, group: str | None) -> dict[str, Any]:
    if group is None:
        return {"texts": source.texts()}
    return dict(zip(["texts", "groups"], source.columns(group), strict=True))


def with_ids(
    find: Function, source: Input, id_column: str | None, group: str | None = None
) -> "pd.DataFrame":
    """Return what `find` makes of the texts and groups, with the id of each "row" beside it."""
    if id_column is None:
        return find(**_texts_and_groups(source, group))
    held = source.held(id_column, group)
    place = held.table.index
    groups = {} if group is None else {"groups": held.masked(place(group))}
    found = find(texts=held.texts(place(source.column)), **groups)
    ids = held.ids(place(id_column))
    (name,) = unused_names([str(ids.name)], found.columns)
    found.insert(list(found).index("row") + 1, name, ids.to_numpy()[found["row"].to_numpy(int)])
    return found


def top_option(what: str, default: int) -> Decorator:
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
    return click.option("--min-count", **COUNT, default=default, help=text)


@command
@writes_frame
@group_option(required=False)
@top_option("terms, for each group", 0)
@_min_count("terms that are used less often")
def frequencies(
    source: Input, group: str | None, settings: Settings, **options: Any
) -> "pd.DataFrame":
    """Count terms, most frequent first."""
    options |= _texts_and_groups(source, group)
    return janlp.frequencies(analyzer=settings.reader_analyzer(), **options)


@command
@writes_frame
@top_option("terms for each text", 5)
@id_option
def keywords(
    source: Input, id_column: str | None, settings: Settings, **options: Any
) -> "pd.DataFrame":
    """Find the terms that best describe each text.

    "row" is the text's number, counted from 1.
    """
    find = partial(janlp.keywords, analyzer=settings.reader_analyzer(), **options)
    return with_ids(find, source, id_column)


@command
@writes_frame
@group_option(required=True)
@top_option("terms for each group", 10)
@_min_count("terms that fewer of the group's texts use")
def group_terms(source: Input, group: str, settings: Settings, **options: Any) -> "pd.DataFrame":
    """Find the terms that set each group apart."""
    analyzer = settings.reader_analyzer()
    return janlp.group_terms(*source.columns(group), analyzer=analyzer, **options)


@command
@click.argument("term")
@writes_frame
@click.option(
    "--width",
    type=click.IntRange(0),
    metavar="N",
    default=20,
    help="Characters on each side.  [default: 20]",
)
@group_option(required=False)
@top_option("uses, for each group", 0)
@id_option
def kwic(
    term: str,
    source: Input,
    group: str | None,
    id_column: str | None,
    settings: Settings,
    **options: Any,
) -> "pd.DataFrame":
    """List each use of TERM in its context.

    Any inflection or spelling matches. "row" is the text's number, counted from 1.
    """
    analyzer = settings.analyzer(lambda: janlp.Analyzer(clean=True))
    find = partial(janlp.kwic, term=term, analyzer=analyzer, **options)
    return with_ids(find, source, id_column, group)


@command
@writes_frame
@click.option(
    "--within",
    type=choice("sentence", "text"),
    default="sentence",
    help="What two terms must share.  [default: sentence]",
)
@click.option(
    "--measure",
    type=choice("jaccard", "npmi"),
    default="jaccard",
    help="[default: jaccard]",
)
@top_option("pairs", 60)
@_min_count("pairs that are used less often", None)
@click.option(
    "--max-terms",
    type=click.IntRange(0),
    metavar="N",
    default=150,
    help="Pair only the N terms that the most texts use, or 0 for all.  [default: 150]",
)
def cooccurrence(
    source: Input, max_terms: int, settings: Settings, **options: Any
) -> "pd.DataFrame":
    """Find the pairs of terms that are used together."""
    options |= {"max_terms": max_terms or None, "analyzer": settings.reader_analyzer()}
    return janlp.cooccurrence(source.texts(), **options)


@command
@writes_frame
@top_option("pairs", 0)
@_min_count("pairs that fewer texts have")
def word_pairs(source: Input, settings: Settings, **options: Any) -> "pd.DataFrame":
    """Count what is said of each word: 部屋, が, 狭い."""
    return janlp.word_pairs(source.texts(), analyzer=settings.reader_analyzer(), **options)


@command
@writes_frame
@top_option("words", 100)
@_min_count("words that are used less often", 2)
@_COUNTS
def suggest_user_words(
    source: Input, counts: bool, settings: Settings, **options: Any
) -> "pd.DataFrame":
    """List nouns that the dictionary lacks or cuts.

    Look through the list, then give the CSV file to --user-words.
    """
    found = janlp.suggest_user_words(source.texts(), analyzer=settings.reader_analyzer(), **options)
    return found if counts else found[["word", "pos"]]


@command
@writes_frame
@top_option("variants", 100)
@_min_count("variants that are used less often")
@_COUNTS
def suggest_synonyms(
    source: Input, counts: bool, settings: Settings, **options: Any
) -> "pd.DataFrame":
    """List words that are spelled in several ways.

    Look through the list, then give the CSV file to --synonyms.
    """
    found = janlp.suggest_synonyms(source.texts(), analyzer=settings.reader_analyzer(), **options)
    return found if counts else found[["term", "synonym"]]
