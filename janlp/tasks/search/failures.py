"""tantivy's failures as janlp's errors. It raises ValueError for all, so their words must tell."""

import re
from pathlib import Path

from janlp.errors import FileFormatError, IndexBusyError, JanlpError, StorageError

_NEWER = "Incompatible|Unsupported|index format|schema does not match"
_REASON = r'(?<=message: ")[^"]+|[A-Z][\w /-]+(?= \(os error)'
_DENIED = "Lock|Permission ?[Dd]enied|Read-?[Oo]nly"


class DeniedError(StorageError, PermissionError):
    """This user may not read, or may not write, the folder."""


class Failures:
    """A context that words a failure in it as one of the index in `path`, while it is `done`.

    No code of the caller's, such as a generator of texts, may run in it.
    """

    def __init__(self, path: Path | None, done: str) -> None:
        self._index = f"the index {path or 'in memory'}"
        self._done = done

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        # A panic of Rust's is no Exception, and its class cannot be imported.
        is_failure = isinstance(error, ValueError | OSError) or _is_panic(error)
        if error is not None and is_failure and not isinstance(error, JanlpError):
            raise self._worded(error) from error

    def _worded(self, error: BaseException) -> JanlpError:
        cause = f"{error!s:.300}"
        if "LockBusy" in cause:
            return IndexBusyError(
                f"another writer is changing {self._index}, which takes one at a time; "
                "try again when it has finished"
            )
        if re.search(_NEWER, cause):
            return FileFormatError(
                f"{self._index} has a format that this version cannot read; upgrade janlp and "
                f"tantivy ({cause})"
            )
        if system := re.search(r"(?:code: |os error |Errno |WinError )(\d+)", str(error)):
            is_denied = isinstance(error, PermissionError) or re.search(_DENIED, cause)
            said = re.search(_REASON, str(error))
            failure = (DeniedError if is_denied else StorageError)(
                f"{self._index} cannot be {self._done}: {said[0] if said else cause}"
            )
            failure.errno = int(system[1])
            return failure
        return FileFormatError(
            f"{self._index} is damaged; restore a copy, or build it in a new folder ({cause})"
        )


def _is_panic(error: object) -> bool:
    return type(error).__name__ == "PanicException"
