"""When the lattice takes over from an engine: at once if it is in the cache, or else once built.

It is only ever a speed-up. A process of its own builds it, so no call waits for that, and whatever
goes wrong leaves the engine at work. One process at a time builds in a cache folder.
The columns of the dictionary's words take longer and gain less, so they come afterwards.
"""

import atexit
import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from janlp.engines.lattice import cache
from janlp.engines.table import LOCK
from janlp.files.cache import chosen_folder

if TYPE_CHECKING:
    from subprocess import Popen

    from janlp.engines.lattice.parser import Parser

# A process that reads less than this has no use for the lattice, and starts no builder.
CHARACTERS_BEFORE_BUILDING = 10_000
CHARACTERS_BEFORE_COLUMNS = 200_000
_SECONDS_BETWEEN_LOOKS = 0.25
_has_warned = False


class _NoBuilderError(Exception):
    """No other process can build for this one, though it might do so itself."""


class Takeover:
    """Gets an engine its parser.

    `open_parser` loads it, building what the cache lacks, or returns None if this engine can have
    none. `job` is what `builder` needs in order to do the same.
    """

    def __init__(self, open_parser: Callable[[], "Parser | None"], job: Sequence[str]) -> None:
        self._open, self._job = open_parser, job
        self.parser: Parser | None = None
        self.is_over = False
        """Whether `parser` is final."""
        self._characters = 0
        self._next_look: float | None = None
        self._builders: dict[int, Popen[bytes]] = {}  # by parent: a forked process has none

    def advance(self, characters: int) -> None:
        """Note some work for the engine, and take the next step if one is due. It never waits."""
        self._characters += characters
        may_build = self._characters >= CHARACTERS_BEFORE_BUILDING
        if self._next_look is None or (may_build and time.monotonic() >= self._next_look):
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            with self._or_give_up():
                self._look(urgent=False) if may_build else self._load()

    def finish(self) -> None:
        """Wait until the parser is loaded, or cannot be."""
        with self._or_give_up():
            with suppress(_NoBuilderError):
                while not self._look(urgent=True):
                    time.sleep(_SECONDS_BETWEEN_LOOKS)
            self.insist()

    def wants_columns(self, characters: int) -> bool:
        """Note some work for the parser, and tell whether to note more. It never waits."""
        if not (self.parser and self.parser.stored) or self.parser.stored.has_columns:
            return False
        self._characters += characters
        if self._characters < CHARACTERS_BEFORE_COLUMNS:
            return True
        with suppress(OSError):
            self._start("columns", urgent=False)
        return False

    def finish_columns(self) -> None:
        """Wait until the cache has the columns, or cannot have them."""
        if not (stored := self.parser and self.parser.stored):
            return
        with suppress(OSError):
            while not stored.has_columns:
                builder = self._start("columns", urgent=True)
                time.sleep(_SECONDS_BETWEEN_LOOKS)
                reason = builder and builder.communicate()[0].decode(errors="replace")
                stored.look_again()
                if reason:
                    message = f"janlp could not store its dictionary's words in the cache: {reason}"
                    warnings.warn(message, RuntimeWarning, stacklevel=1)
                if builder and builder.returncode != cache.ANOTHER_BUILDS:
                    return

    def insist(self) -> None:
        """Load the parser, building it in this process if need be. Errors are the caller's."""
        with LOCK:
            if not self.is_over:
                import llvmlite.binding as llvm

                # Where no memory may be made executable, running the code would end the process.
                llvm.check_jit_execution()
                self.parser, self.is_over = self._open(), True

    def _load(self) -> bool:
        with suppress(cache.NotCachedError), cache.without_building():
            self.insist()
        return self.is_over

    def _look(self, *, urgent: bool) -> bool:
        """Load the parser, or see to it that it is being built. Return `is_over`."""
        with LOCK:
            builder = self._builders.get(os.getpid())
            if builder and builder.poll() is None:
                return False
            if builder and builder.returncode == cache.ANOTHER_BUILDS:
                _let_go(self._builders.pop(os.getpid()))
                builder = None
            if self._load():
                return True
            if builder and builder.returncode:
                reason = builder.stdout and builder.stdout.read().decode(errors="replace")
                raise RuntimeError(reason or f"building it ended with code {builder.returncode}")
            if builder:
                raise _NoBuilderError("it cannot be kept in the cache")
            try:
                if builder := self._start("lattice", urgent=urgent):
                    self._builders[os.getpid()] = builder
            except OSError as error:
                raise _NoBuilderError(error) from error
            return False

    def _start(self, what: str, *, urgent: bool) -> "Popen[bytes] | None":
        """Start a builder, unless another has the right to build that."""
        with LOCK, cache.right_to_build(what) as right:  # so that no fork inherits the right
            is_free = right is not None
        # The builder takes the right itself: Windows lets none be handed on.
        return _start_builder([what, *self._job], urgent) if is_free else None

    @contextmanager
    def _or_give_up(self) -> Iterator[None]:
        try:
            yield
        except _NoBuilderError as error:
            self._next_look = math.inf
            _warn(f"{error}. janlp.warm_up() builds it for this process")
        except Exception as error:
            self.is_over = True
            _warn(str(error) or type(error).__name__)


def _warn(reason: str) -> None:
    global _has_warned
    if not _has_warned:
        _has_warned = True
        warnings.warn(
            "janlp goes on without its compiled lattice, with the same results but more slowly "
            f"(JANLP_BACKEND=engine skips it without a warning): {reason}",
            RuntimeWarning,
            stacklevel=1,
        )


def _start_builder(job: Sequence[str], urgent: bool) -> "Popen[bytes]":
    """Start `builder`. It holds none of our streams, so nothing that waits for us waits for it."""
    import subprocess

    paths = [str(Path(path).absolute()) for path in sys.path]
    settings = {"PYTHONPATH": os.pathsep.join(paths), "JANLP_CACHE_DIR": str(chosen_folder())}
    builder = subprocess.Popen(
        [_interpreter(), "-P", "-m", "janlp.builder", str(int(urgent)), *job],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(sys.prefix).anchor,
        env=os.environ | settings,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    atexit.register(_let_go, builder)
    return builder


def _interpreter() -> str:
    """Return Python's program. In uWSGI or a frozen application, `sys.executable` is another."""
    if not getattr(sys, "frozen", False):
        for path in Path(sys.executable or ""), Path(sys.exec_prefix, "bin", "python3"):
            if path.name.lower().startswith("python") and path.exists():
                return str(path)
    raise FileNotFoundError("there is no Python program to build it with")


def _let_go(builder: "Popen[bytes]") -> None:
    """Leave a builder to finish by itself, without `Popen`'s warning that it still runs."""
    builder.returncode = builder.poll() or 0
    if builder.stdout:
        builder.stdout.close()
