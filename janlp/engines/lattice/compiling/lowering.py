"""From a Python function to object code. Importing this module imports Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, count
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import extending
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from janlp.engines.lattice.compiling.target import ENTRY, Item, Types, target_machine

_numba: Any = numba  # Its type hints leave out some of the settings used here.
# Callers leave out the first argument of an intrinsic, which its type hints do not know.
intrinsic: Any = extending.intrinsic
# With no arrays of its own to free and no errors to raise, code needs none of Numba's run time.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel_part(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile a function for a `Kernel`. It must make no array and raise no error."""
    if function is None:
        return partial(kernel_part, **options)
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return _numba.njit(function, **_OPTIONS, **options)


@contextmanager
def enabled() -> Iterator[None]:
    """Compile in spite of NUMBA_DISABLE_JIT, which people set to debug their own code."""
    setting, _numba.config.DISABLE_JIT = _numba.config.DISABLE_JIT, False
    try:
        yield
    finally:
        _numba.config.DISABLE_JIT = setting


def compile_callback(function: Any, types: Types) -> Any:
    """Return a C function that calls `function` with a buffer, and the arguments in a frame."""

    @intrinsic
    def arguments(_: Any, start: Any, size: Any, frame: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            first = builder.ptrtoint(given[0], given[1].type), given[1]
            others = (builder.load(cgutils.gep(builder, given[2], at)) for at in count())
            return _read(context, builder, signature.return_type, chain(first, others))

        return _numba_type((Item("int32", 1), *types))(start, size, frame), generate

    def callback(start: Any, size: int, frame: Any) -> int:
        return function(*arguments(start, np.int64(size), frame))

    pointer, int64 = _numba.types.CPointer, _numba.int64
    signature = int64(pointer(_numba.int32), _numba.int32, pointer(int64))
    return _numba.cfunc(signature, **_OPTIONS)(callback)


def object_code(callback: Any) -> bytes | None:
    """Return the callback's code, unless it needs Numba's run time, as it does to check bounds."""
    module = llvm.parse_assembly(callback.inspect_llvm())
    for symbol in *module.functions, *module.global_variables:
        if symbol.name == callback.native_name:
            symbol.name = ENTRY
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    # Once all else is private, LLVM sees that no error is raised, and drops what would report one.
    machine = target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(1))
    builder.getModulePassManager().run(module, builder)
    for symbol in *module.functions, *module.global_variables:
        if symbol.is_declaration and not symbol.name.startswith("llvm."):
            return None
    return machine.emit_object(module)


def _numba_type(types: Types) -> Any:
    if not isinstance(types, Item):
        return _numba.types.Tuple(list(map(_numba_type, types)))
    number = _numba.from_dtype(np.dtype(types.dtype))
    return _numba.types.Array(number, types.dimensions, "C") if types.dimensions else number


def _read(context: Any, builder: Any, wanted: Any, words: Iterator[Any]) -> Any:
    """Emit the code that reads what `kernels.describe` wrote."""
    if isinstance(wanted, _numba.types.BaseTuple):
        members = [_read(context, builder, member, words) for member in wanted]
        return context.make_tuple(builder, wanted, members)
    if not isinstance(wanted, _numba.types.Array):
        return builder.bitcast(next(words), context.get_value_type(wanted))
    array = context.make_array(wanted)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(wanted.ndim)]
    strides = [shape[0].type(context.get_abi_sizeof(context.get_data_type(wanted.dtype)))]
    for size in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], size))
    populate_array(array, data, shape, strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()
