"""Checks of the arguments that many features and tasks share."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Integral

from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.files import read_texts
from janlp.terms.analyzer import Analyzer


def check_count(argument: str, value: object, *, least: int = 1, optional: bool = False) -> None:
    """Raise unless `value` is a whole number of at least `least`."""
    if value is None and optional:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        valid = f"a whole number of at least {least}{', or None' if optional else ''}"
        raise ArgumentError(f"{argument} must be {valid}; got {value!r:.60}")


def checked_analyzer(analyzer: object) -> Analyzer | None:
    if analyzer is None or isinstance(analyzer, Analyzer):
        return analyzer
    raise ArgumentTypeError(
        "analyzer must be a janlp.Analyzer, such as Analyzer(pos='content'), or None; "
        f"got {analyzer!r:.60}"
    )


def own_analyzer(analyzer: object, default: Callable[[], Analyzer] = Analyzer) -> Analyzer:
    """Return a copy of `analyzer`, or of the default, that no later change to either reaches."""
    return (checked_analyzer(analyzer) or shared_analyzer(default)).__sklearn_clone__()


@cache
def shared_analyzer(make: Callable[[], Analyzer]) -> Analyzer:
    """Keep one, since it and its copies remember their verdict on each word for the next job."""
    return make()


def texts_or_file(texts: Iterable[str] | str | os.PathLike[str]) -> Iterable[str]:
    """Return `texts`, or those of the file that it names."""
    if isinstance(texts, str) and texts != "-" and not os.path.exists(texts):  # noqa: PTH110
        raise ArgumentError(
            f"there is no file {texts!r:.200}; texts must be a path, or a list of texts"
        )
    if not isinstance(texts, str | os.PathLike):
        return texts
    try:
        return read_texts(texts)
    except ArgumentError as error:
        raise ArgumentError(f"{error}. Pass janlp.read_texts(path, column=...)") from None
