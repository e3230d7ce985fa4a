"""Compiling with Numba. Importing this module imports Numba, so do it late."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numba

_numba: Any = numba  # Its type hints leave out some of the settings used here.


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on its first call, to run without the GIL, and keep the code on disk."""
    # Numba's cache ignores this flag, so checked code must neither come from it nor go into it.
    if not _numba.config.BOUNDSCHECK:
        with suppress(RuntimeError):  # Numba found no folder that it can write.
            return numba.njit(function, nogil=True, cache=True)
    return numba.njit(function, nogil=True)


def kernel_using(*modules: ModuleType) -> Callable[[Callable[..., Any]], Any]:
    """Like `kernel`, for a function that takes constants or code from other modules.

    Numba renews cached code only when the function's own file changes. It names the cache files
    after the function, so a name that follows the other modules renews it for those too.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{source_digest(modules)}"
        return kernel(function)

    return decorate


def kernel_part(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, and that makes no array.

    It then need not count references to its arrays, which takes an atomic operation each time.
    """
    return _numba.njit(
        function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True
    )


def compiled_for(function: Any, *examples: Any) -> Callable[..., Any]:
    """Return a kernel's code for the types of these arguments. It must get no other types."""
    if _numba.config.DISABLE_JIT:
        return function
    return function.compile(tuple(map(_numba.typeof, examples)))


def source_digest(modules: Sequence[ModuleType]) -> str:
    """Return a short text that changes whenever one of `modules` does."""
    digest = hashlib.sha256()
    for module in modules:
        with suppress(OSError):  # A frozen application has no source files.
            digest.update(Path(module.__file__ or "").read_bytes())
    return digest.hexdigest()[:12]
