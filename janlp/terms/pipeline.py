"""From a document's words to its terms."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.document.document import DocumentBlock, Words
from janlp.document.expressions import ExpressionJoiner
from janlp.document.joining import Joining
from janlp.engines.segmenter import Segmenter
from janlp.engines.table import LOCK, SPACE, ById, Columns, EntryTable, Lookup
from janlp.terms.blocks import Places, TermBlock, with_ngrams
from janlp.terms.marks import NEGATED
from janlp.terms.naming import Namer
from janlp.terms.stored_terms import entry_namer, term_columns

if TYPE_CHECKING:
    from janlp.cleaning.cleaner import Cleaner
    from janlp.document.negation import Negation

DROPPED = 1  # the term id of an entry that gives no term


class _Terms:
    """The terms of the entries of one table."""

    def __init__(self, namer: Namer, joining: Joining, table: EntryTable) -> None:
        self.table = table
        self.joined = joining.on(table).apply
        self.names = [""] * (DROPPED + 1)
        self.of_entries = Lookup(self._of_entry)
        self._namer = namer
        twin_names: dict[int, str] = {}
        name, self._twin_names = entry_namer(namer, table), twin_names
        self._name = lambda number: twin_names.get(number) or name(number)
        self.by_entry = ById(self._name)
        self._twins: dict[int, int | None] = {}

    def marked(self, ids: Ids, found: Sequence["Negation"], lasts: Positions | None = None) -> Ids:
        """Return ids that give the negated terms, and note in `lasts` where each phrase ends."""
        marked = ids.copy()
        numbers, slots = ids.data, marked.data
        for head, absorbed, verb in found:
            twin = self._negated(numbers[head])
            if twin is None:  # filtered out, so its verb keeps the negation
                head, twin = verb, self._negated(numbers[verb])
            if twin is None:  # and failing that, the negator is a word like any other
                continue
            for index in absorbed:
                slots[index] = SPACE
            slots[head] = twin
            if lasts is not None and absorbed:
                lasts[head] = absorbed[-1]
        return marked

    def _negated(self, number: int) -> int | None:
        """Return an id whose term is that of the entry when it is negated, if it has one."""
        if number not in self._twins:
            entry, twin = self.table.entries[number], None
            if name := self._namer.negated_name(entry):
                twin = self.table.add((NEGATED, number), entry)
                self._twin_names[twin] = name
            # An empty name is that of a negated word which is listed as a stop word.
            self._twins[number] = SPACE if name == "" else twin
        return self._twins[number]

    def _of_entry(self, number: int) -> int:
        if not (name := self._name(number)):
            return DROPPED
        self.names.append(name)
        return len(self.names) - 1


class Pipeline:
    """What an `Analyzer` works with."""

    def __init__(
        self,
        segmenter: Segmenter,
        namer: Namer,
        joining: Joining,
        *,
        cleaner: "Cleaner | None",
        ngram_range: tuple[int, int],
        cache: bool,
    ) -> None:
        self.segmenter = segmenter
        self.namer = namer
        self.joining = joining
        self._cleaning = cleaner.built.rewrites if cleaner else None
        self._clean = cleaner.built.apply if cleaner else None  # for a text that is checked already
        self._ngram_range = ngram_range
        self._memo_key = repr(cleaner and cleaner.get_params()) if cache else None
        self._needs_blocks = cache or ngram_range != (1, 1)
        self._terms: _Terms | None = None

    def document(self, texts: Sequence[str]) -> DocumentBlock:
        return DocumentBlock(texts, self.segmenter, self._cleaning, self._memo_key)

    def terms(self, text: str) -> list[str]:
        """Return the terms of one checked text."""
        if self._needs_blocks:
            return next(self.block(self.document([text]).words(self.joining)).lists())
        table = self.segmenter.engine.table()
        if not ((terms := self._terms) and terms.table is table):
            terms = self._terms_of(table)
        ids, _ = self.segmenter.one(self._clean(text) if self._clean else text, table)
        ids, found = terms.joined(ids)
        return terms.by_entry.present(terms.marked(ids, found) if found else ids)

    def block(self, words: Words, *, places: bool = False) -> TermBlock:
        """Return the terms of a document's words, with their places if asked."""
        terms, ids = self._terms_of(words.table), words.ids
        lasts = np.arange(len(ids)) if places else None
        if words.negations:
            ids = terms.marked(ids, words.negations, lasts)
        term_ids = terms.of_entries(ids)
        kept = (term_ids > DROPPED).nonzero()[0]
        block = TermBlock(terms.names, term_ids.take(kept), words.bounds(kept))
        if lasts is not None:
            spans = words.spans(kept, lasts.take(kept))
            is_negated = (ids != words.ids).take(kept)
            block = block._replace(places=Places(*spans, words.kinds.take(kept), is_negated))
        if self._ngram_range != (1, 1):
            # A stop also parts the sentences of a quotation, and is in no n-gram itself.
            stops = words.are("mending", "STOP")
            stretches = 2 * (words.sentence_numbers + stops.cumsum()) - stops
            block = with_ngrams(block, stretches.take(kept), *self._ngram_range)
        return block

    def columns(self, table: EntryTable) -> Columns:
        """Return what the cache can keep for analyzers with these options."""
        listed = self.joining.expressions
        seams = ExpressionJoiner(table, listed).columns() if listed else {}
        return seams | term_columns(self.namer, table)

    def _terms_of(self, table: EntryTable) -> _Terms:
        if (terms := self._terms) and terms.table is table:
            return terms
        with LOCK:  # or each thread that meets a new table would work all its entries out
            if not (self._terms and self._terms.table is table):
                self._terms = _Terms(self.namer, self.joining, table)
            return self._terms
