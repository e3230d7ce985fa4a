"""Searching a collection of texts that grows and is kept."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from janlp.errors import ArgumentTypeError, LimitError, StorageError
from janlp.features.arguments import check_count, checked_analyzer, own_analyzer
from janlp.params import public
from janlp.tasks.search import cleaners
from janlp.tasks.search.ids import checked_id
from janlp.tasks.search.matches import matched_spans
from janlp.tasks.search.query import Query
from janlp.tasks.search.ranking import Hit, Meanings, by_words
from janlp.tasks.search.settings import Settings, choices, new_settings, stored_settings
from janlp.tasks.search.store import Change, Header, Snapshot, Store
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
        a `Cleaner`, only cleaned texts are stored. `negation` and `ngram_range` are not used.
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
        analyzer: Analyzer | None = None,
        encoder: Any = None,
        n_jobs: int | None = None,
    ) -> Self:
        """Return an index of just these `texts`, in place of any that the folder holds.

        Searches see the old index until the new one is whole. Of its settings only the `Cleaner`
        stays, and another may take its place only if that masks all that it does. `texts` and `ids`
        are as in `add`, and `path`, `analyzer`, `encoder` and `n_jobs` as in the class.
        """
        return cls._built(path, texts, ids, analyzer, encoder, n_jobs)

    @classmethod
    def _built(
        cls,
        path: _Folder | None,
        texts: Iterable[Any],
        ids: Iterable[Any] | None,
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
            Writer(change, settings, n_jobs).add(header, texts, ids, settings.clean)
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

    def __len__(self) -> int:
        return self._store.snapshot().size

    def __contains__(self, id_: object) -> bool:
        return id_ != "" and bool(self._store.snapshot().present([checked_id(id_, "an id")]))

    def __repr__(self) -> str:
        return f"<SearchIndex of {len(self):,} texts in {self.path or 'memory'}>"

    def add(self, texts: Iterable[Any], ids: Iterable[Any] | None = None) -> None:
        """Add all of `texts` or, after an error, none. They are on disk when the call returns.

        Parameters
        ----------
        texts : iterable of str
            A missing value counts as an empty text.
        ids : iterable of str or int, optional
            One for each text, all different. A text replaces any that has its id, and 7 is the
            same id as "7". By default the texts are numbered on from the highest id so far, or 0.
        """
        with self._store.changing() as change:
            settings, header = self._up_to_date(change)
            Writer(change, settings, self.n_jobs).add(header, texts, ids, settings.clean)

    def remove(self, ids: Iterable[Any]) -> int:
        """Delete the texts with these `ids`, and return how many of them were there."""
        check_collection(ids, "ids")
        listed = {str(checked_id(id_, f"ids[{row}]")) for row, id_ in enumerate(ids)}
        with self._store.changing() as change:
            _, header = self._up_to_date(change)
            removed = change.remove(listed)
            change.commit(header)
        return removed

    def rebuild(self, analyzer: Analyzer | None = None) -> None:
        """Clean the stored texts again and write the index anew, which erases removed texts.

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
            clean = cleaners.once_more(settings.analyzer, before.analyzer)
            Writer(change, settings, self.n_jobs).rewrite(change.before, clean)
            self._settings = settings

    def search(self, query: str, k: int | None = 10) -> "pd.DataFrame":
        """Find the texts that best match `query`.

        Parameters
        ----------
        query : str
            A question, or keywords. No character in it has a special meaning.
        k : int or None
            How many texts to return at most.

        Returns
        -------
        DataFrame
            `id`, `score`, `text` and `spans`, the best first. `spans` lists the `(start, end)` of
            each match in `text`, and a notebook colours them. Scores compare within one search.
        """
        from janlp.tasks.search.hits import Hits

        snapshot, words, hits = self._rank(query, k)
        with snapshot.reading:
            found = [(-score, snapshot.record(at)) for score, at in hits]
        found.sort(key=lambda hit: (hit[0], hit[1].serial))
        texts = [record.text for _, record in found]
        ids = [record.id for _, record in found]
        columns = {
            "id": ids or np.zeros(0, object),
            "score": np.array([-score for score, _ in found], np.float64),
            "text": np.array(texts, object),
            "spans": np.fromiter(matched_spans(texts, words) if texts else [], object),
        }
        return Hits(columns, copy=False)

    def _rank(self, query: str, k: int | None) -> tuple[Snapshot, Query, list[Hit]]:
        check_count("k", k, optional=True)
        if len(query := as_text(query)) > MAX_QUERY_LENGTH:
            raise LimitError(
                f"the query has {len(query):,} characters, and the limit is {MAX_QUERY_LENGTH:,}"
            )
        snapshot, settings = self._current()
        query = settings.clean(query)
        words, most = Query(settings.reader, query), min(int(k or snapshot.size), snapshot.size)
        hits = []
        if most and settings.encoder is None:
            with snapshot.reading:
                hits = by_words(snapshot, words, most)
        elif most:
            vector = settings.encode([query], query=True)[0]
            with snapshot.reading:
                hits = self._meanings_of(snapshot, settings).mixed(words, vector, most)
        return snapshot, words, hits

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
            records = self._store.snapshot().records()
            state |= {"analyzer": self.analyzer, "encoder": self.encoder}
            state["texts"] = {record.id: record.text for record in records}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        texts = state.pop("texts", None)
        SearchIndex.__init__(self, **state)
        if texts:
            with self._store.changing() as change:
                settings, header = self._up_to_date(change)
                Writer(change, settings, self.n_jobs).add(header, texts.values(), texts.keys())
