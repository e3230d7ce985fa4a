"""The first screen: what people complain about, ask for and praise."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from janlp.plot.style import percent
from janlp.report.findings import KINDS, LABELS
from janlp.report.markup import Content, Html, tag
from janlp.report.parts import Parts, bars, name, value

_FIRST_THEMES, _THEMES = 7, 30
_SHOWN_OPINIONS, _LISTED_OPINIONS = 2, 8
_MOST_TIED = 3
_QUOTE_LENGTH = 25


def opinions(parts: Parts) -> Iterator[Content]:
    """Yield the share of each sentiment, and the commonest themes of each kind of opinion."""
    themes = parts.findings.themes
    yield tag("p.lead", _leads(parts))
    yield _sentiment(parts)
    if themes.empty:
        yield parts.note("no_opinions")
        return
    yield tag("div.kinds", (_kind(parts, kind) for kind in KINDS))
    yield parts.note("opinions_help")


def _leads(parts: Parts) -> Iterator[Content]:
    for kind in KINDS[:2]:
        if len(ranked := _ranked(parts, kind)):
            firsts = ranked.index[ranked == ranked.iloc[0]]
            if len(firsts) <= _MOST_TIED:
                labels = map(parts.choices.label, firsts)
                named = "".join(map(parts.words["quoted"].format, labels))
                before, after = parts.words[f"most_{kind}"].split("{0}")
                yield [before, tag("strong", named, lang="ja"), after]


def _ranked(parts: Parts, kind: str) -> pd.Series:
    counts = parts.findings.themes[kind]
    return counts[counts > 0].sort_values(ascending=False, kind="stable")


def _sentiment(parts: Parts) -> Html:
    findings, shares, keys = parts.findings, [], []
    for label in LABELS:
        members = (findings.sentiment["label"] == label).to_numpy() & findings.filled
        share, shade = members.sum() / findings.filled.sum(), f"--colour:var(--{label})"
        shares.append(tag("i", style=f"width:{share:.1%};{shade}"))
        choice = parts.choices.texts(parts.words[f"{label}_texts"], members)
        size = parts.words["size"].format(members.sum(), percent(share))
        key = parts.button("key", choice, None, parts.words[label], " ", tag("small", size))
        keys.append(tag("li", key, style=shade))
    heading = tag("small", parts.words["overall_sentiment"])
    return tag("div.sentiment", heading, tag("div.stack", shares), tag("ul.keys", keys))


def _kind(parts: Parts, kind: str) -> Html:
    ranked = _ranked(parts, kind)[:_THEMES]
    items = [
        tag("li", _theme(parts, kind, theme, count, ranked.iloc[0]), _printed(parts, kind, theme))
        for theme, count in ranked.items()
    ]
    first, rest = items[:_FIRST_THEMES], items[_FIRST_THEMES:]
    size = parts.words["count_of_texts"].format(parts.findings.kinds[kind].sum())
    everything = parts.button("size", parts.kind(kind), None, size)
    return tag(
        "article.card",
        tag("h3", tag("span", parts.words[kind]), " ", everything),
        tag("ol.rows", first) if first else parts.note("no_targets"),
        parts.folded("more_terms", tag("ol.rows", rest)) if rest else "",
        id=kind,
        style=f"--colour:var(--{kind})",
    )


def _theme(parts: Parts, kind: str, theme: str, count: int, most: int) -> Html:
    choices, said = parts.choices, list(parts.findings.said[kind, theme].items())
    listed = [
        choices.add((kind, theme, opinion), choices.label(opinion), np.array(uses))
        for opinion, uses in said[:_LISTED_OPINIONS]
    ]
    rest = np.array([use for _, uses in said[_LISTED_OPINIONS:] for use in uses])
    label = choices.label(theme)
    total = choices.total((kind, theme), parts.words[f"{kind}_about"].format(label), listed, rest)
    gist = parts.findings.gist(kind, theme, 1 if kind == "requests" else _SHOWN_OPINIONS)
    content = name(label), value(f"{count:,}"), bars(count / most), tag("small", gist, lang="ja")
    return parts.button("row.target", total, None, content)


def _printed(parts: Parts, kind: str, theme: str) -> Html:
    """Paper opens nothing, so it has a short text that says the commonest thing."""
    uses, lengths = next(iter(parts.findings.said[kind, theme].values())), parts.findings.lengths
    row, start, _ = min(uses, key=lambda use: abs(lengths[use[0]] - _QUOTE_LENGTH))
    return tag(
        "ul.quotes.print", parts.quote(row, 0 if lengths[row] < 4 * _QUOTE_LENGTH else start)
    )
