"""An index's `Cleaner` belongs to the index: whoever writes to it cleans with that one."""

from collections.abc import Callable, Collection
from copy import copy
from pathlib import Path
from typing import Any

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import PERSONAL
from janlp.cleaning.masks import quoter
from janlp.errors import ArgumentError, FileFormatError
from janlp.migrations import cleaner_options
from janlp.tasks.search.store import Header, Store
from janlp.terms.analyzer import Analyzer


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


def once_more(analyzer: Analyzer, earlier: Analyzer) -> Callable[[str], str]:
    """Return how `analyzer` cleans a text that `earlier` has cleaned.

    Notation is read only once: the `<b>` that was written `&lt;b&gt;` is no tag.
    """
    if not isinstance(analyzer.clean, Cleaner):
        return quoter(analyzer)
    read: dict[str, Any] = {
        kind: "keep" for kind in ("html", "aozora") if kind in _hidden(earlier.clean)
    }
    return quoter(_with(analyzer, copy(analyzer.clean).set_params(**read)))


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
