"""Searching a collection of texts that grows and is kept."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from janlp.errors import ArgumentTypeError, LimitError, StorageError
from janlp.features.arguments import check_count, checked_analyzer, own_analyzer
from janlp.params import public
from janlp.tasks.search import cleaners
from janlp.tasks.search.entries import Entry, Given, StoredText
from janlp.tasks.search.filters import filter_query
from janlp.tasks.search.ids import Numbers, checked_id
from janlp.tasks.search.layout import Header
from janlp.tasks.search.query import Query
from janlp.tasks.search.ranking import Hit, Meanings, by_words, few_of_each
from janlp.tasks.search.settings import Settings, choices, new_settings, stored_settings
from janlp.tasks.search.store import Change, Snapshot, Store
from janlp.tasks.search.writing import Writer
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_text, check_collection

if TYPE_CHECKING:
    import pandas as pd

MAX_QUERY_LENGTH = 10_000

_Folder = str | os.PathLike[str]


@public
class SearchIndex:
    """Find the texts that answer a question or have some keywords, however they are spelled.

    It needs the "search" extra. Any number of processes can search a folder while one writes to it.

    Parameters
    ----------
    path : str or path, optional
        The index's folder, which is made if it does not exist. Without it the index is in memory.
    analyzer : Analyzer, optional
        By default the one that the folder has stored, or else `Analyzer.for_matching()`. Another
        one takes the stored one's place, but for its `Cleaner`, which only `rebuild` changes. With
        a `Cleaner`, only cleaned texts and titles, and masked metadata, are stored. `negation` and
        `ngram_range` are not used.
    encoder : Encoder, str or fitted transformer, optional
        Go by meaning too. A folder remembers its `Encoder`, and refuses another.
    n_jobs : int, optional
        The number of workers that analyze. By default a large job uses every core.

    Examples
    --------
    >>> index = SearchIndex()
    >>> index.add(["引越しの手続き", "Wi-Fiの設定"], ids=["move", "net"])
    >>> index.search("引っ越しをしたい")[["id", "spans"]].values.tolist()
    [['move', [(0, 3)]]]
    """

    _store: Store
    _settings: Settings

    def __init__(
        self,
        path: _Folder | None = None,
        *,
        analyzer: Analyzer | None = None,
        encoder: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._open(path, analyzer, encoder, n_jobs)
        given = analyzer and self._settings.analyzer
        if (stored := self._store.snapshot().header) is None:
            is_asked_for = analyzer is not None or encoder is not None
        else:
            self._settings = self._opened(stored, given)
            is_asked_for = given is not None and not self._settings.were_chosen_in(stored)
        if not self._settings.made(stored):
            # Where the folder is busy or read-only, a reader makes do with a copy in memory.
            with (
                suppress(*[] if is_asked_for else [StorageError]),
                self._store.changing() as change,
            ):
                if (header := change.before.header) not in (None, stored):  # Another came between.
                    self._settings = self._opened(header, given)
                if not self._settings.made(header):
                    Writer(change, self._settings, n_jobs).rewrite(change.before)

    def _open(self, path: _Folder | None, analyzer: Any, encoder: Any, n_jobs: int | None) -> None:
        if not (path is None or (isinstance(path, str | os.PathLike) and os.fspath(path))):
            raise ArgumentTypeError(
                f"path must name a folder, or be None; got a {type(path).__name__}. "
                "Texts are passed to add()"
            )
        self.n_jobs = n_jobs
        self._given_encoder = encoder
        self._settings = new_settings(analyzer, encoder, is_saved=path is not None)
        self._store = Store(path)
        self._latest: tuple[Snapshot, Snapshot, Settings] | None = None
        self._meanings: tuple[Settings, Meanings] | None = None

    @classmethod
    def build(
        cls,
        path: _Folder | None,
        texts: Iterable[Any],
        ids: Iterable[Any] | None = None,
        *,
        titles: Iterable[Any] | None = None,
        metadata: Any = None,
        max_chars: int | None = None,
        analyzer: Analyzer | None = None,
        encoder: Any = None,
        n_jobs: int | None = None,
    ) -> Self:
        """Return an index of just these `texts`, in place of any that the folder holds.

        Searches see the old index until the new one is whole. Of its settings only the `Cleaner`
        stays, and another may take its place only if that masks all that it does. `texts`, `ids`,
        `titles`, `metadata` and `max_chars` are as in `add`, and `path`, `analyzer`, `encoder` and
        `n_jobs` as in the class.
        """
        given = Given(texts, ids, titles, metadata, max_chars)
        return cls._built(path, given, analyzer, encoder, n_jobs)

    @classmethod
    def _built(
        cls,
        path: _Folder | None,
        given: Given,
        analyzer: Analyzer | None,
        encoder: Any,
        n_jobs: int | None,
        dropped: Collection[str] = (),
    ) -> Self:
        """`dropped` are the masks that the command was told by name to drop."""
        index = cls.__new__(cls)
        index._open(path, analyzer, encoder, n_jobs)
        with index._store.changing() as change:
            settings, serial = index._settings, 0
            if (header := change.before.header) is not None:
                stored, serial = cleaners.stored(header, index.path), header.next_serial
                analyzer = cleaners.for_new_texts(settings.analyzer, stored, index.path, dropped)
                settings = index._settings = new_settings(analyzer, settings.encoder, is_saved=True)
            change.clear()
            header = settings.header._replace(next_serial=serial)
            Writer(change, settings, n_jobs).add(header, given, settings.cleaning)
        return index

    @property
    def path(self) -> Path | None:
        """The index's folder, or None if it is in memory."""
        return self._store.path

    @property
    def analyzer(self) -> Analyzer:
        """A copy of the analyzer that reads the texts and queries."""
        return own_analyzer(self._current()[1].analyzer)

    @property
    def encoder(self) -> Any:
        """The encoder, or None."""
        return self._current()[1].encoder

    @property
    def fields(self) -> list[str]:
        """The names in the metadata, which `where` can ask for."""
        header = self._store.snapshot().header
        return list(header.fields) if header else []

    def __len__(self) -> int:
        return self._store.snapshot().size

    def __contains__(self, id_: object) -> bool:
        return id_ != "" and bool(self._store.snapshot().present([checked_id(id_, "an id")]))

    def __iter__(self) -> Iterator[StoredText]:
        """Yield every text as it is stored now, in the order in which they were added."""
        return map(Entry.as_stored, self._store.snapshot().entries())

    def __repr__(self) -> str:
        return f"<SearchIndex of {len(self):,} texts in {self.path or 'memory'}>"

    def get(self, id: int | str) -> StoredText | None:
        """Return the whole text with this `id`, with its title and metadata, or else None."""
        found = [] if id == "" else list(self._store.snapshot().entries(checked_id(id, "the id")))
        return found[0].as_stored() if found else None

    def add(
        self,
        texts: Iterable[Any],
        ids: Iterable[Any] | None = None,
        *,
        titles: Iterable[Any] | None = None,
        metadata: Any = None,
        max_chars: int | None = None,
    ) -> None:
        """Add all of `texts` or, after an error, none. They are on disk when the call returns.

        Parameters
        ----------
        texts : iterable of str
            A missing value counts as an empty text.
        ids : iterable of str or int, optional
            One for each text, all different. A text replaces any that has its id, and 7 is the
            same id as "7". By default the texts are numbered on from the highest id so far, or 0.
        titles : iterable of str, optional
            One for each text. Its words count more than the text's.
        metadata : iterable of dict, or DataFrame, optional
            A row for each text, for `where`. A value is a str, a number, a bool or a date, a list
            of those, or missing.
        max_chars : int, optional
            Cut each text as `chunk` does, and search the pieces, each with its headings.
        """
        given = Given(texts, ids, titles, metadata, max_chars)
        with self._store.changing() as change:
            settings, header = self._up_to_date(change)
            Writer(change, settings, self.n_jobs).add(header, given, settings.cleaning)

    def remove(self, ids: Iterable[Any]) -> int:
        """Delete the texts with these `ids`, pieces and all, and return how many were there."""
        check_collection(ids, "ids")
        listed = {str(checked_id(id_, f"ids[{row}]")) for row, id_ in enumerate(ids)}
        with self._store.changing() as change:
            _, header = self._up_to_date(change)
            removed = change.remove(listed)
            change.commit(header)
        return removed

    def rebuild(self, analyzer: Analyzer | None = None) -> None:
        """Clean what is stored again, and write the index anew, which erases removed texts.

        No other call changes a stored text, or drops a mask. What is cleaned away is gone for good.

        Parameters
        ----------
        analyzer : Analyzer, optional
            It takes the place of the stored one, `Cleaner` and all.
        """
        checked_analyzer(analyzer)
        with self._store.changing() as change:
            before = self._adopted(change.before.header)
            settings = before
            if analyzer is not None:
                settings = new_settings(analyzer, before.encoder, is_saved=self.path is not None)
            cleaning = cleaners.once_more(settings.analyzer, before.analyzer)
            Writer(change, settings, self.n_jobs).rewrite(change.before, cleaning)
            self._settings = settings

    def search(
        self,
        query: str,
        k: int | None = 10,
        *,
        where: Mapping[str, Any] | None = None,
        per_id: int | None = 1,
    ) -> "pd.DataFrame":
        """Find the texts that best match `query`.

        Parameters
        ----------
        query : str
            A question, or keywords. No character in it has a special meaning.
        k : int or None
            How many hits to return at most.
        where : dict, optional
            What each of these fields of the metadata must hold: a value, any of a list, or one in
            the range of a tuple `(first, last)`, which has both its ends, or None for an open one.
        per_id : int or None
            How many pieces of one text to return at most.

        Returns
        -------
        DataFrame
            `id`, `score`, `text` and `spans`, the best first. `spans` lists the `(start, end)` of
            each match in `text`, and a notebook colours them. Scores compare within one search.
            An index that was given titles adds `title` and `title_spans`; with `max_chars`, the
            piece's `start`, `end` and `headings`; and with metadata, `metadata`.
        """
        from janlp.tasks.search.hits import table_of

        snapshot, words, hits = self._rank(query, k, where, per_id)
        with snapshot.reading:
            found = [(score, snapshot.record(at)) for score, at in hits]
            if "metadata" in snapshot.uses:
                found = [(score, snapshot.with_metadata(record)) for score, record in found]
        found.sort(key=lambda hit: (-hit[0], hit[1].serial))
        return table_of(found, words, snapshot.uses)

    def _rank(
        self, query: str, k: int | None, where: Any = None, per_id: int | None = 1
    ) -> tuple[Snapshot, Query, list[Hit]]:
        check_count("k", k, optional=True)
        check_count("per_id", per_id, optional=True)
        if len(query := as_text(query)) > MAX_QUERY_LENGTH:
            raise LimitError(
                f"the query has {len(query):,} characters, and the limit is {MAX_QUERY_LENGTH:,}"
            )
        snapshot, settings = self._current()
        only = filter_query(where, snapshot.header.fields if snapshot.header else {})
        query = settings.cleaning.query(query) if settings.cleaning else query
        words = Query(settings.reader, query)
        if not (most := min(int(k or snapshot.pieces), snapshot.pieces)):
            return snapshot, words, []
        vector = None if settings.encoder is None else settings.encode([query], query=True)[0]
        with snapshot.reading:
            rank = partial(by_words, snapshot, words, only)
            if vector is not None:
                rank = partial(self._meanings_of(snapshot, settings).mixed, words, vector, only)
            if per_id is None or snapshot.pieces == snapshot.size:
                return snapshot, words, rank(most)
            return snapshot, words, few_of_each(snapshot, rank, most, per_id)

    def _meanings_of(self, snapshot: Snapshot, settings: Settings) -> Meanings:
        made_with, meanings = self._meanings or (None, None)
        if meanings is None or meanings.snapshot is not snapshot:
            meanings = Meanings(snapshot, meanings if made_with is settings else None)
            self._meanings = settings, meanings
        return meanings

    def _current(self) -> tuple[Snapshot, Settings]:
        """Return the latest texts, with their terms as this process would make them."""
        stored, latest = self._store.snapshot(), self._latest
        if latest is None or latest[0] is not stored or latest[2] is not self._settings:
            settings, usable = self._adopted(stored.header), stored
            if stored.size and not settings.made(stored.header):
                copy = Store(None)
                with copy.changing() as change:
                    Writer(change, settings, self.n_jobs).rewrite(stored)
                usable = copy.snapshot()
            latest = self._latest = stored, usable, settings
        return latest[1:]

    def _opened(self, header: Header, analyzer: Analyzer | None) -> Settings:
        return stored_settings(header, self.path, analyzer, self._given_encoder)

    def _adopted(self, header: Header | None) -> Settings:
        """Follow another process, if it has given the index other settings."""
        settings = self._settings
        if header is not None and choices(header) != choices(settings.header):
            settings = self._settings = self._opened(header, None)
        return settings

    def _up_to_date(self, change: Change) -> tuple[Settings, Header]:
        """Return what to go on from. New terms may not stand beside those of other rules."""
        header = change.before.header
        settings = self._adopted(header)
        if header is None or not settings.made(header):
            header = Writer(change, settings, self.n_jobs).rewrite(change.before)
        return settings, header

    def __getstate__(self) -> dict[str, Any]:
        """A pickle names the folder, or holds the texts of an index in memory."""
        state: dict[str, Any] = {"path": self.path and str(self.path), "n_jobs": self.n_jobs}
        if self.path is None:
            snapshot = self._store.snapshot()
            entries = list(snapshot.entries())
            state |= {"analyzer": self.analyzer, "encoder": self.encoder}
            state["texts"] = {entry.id: entry.text for entry in entries}
            if snapshot.header and snapshot.uses:
                state["details"] = {entry.id: entry[2:5] for entry in entries}
                state["header"] = {"uses": snapshot.uses, "fields": snapshot.header.fields}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        texts, details, seen = (state.pop(name, {}) for name in ("texts", "details", "header"))
        SearchIndex.__init__(self, **state)
        if texts or seen:
            numbers = Numbers(list(texts), 0)
            ids = numbers.take(len(texts))
            entries = [Entry(id_, texts[id_], *details.get(id_, ())) for id_ in ids]
            with self._store.changing() as change:
                settings, header = self._up_to_date(change)
                header = header._replace(next_id=numbers.finish(), **seen)
                Writer(change, settings, self.n_jobs).replace(header, entries, None, len(entries))
