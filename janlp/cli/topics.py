"""The commands that find topics, and clear the texts for them."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.mining import rounded
from janlp.cli.options import command, jobs_option, option, seed_option
from janlp.cli.pictures import Picture, plot_options
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, Target, input_options, output_options

_DECIMALS = 4


@command
@input_options
@output_options
@option("Output", "--summary", type=Target(), help="Save a row for each topic here.")
@plot_options
@click.option(
    "-n",
    "--topics",
    "n_topics",
    type=click.IntRange(1, 500),
    metavar="N",
    default=10,
    help="How many topics.  [default: 10]",
)
@click.option("--remove-boilerplate", is_flag=True, help="Leave out shared signatures and footers.")
@seed_option
@jobs_option
@analyzer_options
def topics(
    source: Input,
    output: Output,
    summary: str | None,
    picture: Picture,
    remove_boilerplate: bool,
    settings: Settings,
    **options: Any,
) -> None:
    """Find topics, and each text's mix of them.

    Every row keeps its columns, and gains "topic" (the leading one) and its share of each topic,
    in "share_0" and on. Topic 0 is the largest.
    """
    summary_file = output.beside(summary) if summary else None
    model = janlp.TopicModel(analyzer=settings.reader_analyzer(), **options)
    names = ["topic", *(f"share_{topic}" for topic in range(model.n_topics))]

    def cells(texts: Iterator[str]) -> Iterator[Any]:
        mixes = model.fit_transform(
            janlp.remove_boilerplate(texts) if remove_boilerplate else texts
        )
        picture.draw("topics", model)
        for topic, mix in zip(mixes.argmax(axis=1).tolist(), mixes.round(_DECIMALS), strict=True):
            yield [topic, *mix.tolist()] if mix[topic] else [None] * len(names)

    output.results(source, names, cells)
    table = model.summary()
    if summary_file:
        summary_file.table(rounded(table))
    for each in table.itertuples():
        say(f"Topic {each.topic}: {each.share:.0%}: {each.top_terms}")


@command
@input_options
@output_options
@click.option(
    "--min-texts",
    type=click.IntRange(2),
    metavar="N",
    help="How many different texts must share a line.  [default: one in 500, and at least 3]",
)
def remove_boilerplate(source: Input, output: Output, min_texts: int | None) -> None:
    """Drop the signatures and footers that many texts share.

    Every row keeps its columns, and gains "body". An answer that many people gave stays.
    """
    shortened = 0

    def bodies(texts: Iterator[str]) -> list[str]:
        nonlocal shortened
        listed = list(texts)
        kept = janlp.remove_boilerplate(listed, min_texts=min_texts)
        shortened = sum(body != text for body, text in zip(kept, listed, strict=True))
        return kept

    table = source.table()
    if output.takes_lines(table):
        source.refuse_as(output.path)
        output.lines(bodies(chain.from_iterable(source.bursts(table))))
    else:
        output.table(table.add_columns(["body"], bodies, column=source.column))
    say(f"Shortened {shortened:,} texts.")
