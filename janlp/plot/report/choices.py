"""The terms that a reader can choose on the page, and the sentences that each one shows."""

from collections import defaultdict
from copy import copy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from janlp.plot.groups import Groups
from janlp.plot.style import one_line, term_label
from janlp.tasks.analysis import Analysis
from janlp.tasks.concordance import example_sentences

SENTENCES = 10
_LONGEST_LABEL = 60


class Scope(NamedTuple):
    """A group or cluster, from whose texts a term's sentences are taken."""

    name: str
    members: np.ndarray


class Choices:
    """Numbers each term that the page offers, alone or within a scope."""

    def __init__(
        self, analysis: Analysis, table: pd.DataFrame, groups: Groups | None, words: dict[str, str]
    ) -> None:
        self._analysis, self._groups, self._words = analysis, groups, words
        self._group_names = [one_line(name, 20) for name in groups.names] if groups else []
        self._frequencies = table.set_index("term")
        self._numbers: dict[tuple[str, int | None], int] = {}
        self._scopes: list[Scope] = []

    def scope(self, name: str, members: np.ndarray) -> int:
        self._scopes.append(Scope(name, members))
        return len(self._scopes) - 1

    def number(self, term: str, scope: int | None = None) -> int:
        if scope is not None:
            self.number(term)
        return self._numbers.setdefault((term, scope), len(self._numbers))

    def label(self, term: str) -> str:
        return term_label(term, self._words, _LONGEST_LABEL)

    def source(self, row: int) -> str:
        """Say which text this is: its number, counted from 1, and its group."""
        parts = [self._words["text_number"].format(row + 1)]
        if self._groups and (code := self._groups.codes[row]) >= 0:
            parts.append(self._group_names[code])
        return " · ".join(parts)

    def data(self) -> list[dict[str, Any]]:
        """Return what the page's script shows for each number."""
        terms: defaultdict[int | None, list[str]] = defaultdict(list)
        for term, scope in self._numbers:
            terms[scope].append(term)
        sentences = defaultdict(list)
        for scope, own in terms.items():
            found = example_sentences(self._uses(own, scope), own, SENTENCES).sort_values("row")
            for term, row, *parts in found.itertuples(index=False):
                sentences[term, scope].append([*parts, self.source(row)])
        facts = self._frequencies.loc[terms[None]].to_dict("index")
        return [
            {"label": self.label(term), "sentences": sentences[term, scope]}
            | (
                {"facts": self._words["term_facts"].format(**facts[term])}
                if scope is None
                else {"scope": self._scopes[scope].name, "whole": self._numbers[term, None]}
            )
            for term, scope in self._numbers
        ]

    def _uses(self, terms: list[str], scope: int | None) -> Analysis:
        """Return the analysis cut down to these terms' uses in a scope, in a fixed random order.

        In their own order, a file that is sorted by rating would be quoted for one rating only.
        """
        whole, numbers = self._analysis, self._frequencies.index.get_indexer(terms)
        renumbered = np.full(len(whole.terms), -1, np.int32)
        renumbered[numbers] = np.arange(len(terms))
        if scope is None:
            uses = np.arange(len(whole.ids))
        else:
            uses = self._scopes[scope].members[whole.rows].nonzero()[0]
        uses = np.random.default_rng(0).permutation(uses[renumbered[whole.ids[uses]] >= 0])
        view = copy(whole)
        view.terms, view.ids = whole.terms[numbers], renumbered[whole.ids[uses]]
        view.starts, view.ends = whole.starts[uses], whole.ends[uses]
        view.sentence_numbers = whole.sentence_numbers[uses]
        return view
