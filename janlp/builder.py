"""The program that fills the cache for one dictionary, and ends. `lattice.takeover` starts it.

    python -m janlp.builder URGENT lattice|columns ENGINE NAME FILE [USER_DICTIONARY ...]

Unless URGENT is 1, it gives way to other programs.
It ends at once if another is at the same work in the cache folder. If it fails, it prints why.
"""

import gc
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from janlp.engines.lattice import cache


def main(urgent: str, what: str, *job: str) -> None:
    with cache.right_to_build(what) as right:
        if right is None:
            sys.exit(cache.ANOTHER_BUILDS)
        if sys.platform != "win32":
            os.nice(0 if int(urgent) else 10)
            threading.Thread(target=_end_with_the_folder, args=[os.dup(right)], daemon=True).start()
        with suppress(OSError):  # Where memory runs out, Linux is to end this and no application.
            Path("/proc/self/oom_score_adj").write_text("1000")
        _build_lattice(*job) if what == "lattice" else _build_columns(*job[:3])


def _build_columns(engine: str, name: str, file: str) -> None:
    from janlp.columns import store_columns
    from janlp.tokenizer import Tokenizer

    gc.disable()  # It makes a million entries, and no garbage.
    os.environ["JANLP_BACKEND"] = "lattice"
    path = Path(file).parent if engine == "mecab" else file
    store_columns(Tokenizer(engine, dictionary=name or path))


def _build_lattice(engine: str, name: str, file: str, *user_dictionaries: str) -> None:
    from janlp.engines.dictionaries import Dictionary
    from janlp.engines.mecab.engine import MecabEngine
    from janlp.engines.sudachi.engine import SudachiEngine

    for draft in cache.writable_folder().glob("*.tmp"):  # of a builder that was killed
        if draft.stat().st_mtime < time.time() - 60:
            draft.unlink()
    users = [path for path in map(Path, user_dictionaries) if path.exists()]
    dictionary = Dictionary(engine, name or None, Path(file))
    if engine == "mecab":
        MecabEngine(dictionary, "engine", users).open_lattice()
    else:
        SudachiEngine(dictionary, "C", "engine", users).open_lattice()


def _end_with_the_folder(lock: int) -> None:
    """Nobody wants the result once the cache folder is deleted, as a test's or a job's is."""
    while os.fstat(lock).st_nlink:
        time.sleep(0.1)
    os._exit(0)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        sys.stdout.buffer.write(f"{type(error).__name__}: {error}"[:500].encode(errors="replace"))
        sys.exit(1)
