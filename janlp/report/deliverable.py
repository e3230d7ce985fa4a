"""The report as its users meet it: the arguments, the masks, and saving it."""

import os
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import cached_property
from pathlib import PurePath
from typing import Any

import pandas as pd

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import CUED_NAMES, PERSONAL, PLACEHOLDERS
from janlp.cleaning.masks import Masks, told_apart
from janlp.errors import ArgumentError, check_choice
from janlp.features.arguments import check_count
from janlp.files import atomic_write
from janlp.files.formats import check_suffix
from janlp.params import public
from janlp.plot.style import one_line, wording
from janlp.report.differences import Differences
from janlp.report.findings import Findings, fitted_clusterer
from janlp.report.inputs import attributes_of, check_terms, codes_of, ids_of, masked
from janlp.report.markup import tag
from janlp.report.page import page
from janlp.report.related import Lookups
from janlp.report.stored import findings_anew, workbook_bytes
from janlp.report.timeline import Timeline
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.tasks.mining.coded_tables import as_table
from janlp.tasks.mining.groups import blank_flags
from janlp.tasks.mining.rule_sources import RuleSource
from janlp.tasks.mining.rules import read_rules
from janlp.tasks.sentiment.aside import JudgedAside
from janlp.tasks.sentiment.aspects import Aspects
from janlp.tasks.sentiment.judge import Judge
from janlp.tasks.sentiment.own_words import OwnWords
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_texts

MASKED = tuple(CUED_NAMES if kind == "names" else kind for kind in PERSONAL)


@public
class Report:
    """What `report` returns. A notebook shows its page in a frame."""

    # One that was pickled has `html` and its workbook, and no findings.
    _findings: Findings | None = None
    _workbook: bytes | None = None

    def __init__(self, findings: Findings, language: str) -> None:
        self._findings, self._language = findings, language

    @cached_property
    def _differences(self) -> Differences:
        assert self._findings is not None
        return Differences(self._findings)

    @cached_property
    def html(self) -> str:
        """The whole page."""
        assert self._findings is not None
        return page(self._findings, self._differences, self._language)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, whole or not at all.

        Parameters
        ----------
        path : str or path
            NAME.html for the page, or NAME.xlsx for an Excel workbook of its tables.
        """
        check_report_name(path)
        with atomic_write(path) as file:
            if PurePath(path).suffix.lower() != ".xlsx":
                file.write(self.html.encode())
            elif self._findings is not None:
                from janlp.report.workbook import write_workbook

                write_workbook(self._findings, self._differences, file, os.fspath(path))
            elif self._workbook is not None:
                file.write(self._workbook)
            else:
                raise ArgumentError("this report was pickled with no workbook; save it as .html")

    def __getstate__(self) -> dict[str, Any]:
        findings = self._findings
        workbook = workbook_bytes(findings, self._differences) if findings else self._workbook
        return {"html": self.html, "_workbook": workbook}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._findings is not None:
            self._findings = findings_anew(self._findings, self._language)

    def _repr_html_(self) -> str:
        style = "width:100%;height:700px;border:0"
        frame = tag("iframe", srcdoc=self.html, sandbox="allow-scripts", title="janlp", style=style)
        return str(frame)

    def __repr__(self) -> str:
        about = f" on {self._findings.figures['texts']:,} texts" if self._findings else ""
        return f"<Report{about}; save(path) writes it>"


def check_report_name(path: str | os.PathLike[str]) -> None:
    """Refuse a `path` that promises a format in which there is no report."""
    advice = "a report is a web page or a workbook, so it must end in .html or .xlsx"
    check_suffix(path, (".html", ".htm", ".xlsx"), advice)


def report(
    texts: Iterable[Any],
    groups: Iterable[Any] | None = None,
    *,
    dates: Iterable[Any] | None = None,
    freq: str | None = None,
    codes: RuleSource | pd.DataFrame | None = None,
    ids: Iterable[Any] | None = None,
    aspects: Aspects | None = None,
    ignore: Iterable[str] = (),
    words: OwnWords | None = None,
    title: str | None = None,
    language: str = "ja",
    n_clusters: int | str = "auto",
    analyzer: Analyzer | None = None,
    mask: Collection[str] = MASKED,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Report:
    """Make a report on what the texts complain about, ask for and praise, and on their terms.

    It is saved as one page of HTML, on which every number opens its texts, or as a workbook.

    Parameters
    ----------
    texts : iterable of str
        A missing value is an empty text.
    groups : iterable or DataFrame, optional
        Each text's group, such as its rating, or a column for each of several attributes. A list
        in a cell is a multi-select answer, and counts under each choice.
    dates : iterable, optional
        Each text's date, as for `trends`. The report then shows what changes over time.
    freq : {"D", "W", "M", "Q", "Y"}, optional
        The periods of the trends. By default months, unless the dates fill too few or too many.
    codes : mapping, path or DataFrame, optional
        Coding rules, as for `apply_codes`, or its table, perhaps corrected, with a row for each
        text. The codes are counted overall, by group and over time.
    ids : iterable, optional
        Each text's id, such as its respondent's number, which goes with every quote and row.
    aspects, words : mapping or path, optional
        Your own names for themes, and your field's own words, as for `themes`.
    ignore : list of str
        Themes, categories and targets to leave out of the ranking.
    title : str, optional
        The page's heading.
    language : {"ja", "en"}
        Of the headings and explanations.
    n_clusters : int or "auto"
        How many clusters to show.
    analyzer : Analyzer, optional
        By default content words and compounds, with negation and without stop words. If it has a
        `Cleaner`, the page quotes the cleaned texts.
    mask : list of str
        The kinds of `Cleaner` to keep out of the report, which is made to be sent on: by default
        all personal data, but of names only "cued_names", those with a cue such as さん.
        What you give takes the place of these: "personal" masks the other names too, and `()`
        quotes the texts as written.
    random_state : int or None
        Seeds the clustering.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Examples
    --------
    >>> page = report(["部屋が広い", "部屋が狭い"], ["満足", "不満"], title="宿の感想")
    >>> "<h1>宿の感想</h1>" in page.html
    True
    """
    phrases = wording(language)
    if freq is not None and dates is None:
        raise ArgumentError("freq has no effect without dates")
    if codes is not None and as_table(codes) is None:
        read_rules(codes)  # A mistake in them is told before the work.
    if n_clusters != "auto":
        check_count('n_clusters, unless it is "auto",', n_clusters)
    check_count("random_state", random_state, least=0, optional=True)
    kinds = list(mask) if isinstance(mask, Iterable) and not isinstance(mask, str) else [mask]
    for kind in kinds:
        check_choice("each of mask", kind, [*PLACEHOLDERS, "personal", CUED_NAMES])
    analyzer = analyzer_or_default(analyzer)
    allowed = (analyzer.cleaner or Cleaner()).allow
    masks = Masks.of(kinds, allowed)
    own_masks = Masks(analyzer.cleaner or Cleaner())

    def hide(name: str) -> str:
        return masks.other(own_masks.other(name))

    hidden = [*PLACEHOLDERS.values(), *own_masks.hidden.values()]
    judge = Judge(aspects=aspects, ignore=ignore, words=words, analyzer=analyzer, hidden=hidden)
    texts = list(as_texts(texts))
    with closing(JudgedAside(judge, texts, n_jobs)) as judged:
        documents, analyzer = masked(texts, analyzer, masks, n_jobs)
        judged.begin(documents)
        analysis = Analysis(documents, analyzer, n_jobs)
        check_terms(analysis)
        is_blank = blank_flags(analysis)
        attributes = attributes_of(groups, is_blank, hide, phrases["group"])
        timeline = None if dates is None else Timeline(dates, ~is_blank, freq, phrases)
        known_as = ids_of(ids, len(analysis), own_masks, kinds, allowed)
        coded = codes_of(codes, documents, analyzer, is_blank, hide, n_jobs)
        # It needs much memory for a while, so it comes before the steps that keep theirs.
        clusterer = fitted_clusterer(analysis, n_clusters, random_state)
        lookups = Lookups(analysis, documents, n_jobs)
        sentiment, opinions = judged.tables()
    if aspects is not None:  # Their names have not been through the masks, as the texts have.
        names = dict(
            zip(
                own := [*dict.fromkeys(judge.aspects.names.values())],
                told_apart(own, hide),
                strict=True,
            )
        )
        opinions = opinions.replace({"target": names, "theme": names})
    findings = Findings(
        analysis,
        lookups,
        attributes,
        timeline=timeline,
        codes=coded,
        sentiment=sentiment,
        opinions=opinions,
        title=one_line(hide(title) if title else phrases["title"]),
        words=phrases,
        clusterer=clusterer,
        ids=known_as,
    )
    return Report(findings, language)
