"""The command that writes the report."""

from pathlib import Path
from typing import Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import choice, clusters_option, command, jobs_option, seed_option
from janlp.cli.sentiment import theme_options
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, file_option, input_options
from janlp.cli.surveys import Survey, date_option, group_options, survey_options
from janlp.errors import ArgumentError


@command
@input_options
@file_option("NAME.html for a page, or NAME.xlsx for a workbook.")
@survey_options(*group_options(required=False), date_option())
@click.option(
    "--freq",
    metavar="PERIOD",
    help="Of the trends: day, week, month, quarter or year.  [default: to suit the dates]",
)
@theme_options
@click.option("--title", help="[default: the names of the file and the column]")
@click.option(
    "--language",
    type=choice("ja", "en"),
    default="ja",
    help="Of the headings and explanations.  [default: ja]",
)
@clusters_option
@seed_option
@jobs_option
@analyzer_options
def report(
    source: Input,
    output: str,
    survey: Survey,
    title: str | None,
    settings: Settings,
    **options: Any,
) -> None:
    """Write a report on the texts, as one page of HTML or as an Excel workbook.

    It opens with what people complain about, ask for and praise. Then come trends, codes, terms,
    groups and clusters. On the page, every number opens its texts. Personal data is masked, and
    of names those with a cue such as さん. --keep personal quotes the texts as written.
    """
    from janlp.report.deliverable import MASKED, check_report_name

    source.refuse_as(output)
    if options["freq"] is not None and survey.date is None:
        raise click.UsageError("--freq needs --date.")
    try:
        check_report_name(output)
    except ArgumentError as error:
        raise click.UsageError(str(error)) from None
    if title is None:
        names = None if source.path == "-" else Path(source.path).absolute().name, source.column
        title = " · ".join(filter(None, names))
    options |= {"title": masking().other(title), "analyzer": settings.reader_analyzer()}
    kept = {kind for kind, action in settings.cleaning().items() if action == "keep"}
    options["mask"] = [kind for kind in MASKED if kind.removeprefix("cued_") not in kept]
    given = {name: own for name, own in survey.read(source)._asdict().items() if own is not None}
    janlp.report(**given, **options).save(output)
    say(f"Wrote {output}.")
