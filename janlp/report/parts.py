"""The pieces that the sections are made of: notes, bars, buttons, cards and quotes."""

import numpy as np

from janlp.features.ranking import best
from janlp.plot.style import colour, one_line, percent
from janlp.report.choices import Choices
from janlp.report.findings import USE, Findings
from janlp.report.markup import Content, Html, tag

SHOWN_GROUPS = 30
_QUOTE_LENGTHS = 120, 1000  # closed and opened


class Parts:
    """Makes pieces of the page about `findings`, and numbers what can be chosen in them."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self.words = findings, findings.words
        self.choices = Choices(findings)
        self.groups = findings.facets.get("groups")
        sizes = self.groups.sizes if self.groups else np.zeros(0)
        self.shown_groups: list[int] = np.sort(best(sizes, SHOWN_GROUPS)).tolist()
        """The places of the largest groups, for which the page has room."""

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

    def everyone(self) -> int:
        """Return the choice of all texts."""
        return self.choices.texts(self.words["all_answers"], self.findings.filled)

    def kind(self, kind: str) -> int:
        """Return the choice of all opinions of one `kind`, such as "complaints"."""
        opinions = self.findings.opinions
        uses = opinions.loc[opinions["kind"] == kind, USE].to_numpy(int)
        return self.choices.add(kind, self.words[f"all_{kind}"], uses)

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
        source = [self.words["text_number"].format(row + 1)]
        if self.groups and (code := self.groups.codes[row]) >= 0:
            source.append(self.groups.names[code])
        return tag("li", shown, tag("small", " · ".join(source)))

    def folded(self, key: str, *content: Content) -> Html:
        """Return `content` that opens under the phrase `key`."""
        return tag("details.more", tag("summary", self.words[key]), content)


def name(text: str) -> Html:
    """Return users' `text` as the name of a row or a chip."""
    return tag("span.name", text, lang="ja")


def value(*content: Content) -> Html:
    """Return `content` as the number at the end of a row."""
    return tag("span.value", content)


def bars(*shares: float) -> Html:
    """Return a bar for each of `shares`, one under the other."""
    return tag("span.bars", (tag("i", style=f"width:{min(share, 1):.1%}") for share in shares))
