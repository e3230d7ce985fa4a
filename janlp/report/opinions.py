"""The first screen: what people complain about, ask for and praise."""

from collections.abc import Iterator

import numpy as np

from janlp.plot.style import percent
from janlp.report.evidence import FEWEST_TEXTS
from janlp.report.findings import LABELS, RANKED_THEMES
from janlp.report.markup import Content, Html, tag
from janlp.report.parts import Parts, bars, name, value
from janlp.report.subjects import KINDS, Subject

FIRST_THEMES = 7
_THEMES_IN_A_SAMPLE = 200
_SHOWN_OPINIONS = 2
_MOST_LEADS, _LEAD_SHARE, _ENOUGH_TO_LEAD = 3, 0.01, 20
_QUOTE_LENGTH = 25


def opinions(parts: Parts) -> Iterator[Content]:
    """Yield the share of each sentiment, and the commonest themes of each kind of opinion."""
    yield tag("p.lead", (_lead(parts, kind) for kind in KINDS[:2]))
    yield _sentiment(parts)
    if not any(parts.findings.themes.values()):
        yield parts.note("no_opinions")
        return
    whole = (each for each in parts.findings.subjects if each.name is None)
    yield tag("div.kinds", (_kind(parts, each) for each in whole))
    yield parts.note("opinions_help")


def _lead(parts: Parts, kind: str) -> Content:
    """Name the first themes, if enough people say them. "Most" takes a lead beyond chance."""
    findings, themes = parts.findings, parts.findings.themes[kind][: _MOST_LEADS + 1]
    least = np.clip(_LEAD_SHARE * findings.filled.sum(), FEWEST_TEXTS, _ENOUGH_TO_LEAD)
    voices = [len(np.unique(findings.originals[theme.rows])) for theme in themes]
    leaders = [each for each, count in zip(themes, voices, strict=True) if count >= least]
    if not leaders:
        return ""
    second = len(themes[1].rows) if len(themes) > 1 else 0
    is_first = voices[0] >= least and voices[0] - second > 2 * (voices[0] + second) ** 0.5
    labels = (parts.choices.label(each.name or "") for each in leaders)
    named = list(map(parts.words["quoted"].format, labels))[: 1 if is_first else _MOST_LEADS]
    before, after = parts.words[f"{'most' if is_first else 'many'}_{kind}"].split("{0}")
    return [before, tag("strong", parts.words["between_quotes"].join(named), lang="ja"), after]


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


def _kind(parts: Parts, whole: Subject) -> Html:
    kind, themes = whole.kind, parts.findings.themes[whole.kind]
    # A theme that is rare overall may lead in one group.
    candidates = themes if parts.choices.is_complete else themes[:_THEMES_IN_A_SAMPLE]
    parts.choices.rankings[kind] = list(map(parts.choice, candidates))
    items = [
        tag("li", _theme(parts, theme, len(themes[0].rows)), _printed(parts, theme))
        for theme in themes[:RANKED_THEMES]
    ]
    first, rest = items[:FIRST_THEMES], items[FIRST_THEMES:]
    size = parts.words["count_of_texts"].format(len(whole.rows))
    everything = parts.button("size", parts.choice(whole), None, size)
    return tag(
        "article.card",
        tag("h3", tag("span", parts.words[kind]), " ", everything),
        tag("ol.rows", first) if first else parts.note("no_targets"),
        parts.folded("more_terms", tag("ol.rows", rest)) if rest else "",
        id=kind,
        data_ranking=kind,
        style=f"--colour:var(--{kind})",
    )


def _theme(parts: Parts, theme: Subject, most: int) -> Html:
    kind, count = theme.kind, len(theme.rows)
    assert theme.name is not None
    gist = parts.findings.gist(kind, theme.name, 1 if kind == "requests" else _SHOWN_OPINIONS)
    label = name(parts.choices.label(theme.name))
    content = label, value(f"{count:,}"), bars(count / most), tag("small", gist, lang="ja")
    return parts.button("row.target", parts.choice(theme), None, content)


def _printed(parts: Parts, theme: Subject) -> Html:
    """Paper opens nothing, so it has a short text that says the commonest thing."""
    assert theme.name is not None
    uses = next(iter(parts.findings.said(theme.kind, theme.name).values()))
    lengths = parts.findings.lengths
    row, start, _ = min(uses, key=lambda use: abs(lengths[use[0]] - _QUOTE_LENGTH))
    return tag(
        "ul.quotes.print", parts.quote(row, 0 if lengths[row] < 4 * _QUOTE_LENGTH else start)
    )
