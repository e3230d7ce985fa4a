"""The pieces that the sections are made of: notes, bars, buttons, cards and quotes."""

from collections.abc import Iterable, Iterator

import numpy as np

from janlp.plot.style import colour, one_line, percent
from janlp.report.choices import Choices
from janlp.report.differences import Differences
from janlp.report.facets import Facet
from janlp.report.findings import RANKED_THEMES, Findings
from janlp.report.markup import Content, Html, tag
from janlp.report.subjects import Subject

TABLE_COLUMNS = 9  # as many as fit across a sheet of A4
_QUOTE_LENGTHS = 120, 1000  # closed and opened
_LISTED_OPINIONS = 8


class Parts:
    """Makes pieces of the page about `findings`, and numbers what can be chosen in them."""

    def __init__(self, findings: Findings, differences: Differences) -> None:
        self.findings, self.differences, self.words = findings, differences, findings.words
        self.choices = Choices(findings)
        self.everyone = self.choices.texts(self.words["all_answers"], findings.filled)
        """The choice of all texts."""
        self._subjects: dict[tuple[str, str | None], int] = {}

    def note(self, key: str, *values: object) -> Html:
        """Return the phrase `key` in small type, with `values` in its blanks."""
        return tag("p.note", self.words[key].format(*values))

    def button(self, kind: str, choice: int, scope: int | None, *content: Content) -> Html:
        """Return a button of the class `kind`, with `content`, that quotes `choice` in `scope`."""
        return tag(f"button.{kind}", content, type="button", **self.choices.offer(choice, scope))

    def term(self, kind: str, term: str, scope: int | None = None, *rest: Content) -> Html:
        """Return a `button` of that `kind` and `scope` for `term`, with `rest` after its name."""
        label = name(self.choices.label(term))
        return self.button(kind, self.choices.term(term), scope, label, rest)

    def choice(self, subject: Subject) -> int:
        """Return the choice that quotes `subject`."""
        if (key := subject[:2]) not in self._subjects:
            self._subjects[key] = self._new_choice(subject)
        return self._subjects[key]

    def _new_choice(self, subject: Subject) -> int:
        findings, choices, (kind, name) = self.findings, self.choices, subject[:2]
        if name is None:
            return choices.add(kind, self.words[f"all_{kind}"], findings.uses(kind, None))
        if kind == "term":
            return choices.term(name)
        key, label = (kind, name), findings.label(subject, 60)
        if kind == "code":
            assert findings.codes is not None
            table, words = findings.codes
            marked = words[list(table).index(name)] if words else np.zeros((0, 3), np.int64)
            bare = np.setdiff1d(subject.rows, marked[:, 0])
            return choices.add(key, label, np.vstack([marked, np.outer(bare, [1, 0, 0])]))
        if subject.rank >= RANKED_THEMES:  # Only a narrowed ranking shows it.
            return choices.add(key, label, findings.uses(kind, name), name=choices.label(name))
        said = list(findings.said(kind, name).items())
        listed = [
            choices.add((*key, opinion), choices.label(opinion), np.array(uses))
            for opinion, uses in said[:_LISTED_OPINIONS]
        ]
        rest = np.array([use for _, uses in said[_LISTED_OPINIONS:] for use in uses])
        return choices.total(key, label, listed, rest, name=choices.label(name))

    def card(self, place: int | None, title: str, size: int, whole: int, body: Content) -> Html:
        """Return `body` under a `title` and its `size` out of `whole`, in the colour of `place`."""
        share = self.words["size"].format(size, percent(size / whole))
        heading = tag("h3", tag("span", title), " ", tag("small", share))
        shade = "var(--faint)" if place is None else colour(place)
        return tag("article.card", heading, body, style=f"--colour:{shade}")

    def quote(self, row: int, start: int = 0) -> Html:
        """Quote the text at `row` from the sentence at `start`, with its source."""
        excerpts = self.findings.excerpts(row)
        cut, whole = (one_line(excerpts.quote(start, start, after=n)) for n in _QUOTE_LENGTHS)
        shown = tag("p", whole, lang="ja")
        if cut != whole:
            more = tag("span.link", self.words["whole_text"])
            shown = tag("details", tag("summary", tag("span", cut, lang="ja"), " ", more), shown)
        findings = self.findings
        if findings.ids and findings.ids.values[row]:
            source = [self.words["text_id"].format(findings.ids.values[row])]
        else:
            source = [self.words["text_number"].format(row + 1)]
        for facet in findings.attributes:
            names = (facet.labels[place] for place in facet.groups_of(row))
            source.append(self.words["comma"].join(names))
        return tag("li", shown, tag("small", " · ".join(filter(None, source))))

    def folded(self, key: str, *content: Content) -> Html:
        """Return `content` that opens under the phrase `key`."""
        return tag("details.more", tag("summary", self.words[key]), content)

    def by_attribute(self, contents: Iterable[tuple[Facet, Content]]) -> Iterator[Content]:
        """Yield each attribute's content. Of several, all but the first start closed."""
        for place, (facet, content) in enumerate(contents):
            if len(self.findings.attributes) > 1:
                heading = tag("summary", tag("h3", facet.title, lang="ja"))
                yield tag("details.attribute", heading, content, open=place == 0)
            else:
                yield content

    def table(self, caption: Content, headings: Iterable[Html], rows: Iterable[Html]) -> Html:
        """Return a table of numbers."""
        head = tag("thead", tag("tr", headings))
        return self.scrolling(
            tag("table.numbers", tag("caption", caption), head, tag("tbody", rows))
        )

    def scrolling(self, content: Html) -> Html:
        """Return `content` in a box that says so if it is wider than the screen."""
        cue = tag("p.note.cue", self.words["scrolls"])
        return tag("div.table", cue, tag("div.scrolls", content))


def name(text: str) -> Html:
    """Return users' `text` as the name of a row or a chip."""
    return tag("span.name", text, lang="ja")


def value(*content: Content) -> Html:
    """Return `content` as the number at the end of a row."""
    return tag("span.value", content)


def bars(*shares: float) -> Html:
    """Return a bar for each of `shares`, one under the other."""
    return tag("span.bars", (tag("i", style=f"width:{min(share, 1):.1%}") for share in shares))
