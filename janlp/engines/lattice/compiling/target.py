"""What compiled code is made for: the types of its arguments, and this machine's processor."""

import os
from contextlib import suppress
from typing import Any, NamedTuple

import llvmlite.binding as llvm

ENTRY = "janlp_kernel"
"""The one name that a piece of compiled code exports."""


class Item(NamedTuple):
    """The type of an array, or with no dimensions, of a number."""

    dtype: str
    dimensions: int


Types = Item | tuple["Types", ...]


def host() -> tuple[str, str, str]:
    """Return the system, the processor and its instruction sets."""
    # Numba's ways to compile for another processor, or for a virtual one that misreports itself.
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell on every system.
        found = llvm.get_host_cpu_features()
        if not _may_use_avx(name):
            found.update({feature: False for feature in found if feature.startswith("avx")})
        features = found.flatten()
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else features)
    return llvm.get_process_triple(), name, features


def _may_use_avx(processor: str) -> bool:
    """Decide as Numba does, which takes too long to import for the question."""
    with suppress(KeyError, ValueError):
        return bool(int(os.environ["NUMBA_ENABLE_AVX"]))
    return processor not in ("corei7-avx", "core-avx-i", "sandybridge", "ivybridge", "nocona")


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = host()
    target = llvm.Target.from_triple(triple)
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(cpu, features, opt=3, reloc=reloc, jit=True)
