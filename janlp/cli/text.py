"""The commands that give a result for each text."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import click

import janlp
from janlp.cli.analysis import (
    analyzer_options,
    cleaner_options,
    normalizer_options,
    tokenizer_options,
)
from janlp.cli.options import command, jobs_option, option
from janlp.cli.settings import Settings
from janlp.cli.streams import (
    Compute,
    Input,
    Output,
    destination_options,
    input_options,
    output_options,
)
from janlp.files import Table
from janlp.files.cells import cell_text
from janlp.files.formats import suffix

_WITH_LISTS = ("jsonl", "parquet")


@command
@input_options
@output_options
@normalizer_options
def normalize(source: Input, output: Output, settings: Settings) -> None:
    """Unify width, long vowels and dashes: ｺﾝﾋﾟｭｰﾀｰ → コンピュータ.

    Lines give lines. A table keeps its columns and gains "normalized".
    """
    _write(source, output, "normalized", partial(map, settings.normalizer()))


@command
@input_options
@output_options
@cleaner_options
def clean(source: Input, output: Output, settings: Settings) -> None:
    """Remove URLs, mail addresses, mentions and HTML.

    Lines give lines. A table keeps its columns and gains "cleaned".
    """
    _write(source, output, "cleaned", partial(map, settings.cleaner()))


@command
@input_options
@output_options
def sentences(source: Input, output: Output) -> None:
    """Split texts into sentences.

    Lines give a sentence on each line. A table repeats a row for each of its sentences, and
    gains "sentence_number" and "sentence".
    """
    table = source.table()
    if output.takes_lines(table):
        texts = table.texts(source.column)
        output.lines(one for text in texts for one in janlp.split_sentences(text))
        return
    place = table.index(source.column)
    rows = (
        [*row, *numbered]
        for row in table
        for numbered in enumerate(janlp.split_sentences(cell_text(row[place])) or [""], 1)
    )
    output.table(Table([*table.header, "sentence_number", "sentence"], rows))


@command
@input_options
@destination_options
@option(
    "Output",
    "-f",
    "--format",
    type=click.Choice(["wakati", "table", "jsonl", "conllu"], case_sensitive=False),
    help="[default: wakati, or what the suffix says]",
)
@jobs_option
@tokenizer_options
def tokenize(
    source: Input, output: Output, format: str | None, n_jobs: int | None, settings: Settings
) -> None:
    """Cut texts into words.

    Lines give lines. A table keeps its columns and gains "tokens".
    """
    from janlp.token_formats import format_tokens

    format = format or {".conllu": "conllu", ".jsonl": "jsonl"}.get(suffix(output.path), "wakati")
    written = partial(format_tokens, format=format, tokenizer=settings.tokenizer(), n_jobs=n_jobs)
    _write(source, output, "tokens", written)


@command
@input_options
@output_options
@jobs_option
@analyzer_options
def terms(source: Input, output: Output, n_jobs: int | None, settings: Settings) -> None:
    """List the terms that a model would count.

    Lines give lines. A table keeps its columns and gains "terms". Terms are separated by spaces,
    with ▁ for a space inside one; JSON Lines and Parquet hold them as a list.
    """
    from janlp.token_formats import join_terms

    analyzer = settings.analyzer()

    def compute(texts: Iterator[str]) -> Iterator[Any]:
        lists = analyzer.analyze_batch(texts, n_jobs=n_jobs)
        return lists if output.format in _WITH_LISTS else map(join_terms, lists)

    _write(source, output, "terms", compute)


def _write(source: Input, output: Output, name: str, compute: Compute) -> None:
    table: Table = source.table()
    if output.takes_lines(table):
        output.lines(compute(table.texts(source.column)))
    else:
        output.table(table.add_columns([name], compute, column=source.column))
