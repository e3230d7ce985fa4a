"""The folder of a search index, as files: whose it is, who may read it, and whether it is whole."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from janlp.errors import ArgumentError, FileFormatError
from janlp.files.atomic import atomic_write

KIND, VERSION = "search index", 2
MARKER, COMMIT = "janlp.json", "meta.json"

_PARTS = ("store", "term", "idx", "pos", "fast", "fieldnorm")
_BLOCK_BYTES = 1 << 18


def is_index(path: str | os.PathLike[str]) -> bool:
    """Tell whether `path` is the folder of a search index."""
    return Path(path, MARKER).is_file()


def claim(folder: Path) -> None:
    """Make `folder` an index, unless it is one. Nothing is written among other people's files."""
    if not is_index(folder):
        if folder.is_file() or any(not each.name.startswith(".") for each in folder.glob("*")):
            raise ArgumentError(
                f"{folder} is not a search index; name an index, or a new or empty folder"
            )
        folder.mkdir(parents=True, exist_ok=True)
        mark(folder)
    try:
        marker = json.loads((folder / MARKER).read_bytes())
        is_newer = marker["version"] > VERSION
        is_whole = marker["kind"] == KIND
    except (ValueError, KeyError, TypeError):
        is_newer = is_whole = False
    if is_newer:
        raise FileFormatError(
            f"the index {folder} has format version {marker['version']}, and this janlp reads up "
            f"to {VERSION}; upgrade janlp"
        )
    # Without its list of files, tantivy would start anew and delete the texts.
    if not is_whole or (any(folder.glob("*.store")) and not (folder / COMMIT).exists()):
        raise ValueError(f"{MARKER} or {COMMIT} is lost")


def mark(folder: Path) -> None:
    with atomic_write(folder / MARKER) as file:
        file.write(json.dumps({"kind": KIND, "version": VERSION}).encode())


def take_fields(folder: Path, model: Path) -> None:
    """Give the index in `folder` the fields of that in `model`, which has its own and more.

    tantivy has no call for this. Its files name a field by its number, so they stay readable, and
    they are written anew before any search. A process may die after either step.
    """
    listed, wanted = (json.loads((each / COMMIT).read_bytes()) for each in (folder, model))
    mark(folder)
    with atomic_write(folder / COMMIT) as file:
        file.write(json.dumps(listed | {"schema": wanted["schema"]}).encode())


def share(folder: Path) -> None:
    """tantivy keeps its lists of files private. Let whoever can read the rest read them too."""
    for name in (COMMIT, ".managed.json"):
        with suppress(OSError):  # Some file systems have no modes.
            shutil.copymode(folder / MARKER, folder / name)


def check_sums(folder: Path) -> None:
    """Raise if a file has changed. tantivy writes checksums, but reads a damaged text unawares."""
    try:
        names = list(_files_of(json.loads((folder / COMMIT).read_bytes())["segments"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{COMMIT} is not a list of its files") from None
    for path in map(folder.joinpath, names):
        with suppress(FileNotFoundError):  # A writer has merged it, or tantivy will tell.
            if _is_changed(path, path.stat().st_mtime_ns):
                raise ValueError(f"{path.name} does not match its checksum")


def _files_of(segments: list[dict[str, Any]]) -> Iterator[str]:
    for segment in segments:
        deletes = [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
        for part in (*_PARTS, *deletes):
            yield f"{segment['segment_id'].replace('-', '')}.{part}"


@lru_cache(maxsize=4096)
def _is_changed(path: Path, _time: int) -> bool:
    """A file ends in JSON with the CRC of all before it, the JSON's length, and a magic number."""
    with path.open("rb") as file:
        try:
            file.seek(-8, os.SEEK_END)
            length = int.from_bytes(file.read(4), "little")
            size = file.seek(-8 - length, os.SEEK_END)
            written = json.loads(file.read(length))["crc"]
        except (OSError, ValueError, KeyError, TypeError):
            return True
        crc = file.seek(0)
        for start in range(0, size, _BLOCK_BYTES):
            crc = zlib.crc32(file.read(min(_BLOCK_BYTES, size - start)), crc)
    return crc != written


def drop_inherited_locks(folder: Path) -> None:
    """Close, in a forked child, its copies of tantivy's locks: they would last as long as it."""
    locks = [path.stat() for path in folder.glob(".tantivy-*.lock")]
    for descriptor in (int(path.name) for path in Path("/dev/fd").iterdir()):
        with suppress(OSError):  # The listing's own descriptor is closed by now.
            if any(os.path.samestat(os.fstat(descriptor), lock) for lock in locks):
                os.close(descriptor)
