"""An index's `Cleaner` belongs to the index: whoever writes to it cleans with that one."""

from collections.abc import Collection, Mapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import PERSONAL
from janlp.cleaning.masks import Masks, quotable, quoter, told_apart
from janlp.errors import ArgumentError, FileFormatError
from janlp.migrations import cleaner_options
from janlp.tasks.search.entries import Entry
from janlp.tasks.search.layout import Header
from janlp.tasks.search.store import Store
from janlp.tasks.search.values import by_column
from janlp.terms.analyzer import Analyzer


class Cleaning:
    """How an index cleans what it stores. Metadata is only masked, so a link in it stays."""

    def __init__(self, analyzer: Analyzer, cleaner: Cleaner) -> None:
        analyzer = _with(analyzer, cleaner)
        self._analyzer, self._masks = analyzer, Masks(cleaner, ["emails"])
        self.query = quoter(analyzer)
        self._names = lru_cache(lambda names: told_apart(names, self._masks.other))

    def entries(self, block: list[Entry]) -> list[Entry]:
        texts = quotable([entry.text for entry in block], self._analyzer)
        titles = iter(quotable([entry.title for entry in block if entry.title], self._analyzer))
        rows = by_column([entry.metadata or {} for entry in block], self._masks.column)
        return [
            entry._replace(
                text=text, title=entry.title and next(titles), metadata=row and self.renamed(row)
            )
            for entry, text, row in zip(block, texts, rows, strict=True)
        ]

    def renamed(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return dict(zip(self._names(tuple(fields)), fields.values(), strict=True))


def cleaning(analyzer: Analyzer) -> Cleaning | None:
    return Cleaning(analyzer, analyzer.clean) if isinstance(analyzer.clean, Cleaner) else None


def stored(header: Header, path: Path | None) -> Cleaner | None:
    """Return the cleaner of the index in `path`. The rest of its analyzer need not be usable."""
    options = header.analyzer["parameters"].get("clean")
    try:
        return Cleaner(**cleaner_options(options)) if isinstance(options, dict) else None
    except (TypeError, ValueError) as error:
        raise FileFormatError(
            f"another version of janlp wrote the index {path}, with masks that this one cannot "
            f"apply; upgrade janlp ({error})"
        ) from None


def stored_in(folder: str) -> Cleaner | None:
    store = Store(folder)
    header = store.snapshot().header
    return header and stored(header, store.path)


def for_stored_texts(analyzer: Analyzer, kept: Cleaner | None, path: Path | None) -> Analyzer:
    """Return `analyzer` with the `kept` cleaner, unless it asks for another."""
    given = analyzer.clean
    if isinstance(given, Cleaner) and (kept is None or given.effect() != kept.effect()):
        raise ArgumentError(
            f"the index {path} cleans its texts with {kept or 'no Cleaner'}, not with {given}. "
            "To change the stored texts for good, open it without analyzer= and call "
            "rebuild(analyzer=…)"
        )
    return _with(analyzer, kept)


def for_new_texts(
    analyzer: Analyzer, kept: Cleaner | None, path: Path | None, dropped: Collection[str]
) -> Analyzer:
    """Return `analyzer` with the `kept` cleaner, or its own if that lacks only `dropped` masks."""
    if not isinstance(analyzer.clean, Cleaner):
        return _with(analyzer, kept)
    if lost := [kind for kind in masked(kept) if kind not in {*_hidden(analyzer.clean), *dropped}]:
        raise ArgumentError(
            f"the index {path} masks {' and '.join(lost)}, and {analyzer.clean} does not. "
            "To drop a mask, open the index and call rebuild(analyzer=…) first"
        )
    return analyzer


def once_more(analyzer: Analyzer, earlier: Analyzer) -> Cleaning | None:
    """Return how `analyzer` cleans a text that `earlier` has cleaned.

    Notation is read only once: the `<b>` that was written `&lt;b&gt;` is no tag.
    """
    if not isinstance(analyzer.clean, Cleaner):
        return None
    read: dict[str, Any] = {
        kind: "keep" for kind in ("html", "aozora") if kind in _hidden(earlier.clean)
    }
    return Cleaning(analyzer, copy(analyzer.clean).set_params(**read))


def masked(cleaner: object) -> list[str]:
    """Return the kinds that `cleaner` masks, with the personal data that it removes."""
    words = cleaner.replacements() if isinstance(cleaner, Cleaner) else {}
    return [kind for kind in _hidden(cleaner) if kind in PERSONAL or words[kind]]


def _hidden(cleaner: object) -> list[str]:
    """Return the kinds that no text keeps that is stored with `cleaner`."""
    if not isinstance(cleaner, Cleaner):
        return []
    return [kind for kind, action in cleaner.actions().items() if action in ("mask", "remove")]


def _with(analyzer: Analyzer, cleaner: Cleaner | None) -> Analyzer:
    return analyzer if cleaner is None else copy(analyzer).set_params(clean=cleaner)
