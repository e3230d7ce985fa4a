"""A linear SVM with the squared hinge loss, by coordinate descent on its dual.

Unlike scikit-learn's, it scales features for each class and trains on some rows without a copy of
the matrix, and runs without the GIL.
"""

from typing import Any

import numba
import numpy as np

from janlp.compiling import kernel

_MOST_PASSES = 200


@numba.njit(fastmath=True)
def _dot(values: Any, columns: Any, weights: Any) -> float:
    total = np.float32(0)
    for i in range(len(values)):
        total += values[i] * weights[columns[i]]
    return float(total)


@numba.njit(fastmath=True)
def _squared_length(values: Any, columns: Any, scales: Any) -> float:
    total = np.float32(0)
    for i in range(len(values)):
        total += values[i] * values[i] * scales[columns[i]]
    return float(total)


@numba.njit
def _add(values: Any, columns: Any, scales: Any, step: float, weights: Any) -> None:
    factor = np.float32(step)
    for i in range(len(values)):
        weights[columns[i]] += factor * values[i] * scales[columns[i]]


@kernel
def solve(
    matrix: Any,
    rows: Any,
    signs: Any,
    costs: Any,
    scales: Any,
    tolerance: float,
    seed: int,
) -> tuple[Any, float]:
    """Return the weights and the bias that tell `rows` of sign 1 from those of sign -1.

    `matrix` is the data, unsigned indices and row pointers of a CSR matrix, whose columns count as
    multiplied by the root of `scales`. `tolerance` is for the root mean square of the rows' errors.
    """
    data, indices, pointers = matrix
    weights = np.zeros(len(scales), np.float32)
    bias = 0.0
    lengths = np.full(len(signs), -1.0)
    duals = np.zeros(len(signs))
    order = rows.copy()
    active, state, last_error = len(order), seed, np.inf
    for _ in range(_MOST_PASSES):
        error, squares, moved, place = 0.0, 0.0, 0, 0
        for i in range(active - 1, 0, -1):
            state = (state * 48271 + 11) % 2147483647  # own state: no thread shares it
            other = state % (i + 1)
            order[i], order[other] = order[other], order[i]
        while place < active:
            row = order[place]
            own = slice(pointers[row], pointers[row + 1])
            values, columns = data[own], indices[own]
            ridge = 0.5 / costs[row]
            slope = signs[row] * (_dot(values, columns, weights) + bias) - 1 + ridge * duals[row]
            if duals[row] == 0 and slope > last_error / 4:
                # Far outside the margin: left out until the last pass.
                active -= 1
                order[place], order[active] = order[active], row
                continue
            place += 1
            if duals[row] == 0 and slope >= 0:
                continue
            error = max(error, abs(slope))
            squares += slope * slope
            moved += 1
            if lengths[row] < 0:
                lengths[row] = _squared_length(values, columns, scales)
            step = max(-slope / (lengths[row] + 1 + ridge), -duals[row])
            duals[row] += step
            _add(values, columns, scales, step * signs[row], weights)
            bias += step * signs[row]
        last_error = error
        # The worst row's error would ask for more passes the more rows there are.
        if squares <= moved * tolerance**2:
            if active == len(order):
                break
            active, last_error = len(order), np.inf
    return weights, bias


@kernel
def column_sums(matrix: Any, rows: Any, columns: int, squared: bool) -> Any:
    """Return the sum of some rows, or of their squares."""
    data, indices, pointers = matrix
    sums = np.zeros(columns, np.float32)
    for row in rows:
        own = slice(pointers[row], pointers[row + 1])
        values, places = data[own], indices[own]
        for i in range(len(values)):
            sums[places[i]] += values[i] * values[i] if squared else values[i]
    return sums
