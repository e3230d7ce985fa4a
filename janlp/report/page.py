"""The page's frame: its sections, the panel of quotes, and the data for its script."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

import janlp
from janlp.plot.style import asset
from janlp.report import sections
from janlp.report.choices import SEARCHABLE_IN_A_SAMPLE
from janlp.report.comparisons import codes, correspondence_maps, crosstabs
from janlp.report.differences import Differences
from janlp.report.findings import Findings
from janlp.report.markup import Content, Html, tag
from janlp.report.opinions import opinions
from janlp.report.parts import Parts
from janlp.report.trends import trends

_SCRIPT_PHRASES = (
    *("text_number", "text_id", "whole_text", "all_listed", "some_listed", "scope_size"),
    *("all_texts", "total", "with_compounds", "by_opinion", "term_facts", "text_facts", "comma"),
    *("as_written", "not_found", "size", "count_of_texts", "quoted", "no_targets", "more_copies"),
    "none_listed",
    *("narrowed", "not_narrowed", "any", "of_scope", "labelled"),
)


def page(findings: Findings, differences: Differences, language: str) -> str:
    """Return the whole page about `findings`, whose wording is in `language`."""
    parts, words = Parts(findings, differences), findings.words
    makers: dict[str, Callable[[Parts], Iterator[Content]] | None] = {
        "opinions": opinions,
        "overview": sections.overview,
        "trends": None if findings.timeline is None else trends,
        "codes": None if findings.codes is None else codes,
        "crosstab": crosstabs if differences.attributes else None,
        "terms": sections.terms,
        "network": sections.network,
        "groups": sections.groups if findings.attributes else None,
        "map": correspondence_maps if differences.maps else None,
        "clusters": sections.clusters,
    }
    contents = {
        name: tag(
            "section", tag("h2", words[name], tag("small.scope")), make(parts), id=name, tabindex=-1
        )
        for name, make in makers.items()
        if make
    }
    # Only now has every section made its choices.
    data = parts.choices.data() | {"words": {key: words[key] for key in _SCRIPT_PHRASES}}
    data["everyone"] = parts.everyone
    if not data["complete"]:
        data["words"]["not_found"] = words["not_searched"].format(SEARCHABLE_IN_A_SAMPLE)
    footer = parts.note("footer" if data["complete"] else "footer_of_sample", janlp.__version__)
    links = (tag("a", words[f"{name}_link"], href=f"#{name}") for name in contents)
    body = [
        tag("header.top", tag("h1", findings.title), _scope_of_texts(parts)),
        tag("div.bar", tag("nav", links), _narrowing(words)),
        tag("div.page", tag("main", contents.values(), tag("footer", footer)), _panel(words)),
    ]
    return _document(findings.title, language, body, data)


def _scope_of_texts(parts: Parts) -> Html:
    facts = [parts.words["text_facts"].format(parts.findings.figures["texts"])]
    if (timeline := parts.findings.timeline) and timeline.span:
        facts.append(parts.words["span"].format(*timeline.span))
    return tag("p.note", " · ".join(facts), tag("span.screen", " · ", parts.words["choose"]))


def _narrowing(words: dict[str, str]) -> Html:
    """The script adds a list for each attribute, and one of the periods."""
    clear = tag("button.chip", words["clear"], id="clear", type="button", hidden=True)
    heading = tag("small", words["narrow"])
    return tag("div", heading, clear, id="narrowing", role="group", hidden=True)


def _panel(words: dict[str, str]) -> Html:
    close = tag("button", "×", id="close", type="button", aria_label=words["close"])
    return tag(
        "aside",
        tag("header", tag("h2", words["sentences_heading"], id="term"), close),
        tag("p.note", tag("span", id="facts"), tag("span", id="share"), aria_live="polite"),
        tag("label", tag("small", words["narrow"]), tag("select", id="scope"), id="scopes"),
        tag(
            "details.more",
            tag("summary", id="parts-heading"),
            tag("div.chips", id="parts"),
            id="breakdown",
        ),
        tag("div", id="history"),
        tag("ol.quotes", id="sentences"),
        tag("p.note", id="listed"),
        tag("p.note", words["sampled"], id="sampled", hidden=True),
        tag("button", words["more_quotes"], id="more", type="button", hidden=True),
        id="panel",
        tabindex=-1,
        aria_labelledby="term",
    )


def _document(title: str, language: str, body: Content, data: dict[str, Any]) -> str:
    script = asset("report.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    # The browser itself then refuses any request, and any script but ours.
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("link", rel="icon", href="data:,"),
        tag("style", Html(asset("report.css"))),
    )
    # The data is most of the page, and each element around it would copy it again.
    mark = Html("\0")
    scripts = tag("script", mark, id="data", type="application/json"), tag("script", Html(script))
    before, _, after = tag("html", head, tag("body", body, scripts), lang=language).rpartition(mark)
    return f"<!DOCTYPE html>\n{before}{packed}{after}\n"
