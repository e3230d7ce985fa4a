"""The commands that code texts, and compare codes or terms across groups and over time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.mining import rounded, top_option, writes_frame
from janlp.cli.options import COUNT, command, jobs_option, option
from janlp.cli.pictures import Picture, plot_options
from janlp.cli.sentiment import theme_options
from janlp.cli.settings import Settings
from janlp.cli.streams import Input, Output, Target, input_options, output_options
from janlp.cli.surveys import (
    Answers,
    Survey,
    codes_option,
    date_option,
    group_options,
    survey_options,
)

if TYPE_CHECKING:
    import pandas as pd

_CHANGES_SAID = 5


freq_option = click.option(
    "--freq",
    default="M",
    metavar="PERIOD",
    help="day, week, month, quarter or year, or its first letter.  [default: month]",
)
_THEMES = click.option(
    "--themes",
    type=click.Choice(["complaint", "request", "praise", "all"], case_sensitive=False),
    help="Count the themes of this kind, as 'janlp themes' finds them.",
)
_TERMS = click.option(
    "-t",
    "--term",
    "terms",
    multiple=True,
    metavar="TERM",
    help="Count this term, and not the commonest. Repeat it for more.",
)


@command
@input_options
@output_options
@codes_option("Coding rules: a KH Coder file, or a table of names and rules.", required=True)
@jobs_option
@analyzer_options
def codes(
    source: Input, output: Output, codes: str, settings: Settings, n_jobs: int | None
) -> None:
    """Mark the texts that meet each coding rule.

    Every row keeps its columns, and gains one for each code: 1 or 0, or empty for a blank text.
    It tells how many texts have each code, and where many hold a word's letters but were left out.
    Correct the result in a spreadsheet, and give it to --codes of report, crosstab or trends.
    """
    from janlp.tasks.mining.codes import Coding
    from janlp.tasks.mining.matches import Forms

    coding = Coding(codes, settings.reader_analyzer())
    names, forms = list(coding.words), Forms(coding, in_full=False)
    lines: list[str] = []

    def cells(texts: Iterator[str]) -> Iterator[Any]:
        met = coding.apply(texts, n_jobs, forms.count)
        answered = max(met.iloc[:, 0].count(), 1)
        lines.extend(f"{name}: {n:,} texts, {n / answered:.1%}" for name, n in met.sum().items())
        for own in met.astype("Int64").to_numpy(object, na_value=None).tolist():
            yield own if len(names) > 1 else own[0]

    output.table(source.with_columns(names, cells))
    for line in lines:
        say(line)
    for code, word, form, count in forms.large_misses():
        say(f"{code}: {word} does not match {form}, which {count:,} other texts have")


@command
@writes_frame
@survey_options(*group_options(required=True))
@_THEMES
@theme_options
@_TERMS
@top_option("terms or themes", 20)
@plot_options
def crosstab(source: Input, survey: Survey, picture: Picture, **options: Any) -> "pd.DataFrame":
    """Count codes or terms in each group, and test whether the groups differ.

    "total" is the group's texts. A residual past ±1.96 stands out at the 5% level. A multi-select
    answer counts under each choice. With several --group, "attribute" names the column.
    """
    answers = survey.read(source)
    counted, options = _counted(answers, **options)
    table = janlp.crosstab(counted, answers.groups, **options)
    picture.draw("crosstab", table)
    return table


@command
@input_options
@output_options
@survey_options(date_option(required=True))
@freq_option
@_THEMES
@theme_options
@_TERMS
@top_option("terms or themes", 1000)
@option("Output", "--changes", type=Target(), help="Save the terms that rise and fall most here.")
@plot_options
@jobs_option
@analyzer_options
def trends(
    source: Input,
    output: Output,
    survey: Survey,
    changes: str | None,
    picture: Picture,
    **options: Any,
) -> None:
    """Count codes or terms in each period, as a share of its texts.

    "total" is the period's texts.
    """
    source.refuse_as(output.path)
    changes_file = output.beside(changes) if changes else None
    answers = survey.read(source)
    counted, options = _counted(answers, **options)
    table = janlp.trends(counted, answers.dates, **options)
    picture.draw("trends", table)
    if table.empty:
        say("Nothing was found, so the table has only its header.")
    output.table(rounded(table))
    changed = janlp.trend_changes(table)
    if changes_file:
        changes_file.table(rounded(changed))
    for direction, rows in changed[changed["significant"]].groupby("direction", sort=False):
        terms = "、".join(rows["term"][:_CHANGES_SAID])
        say(f"{str(direction).capitalize()} since {rows['since'].iloc[0]}: {terms}")


@command
@writes_frame
@survey_options(*group_options(required=True, several=False))
@_THEMES
@theme_options
@_TERMS
@click.option("-k", "--top", "k", **COUNT, default=50, help="How many terms.  [default: 50]")
@plot_options
def correspondence(
    source: Input, survey: Survey, picture: Picture, **options: Any
) -> "pd.DataFrame":
    """Place groups and terms on one map, by correspondence analysis."""
    answers = survey.read(source)
    counted, options = _counted(answers, **options)
    table = janlp.correspondence(counted, answers.groups, **options)
    picture.draw("correspondence", table)
    x, y = table[["x_inertia", "y_inertia"]].iloc[0]
    say(f"x shows {x:.0%} of the difference between the groups, and y {y:.0%}.")
    return table


def _counted(
    answers: Answers,
    themes: str | None,
    terms: tuple[str, ...],
    settings: Settings,
    **options: Any,
) -> tuple[Any, dict[str, Any]]:
    """Return the texts or their codes, and the options to count those with."""
    texts, codes, analyzer = answers.texts, answers.codes, settings.reader_analyzer()
    if (codes is not None) + bool(themes) + bool(terms) > 1:
        raise click.UsageError("Give only one of --codes, --themes and --term.")
    lists = {name: options.pop(name) for name in ("aspects", "ignore", "words")}
    if any(lists.values()) and not themes:
        raise click.UsageError("--aspects, --ignore and --words need --themes.")
    if themes:
        lists["aspects"] = masking().groups(lists["aspects"], "aspects")
        found = janlp.themes(texts, analyzer=analyzer, **lists)
        return found[(found["kind"] == themes) | (themes == "all")], options
    if codes is None:
        chosen = masking().names(terms) or None
        return texts, options | {"terms": chosen, "analyzer": analyzer}
    if not isinstance(codes, str):
        return codes, options
    met = janlp.apply_codes(texts, codes, analyzer=analyzer, n_jobs=options["n_jobs"])
    met.columns = masking().names(met.columns)
    return met, options
