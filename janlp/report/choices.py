"""What a reader can choose on the page, and the data from which the script quotes it."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from janlp.document.spellings import word_key
from janlp.plot.style import term_label
from janlp.report.findings import Findings
from janlp.report.quotes import Passages
from janlp.report.related import spellings_of
from janlp.terms.marks import unmarked
from janlp.text.excerpts import Excerpts
from janlp.text.old_kanji import old_forms

SEARCHABLE_IN_A_SAMPLE = 2000
_LONGEST_LABEL = 60
_PARTS = 12
_SHORT = 140  # characters, up to which the script shows a text whole
_USES_READ_FOR_SPELLINGS = 100


class Choices:
    """Numbers each term, opinion or set of texts that the page offers.

    A choice has *uses*: an array with a text's position, a start and an end on each row. A *scope*
    is one group, cluster or period, to which the reader can narrow any choice.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings, self._words = findings, findings.words
        analysis = self._analysis = findings.analysis
        self._passages = Passages(analysis)
        self._numbers: dict[Hashable, int] = {}
        self._records: list[dict[str, Any]] = []
        self._uses: list[np.ndarray] = []
        self._offered: set[tuple[int, int | None]] = set()

        self._firsts, self._scopes, count = {}, [], 0
        for name, (codes, names) in findings.facets.items():
            self._firsts[name] = count
            self._scopes.append(np.where(codes >= 0, codes + count, -1))
            count += len(names)

        uses = np.column_stack([analysis.rows, analysis.starts, analysis.ends])
        self._term_uses = uses[np.argsort(analysis.ids, kind="stable")]
        self._term_bounds = [0, *analysis.term_counts.cumsum().tolist()]
        self._term_numbers = {term: number for number, term in enumerate(analysis.terms)}
        synonyms = analysis.analyzer.listed_synonyms
        self._synonyms = {word_key(head): others for head, others in synonyms.items()}
        self._terms: dict[int, int] = {}
        searchable = None if self._passages.all_fit else SEARCHABLE_IN_A_SAMPLE
        for term in analysis.terms[:searchable]:
            self.offer(self.term(term))

    def label(self, term: str) -> str:
        """Return `term` as it is shown."""
        return term_label(term, self._words, _LONGEST_LABEL)

    def scope(self, facet: str, code: int) -> int:
        """Return the number of the scope that is at the place `code` among a `facet`'s names."""
        return self._firsts[facet] + code

    def offer(self, number: int, scope: int | None = None) -> dict[str, Any]:
        """Return the attributes of a button for the choice `number`, narrowed to any `scope`."""
        self._offered.add((number, scope))
        return {"data_choice": number, "data_scope": scope is not None and str(scope)}

    def term(self, term: str) -> int:
        """Return the number of the choice that quotes `term`."""
        own = self._term_numbers[term]
        if own not in self._terms:
            uses = self._uses_of(own)
            record = {"spellings": self._spellings(term, uses)}
            more = {"inflects": 1} if self._analysis.pos[own] in ("VERB", "ADJ") else {}
            more |= {"negated": 1} if unmarked(term)[1] else {}
            self._terms[own] = self.add(("term", own), self.label(term), uses, **record, **more)
        return self._terms[own]

    def texts(self, label: str, members: np.ndarray) -> int:
        """Return the number of a choice, named `label`, of the texts that `members` flags."""
        rows = (members & self._findings.filled).nonzero()[0]
        uses = np.column_stack([rows, np.zeros((len(rows), 2), int)])
        return self.add(("texts", label, rows.tobytes()), label, uses)

    def add(self, key: Hashable, label: str, uses: np.ndarray, **record: Any) -> int:
        """Return the number of the choice `key`, made of `label`, `uses` and `record` if new."""
        if key not in self._numbers:
            self._numbers[key] = len(self._records)
            self._records.append({"label": label, **record})
            self._uses.append(uses)
        return self._numbers[key]

    def total(self, key: Hashable, label: str, parts: Sequence[int], rest: np.ndarray) -> int:
        """Like `add`, for the sum of the choices `parts` and of the uses `rest`."""
        if len(rest):
            parts = [*parts, self.add((key, "rest"), self._words["other"], rest)]
        uses = np.concatenate([self._uses[part] for part in parts])
        return self.add(key, label, uses, parts=parts)

    def data(self) -> dict[str, Any]:
        """Return all that the script needs, once every section has made its choices."""
        with_totals = self._add_families()
        passages, timeline = self._passages, self._findings.timeline
        # A total needs no uses of its own, since the script joins those of its parts.
        own = [n for n, record in enumerate(self._records) if "parts" not in record]
        owners = np.repeat(own, [len(self._uses[number]) for number in own])
        rows, starts, ends = np.concatenate([self._uses[number] for number in own]).T
        holders = passages.holding(rows, starts)
        kept = passages.kept(self._offered_passages())
        places = np.full(len(passages.rows), -1)
        places[kept] = np.arange(len(kept))
        is_kept = places[holders] >= 0
        uses = np.column_stack([places[holders], starts - passages.starts[holders], ends - starts])
        flat = uses[is_kept].ravel().tolist()
        sizes = np.bincount(owners[is_kept], minlength=len(self._records))[own]
        for number, (first, stop) in zip(own, pairwise([0, *3 * sizes.cumsum()]), strict=True):
            self._records[number]["uses"] = flat[first:stop]
        if not passages.all_fit:
            for record, each in zip(self._records, self._uses, strict=True):
                record["counts"] = self._counts(each[:, 0])
        quoted = passages.rows[kept]
        texts = passages.texts(kept)
        return {
            "choices": self._records,
            "texts": texts,
            "cuts": {n: Excerpts(text).cuts for n, text in enumerate(texts) if len(text) > _SHORT},
            "rows": quoted.tolist(),
            "continued": passages.starts[kept].nonzero()[0].tolist(),
            "days": timeline.written(timeline.days[quoted]) if timeline else [],
            "facets": [
                {"name": name, "scopes": facet.names, "of": scopes[quoted].tolist()}
                for (name, facet), scopes in zip(
                    self._findings.facets.items(), self._scopes, strict=True
                )
            ],
            "complete": passages.all_fit,
            "kanji": old_forms("".join(with_totals) + "".join(self._analysis.terms)),
        }

    def _uses_of(self, term: int) -> np.ndarray:
        return self._term_uses[self._term_bounds[term] : self._term_bounds[term + 1]]

    def _spellings(self, term: str, uses: np.ndarray) -> list[str]:
        texts, bare, label = self._analysis.texts, unmarked(term)[0], self.label(term)
        written = (texts[row][a:b] for row, a, b in uses[:_USES_READ_FOR_SPELLINGS].tolist())
        spelled = dict.fromkeys([bare, *spellings_of(bare, self._synonyms), *written])
        return [each for each in spelled if each != label]

    def _add_families(self) -> list[str]:
        """Add the totals of the terms so far, and of nouns inside terms. Return whose they are."""
        others = None if self._passages.all_fit else SEARCHABLE_IN_A_SAMPLE
        shown = {self._analysis.terms[term]: number for term, number in self._terms.items()}
        families = self._findings.families(self._terms, others)
        nouns = [word for word in families if word not in self._term_numbers]
        for word in [*shown, *nouns[:others]]:
            if not (family := families.get(word)):
                continue
            named = [each for each in family.terms if each in self._terms][:_PARTS]
            rest = [self._uses_of(each) for each in family.terms if each not in named]
            label = self.label(word)
            own = [self.add(("found", word), label, family.own)] if len(family.own) else []
            total = self.total(
                ("family", word),
                self._words["family"].format(label) if word in shown else label,
                own + [self._terms[each] for each in named],
                np.concatenate([family.rest, *rest]),
            )
            self._records[total]["ofTerms"] = 1
            if word in shown:
                self._records[shown[word]]["total"] = total
            else:
                self._records[total]["spellings"] = self._spellings(word, family.rest[:0])
                self.offer(total)
        return list(families)

    def _offered_passages(self) -> Iterator[np.ndarray]:
        for number, scope in self._offered:
            rows, starts, _ = self._uses[number].T
            if scope is not None:
                inside = np.any([scopes[rows] == scope for scopes in self._scopes], axis=0)
                rows, starts = rows[inside], starts[inside]
            yield self._passages.holding(rows, starts)

    def _counts(self, rows: np.ndarray) -> list[int]:
        """Return a scope, its uses and its texts, in turn for each scope. -1 is everywhere."""
        distinct, repeats = np.unique(rows, return_counts=True)
        counts = [-1, len(rows), len(distinct)]
        for scopes in self._scopes:
            inside = scopes[distinct] >= 0
            found, places = np.unique(scopes[distinct][inside], return_inverse=True)
            columns = found, np.bincount(places, repeats[inside]), np.bincount(places)
            counts += np.column_stack(columns).astype(int).ravel().tolist()
        return counts
