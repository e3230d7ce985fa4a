"""A report in a pickle: its page and its workbook, which no later release can misread."""

from contextlib import suppress
from io import BytesIO
from typing import Any

from janlp.document.document import Documents
from janlp.errors import LimitError
from janlp.plot.style import wording
from janlp.report.differences import Differences
from janlp.report.facets import Facet
from janlp.report.findings import Codes, Findings, fitted_clusterer
from janlp.report.related import Lookups
from janlp.report.timeline import Timeline
from janlp.tasks.mining.analysis import analyze


def workbook_bytes(findings: Findings, differences: Differences) -> bytes | None:
    """Return the workbook of `findings`, or None if Excel has no room for it."""
    from janlp.report.workbook import write_workbook

    with suppress(LimitError):
        write_workbook(findings, differences, file := BytesIO(), "the report")
        return file.getvalue()
    return None


def findings_anew(pickled: Any, language: str) -> Findings:
    """Release 906d675 pickled its findings. Only what they were made from is read of them.

    That is read through `vars`, since their classes may have changed or be gone.
    """
    old, words, timeline = vars(pickled), wording(language), None
    analysis, clusterer = vars(old["analysis"]), old["clusterer"]
    if old["timeline"] is not None:
        dated = vars(old["timeline"])
        timeline = Timeline(dated["days"], old["filled"], dated["_freq"], words)
    analyzer, opinions = analysis["analyzer"], old["opinions"]
    documents = Documents(analyzer.documents(analysis["texts"]))
    anew = analyze(documents, analyzer)
    asked = (clusterer.n_clusters, clusterer.random_state) if clusterer else ("auto", 0)
    return Findings(
        anew,
        Lookups(anew, documents, None),
        [Facet.of(words["group"], *old["groups"][::-1])] if old["groups"] else [],
        timeline=timeline,
        codes=None if old["codes"] is None else Codes(old["codes"]),
        sentiment=old["sentiment"],
        opinions=opinions.assign(theme=opinions["target"], saying=opinions["opinion"], category=""),
        title=old["title"],
        words=words,
        clusterer=fitted_clusterer(anew, *asked),
    )
