"""Typed cells as text and as JSON, for the formats that do not have their type."""

import re
from enum import Enum
from typing import Any, TypeAlias

Row: TypeAlias = list[Any]

_CONTACT = re.compile(r"[^\s'\"]*[@＠][^\s'\"]*|\d(?:[\Wー]{0,3}\d){6,}")


class Absent(Enum):
    """The cell of a key that a JSON record does not have, which is not the same as null."""

    CELL = None


def plain(cell: Any) -> Any:
    """Return NumPy's values as Python's, and pandas's marks for a missing value as None."""
    kind = type(cell)
    if kind.__module__ == "numpy":
        if kind.__name__ == "datetime64":
            return plain(cell.astype("datetime64[us]").item())
        return cell.tolist()
    return None if kind.__name__ in ("NAType", "NaTType") else cell


def cell_text(cell: Any) -> str:
    """Return a cell as text. A missing value is empty, and a list or a mapping is JSON."""
    if isinstance(cell, str):
        return cell
    cell = plain(cell)
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, list | tuple | dict):
        return cell_json(cell)
    if isinstance(cell, bytes):
        # Older Parquet writers store text as bytes without saying so.
        try:
            return cell.decode()
        except UnicodeDecodeError:
            return "0x" + cell.hex()
    return str(cell)


def without_contacts(text: str) -> str:
    """Return text for an error message, less what may be a mail address or a phone number."""
    return _CONTACT.sub("…", text[:1000])


def cell_json(cell: Any) -> str:
    """Return a cell as JSON. Unlike `json.dumps`, this keeps the digits of every number."""
    import decimal
    import json.encoder

    quote = json.encoder.encode_basestring

    def encode(value: Any) -> str:
        if isinstance(value, str):
            return quote(value)
        if type(value) is int:
            return str(value)
        value = plain(value)
        if isinstance(value, dict):
            pairs = [f"{quote(cell_text(key))}: {encode(item)}" for key, item in value.items()]
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(encode, value)) + "]"
        if isinstance(value, bool):
            return "true" if value else "false"
        text = cell_text(value)
        if value is None or not text:
            return '""' if value == b"" else "null"
        is_number = isinstance(value, int | float | decimal.Decimal) and text[-1].isdigit()
        return text if is_number else quote(text)

    return encode(cell)
