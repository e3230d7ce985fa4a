"""A text-by-term matrix and its vocabulary, as files that other programs read."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from janlp.errors import ArgumentError
from janlp.files import atomic_write, write_lines

_SUFFIXES = (".npz", ".mtx")


def vocabulary_path(matrix_path: str | os.PathLike[str]) -> Path:
    """Check a matrix's name, and return that of the vocabulary beside it."""
    path = Path(matrix_path)
    if path.suffix.lower() not in _SUFFIXES:
        raise ArgumentError(f"{path} must end in .npz (SciPy) or .mtx (Matrix Market)")
    return path.with_suffix(".vocabulary.txt")


def write_matrix(path: str | os.PathLike[str], matrix: Any, terms: Iterable[str]) -> None:
    """Write the matrix, and beside it the term of each column, one a line."""
    from scipy import io, sparse

    beside = vocabulary_path(path)
    with atomic_write(path) as file:
        if Path(path).suffix.lower() == ".npz":
            # Packing would take longer than analyzing did.
            sparse.save_npz(file, matrix, compressed=False)
        else:
            io.mmwrite(file, matrix, symmetry="general")
        # Neither file is replaced until both have fitted on the disk.
        file.flush()
        write_lines(beside, terms)
