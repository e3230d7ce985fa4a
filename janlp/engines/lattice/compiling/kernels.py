"""Calling compiled code: its arguments, and its place in the cache."""

import ctypes
import functools
import os
import struct
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from janlp import __version__
from janlp.engines.lattice import cache
from janlp.engines.lattice.compiling.target import ENTRY, Item, Types, host, target_machine
from janlp.files.cache import source_digest

# It takes a pointer, a C int and a pointer. With those declared, a call would take twice as long.
_Function = ctypes.CFUNCTYPE(ctypes.c_int64)
_start_of = (ctypes.c_byte * 0).from_buffer


class Kernel:
    """A `kernel_part` that Python calls. It runs without the GIL, and returns an integer.

    Its first argument is an array of under 2 ** 31 integers of 32 bits, and the others are numbers,
    arrays and tuples of those.

    It is compiled anew when its module changes, or one anywhere under `folder`.
    """

    def __init__(self, module: str, name: str, folder: Path | None = None) -> None:
        self._source = module, name, folder

    def __call__(self, first: Any, *others: Any) -> int:
        """Call it once, with a copy of `first`."""
        return self.bound(*others)(bytearray(np.ascontiguousarray(first, np.int32).data))

    def bound(self, *others: Any) -> Callable[[bytearray], int]:
        """Return a quick way to call it with any first argument, which it may write into."""
        words = bytearray()
        function = _load(*self._source, describe(others, words))
        frame = bytes(words)

        def call(first: bytearray, _kept_alive: Any = others) -> int:
            return function(_start_of(first), len(first) >> 2, frame)

        return call


@functools.cache
def _load(module: str, name: str, folder: Path | None, types: Types) -> Any:
    sources = [Path(getattr(find_spec(module), "origin", "")), *Path(__file__).parent.glob("*.py")]
    sources += folder.rglob("*.py") if folder else []
    facts = module, name, types, __version__, llvmlite.__version__, host()
    key = source_digest(sorted(sources), facts, os.environ.get("NUMBA_BOUNDSCHECK"))
    if not (stored := cache.load(f"code-{key}.bin")):
        from janlp.engines.lattice.compiling import lowering

        with lowering.enabled():
            callback = lowering.compile_callback(getattr(import_module(module), name), types)
        if not (code := lowering.object_code(callback)):
            return _Function(callback.address)
        stored = cache.store(f"code-{key}.bin", [np.frombuffer(code, np.uint8)])
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(stored[0].tobytes()))
    engine.finalize_object()
    function = _Function(engine.get_function_address(ENTRY))
    engine.detach()  # The code stays for as long as any thread may run it.
    return function


def describe(value: Any, frame: bytearray) -> Types:
    """Add a number, an array or a tuple of those to `frame`, and return its types.

    An array takes its address and its shape, so the caller must keep it alive.
    """
    if isinstance(value, tuple):
        return tuple([describe(member, frame) for member in value])
    if not isinstance(value, np.ndarray):
        is_float = isinstance(value, float | np.floating)
        frame += struct.pack("d" if is_float else "q", value)
        return Item("float64" if is_float else "int64", 0)
    if not (value.flags.c_contiguous and value.dtype.isnative and value.ndim):
        raise TypeError("compiled code takes contiguous arrays in this machine's byte order")
    frame += struct.pack(f"Q{value.ndim}q", value.ctypes.data, *value.shape)
    return Item(value.dtype.str, value.ndim)
