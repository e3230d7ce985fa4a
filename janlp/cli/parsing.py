"""The commands that give phrases, their heads and named entities."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import janlp
from janlp.cli.analysis import tokenizer_options
from janlp.cli.masking import masking
from janlp.cli.mining import with_ids, writes_frame
from janlp.cli.options import choice, command, jobs_option, option
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, destination_options, id_option, input_options
from janlp.cli.text import WITH_LISTS, write_results

if TYPE_CHECKING:
    import pandas as pd

_LISTS = ["phrases", "entities"]
_PHRASE_COLUMNS = ["phrase_index", "phrase", "start", "end", "head", "subject"]


@command
@input_options
@destination_options
@option(
    "Output",
    "-f",
    "--format",
    type=choice("lattice", "jsonl"),
    help="CaboCha's lattice format, or JSON Lines.  [default: lattice, or what the suffix says]",
)
@jobs_option
@tokenizer_options
def parse(
    source: Input, output: Output, format: str | None, n_jobs: int | None, settings: Settings
) -> None:
    """Find phrases, what each depends on, and named entities.

    In JSON Lines and Parquet, each row gains "phrases" and "entities". Any other table file gets
    a row for each phrase.
    """
    from janlp.tasks.parsing.cabocha import lattices

    tokenizer = settings.tokenizer()
    documents = partial(janlp.parse_batch, tokenizer=tokenizer, n_jobs=n_jobs)

    def lists(texts: Iterator[str]) -> Iterator[list[Any]]:
        return map(_records, documents(texts))

    def lines(texts: Iterator[str]) -> Iterator[str]:
        for each in documents(texts):
            fields = dict(zip(_LISTS, _records(each), strict=True))
            yield json.dumps({"text": each.text} | fields, ensure_ascii=False)

    def rows(texts: Iterator[str]) -> Iterator[list[Any]]:
        return ([(at, *one) for at, one in enumerate(each.phrases)] for each in documents(texts))

    if format == "lattice" or (format is None and output.format in (None, "text")):
        output.format = output.format or "text"
        work = partial(lattices, tokenizer, n_jobs=n_jobs, hidden=masking().placeholders)
        write_results(source, output, "parse", work)
    elif output.format in (None, *WITH_LISTS):
        table = source.table()
        if table.format == "text" and output.format != "parquet":  # A pipe is answered at once.
            source.refuse_as(output.path)
            output.lines(chain.from_iterable(map(lines, source.bursts(table))))
        else:
            output.format = output.format or "jsonl"
            output.table(table.add_columns(_LISTS, lists, column=source.column))
    elif format == "jsonl":
        write_results(source, output, "parse", lines)
    else:
        output.table(source.table().add_rows(_PHRASE_COLUMNS, rows, column=source.column))


def _records(document: "janlp.Document") -> list[Any]:
    hidden = masking().placeholders
    entities = [each._asdict() for each in document.entities if each.text not in hidden]
    return [[each._asdict() for each in document.phrases], entities]


@command
@partial(writes_frame, analysis=tokenizer_options)
@id_option
def entities(
    source: Input, id_column: str | None, settings: Settings, n_jobs: int | None
) -> "pd.DataFrame":
    """List names, dates and amounts.

    "row" is the text's number, counted from 1.
    """
    find = partial(janlp.entities, tokenizer=settings.tokenizer(), n_jobs=n_jobs)
    found = with_ids(find, source, id_column)
    return found[~found["text"].isin(masking().placeholders)].copy()
