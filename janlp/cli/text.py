"""The commands that give a result for each text."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count
from typing import Any

import click

import janlp
from janlp.cli.analysis import (
    analyzer_options,
    cleaner_options,
    normalizer_options,
    tokenizer_options,
)
from janlp.cli.console import progress
from janlp.cli.options import choice, command, jobs_option, on_cluster, option, scheduler_option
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
from janlp.files.formats import suffix

Work = Callable[..., Iterable[Any]]

_PAGES = (".html", ".htm", ".xhtml")
WITH_LISTS = ("jsonl", "parquet")


@command
@input_options
@output_options
@normalizer_options
def normalize(source: Input, output: Output, settings: Settings) -> None:
    """Unify width, long vowels, dashes and the like.

    Lines give lines. A table keeps its columns and gains "normalized".
    """
    _rewrite(source, output, "normalized", settings.normalizer())


@command
@input_options
@output_options
@cleaner_options
def clean(source: Input, output: Output, settings: Settings) -> None:
    """Remove URLs and HTML, or mask personal data.

    By default, mail addresses and mentions go too. Lines give lines. A table keeps its columns and
    gains "cleaned". To pass a file on, add --mask personal, which masks every column.
    """
    cleaner = settings.cleaner()
    # A script, a comment or a book's header spans lines.
    source.whole |= cleaner.aozora != "keep" or suffix(source.path) in _PAGES
    _rewrite(source, output, "cleaned", cleaner)


@command
@input_options
@output_options
def sentences(source: Input, output: Output) -> None:
    """Split texts into sentences.

    Lines give a sentence on each line. A table repeats a row for each of its sentences, and
    gains "sentence_number" and "sentence".
    """

    def split(texts: Iterator[str]) -> Iterator[list[str]]:
        return map(janlp.split_sentences, progress(texts))

    def numbered(texts: Iterator[str]) -> Iterator[Any]:
        return (enumerate(each, 1) for each in split(texts))

    table = source.table()
    if output.takes_lines(table):
        _write_lines(source, table, output, lambda t: _unbroken(chain.from_iterable(split(t))))
    else:
        names = ["sentence_number", "sentence"]
        output.table(table.add_rows(names, numbered, column=source.column))


@command
@input_options
@output_options
@click.option(
    "--as",
    "kind",
    type=choice("reading", "furigana", "romaji", "slug"),
    help="Katakana; kanji with their hiragana; Hepburn; or Hepburn for a URL.  "
    "[default: reading, or furigana in HTML]",
)
@click.option("--html", is_flag=True, help="Write HTML ruby. -o NAME.html writes a whole page.")
@tokenizer_options
def read(source: Input, output: Output, kind: str | None, html: bool, settings: Settings) -> None:
    """Give readings, furigana or romaji.

    Lines give lines. A table keeps its columns and gains one named as --as says. The engine is
    sudachi unless you choose another.
    """
    from janlp.readings.ruby import PAGE_START, ruby_html, ruby_text

    is_page = suffix(output.path) in _PAGES
    html |= is_page
    kind = kind or ("furigana" if html else "reading")
    tokenizer = settings.tokenizer(janlp.Tokenizer("sudachi"))
    whole = janlp.reading if kind == "reading" else partial(janlp.romaji, slug=kind == "slug")

    def written(text: str) -> str:
        if kind == "furigana":
            return (ruby_html if html else ruby_text)(janlp.furigana(text, tokenizer=tokenizer))
        said = whole(text, tokenizer=tokenizer)
        return ruby_html([(text, said.strip())]) if html else said

    if not is_page:
        _rewrite(source, output, kind, written)
        return
    if click.get_current_context().params["output_encoding"]:
        raise click.UsageError("A page is always UTF-8; leave out --output-encoding.")
    source.refuse_as(output.path)
    paragraphs = (f"<p>{written(text)}</p>" for text in progress(source.texts()))
    output.lines(chain([PAGE_START], paragraphs))


@command
@input_options
@destination_options
@option(
    "Output",
    "-f",
    "--format",
    type=choice("wakati", "table", "jsonl", "conllu"),
    help="How tokens are written.  [default: wakati, or what the suffix says]",
)
@jobs_option
@scheduler_option
@tokenizer_options
def tokenize(
    source: Input,
    output: Output,
    format: str | None,
    n_jobs: int | None,
    scheduler: str | None,
    settings: Settings,
) -> None:
    """Cut texts into words.

    Lines give lines. A table keeps its columns and gains "tokens", unless a --format is given
    and the output is not named as a table. With --format table, a table file gets a row for each
    token.
    """
    from janlp import token_formats

    tokenizer = settings.tokenizer()
    format = format or {".conllu": "conllu", ".jsonl": "jsonl"}.get(suffix(output.path))
    if format not in (None, "jsonl"):
        output.format = output.format or "text"

    def run(work: Work, **options: Any) -> Compute:
        return _runner(partial(work, **options), tokenizer, n_jobs, scheduler)

    if format == "table" and output.format != "text":
        fields = run(token_formats.token_rows)
        output.table(source.table().add_rows(janlp.Token._fields, fields, column=source.column))
    elif format == "jsonl" and output.format in (None, *WITH_LISTS):
        table = source.table()
        if table.format == "text" and output.format != "parquet":
            pieces = map(run(token_formats.json_pieces), source.bursts(table))
            output.pieces(chain.from_iterable(pieces))
        else:
            output.format = output.format or "jsonl"
            records = run(token_formats.token_records)
            output.table(table.add_columns(["tokens"], records, column=source.column))
    elif format == "conllu":
        blocks, numbers = run(token_formats.conllu_sentences), count(1)

        def documents(texts: Iterator[str]) -> Iterator[str]:
            return map(token_formats.numbered_conllu, blocks(texts), numbers)

        write_results(source, output, "tokens", documents, as_lines=partial(filter, None))
    else:
        write_results(
            source, output, "tokens", run(token_formats.written, format=format or "wakati")
        )


@command
@input_options
@output_options
@jobs_option
@scheduler_option
@analyzer_options
def terms(
    source: Input, output: Output, n_jobs: int | None, scheduler: str | None, settings: Settings
) -> None:
    """List the terms that a model would count.

    Lines give lines. A table keeps its columns and gains "terms". Terms are separated by spaces,
    with ▁ for a space inside one; JSON Lines and Parquet hold them as a list.
    """
    from janlp.token_formats import join_terms

    lists = _runner(janlp.Analyzer.analyze_batch, settings.analyzer(), n_jobs, scheduler)
    if output.format in WITH_LISTS:
        write_results(source, output, "terms", lists)
    else:
        write_results(source, output, "terms", lambda texts: map(join_terms, lists(texts)))


def _runner(work: Work, step: Any, n_jobs: int | None, scheduler: str | None) -> Compute:
    """Return `work(step, texts)` as it runs here, or on a cluster."""
    if scheduler is None:
        return partial(work, step, n_jobs=n_jobs)
    stream = partial(on_cluster(scheduler).stream, partial(work, n_jobs=n_jobs or 1), step)
    return lambda texts: stream(progress(texts))


def _rewrite(source: Input, output: Output, name: str, change: Callable[[str], str]) -> None:
    def changed(texts: Iterator[str]) -> Iterator[str]:
        return map(change, progress(texts))

    write_results(source, output, name, changed, as_lines=iter if source.whole else _unbroken)


def write_results(
    source: Input, output: Output, name: str, compute: Compute, *, as_lines: Compute = iter
) -> None:
    """Write each text's result on a line, or else in a column beside the input's."""
    table = None if output.format == "text" and source.column else source.table()
    if table and not output.takes_lines(table):
        output.table(table.add_columns([name], compute, column=source.column))
    else:
        _write_lines(source, table, output, lambda texts: as_lines(iter(compute(texts))))


def _write_lines(source: Input, table: Table | None, output: Output, compute: Compute) -> None:
    if table is None or table.format != "text":
        source.refuse_as(output.path)
    output.lines(chain.from_iterable(map(compute, source.bursts(table))))


def _unbroken(texts: Iterable[str]) -> Iterator[str]:
    return (text.replace("\r\n", " ").replace("\n", " ").replace("\r", " ") for text in texts)
