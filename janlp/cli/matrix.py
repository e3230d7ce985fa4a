"""The command that writes a text-by-term matrix."""

from typing import Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import progress, say
from janlp.cli.options import COUNT, choice, command, jobs_option, on_cluster, scheduler_option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, file_option, input_options
from janlp.errors import ArgumentError


def _count_or_share(value: Any) -> int | float:
    if str(value).isdecimal() and int(value) > 0:
        return int(value)
    if not 0 <= float(value) <= 1:
        raise ValueError(f"{value} is neither a number of texts nor a share from 0.0 to 1.0.")
    return float(value)


@command
@input_options
@file_option("NAME.npz (SciPy) or NAME.mtx (Matrix Market).")
@click.option(
    "--weighting",
    type=choice("tfidf", "log-tfidf", "count", "binary"),
    default="tfidf",
    help="TF-IDF rows have length 1.  [default: tfidf]",
)
@click.option(
    "--min-df",
    type=_count_or_share,
    default="1",
    metavar="N",
    help="Drop terms that fewer texts use: a number such as 5, or a share such as 0.01.",
)
@click.option(
    "--max-df", type=_count_or_share, default="1.0", metavar="N", help="And that more texts use."
)
@click.option("--max-features", **COUNT, help="Keep the N commonest terms.")
@jobs_option
@scheduler_option
@analyzer_options
def vectorize(
    source: Input,
    output: str,
    weighting: str,
    scheduler: str | None,
    settings: Settings,
    **options: Any,
) -> None:
    """Write a sparse matrix of texts by terms.

    The terms go to NAME.vocabulary.txt, one a line, in the order of the columns.
    """
    from janlp.features.matrix_files import vocabulary_path, write_matrix

    beside = vocabulary_path(output)
    source.refuse_as(beside)
    options["analyzer"] = settings.analyzer()
    if weighting in ("count", "binary"):
        vectorizer = janlp.CountVectorizer(binary=weighting == "binary", **options)
    else:
        vectorizer = janlp.TfidfVectorizer(sublinear_tf=weighting == "log-tfidf", **options)
    try:
        if scheduler is None:
            matrix = vectorizer.fit_transform(source.texts())
        else:
            matrix = on_cluster(scheduler).fit_transform(vectorizer, progress(source.texts()))
    except ValueError as error:
        # scikit-learn says with a plain ValueError that pruning left no term.
        if "min_df" not in str(error):
            raise
        raise ArgumentError("no term is left: lower --min-df or raise --max-df") from None
    write_matrix(output, matrix, vectorizer.get_feature_names_out())
    say(f"Wrote {matrix.shape[0]:,} texts by {matrix.shape[1]:,} terms to {output} and {beside}.")
