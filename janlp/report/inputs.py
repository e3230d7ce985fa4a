"""What a caller gives `report`, as the report may show it: readable, and with its masks on."""

import re
from collections.abc import Callable, Collection, Iterable
from copy import copy
from itertools import chain
from typing import Any

import numpy as np

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import CUED_NAMES
from janlp.cleaning.masks import Column, Masks, quotable, told_apart
from janlp.document.document import Documents
from janlp.engines.batching import map_blocks
from janlp.errors import ArgumentError, check_lengths
from janlp.plot.groups import group_name
from janlp.plot.style import one_line
from janlp.report.facets import Facet
from janlp.report.findings import Codes, Ids
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.mining.coded_tables import coded_table
from janlp.tasks.mining.codes import Coding
from janlp.tasks.mining.groups import attribute_columns, memberships
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import check_collection, is_missing, plain_value
from janlp.text.markup import without_formatting

Hide = Callable[[str], str]
_SERIAL = re.compile(r"[0-9A-Za-z_-]*").fullmatch
_IDS_TRIED = 100


def masked(
    texts: list[str], analyzer: Analyzer, masks: Masks, n_jobs: int | None
) -> tuple[Documents, Analyzer]:
    """Return the texts as the page quotes them, and an analyzer that counts no placeholder."""
    quoted = list(quotable(texts, analyzer))
    if not isinstance(analyzer.clean, Cleaner):  # which has its own choice for markup
        quoted = list(map(without_formatting, quoted))
    blocks = map_blocks(masks.texts, quoted, analyzer.built.segmenter.engine, n_jobs, masks.texts)
    hidden = list(chain.from_iterable(blocks))
    changed = "\n".join(new for new, old in zip(hidden, quoted, strict=True) if new != old)
    if used := [word for word in masks.hidden.values() if word in changed]:
        analyzer = copy(analyzer).set_params(stop_words=[*analyzer.listed_stop_words, *used])
    return Documents(analyzer.documents(hidden)), analyzer


def check_terms(analysis: Analysis) -> None:
    """Refuse texts on which there is nothing to report."""
    if not len(analysis.terms):
        filled = [text for text in analysis if text.strip()]
        cause = (
            f"no text has a term that the analyzer keeps; the first text is {filled[0]!r:.40}"
            if filled
            else "every text is empty"
        )
        raise ArgumentError(f"there is nothing to report: {cause}")


def attributes_of(groups: Any, is_blank: np.ndarray, hide: Hide, untitled: str) -> list[Facet]:
    """Return a facet for each column of `groups`."""
    columns = {} if groups is None else attribute_columns(groups)
    titles = (title or _heading(groups) or untitled for title in columns)
    facets = []
    for title, column in zip(told_apart(titles, hide), columns.values(), strict=True):
        members, names = memberships(is_blank, column)
        facets.append(Facet(one_line(title), told_apart(map(group_name, names), hide), members))
    return facets


def codes_of(
    codes: Any,
    documents: Documents,
    analyzer: Analyzer,
    is_blank: np.ndarray,
    hide: Hide,
    n_jobs: int | None,
) -> Codes | None:
    """Return the texts' `codes`, which are given as a table or as rules."""
    if codes is None:
        return None
    table, words = coded_table(codes, is_blank), None
    if table is None:
        table, words = Coding(codes, analyzer).with_words(documents, n_jobs)
    elif len(rows := np.flatnonzero(table.isna().any(axis=1) & ~is_blank)):
        raise ArgumentError(
            f"codes has NA for {len(rows):,} texts that are not blank, the first at position "
            f"{rows[0]:,}. If that means no, use codes.fillna(False); else leave those texts out"
        )
    names = told_apart(table.columns, hide)
    return Codes(table.fillna(False).astype(bool).set_axis(names, axis=1), words)


def ids_of(
    ids: Iterable[Any] | None,
    size: int,
    own_masks: Masks,
    kinds: list[str],
    allowed: Collection[str] | None,
) -> Ids | None:
    """Return `ids` as text. They are masked if they are personal data, such as mail addresses.

    One serial number among many is not, though its digits may suit a card or a phone.
    """
    if ids is None:
        return None
    check_collection(ids, "ids", of="values")
    heading = _heading(ids) or "ID"
    values = [
        "" if is_missing(each) else group_name(each).strip() for each in map(plain_value, ids)
    ]
    check_lengths("texts and ids", size, len(values))
    # A name that stands for its respondent needs no further cue.
    for own in own_masks, Masks.of(["names" if n == CUED_NAMES else n for n in kinds], allowed):
        values, heading = _masked_ids(values, own.column(heading)), own.other(heading)
    return Ids(one_line(heading), values)


def _masked_ids(values: list[str], hide: Column) -> list[str]:
    tried = list(dict.fromkeys(filter(None, values)))[:_IDS_TRIED]
    is_personal = 2 * sum(map(str.__ne__, hide(tried), tried)) > len(tried)
    checked = [each for each in dict.fromkeys(values) if is_personal or not _SERIAL(each)]
    hidden = dict(zip(checked, hide(checked), strict=True))
    return told_apart(values, lambda each: hidden.get(each, each))


def _heading(column: Any) -> str | None:
    name = getattr(column, "name", None)
    return name if isinstance(name, str) else None
