"""The section on time: what surely changes, and a chart for each opinion, theme and code."""

from collections.abc import Iterator

import numpy as np

from janlp.plot.style import percent
from janlp.report.markup import Content, Html, tag
from janlp.report.parts import TABLE_COLUMNS, Parts, name
from janlp.report.subjects import KINDS, Subject, marks_of
from janlp.report.timeline import MOST_PERIODS, Timeline

_FEWEST_TEXTS = 20
_FIRST_CHANGES, _CHANGED_TERMS = 6, 12
_FIRST_THEMES = 3


def trends(parts: Parts) -> Iterator[Content]:
    """Yield the charts, and their numbers as a table."""
    findings, words = parts.findings, parts.words
    timeline = findings.timeline
    assert timeline is not None
    if len(timeline.periods.names) < 2:
        yield parts.note("one_period" if timeline.periods.names else "no_dates")
        return
    charts = _Charts(parts, timeline)
    yield parts.note("trends_help", _FEWEST_TEXTS)
    if undated := findings.filled.sum() - timeline.periods.sizes.sum():
        yield parts.note("undated_texts", undated)
    yield charts.volume()
    yield _changes(parts, timeline, charts)
    yield tag("h3", words["opinion_shares"])
    yield charts.of([each for each in findings.subjects if each.name is None])
    themes = [each for each in findings.subjects if each.name and each.kind in KINDS]
    if themes:
        # With a bar for each day of some years, a chart for each theme would be most of the page.
        has_room = len(timeline.periods.names) <= 2 * MOST_PERIODS
        first = [each for each in themes if each.rank < _FIRST_THEMES]
        yield tag("h3", words["theme_shares"])
        yield charts.of(first, [each for each in themes if each.rank >= _FIRST_THEMES and has_room])
    if findings.codes is not None:
        yield tag("h3", words["code_shares"])
        yield charts.of([each for each in findings.subjects if each.kind == "code"])
    yield parts.folded("as_table", charts.tables())


def _changes(parts: Parts, timeline: Timeline, charts: "_Charts") -> Iterator[Content]:
    changes, may_be_season = parts.differences.changes
    yield tag("h3", parts.words["halves" if may_be_season else "changes"])
    help_key = "years_help" if timeline.unit == "Y" else "changes_help"
    yield parts.note("halves_help" if may_be_season else help_key)
    if not changes:
        yield parts.note("no_changes")
    for direction in "rising", "falling":
        own = [each.subject for each in changes if each.direction == direction]
        terms = [each for each in own if each.kind == "term"][:_CHANGED_TERMS]
        if listed := [each for each in own if each.kind != "term"] + terms:
            yield tag("h4", parts.words[f"{direction}_in_half" if may_be_season else direction])
            yield charts.of(listed[:_FIRST_CHANGES], listed[_FIRST_CHANGES:])


class _Charts:
    def __init__(self, parts: Parts, timeline: Timeline) -> None:
        self._parts, self._words, self._findings = parts, parts.words, parts.findings
        self._periods, self._places = timeline.periods, timeline.places.tolist()
        self._totals = self._periods.sizes
        self._scopes = [parts.choices.scope(self._periods, n) for n in range(len(self._places))]
        self._changes = {each.subject[:2]: each for each in parts.differences.changes[0]}
        self._tabled: dict[int, tuple[Subject, np.ndarray]] = {}

    def volume(self) -> Html:
        """Draw the number of texts."""
        totals, size = self._totals, self._words["count_of_texts"].format
        caption = self._words["peak"].format(
            self._periods.names[totals.argmax()], size(max(totals))
        )
        bars = self._bars(self._parts.everyone, totals / totals.max(), map(size, totals.tolist()))
        return self._chart(self._words["texts"], self._parts.everyone, "faint", [caption], bars)

    def of(self, first: list[Subject], rest: list[Subject] | None = None) -> Content:
        """Draw the shares of the subjects `first`, and fold the `rest` away."""
        subjects = first + (rest or [])
        counts = self._periods.count(marks_of(subjects, len(self._findings.filled)))
        for subject, own in zip(first, counts, strict=False):
            self._tabled[self._parts.choice(subject)] = subject, own
        charts = list(map(self._shares, subjects, counts))
        more = self._parts.folded("more_terms", tag("div.series", charts[len(first) :]))
        return tag("div.series", charts[: len(first)]), more if rest else ""

    def tables(self) -> Iterator[Html]:
        """List the charts that are not folded away."""
        tabled = list(self._tabled.values())
        for first in range(0, len(tabled), TABLE_COLUMNS - 1):
            yield self._table(tabled[first : first + TABLE_COLUMNS - 1])

    def _table(self, tabled: list[tuple[Subject, np.ndarray]]) -> Html:
        parts, words = self._parts, self._words
        labels = (self._findings.label(subject, 24) for subject, _ in tabled)
        headings = [
            tag("th", n, scope="col") for n in (self._periods.title, words["texts"], *labels)
        ]
        columns = {parts.everyone: self._totals} | {parts.choice(n): own for n, own in tabled}
        rows = []
        for place, (period, scope) in enumerate(
            zip(self._periods.names, self._scopes, strict=True)
        ):
            buttons = (
                parts.button("cell", n, scope, f"{own[place]:,}") for n, own in columns.items()
            )
            rows.append(tag("tr", tag("th", period, scope="row"), (tag("td", n) for n in buttons)))
        return parts.table(words["trends_caption"], headings, rows)

    def _shares(self, subject: Subject, counts: np.ndarray) -> Html:
        words, shares, choice = self._words, counts / self._totals, self._parts.choice(subject)
        # One text of two is no peak, unless there is nothing better to go by.
        is_thin = self._totals < _FEWEST_TEXTS
        peak = (shares * ~is_thin if shares[~is_thin].any() else shares).argmax()
        most, captions = shares[peak], []
        if change := self._changes.get(subject[:2]):
            captions.append(words["change"].format(*map(percent, change.shares), change.since))
            captions += [words["compared_months"].format(change.months)] if change.months else []
        if most:
            highest = words["share_and_size"].format(percent(most), counts[peak])
            captions.append(words["peak"].format(self._periods.names[peak], highest))
        if shares.max() > most:
            captions.append(words["but_thin"].format(_FEWEST_TEXTS))
        if copies := self._copies(subject, peak):
            captions.append(words["peak_copies"].format(copies))
        figures = zip(map(percent, shares.tolist()), counts.tolist(), self._totals, strict=True)
        values = (words["share_of_texts"].format(*each) for each in figures)
        bars = self._bars(choice, shares / (most or 1), values, is_thin)
        shade = subject.kind if subject.kind in KINDS else "accent"
        return self._chart(self._findings.label(subject, 24), choice, shade, captions, bars)

    def _copies(self, subject: Subject, period: int) -> int:
        """Return how many of its texts in `period` are near copies, if that is much of its bar."""
        inside = subject.rows[self._periods.members[subject.rows][:, [period]].nonzero()[0]]
        sizes = np.unique(self._findings.originals[inside], return_counts=True)[1]
        return int(sizes[sizes > 1].sum()) if 4 * len(sizes) <= 3 * len(inside) else 0

    def _bars(
        self,
        choice: int,
        heights: np.ndarray,
        values: Iterator[str],
        is_thin: np.ndarray | bool = False,
    ) -> Iterator[Html]:
        kinds = np.where(heights > 1, "i.over", np.where(is_thin, "i.thin", "i")).tolist()
        columns = self._periods.names, self._scopes, self._places, heights.tolist(), values, kinds
        for period, scope, place, height, figure, kind in zip(*columns, strict=True):
            self._parts.choices.offer(choice, scope)
            style = f"--x:{place + 1};--y:{min(height, 1):.0%}"
            title = self._words["labelled"].format(period, figure)
            yield tag(kind, title=title, data_scope=scope, style=style)

    def _chart(
        self, label: str, choice: int, shade: str, captions: list[str], bars: Content
    ) -> Html:
        names = self._periods.names
        return tag(
            "div.chart",
            name(label),
            (tag("small", each) for each in captions),
            tag("div.steps", bars, style=f"--columns:{self._places[-1] + 1}"),
            tag("span.ends", tag("small", names[0]), tag("small", names[-1])),
            role="button",
            tabindex=0,
            style=f"--colour:var(--{shade})",
            **self._parts.choices.offer(choice),
        )
