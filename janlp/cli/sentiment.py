"""The commands that tell what texts praise, complain about and ask for."""

from collections.abc import Iterator
from itertools import tee
from typing import TYPE_CHECKING, Any

import click

from janlp.cli.analysis import analyzer_options
from janlp.cli.masking import masking
from janlp.cli.options import command
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, input_options, output_options
from janlp.files import Table

if TYPE_CHECKING:
    from janlp.tasks.sentiment.tables import Judge

_FILE = click.Path(exists=True, dir_okay=False)
words_option = click.option(
    "--words", type=_FILE, help="Your own words, each with positive, negative or neutral."
)
aspects_option = click.option(
    "--aspects", type=_FILE, help="A name and the targets that count as it, on each line."
)


@command
@input_options
@output_options
@words_option
@analyzer_options
def sentiment(source: Input, output: Output, words: str | None, settings: Settings) -> None:
    """Tell praise from complaints, with no training.

    Every row keeps its columns, and gains "label", "score", "request" and "evidence", the words
    that decided them. As text, the output is a label on each line.
    """
    judge = _judge(settings, words=words)

    def rows(texts: Iterator[str]) -> Iterator[list[Any]]:
        quoted, judged = tee(texts)
        for (*cells, spans), text in zip(judge.verdicts(judged), quoted, strict=True):
            yield [*cells, " / ".join(text[start:end] for start, end in spans)]

    output.results(source, ["label", "score", "request", "evidence"], rows, streams=True)


@command
@input_options
@output_options
@aspects_option
@words_option
@analyzer_options
def opinions(source: Input, output: Output, settings: Settings, **lists: str | None) -> None:
    """List what is said about what.

    "row" is the text's number, counted from 1.
    """
    from janlp.tasks.sentiment.tables import OPINION_COLUMNS

    source.refuse_as(output.path)
    judge = _judge(settings, **lists)
    found = (own for texts in source.bursts() for own in judge.opinions(texts))
    rows = ([row, *each] for row, own in enumerate(found, 1) for each in own)
    output.table(Table(list(OPINION_COLUMNS), rows))


def _judge(settings: Settings, **lists: Any) -> "Judge":
    from janlp.tasks.sentiment.tables import Judge
    from janlp.terms.analyzer import Analyzer

    lists["aspects"] = masking().groups(lists.get("aspects"))
    return Judge(analyzer=settings.analyzer(lambda: Analyzer(clean=True)), **lists)
