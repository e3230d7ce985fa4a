"""What counts as a text, and as a collection of texts."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

from janlp.errors import ArgumentError, ArgumentTypeError, JanlpError, LimitError

MAX_TEXT_LENGTH = 100_000_000


def plain_value(value: Any) -> Any:
    """Return a cell of an Arrow array as Python's own value, and anything else as it is."""
    scalar = getattr(sys.modules.get("pyarrow"), "Scalar", ())
    return value.as_py() if isinstance(value, scalar) else value


def is_missing(value: object) -> bool:
    """Tell whether `value` is how Python, NumPy, pandas or Arrow marks an empty cell."""
    value = plain_value(value)
    if value is None:
        return True
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return True
    return isinstance(value, (float, numpy.floating) if numpy else float) and value != value


def as_text(value: object) -> str:
    """Return `value` as a text that every engine can take. A missing value is an empty text."""
    if not isinstance(value, str) and not isinstance(value := plain_value(value), str):
        if is_missing(value):
            return ""
        # str() on a whole column would make the word "nan" of each empty cell.
        fix = 'convert it with str(), or its column with .astype("string")'
        if isinstance(value, bytes | bytearray):
            fix = "decode it first"
        elif isinstance(value, Iterable):
            fix = 'pass one text at a time, or if these are its words, "".join() them'
        # The value is not quoted: it may be a phone number that was to be masked.
        raise ArgumentTypeError(f"text must be a str, not {type(value).__name__}; {fix}")
    if len(value) > MAX_TEXT_LENGTH:
        raise LimitError(
            f"a text has {len(value):,} characters and the limit is {MAX_TEXT_LENGTH:,}; "
            "pass it in parts, such as line by line"
        )
    try:
        value.encode("utf-32")  # the fastest search for a surrogate
    except UnicodeEncodeError as error:
        raise ArgumentError(
            f"text has a lone surrogate, U+{ord(value[error.start]):04X}, at position "
            f"{error.start}; it was probably decoded with the wrong encoding or cut inside an emoji"
        ) from None
    return value


def as_texts(texts: Iterable[Any], argument: str = "texts") -> Iterator[str]:
    """Check a list, generator or table column lazily. An error names the row."""
    check_collection(texts, argument)
    return _checked(texts, argument)


def check_collection(values: object, argument: str, of: str = "texts") -> None:
    """Raise unless `values` are texts, or what they are `of` instead: one for each text."""
    # Each of these iterates, but over characters, keys or column names, or in no order.
    if (
        isinstance(values, str | bytes | PathLike | Mapping)
        or (isinstance(values, set) and of != "texts")
        or hasattr(values, "columns")
        or not isinstance(values, Iterable)
    ):
        raise ArgumentTypeError(
            f"{argument} must be a list, a generator or one column of {of}, "
            f"not a {type(values).__name__}"
        )


def _checked(texts: Iterable[Any], argument: str) -> Iterator[str]:
    for row, value in enumerate(texts):
        try:
            text = as_text(value)
        except JanlpError as error:
            raise type(error)(f"{argument}[{row}]: {error}") from None
        yield text
