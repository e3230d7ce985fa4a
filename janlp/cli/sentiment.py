"""The commands that tell what texts praise, complain about and ask for."""

from collections.abc import Iterable, Iterator
from itertools import chain, tee
from typing import Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.mining import rounded, top_option
from janlp.cli.options import Function, command, jobs_option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, id_option, input_options, output_options
from janlp.files import Table
from janlp.files.header import unused_names

_FILE = click.Path(exists=True, dir_okay=False)
words_option = click.option(
    "--words", type=_FILE, help="Your own words, each with positive, negative or neutral."
)
aspects_option = click.option(
    "--aspects", type=_FILE, help="A name and the targets that count as it, on each line."
)
_IGNORE = click.option(
    "--ignore",
    multiple=True,
    metavar="NAME",
    help="Leave out this theme, category or target. Repeat it for more.",
)


def theme_options(function: Function) -> Function:
    return aspects_option(_IGNORE(words_option(function)))


@command
@input_options
@output_options
@words_option
@jobs_option
@analyzer_options
def sentiment(
    source: Input, output: Output, words: str | None, n_jobs: int | None, settings: Settings
) -> None:
    """Tell praise from complaints, with no training.

    Every row keeps its columns, and gains "label", "score", "request" and "evidence", the words
    that decided them. As text, the output is a label on each line.
    """
    from janlp.tasks.sentiment.judge import Judge

    judge = Judge(**_options(settings, words=words))

    def rows(texts: Iterator[str]) -> Iterator[list[Any]]:
        quoted, judged = tee(texts)
        verdicts = chain.from_iterable(map(_rows, judge.map(Judge.verdicts, judged, n_jobs)))
        for (*cells, spans), text in zip(verdicts, quoted, strict=True):
            yield [*cells, " / ".join(text[start:end] for start, end in spans)]

    output.results(source, ["label", "score", "request", "evidence"], rows, streams=True)


@command
@input_options
@output_options
@id_option
@aspects_option
@words_option
@jobs_option
@analyzer_options
def opinions(
    source: Input,
    output: Output,
    id_column: str | None,
    n_jobs: int | None,
    settings: Settings,
    **lists: str | None,
) -> None:
    """List what is said about what.

    "row" is the text's number, counted from 1.
    """
    from janlp.tasks.sentiment.judge import OPINION_COLUMNS, Judge, numbered, sized_opinions

    source.refuse_as(output.path)
    judge = Judge(**_options(settings, **lists))

    def rows(bursts: Iterable[Iterable[str]]) -> Iterator[list[Any]]:
        blocks = (own for texts in bursts for own in judge.map(sized_opinions, texts, n_jobs))
        return chain.from_iterable(map(_rows, numbered(blocks, 1)))

    header = list(OPINION_COLUMNS)
    if id_column is None:
        output.table(Table(header, rows(source.bursts())))
        return
    texts, name, ids = _texts_and_ids(source, id_column, header)
    found = ([row, ids[row - 1], *cells] for row, *cells in rows([texts]))
    output.table(Table([header[0], name, *header[1:]], found))


@command
@input_options
@output_options
@id_option
@theme_options
@top_option("themes of each kind", 30)
@jobs_option
@analyzer_options
def themes(
    source: Input,
    output: Output,
    id_column: str | None,
    k: int | None,
    settings: Settings,
    **options: Any,
) -> None:
    """Rank what the texts complain about, ask for and praise.

    "rows" are the texts' numbers, counted from 1.
    """
    from janlp.tasks.sentiment.themes import COLUMNS

    source.refuse_as(output.path)
    texts: Iterable[str]
    if id_column is None:
        texts = source.texts()
    else:
        texts, name, ids = _texts_and_ids(source, id_column, COLUMNS)
    found = janlp.themes(texts, **_options(settings, **options))
    if found.empty:
        say("Nothing was found, so the table has only its header.")
    found = found.groupby("kind").head(k or len(found))
    rows = [" ".join(str(row + 1) for row in own) for own in found["rows"]]
    if id_column is not None:
        found[name] = [" ".join(ids[row] for row in own) for own in found["rows"]]
    output.table(rounded(found.assign(rows=rows)))


def _texts_and_ids(
    source: Input, id_column: str, taken: Iterable[str]
) -> tuple[list[str], str, list[Any]]:
    """Return the texts, a heading for the ids that is not among `taken`, and the ids."""
    held = source.held(id_column)
    ids = held.ids(held.table.index(id_column))
    (name,) = unused_names([str(ids.name)], list(taken))
    return held.texts(held.table.index(source.column)), name, ids.tolist()


def _rows(columns: dict[str, list[Any]]) -> Iterator[list[Any]]:
    return map(list, zip(*columns.values(), strict=True))


def _options(settings: Settings, **options: Any) -> dict[str, Any]:
    analyzer = settings.analyzer(lambda: janlp.Analyzer(clean=True))
    aspects = masking().groups(options.get("aspects"), "aspects")
    return options | {"aspects": aspects, "analyzer": analyzer}
