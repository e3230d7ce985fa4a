"""The sections about the texts' terms: the overview, frequent terms, groups and clusters."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from janlp.features.ranking import best
from janlp.plot.communities import network_of
from janlp.plot.style import colour, one_line, percent
from janlp.report.drawing import WIDTHS, network_svg
from janlp.report.evidence import FEWEST_TEXTS
from janlp.report.facets import SHOWN_GROUPS, SMALL_BASE, Facet
from janlp.report.findings import FEWEST_TO_CLUSTER
from janlp.report.markup import Content, tag
from janlp.report.parts import Parts, bars, name, value

WORD_CLASSES = {"nouns": ["NOUN", "PROPN"], "verbs": ["VERB"], "adjectives": ["ADJ"]}
_BARS = 30
_FIRST_GROUP_TERMS = 10
_FIRST_TYPICAL_TEXTS = 2
_FEWEST_COPIES, _SETS_OF_COPIES = 3, 5


def overview(parts: Parts) -> Iterator[Content]:
    """Yield the number of texts, each group's size, and the texts that are copies."""
    findings = parts.findings
    yield tag("p", parts.words["counted_texts"].format(findings.filled.sum()))
    if empty := np.count_nonzero(~findings.filled):
        yield parts.note("empty_texts", empty)
    for facet in findings.attributes:
        yield _sizes(parts, facet) if facet.names else ""
    sizes = np.bincount(findings.originals)
    if count := int(np.count_nonzero(sizes >= _FEWEST_COPIES)):
        yield tag("h3", parts.words["copies"])
        yield parts.note("copies_help", count, sizes[sizes >= _FEWEST_COPIES].sum())
        rows = []
        for row in best(sizes, min(count, _SETS_OF_COPIES)):
            choice = parts.choices.texts(parts.words["copies"], findings.originals == row)
            content = name(one_line(findings.analysis.texts[row], 40)), value(f"{sizes[row]:,}")
            rows.append(tag("li", parts.button("row.plain", choice, None, content)))
        yield tag("ul.rows", rows)


def _sizes(parts: Parts, facet: Facet) -> Iterator[Content]:
    sizes, shown, rows = facet.sizes, facet.largest(), []
    for place, code in enumerate(shown):
        size = sizes[code]
        content = name(facet.labels[code]), bars(size / sizes.max()), value(f"{size:,}")
        button = parts.button("row", parts.everyone, parts.choices.scope(facet, code), content)
        rows.append(tag("li", button, style=f"--colour:{colour(place)}"))
    yield tag("h3", parts.words["group_sizes"].format(facet.title))
    yield tag("ul.rows.columns", rows)
    if facet.is_multiple:
        yield parts.note("multiple_help")
    if hidden := sizes.sum() - sizes[shown].sum():
        yield parts.note("other_groups", len(sizes) - SHOWN_GROUPS, hidden)
    if ungrouped := parts.findings.filled.sum() - facet.base:
        yield parts.note("ungrouped_texts", ungrouped)


def terms(parts: Parts) -> Iterator[Content]:
    """Yield the commonest terms, overall and by word class, and the search."""
    analysis, words = parts.findings.analysis, parts.words
    lists = {"all": np.arange(len(analysis.terms))} | {
        key: np.isin(analysis.pos, tags).nonzero()[0] for key, tags in WORD_CLASSES.items()
    }
    lists = {key: numbers for key, numbers in lists.items() if len(numbers)}
    radio = partial(tag, "input", type="radio", name="word-class", autocomplete="off")
    tabs = (tag("label", radio(value=n, checked=n == "all"), words[n]) for n in lists)
    prompt = words["search"]
    yield parts.note("terms_help")
    yield tag(
        "div.controls",
        tag("div.tabs", tabs, role="radiogroup", aria_label=words["word_class"]),
        tag("input", id="search", type="search", placeholder=prompt, aria_label=prompt),
    )
    yield tag("div.chips", id="found", aria_live="polite")
    searchable = np.array(parts.choices.searchable)
    for key, every in lists.items():
        parts.choices.rankings[key] = searchable[every[every < len(searchable)]].tolist()
        numbers = every[:_BARS]
        counts = analysis.term_counts[numbers].tolist()
        items = (
            tag("li", parts.term("row", term, None, bars(count / counts[0]), value(f"{count:,}")))
            for term, count in zip(analysis.terms[numbers], counts, strict=True)
        )
        yield tag("div", tag("ol.rows.columns", items), data_ranking=key, hidden=key != "all")


def network(parts: Parts) -> Iterator[Content]:
    """Yield the pairs of terms that share sentences, as a picture."""
    pairs = parts.findings.pairs
    if pairs.empty:
        yield parts.note("no_pairs")
        return
    graph = network_of(pairs)
    yield parts.note("network_help", len(pairs))
    yield (network_svg(graph, shape, parts.choices, parts.words) for shape in WIDTHS)


def groups(parts: Parts) -> Iterator[Content]:
    """Yield a card for each group, with the terms that set it apart."""
    if not (compared := parts.differences.attributes):
        has_group = any(facet.names for facet in parts.findings.attributes)
        yield parts.note("one_group" if has_group else "no_group")
        return
    yield parts.note("groups_help", FEWEST_TEXTS)
    yield parts.by_attribute((facet, _group_cards(parts, facet)) for facet in compared)


def _group_cards(parts: Parts, facet: Facet) -> Iterator[Content]:
    found, cards, plain = parts.differences.group_terms[facet], [], []
    most = max((each.share for own in found.values() for each in own), default=1)
    for place, (code, own) in enumerate(found.items()):
        size, scope, rows = facet.sizes[code], parts.choices.scope(facet, code), []
        title = facet.labels[code] + " ※" * int(size < SMALL_BASE)
        for term, _, share, _, other, _ in own:
            shares = value(percent(share), " ", tag("small", percent(other)))
            drawn = bars(share / most, other / most)
            rows.append(tag("li", parts.term("row", term, scope, drawn, shares)))
        first, rest = rows[:_FIRST_GROUP_TERMS], rows[_FIRST_GROUP_TERMS:]
        more = parts.folded("more_terms", tag("ol.rows", rest)) if rest else ""
        if own:
            body = tag("ol.rows", first), more
            cards.append(parts.card(place, title, size, facet.base, body))
        else:
            plain.append(title)
    if len(facet.names) > SHOWN_GROUPS:
        yield parts.note("many_groups", len(facet.names), SHOWN_GROUPS)
    yield tag("div.cards", cards)
    if plain:
        yield parts.note("no_group_terms", parts.words["comma"].join(plain))
    if (facet.sizes[list(found)] < SMALL_BASE).any():
        yield parts.note("small_base", SMALL_BASE)


def clusters(parts: Parts) -> Iterator[Content]:
    """Yield a card for each cluster, and one for the texts that fit none."""
    found, clustered = parts.findings.clusterer, parts.findings.clusters
    if found is None or clustered is None:
        yield parts.note("too_few_texts" if found is None else "one_cluster", FEWEST_TO_CLUSTER)
        return
    sizes, cards = clustered.sizes, []
    for number, size in enumerate(sizes):
        scope, is_other = parts.choices.scope(clustered, number), number == found.n_clusters_
        if is_other:
            title, body = parts.words["other"], [parts.note("other_help")]
        else:
            chips = (parts.term("chip", term, scope) for term in found.top_terms_[number])
            typical = found.typical_rows_[number][:_FIRST_TYPICAL_TEXTS]
            title = parts.words["cluster"].format(number)
            body = [tag("div.chips", chips), tag("ul.quotes", map(parts.quote, typical))]
        read_all = parts.button("link", parts.everyone, scope, parts.words["read_texts"])
        place = None if is_other else number
        cards.append(parts.card(place, title, size, sizes.sum(), [body, read_all]))
    yield parts.note("clusters_help", sizes.sum())
    yield tag("div.cards", cards)
