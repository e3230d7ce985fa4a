"""The errors that janlp raises, and the checks that word them alike everywhere."""

from collections.abc import Collection, Iterable
from importlib import import_module
from types import ModuleType


class JanlpError(Exception):
    """Base of every error that names something the caller can put right."""


class ArgumentError(JanlpError, ValueError):
    """An option or a text has a value that cannot be used."""


class ArgumentTypeError(JanlpError, TypeError):
    """An option or a text has the wrong type."""


class FileFormatError(JanlpError, ValueError):
    """A file cannot be read, or written, as what it is meant to be."""


class DictionaryError(JanlpError, ValueError):
    """A dictionary is damaged, or is not the one that is needed."""


class LimitError(JanlpError, ValueError):
    """An input is past one of the limits in docs/limits.md."""


class StorageError(JanlpError, OSError):
    """The system does not let a search index be read or written, as when its disk is full."""


class IndexBusyError(StorageError):
    """Another process, or another `SearchIndex`, is writing to a search index."""


class MissingDependencyError(JanlpError, ImportError):
    """An optional package is not installed."""


def check_lengths(arguments: str, one: int, other: int) -> None:
    """Raise unless the two `arguments`, such as "texts and dates", are of one length."""
    if one != other:
        raise ArgumentError(f"{arguments} must be of one length; got {one:,} and {other:,}")


def check_choice(argument: str, value: object, choices: Collection[object]) -> None:
    """Raise unless `value` is one of `choices`. 1 does not pass for True."""
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        valid = ", ".join(map(repr, choices))
        raise ArgumentError(f"{argument} must be one of {valid}; got {value!r}")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence that names the nearest of `known`, or nothing if none is near."""
    from difflib import get_close_matches

    near = get_close_matches(name, list(known), n=5, cutoff=0.4)
    return f" Did you mean {', '.join(map(repr, near))}?" if near else ""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a package that comes with one of janlp's extras, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        package = (error.name or module).partition(".")[0]
        raise MissingDependencyError(
            f"{package} is not installed. It comes with janlp's {extra!r} extra: "
            f'in the janlp source folder, run: pip install ".[{extra}]"'
        ) from error
