"""What a reader can choose on the page, and the data from which the script quotes it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from janlp.document.spellings import word_key
from janlp.plot.style import term_label
from janlp.report.facets import Facet
from janlp.report.findings import Findings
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
    is one group, period or cluster, to which the reader can narrow any choice.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings, self._words = findings, findings.words
        analysis = self._analysis = findings.analysis
        self._passages = findings.lookups.passages
        self._numbers: dict[Hashable, int] = {}
        self._records: list[dict[str, Any]] = []
        self._uses: list[np.ndarray] = []
        self._offered: dict[int, set[int | None]] = defaultdict(set)
        self.rankings: dict[str, list[int]] = {}
        """For each list that follows the narrowing, the choices that it may come to show."""
        self.is_complete = self._passages.all_fit

        sizes = (len(facet.names) for facet in findings.facets)
        self._firsts = dict(zip(findings.facets, accumulate(sizes, initial=0), strict=False))

        uses = np.column_stack([analysis.rows, analysis.starts, analysis.ends])
        self._term_uses = uses[np.argsort(analysis.ids, kind="stable")]
        self._term_bounds = [0, *analysis.term_counts.cumsum().tolist()]
        self._term_numbers = {term: number for number, term in enumerate(analysis.terms)}
        synonyms = analysis.analyzer.listed_synonyms
        self._synonyms = {word_key(head): others for head, others in synonyms.items()}
        self._terms: dict[int, int] = {}
        searchable = None if self._passages.all_fit else SEARCHABLE_IN_A_SAMPLE
        self.searchable = [self.term(term) for term in analysis.terms[:searchable]]
        """The choices of the commonest terms, or of all."""
        for number in self.searchable:
            self.offer(number)

    def label(self, term: str) -> str:
        """Return `term` as it is shown."""
        return term_label(term, self._words, _LONGEST_LABEL)

    def scope(self, facet: Facet, code: int) -> int:
        """Return the number of the scope that is at the place `code` among a `facet`'s names."""
        return self._firsts[facet] + code

    def offer(self, number: int, scope: int | None = None) -> dict[str, Any]:
        """Return the attributes of a button for the choice `number`, narrowed to any `scope`."""
        self._offered[number].add(scope)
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

    def total(
        self, key: Hashable, label: str, parts: Sequence[int], rest: np.ndarray, **record: Any
    ) -> int:
        """Like `add`, for the sum of the choices `parts` and of the uses `rest`."""
        if len(rest):
            parts = [*parts, self.add((key, "rest"), self._words["other"], rest)]
        uses = np.concatenate([self._uses[part] for part in parts])
        return self.add(key, label, uses, parts=parts, **record)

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
            for record, counts in zip(self._records, self._counts(), strict=True):
                record["counts"] = counts
        quoted = passages.rows[kept]
        texts, ids, originals = passages.texts(kept), self._findings.ids, self._findings.originals
        copied = np.flatnonzero(np.bincount(originals)[originals[quoted]] > 1)
        return {
            "choices": self._records,
            "texts": texts,
            "cuts": {n: Excerpts(text).cuts for n, text in enumerate(texts) if len(text) > _SHORT},
            "rows": quoted.tolist(),
            "continued": passages.starts[kept].nonzero()[0].tolist(),
            "days": timeline.written(timeline.days[quoted]) if timeline else [],
            "ids": [ids.values[row] for row in quoted.tolist()] if ids else [],
            "copies": dict(zip(copied.tolist(), originals[quoted[copied]].tolist(), strict=True)),
            "facets": [self._facet(facet, quoted) for facet in self._firsts],
            "rankings": self.rankings,
            "complete": passages.all_fit,
            "kanji": old_forms("".join(with_totals) + "".join(self._analysis.terms)),
        }

    def _facet(self, facet: Facet, quoted: np.ndarray) -> dict[str, Any]:
        findings = self._findings
        kind = "groups" if facet in findings.attributes else "periods"
        answers, places = facet.answers()
        written = [own[0] if len(own) == 1 else own for own in answers]
        return {
            "kind": "clusters" if facet is findings.clusters else kind,
            "title": facet.title,
            "scopes": facet.labels,
            "of": list(map(written.__getitem__, places[quoted].tolist())),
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
        families = self._findings.lookups.families(self._terms, others)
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

    @cached_property
    def _members(self) -> csr_array:
        """Texts by scopes, after a first column that has every text."""
        everywhere = csr_array(np.ones((len(self._analysis), 1), np.int64))
        return hstack([everywhere, *(facet.members for facet in self._firsts)], format="csr")

    def _offered_passages(self) -> Iterator[np.ndarray]:
        for number, scopes in self._offered.items():
            rows, starts, _ = self._uses[number].T
            passages = self._passages.holding(rows, starts)
            if None in scopes:
                yield passages
            if columns := [scope + 1 for scope in scopes if scope is not None]:
                inside = self._members[rows][:, columns].tocsc()
                yield from np.split(passages[inside.indices], inside.indptr[1:-1])

    def _counts(self) -> Iterator[list[int]]:
        """Yield for each choice a scope, its uses and its texts, in turn. -1 is everywhere."""
        rows = np.concatenate([uses[:, 0] for uses in self._uses])
        cells = np.ones(len(rows), np.int64), rows, np.cumsum([0, *map(len, self._uses)])
        used = csr_array(cells, (len(self._uses), len(self._analysis)))
        used.sum_duplicates()
        uses, texts = ((each @ self._members).sorted_indices() for each in (used, used.sign()))
        flat = np.column_stack([uses.indices - 1, uses.data, texts.data]).ravel().tolist()
        return (flat[3 * first : 3 * stop] for first, stop in pairwise(uses.indptr.tolist()))
