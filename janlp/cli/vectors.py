"""The commands that train word vectors, and ask them."""

from typing import Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import COUNT, choice, command, jobs_option, only_given, option, seed_option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, file_option, input_options, output_options
from janlp.files import Table


@click.group()
def vectors() -> None:
    """Train word vectors, and find similar words.

    \b
      janlp vectors train articles.txt -o vectors.janlp
      janlp vectors similar vectors.janlp 東京 走った
    """


@command
@input_options
@file_option("The file to save. A .txt, .vec or .bin file is word2vec's, for other tools.")
@option(
    "Training",
    "--method",
    type=choice("cbow", "skipgram", "fasttext"),
    help="fasttext answers for unseen words too.  [default: cbow]",
)
@option("Training", "--size", **COUNT, help="Dimensions.  [default: 100]")
@option("Training", "--window", **COUNT, help="Words of context on each side.  [default: 5]")
@option("Training", "--min-count", **COUNT, help="[default: 5, less for a small corpus]")
@option("Training", "--max-size", **COUNT, help="Keep only the most frequent words.")
@option("Training", "--epochs", **COUNT, help="[default: 5, more for a small corpus]")
@seed_option
@jobs_option
@analyzer_options
def train(source: Input, output: str, settings: Settings, **options: Any) -> None:
    """Train word vectors on texts, which may be larger than memory."""
    from janlp.features.word_vectors.model import format_for

    source.refuse_as(output)
    format_for(output)  # A wrong name is refused before the work.
    options["analyzer"] = settings.analyzer()
    trained = janlp.WordVectors.train(source.texts(), **only_given(options))
    trained.save(output)
    say(f"Saved the vectors of {len(trained):,} words to {output}")


@command
@click.argument("path", metavar="VECTORS", type=click.Path(exists=True))
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("-k", "--top", "k", **COUNT, default=10, help="Results for each word.  [default: 10]")
@click.option("--max-size", **COUNT, help="Read only the first words of a large file.")
@click.option("--encoding", metavar="NAME", help="Of a binary file's words.  [default: UTF-8]")
@output_options
@analyzer_options
def similar(
    path: str,
    words: tuple[str, ...],
    k: int,
    max_size: int | None,
    encoding: str | None,
    output: Output,
    settings: Settings,
) -> None:
    """List the words nearest to each WORD.

    VECTORS is a file of 'janlp vectors train', word2vec, GloVe or fastText, or a folder with one.
    """
    analyzer = settings.analyzer() if settings else None
    loaded = janlp.WordVectors.load(path, analyzer=analyzer, max_size=max_size, encoding=encoding)
    masking().adopt(loaded)
    rows = [
        [query, word, round(similarity, 4)]
        for query in words
        for word, similarity in loaded.most_similar(query, k)
    ]
    output.table(Table(["query", "word", "similarity"], rows))


vectors.add_command(train)
vectors.add_command(similar)
