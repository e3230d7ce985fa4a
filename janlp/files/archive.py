"""The one container for all that janlp saves: JSON, arrays and lists of strings, and no code.

docs/model-format.md gives the layout. Nothing in it is compressed and every declared size must
fit the file, so no file unpacks to more than its own size.

>>> import pathlib, tempfile
>>> with tempfile.TemporaryDirectory() as folder:
...     path = pathlib.Path(folder, "pets.janlp")
...     write_archive(path, "pets", 1, {"legs": 4}, strings={"names": ["猫", "犬"]})
...     archive = read_archive(path, "pets", 1)
>>> archive.metadata, archive.strings("names")
({'legs': 4}, ['猫', '犬'])
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from janlp.errors import (
    ArgumentTypeError,
    DictionaryError,
    FileFormatError,
    LimitError,
)
from janlp.files.atomic import atomic_write

MAGIC = b"\x89JANLP\r\n"
HEADER_BYTES = 100_000_000
_DIGEST_BYTES = 32
_ALIGNMENT = 8
_DTYPES = ("|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8")


class Archive:
    """A file whose checksum is right. Its arrays are read-only."""

    def __init__(self, name: str, version: int, metadata: Any, arrays: dict[str, Any]) -> None:
        self.name = name
        self.version = version
        self.metadata: dict[str, Any] = metadata
        self._arrays = arrays

    def __contains__(self, name: str) -> bool:
        return name in self._arrays or f"{name}.text" in self._arrays

    def array(self, name: str, dtype: DTypeLike, shape: Sequence[int | None]) -> NDArray[Any]:
        """Return an array of this type and shape (None is any length). Floats are finite."""
        with self.checking():
            array = self._arrays[name]
            if array.dtype != np.dtype(dtype).newbyteorder("<") or not (
                array.ndim == len(shape)
                and all(n in (None, found) for n, found in zip(shape, array.shape, strict=True))
            ):
                raise ValueError(f"{name} is {array.dtype} of shape {array.shape}")
            if array.dtype.kind == "f" and not np.isfinite(array).all():
                raise ValueError(f"{name} holds NaN or infinity")
        return array

    def strings(self, name: str) -> list[str]:
        """Return a list of strings."""
        data = self.array(f"{name}.text", np.uint8, [None])
        edges = np.append(0, self.array(f"{name}.ends", np.int64, [None]))
        with self.checking():
            text = str(data.data, "utf-8")
            if edges[-1] != len(text) or (edges[1:] < edges[:-1]).any():
                raise ValueError(f"the strings of {name} do not add up")
        return [text[start:end] for start, end in pairwise(edges.tolist())]

    def checking(self) -> AbstractContextManager[None]:
        """Return `checking` for this file."""
        return checking(self.name)


def write_archive(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    metadata: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]] | None = None,
    strings: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write the file whole or not at all. The same content always gives the same bytes."""
    parts = dict(arrays or {})
    for name, values in (strings or {}).items():
        parts[f"{name}.text"] = np.frombuffer("".join(values).encode(), np.uint8)
        parts[f"{name}.ends"] = np.cumsum(list(map(len, values)), dtype=np.int64)
    for name, array in parts.items():
        parts[name] = array = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
        if array.dtype.str not in _DTYPES:
            raise ArgumentTypeError(f"{name} holds {array.dtype}; only numbers can be saved")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise FileFormatError(f"{name} holds NaN or infinity, and cannot be saved")
    listed = [[name, array.dtype.str, array.shape] for name, array in parts.items()]
    fields = {"kind": kind, "version": version, "metadata": metadata, "arrays": listed}
    header = json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    _check_header_size(len(header), os.fspath(path))
    chunks: list[Any] = [MAGIC, len(header).to_bytes(8, "little"), header]
    for array in parts.values():
        chunks += array.reshape(-1).view(np.uint8).data, bytes(-array.nbytes % _ALIGNMENT)
    digest = hashlib.sha256()
    with atomic_write(path) as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
        file.write(digest.digest())


def read_archive(path: str | os.PathLike[str], kind: str, version: int) -> Archive:
    """Read a file of this `kind`, in this format `version` or an older one."""
    name = os.fspath(path)
    with Path(name).open("rb", buffering=0) as file:
        if (start := file.read(len(MAGIC))) != MAGIC:
            hint = ": it is a pickle, which janlp never loads" if start[:1] == b"\x80" else ""
            raise FileFormatError(f"{name} is not a {kind} file saved by janlp{hint}")
        data = memoryview(file.readall())
    body = data[:-_DIGEST_BYTES]
    digest = hashlib.sha256(MAGIC)
    digest.update(body)
    if digest.digest() != data[-_DIGEST_BYTES:]:
        raise FileFormatError(
            f"{name} is damaged: its checksum is wrong, so it was cut short or changed after saving"
        )
    size = int.from_bytes(body[:8], "little")
    _check_header_size(size, name)
    with checking(name):
        header = json.loads(str(body[8 : 8 + size], "utf-8"))
        saved_kind, saved_version = header["kind"], header["version"]
        if type(saved_version) is not int or saved_version < 1:
            raise ValueError("its version is no positive number")
    if saved_kind != kind:
        raise FileFormatError(f"{name} is a {saved_kind!s:.40} file, not a {kind} file")
    if saved_version > version:
        raise FileFormatError(
            f"{name} has format version {saved_version}, and this janlp reads up to {version}; "
            "upgrade janlp"
        )
    with checking(name):
        arrays = dict(_arrays(header["arrays"], body[8 + size :]))
        return Archive(name, saved_version, {**header["metadata"]}, arrays)


def _arrays(listed: Any, data: memoryview) -> Iterator[tuple[str, NDArray[Any]]]:
    position = 0
    for name, dtype, shape in listed:
        if dtype not in _DTYPES or len(shape) > 8:
            raise ValueError(f"{name!s:.40} has a type or a shape that is not allowed")
        if not all(type(length) is int and 0 <= length < 1 << 40 for length in shape):
            raise ValueError(f"{name!s:.40} has an impossible shape")
        size = prod(shape) * np.dtype(dtype).itemsize
        if position + size > len(data):
            raise ValueError(f"{name!s:.40} is larger than the file")
        yield name, np.frombuffer(data[position : position + size], dtype).reshape(shape)
        position += size + -size % _ALIGNMENT
    if position != len(data):
        raise ValueError("its arrays do not fill it")


def _check_header_size(size: int, name: str) -> None:
    if size > HEADER_BYTES:
        raise LimitError(f"{name}: the settings and word lists take more than 100 MB")


@contextmanager
def checking(name: str) -> Iterator[None]:
    """Report a missing key or a wrong type or value as damage to the file `name`."""
    try:
        yield
    except (DictionaryError, LimitError):
        raise
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        if isinstance(error, FileFormatError) and str(error).startswith(name):
            raise
        reason = f"it has no {error}" if isinstance(error, KeyError) else error
        raise FileFormatError(f"{name} is damaged: {reason!s:.300}") from None
