"""The folder that holds files janlp can rebuild."""

import atexit
import functools
import hashlib
import os
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from janlp import __version__


def cache_folder() -> Path:
    """Return a writable folder for derived files.

    It is ``$JANLP_CACHE_DIR`` or else the user's cache folder, created if need be. Where that
    cannot be written, it is a private temporary folder that lasts as long as this process.
    """
    folder = chosen_folder()
    with suppress(OSError):
        folder.mkdir(0o755, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK | os.X_OK):
            return folder
    return _temporary_folder()


def cache_file(name: str) -> Path:
    """Return where a derived file is, also in a read-only folder, or else where to write it."""
    path = chosen_folder() / name
    return path if os.access(path, os.R_OK) else cache_folder() / name


def chosen_folder() -> Path:
    """Return ``$JANLP_CACHE_DIR`` or else the user's cache folder, which may not exist yet."""
    import platformdirs

    folder = Path(os.environ.get("JANLP_CACHE_DIR") or platformdirs.user_cache_dir("janlp", False))
    try:
        return folder.expanduser().absolute()
    except (OSError, RuntimeError):  # RuntimeError: "~" with no home folder
        return _temporary_folder()


def source_digest(sources: Iterable[Path], *facts: object) -> str:
    """Return a name for what some source files derive from `facts`, which changes with either."""
    digest = hashlib.sha256(ascii(facts).encode())
    for path in sources:
        with suppress(OSError):  # A frozen application has no source files.
            digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


@functools.cache
def package_stamp(*names: str) -> str:
    """Return a name that changes with the code and tables in some of janlp's folders.

    It goes by their sizes and times, as Python's own compiled files do, since reading is slower.
    """
    facts: list[object] = [__version__, unicodedata.unidata_version]
    folders = [str(Path(__file__).parents[1] / name) for name in names]
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as found:
            for each in sorted(found, key=lambda each: each.name):
                if each.name.endswith((".py", ".txt", ".tsv")):
                    facts += each.path, (status := each.stat()).st_size, int(status.st_mtime)
                elif each.name != "__pycache__":
                    folders.append(each.path)
    return source_digest((), facts)


@functools.cache
def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="janlp-"))
    atexit.register(_remove, folder, os.getpid())
    return folder


def _remove(folder: Path, owner: int) -> None:
    # A forked child inherits the exit handler, while its parent still needs the folder.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
