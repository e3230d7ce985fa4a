"""The commands that compare texts with each other."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import progress, say
from janlp.cli.options import (
    COUNT,
    clusters_option,
    command,
    encoder_option,
    jobs_option,
    option,
    seed_option,
)
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, Target, input_options, output_options
from janlp.files import Table
from janlp.files.cells import cell_text
from janlp.files.header import unused_names

if TYPE_CHECKING:
    from janlp.features.encoder import Encoder
    from janlp.tasks.similarity.index import TextIndex


@command
@input_options
@output_options
@click.option("-q", "--query", "queries", multiple=True, help="List the rows most like this text.")
@click.option("-k", "--top", "k", **COUNT, help="Rows a query.  [default: 10]")
@click.option("--pair", metavar="COLUMN", help="Score each text against its row's cell in COLUMN.")
@click.option("--duplicates", is_flag=True, help="Mark the rows that nearly repeat an earlier one.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="SCORE",
    help="The lowest score of a duplicate.  [default: 0.9]",
)
@encoder_option
@jobs_option
@analyzer_options
def similar(
    source: Input,
    output: Output,
    queries: tuple[str, ...],
    k: int | None,
    pair: str | None,
    duplicates: bool,
    threshold: float | None,
    encoder: "Encoder | str | None",
    n_jobs: int | None,
    settings: Settings,
) -> None:
    """Search, compare two columns, or find near-duplicates.

    With none of --query, --pair and --duplicates, each row gains the other text that is most like
    it. A score goes from 0 to 1, and rows are numbered from 1, below the header.
    """

    if bool(queries) + (pair is not None) + duplicates > 1:
        raise click.UsageError("Give only one of --query, --pair and --duplicates.")
    if (k and not queries) or (threshold and not duplicates):
        raise click.UsageError("-k needs --query, and --threshold needs --duplicates.")
    if encoder is not None and duplicates:
        raise click.UsageError("--duplicates goes by the wording alone, and takes no --encoder.")
    analyzer = settings.analyzer(janlp.Analyzer.for_matching) if settings else None
    index = janlp.TextIndex(analyzer=analyzer, encoder=_found(encoder), n_jobs=n_jobs)
    if queries:
        source.refuse_as(output.path)
        output.table(_matches(index, source, queries, k or 10))
    elif pair is not None:
        table = source.table(pair)
        if output.format == "text":
            source.refuse_as(output.path)
            output.lines(map(cell_text, _pair_scores(index, table.select([source.column, pair]))))
            return
        scores = partial(_pair_scores, index)
        output.table(table.add_columns(["score"], scores, column=[source.column, pair]))
    elif duplicates:
        originals = partial(_originals, index, threshold or 0.9)
        output.results(source, ["duplicate_of", "score"], originals)
    else:
        names = ["similar_row", "score", "similar_text"]
        output.results(source, names, partial(_nearest, index))


def _found(encoder: "Encoder | str | None") -> "Encoder | None":
    """Look for the model before a long file is read."""
    from janlp.features.encoder import own_encoder

    return own_encoder(encoder)


def _matches(index: "TextIndex", source: Input, queries: tuple[str, ...], k: int) -> Table:
    table = source.table()
    place, rows = table.index(source.column), list(table)
    index.fit(cell_text(row[place]) for row in rows)
    found = (
        [*rows[row], query, row + 1, score]
        for query in queries
        for row, score, _ in index.search(query, k).itertuples(index=False)
    )
    return Table(table.header + unused_names(["query", "row", "score"], table.header), found)


def _pair_scores(index: "TextIndex", pairs: Iterator[list[str]]) -> list[float]:
    listed = list(pairs)
    return index.pairs((a for a, _ in listed), (b for _, b in listed)).tolist()


def _originals(index: "TextIndex", threshold: float, texts: Iterator[str]) -> Iterator[Any]:
    from janlp.tasks.similarity.duplicates import find_duplicates  # It needs no fitted index.

    listed = list(texts)
    found = find_duplicates(listed, threshold, index.analyzer or janlp.Analyzer(), index.n_jobs)
    cells = {each.row: (each.original_row + 1, each.score) for each in found}
    return (cells.get(row, (None, None)) for row in range(len(listed)))


def _nearest(index: "TextIndex", texts: Iterator[str]) -> Iterator[Any]:
    listed = index.fit(texts).texts_
    if index.encoder is not None:  # It remembers them, and is far faster on many than one by one.
        index.encoder.transform_queries(listed)
    for own, text in enumerate(progress(iter(listed))):
        hits = index.search(text, 2).itertuples(index=False)
        others = ((row + 1, score, other) for row, score, other in hits if row != own)
        yield next(others, (None, None, None))


@command
@input_options
@output_options
@option("Output", "--summary", type=Target(), help="Save a row for each cluster here.")
@clusters_option
@encoder_option
@seed_option
@jobs_option
@analyzer_options
def cluster(
    source: Input,
    output: Output,
    summary: str | None,
    encoder: "Encoder | str | None",
    settings: Settings,
    **options: Any,
) -> None:
    """Group texts by what they say.

    Every row keeps its columns, and gains "cluster" and "cluster_terms". Cluster 0 is the largest,
    and a text that fits no cluster has no number and the terms "other".
    """
    from janlp.tasks.clustering.clusterer import OTHER

    summary_file = output.beside(summary) if summary else None
    analyzer = settings.reader_analyzer() if settings else None
    clusterer = janlp.Clusterer(analyzer=analyzer, encoder=_found(encoder), **options)

    def cells(texts: Iterator[str]) -> Iterator[Any]:
        listed = list(texts)
        labels = clusterer.fit_predict(listed).tolist()
        named = dict(enumerate(enumerate(map("、".join, clusterer.top_terms_))))
        return (
            named.get(label, (None, OTHER if text.strip() else None))
            for label, text in zip(labels, listed, strict=True)
        )

    output.results(source, ["cluster", "cluster_terms"], cells)
    clusters = clusterer.summary()
    if summary_file:
        summary_file.table(clusters)
    for each in clusters.itertuples():
        if each.cluster >= 0:
            say(f"Cluster {each.cluster}: {each.size:,} texts: {each.top_terms}")
        else:
            say(f"Other: {each.size:,} texts fit no cluster")
