"""The lattice's files in the cache folder: arrays that every process maps, and so shares.

They hold machine code, and indexes that it follows unchecked. So a file is used only if it is
intact, and if nobody but this user or root can write it or its folder.
"""

import mmap
import os
import stat
import sys
import tempfile
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from janlp.files.cache import chosen_folder

# A file is whole pages. The first holds a checksum, the number of arrays and their sizes in bytes.
_PAGE = 4096
_BYTES_KEPT = 1 << 30
_thread = threading.local()

ANOTHER_BUILDS = 75
"""The exit status of a builder that did not get the right to build."""


class NotCachedError(Exception):
    """Something would have to be built, by a caller that must not wait for that."""


@contextmanager
def without_building() -> Iterator[None]:
    """Let `load` raise `NotCachedError` in this thread, in place of returning None."""
    _thread.refuses = True
    try:
        yield
    finally:
        _thread.refuses = False


def load(name: str) -> list[NDArray[np.uint8]] | None:
    """Return the bytes of the arrays stored as `name`. Writing to them changes no file."""
    for folder in _folders():
        with suppress(OSError, ValueError):
            if _is_safe(folder.lstat(), stat.S_IFDIR) and (arrays := _mapped(folder / name)):
                return arrays
    if getattr(_thread, "refuses", False):
        raise NotCachedError(name)
    return None


def has(name: str) -> bool:
    """Tell whether there is such a file, without reading it."""
    return any(os.access(folder / name, os.R_OK) for folder in _folders())


def store(name: str, arrays: Sequence[NDArray[Any]]) -> list[NDArray[np.uint8]]:
    """Keep `arrays` if that can be done, and return what `load` would."""
    pieces = [np.ascontiguousarray(array).reshape(-1).view(np.uint8) for array in arrays]
    with suppress(OSError):  # A full disk, say, costs only the time to build them again.
        path = writable_folder() / name
        _write(path, pieces)
        _remove_oldest(path)
        return _mapped(path) or pieces
    return pieces


def own_folder() -> Path:
    """Return the lattice's place in the cache folder, which may be one that others can write."""
    return chosen_folder() / "lattice"


def writable_folder() -> Path:
    """Return the folder for new files, made if need be. Raise `OSError` if there is none."""
    for folder in _folders():
        with suppress(OSError):
            folder.parent.mkdir(0o755, parents=True, exist_ok=True)
            folder.mkdir(_mode(0o777), exist_ok=True)
            status = folder.lstat()
            if stat.S_ISDIR(status.st_mode) and _is_own(status):
                if not _is_safe(status, stat.S_IFDIR):
                    folder.chmod(_mode(0o777))
                if os.access(folder, os.W_OK):
                    return folder
    raise PermissionError(f"neither {chosen_folder()} nor a temporary folder can be written")


@contextmanager
def right_to_build(what: str) -> Iterator[int | None]:
    """Yield the descriptor of the folder's lock for `what`, or None while another holds that.

    The system frees it when its holder ends, however that ends. The file itself means nothing.
    """
    from filelock import lock_descriptor, unlock_descriptor

    with ExitStack() as stack:
        descriptor = os.open(writable_folder() / f"{what}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        stack.callback(os.close, descriptor)
        if is_held := lock_descriptor(descriptor, blocking=False):
            stack.callback(unlock_descriptor, descriptor)
        yield descriptor if is_held else None


def checksum(data: Any) -> int:
    """Return a CRC-32 of the sum of each page, which is ten times as quick as one of all bytes."""
    whole = len(data) - len(data) % _PAGE
    sums = np.frombuffer(data, np.uint64, whole // 8).reshape(-1, _PAGE // 8).sum(axis=1)
    return zlib.crc32(data[whole:], zlib.crc32(sums.data))


def _folders() -> Iterator[Path]:
    """Yield the folder in the cache and, if that cannot be written, one that workers can share."""
    folder = own_folder()
    yield folder
    with suppress(OSError):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        status = nearest.lstat() if nearest == folder else nearest.stat()
        may_use = stat.S_ISDIR(status.st_mode) and (nearest != folder or _is_own(status))
        if may_use and os.access(nearest, os.W_OK):
            return
    with suppress(OSError):
        user = "" if sys.platform == "win32" else os.geteuid()  # Windows has a folder for each.
        yield Path(tempfile.gettempdir(), f"janlp-lattice-{user}")


def _is_own(status: os.stat_result) -> bool:
    return sys.platform == "win32" or status.st_uid == os.geteuid()


def _is_safe(status: os.stat_result, kind: int) -> bool:
    is_guarded = (_is_own(status) or status.st_uid == 0) and not status.st_mode & 0o022
    return stat.S_IFMT(status.st_mode) == kind and (is_guarded or sys.platform == "win32")


def _mode(widest: int) -> int:
    """Files are private, but all may read root's: it fills an image's cache for another user."""
    return widest & (0o755 if sys.platform != "win32" and os.geteuid() == 0 else 0o700)


def _signature(path: Path, header: NDArray[np.uint64], pieces: Sequence[Any]) -> int:
    sums = np.array([*header[1:], *map(checksum, pieces)], np.uint64)
    return zlib.crc32(path.name.encode() + sums.tobytes())


def _mapped(path: Path) -> list[NDArray[np.uint8]] | None:
    with path.open("rb") as file:
        if not _is_safe(os.fstat(file.fileno()), stat.S_IFREG):
            return None
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    if sys.platform == "linux":
        with suppress(OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE)  # The search jumps all over the tables.
    data = np.frombuffer(mapping, np.uint8)
    header = np.frombuffer(mapping, np.uint64, _PAGE // 8)
    pieces, start = [], _PAGE
    for size in header[2:][: header[1]].tolist():
        pieces.append(data[start : start + size])
        start += size + -size % _PAGE
    # Reading every page also spares later calls the wait for them.
    return pieces if start == len(data) and header[0] == _signature(path, header, pieces) else None


def _write(path: Path, pieces: Sequence[NDArray[np.uint8]]) -> None:
    header = np.zeros(_PAGE // 8, np.uint64)
    header[1 : 2 + len(pieces)] = len(pieces), *map(len, pieces)
    header[0] = _signature(path, header, pieces)
    # Not `atomic_write`, which would keep the owner and the mode of a file that is not trusted.
    descriptor, draft = tempfile.mkstemp(".tmp", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            for piece in header.view(np.uint8), *pieces:
                file.writelines([piece.data, bytes(-len(piece) % _PAGE)])
            file.flush()
            os.fsync(descriptor)
        Path(draft).chmod(_mode(0o666))
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _remove_oldest(newest: Path) -> None:
    """Each install of a dictionary gets a large file, so keep only those that were used last."""
    with suppress(OSError):  # Another process may be using them, or removing them too.
        paths = sorted(newest.parent.glob("*.bin"), key=lambda path: path.stat().st_atime_ns)
        excess = sum(path.stat().st_size for path in paths) - _BYTES_KEPT
        for path in paths:
            if excess > 0 and path != newest:
                excess -= path.stat().st_size
                path.unlink()
