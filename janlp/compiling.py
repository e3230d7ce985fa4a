"""Compiling with Numba. Importing this module imports Numba, so do it late."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on its first call, to run without the GIL, and keep the code on disk."""
    # Numba's cache ignores this flag, so checked code must neither come from it nor go into it.
    if not numba.config.BOUNDSCHECK:
        try:
            return numba.njit(function, nogil=True, cache=True)
        except RuntimeError:  # Numba found no folder that it can write.
            pass
    return numba.njit(function, nogil=True)
