"""The janlp command's process."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000
_OUTPUT_BUFFER_BYTES = 1 << 16


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if arguments is None:
        _own_process()
    from janlp.cli.commands import run
    from janlp.cli.masking import new_masking

    with new_masking():
        return run(arguments)


def _own_process() -> None:
    """Set up, ahead of the imports, what only a process that is just the command may change."""
    if sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv).isascii():
        # In such a locale, a Japanese argument does not arrive as text.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Modules and dictionary entries are many objects and never garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or else Python looks through them all on its way out
    # NumPy's idle threads would spin for 2**28 cycles from the start, on cores that we need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    if sys.stdout is sys.__stdout__ and sys.stdout and not sys.stdout.isatty():
        # Each write hands the GIL to a worker, and under PYTHONUNBUFFERED every line is one.
        # It is flushed before each wait for input.
        sys.stdout = os.fdopen(1, "w", _OUTPUT_BUFFER_BYTES, "utf-8", closefd=False)
