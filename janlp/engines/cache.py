"""The folder that holds files janlp can rebuild."""

import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path


def cache_folder() -> Path:
    """Return a writable folder for derived files.

    It is ``$JANLP_CACHE_DIR`` or else the user's cache folder, created if need be. Where that
    cannot be written, it is a private temporary folder that lasts as long as this process.
    """
    import platformdirs

    folder = Path(os.environ.get("JANLP_CACHE_DIR") or platformdirs.user_cache_dir("janlp", False))
    try:
        folder = folder.expanduser().absolute()
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # RuntimeError: "~" with no home folder
        return _temporary_folder()
    return folder if os.access(folder, os.W_OK | os.X_OK) else _temporary_folder()


@functools.cache
def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="janlp-"))
    atexit.register(_remove, folder, os.getpid())
    return folder


def _remove(folder: Path, owner: int) -> None:
    # A forked child inherits the exit handler, while its parent still needs the folder.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
