"""A folder of documents, with one subfolder per label."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from janlp.errors import FileFormatError
from janlp.files import limits
from janlp.files.formats import format_by_name, input_format, suffix
from janlp.files.header import Heading
from janlp.files.source import Source

_NOT_DATA = re.compile(
    r"\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE | re.DOTALL
)
_ABOUT_DATA = re.compile(
    r"(?:README|LICEN[CS]E|CHANGES|CHANGELOG|COPYING|NOTICE)(?:\.(?:txt|md|rst))?|(?i:readme\.\w+)"
)


def read(folder: Path, *, encoding: str | None) -> Iterator[Any]:
    """Yield a Heading, then a row for each document, in the order of their paths."""
    root = folder
    files, labels = _loose_entries(root)
    # An archive often unpacks into a single folder around the labels.
    while not files and len(labels) == 1 and not labels[0].is_symlink():
        inner = _loose_entries(labels[0])
        if not inner[1]:
            break
        root, (files, labels) = labels[0], inner
    documents = [(path, "") for path in files] + [
        # macOS stores パ in a name as ハ and a separate mark.
        (path, unicodedata.normalize("NFC", label.name))
        for label in labels
        for path in _documents(label)
    ]
    if not documents:
        raise FileFormatError(f"{folder} holds no text files, nor a subfolder of them per label")
    yield Heading(["path", "label", "text"])
    for path, label in documents:
        yield [path.relative_to(root).as_posix(), label, _text(path, encoding)]


def parquet_parts(folder: Path) -> list[Path]:
    """Return a folder's files in order if all are Parquet, as Dask and Spark write a table."""
    parts = []
    for path in _documents(folder):
        if path.name.startswith("_"):  # _metadata, _SUCCESS
            continue
        if format_by_name(path.name) != "parquet":
            return []
        parts.append(path)
    # part.10 comes after part.9.
    return sorted(parts, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.as_posix()))


def _entries(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the files and the subfolders that are data."""
    with os.scandir(folder) as found:
        entries = [entry for entry in found if not _NOT_DATA.fullmatch(entry.name)]
    entries.sort(key=lambda entry: entry.name)
    files = [e for e in entries if not e.is_dir() and not _ABOUT_DATA.fullmatch(e.name)]
    return list(map(Path, files)), [Path(entry) for entry in entries if entry.is_dir()]


def _loose_entries(folder: Path) -> tuple[list[Path], list[Path]]:
    """Like `_entries`, but beside the labels lie archives and scripts, so few kinds count."""
    files, folders = _entries(folder)
    return [path for path in files if suffix(path.name) in (".txt", ".md")], folders


def _documents(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if folder.resolve() in above:
        return
    files, folders = _entries(folder)
    yield from files
    for inner in folders:
        yield from _documents(inner, (*above, folder.resolve()))


def _text(path: Path, encoding: str | None) -> str:
    source = Source(path)
    try:
        format = input_format(source.name, source.start, has_columns=False)
        if format != "text":
            raise FileFormatError(f"{path} is {format}, but a folder is read as one text per file")
        pieces, length = [], 0
        for piece in source.text(encoding):
            length += len(piece)
            limits.check_length(length, source.name)
            pieces.append(piece)
        return "".join(pieces)
    finally:
        source.close()
