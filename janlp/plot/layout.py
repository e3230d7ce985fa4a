"""Placing a network's labels so that none overlap. Units are those of a label about 22 high."""

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from janlp.plot.boxes import cut, overlap, spiral
from janlp.plot.communities import Network

_EDGE_LENGTH = 46.0
_LABEL_GAP = np.array([14.0, 12.0])
_STRETCH = np.array([1.45, 1.0])  # Labels are wider than high.
_CUT_COST = 0.35
_AT_REST = 0.1
_CELL = 6.0
_MARGIN_CELLS = 2


def lay_out(
    network: Network, sizes: np.ndarray, *, width: float | None = None, aspect: float = 1.5
) -> tuple[np.ndarray, np.ndarray]:
    """Return each label's centre, with y downward, and the width and height of the whole.

    It is at most `width` wide or, without one, shaped like a frame of that `aspect`.
    """
    distances = _distances(network)
    count, owners = csgraph.connected_components(np.isfinite(distances))
    room = np.inf if width is None else max(width, sizes[:, 0].max())
    is_upright = aspect < 1 if width is None else width < 500
    centres = np.zeros_like(sizes)
    parts = []
    for part in range(count):
        members = (owners == part).nonzero()[0]
        edges = members.searchsorted(network.edges[owners[network.edges[:, 0]] == part])
        own = distances[np.ix_(members, members)]
        spots = _settle(_sketch(own, is_upright), own, sizes[members], edges, room)
        centres[members] = spots - (spots - sizes[members] / 2).min(axis=0)
        parts.append((members, _footprint(centres[members], sizes[members], edges)))
    parts.sort(key=lambda part: -len(part[0]))
    shapes = [shape for _, shape in parts]
    corners = _pack_to_aspect(shapes, aspect) if width is None else _pack(shapes, _cells(room))
    for (members, _), corner in zip(parts, corners, strict=True):
        centres[members] += corner * _CELL
    return centres, (centres + sizes / 2).max(axis=0)


def _distances(network: Network) -> np.ndarray:
    """Return how far apart each two terms should be: more in a crowd, and between communities."""
    sources, targets = network.edges.T
    degrees = np.bincount(network.edges.ravel())
    crowding = np.sqrt(np.maximum(1, (degrees[sources] + degrees[targets]) / 5))
    is_bridge = network.communities[sources] != network.communities[targets]
    lengths = np.zeros((len(degrees), len(degrees)))
    lengths[sources, targets] = _EDGE_LENGTH * crowding * (1 + 0.3 * is_bridge)
    return csgraph.shortest_path(lengths, directed=False)


def _sketch(distances: np.ndarray, is_upright: bool) -> np.ndarray:
    """Place points by stress majorization, from classical scaling, and turn them to fit."""
    count = len(distances)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    # The spiral parts the leaves of one hub, which scaling puts on one spot.
    points = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + spiral(count)
    weights = _weights(distances)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    pull = weights * distances
    for _ in range(100):
        pulls = pull / np.maximum(cdist(points, points), 1e-9)
        earlier, points = points, inverse @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
        if np.abs(points - earlier).max() < _AT_REST:
            break
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    return (points[:, ::-1] if is_upright or count <= 3 else points) * _STRETCH


def _weights(distances: np.ndarray) -> np.ndarray:
    return np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)


def _settle(
    points: np.ndarray, distances: np.ndarray, sizes: np.ndarray, edges: np.ndarray, room: float
) -> np.ndarray:
    """Move one label at a time to its best free spot: near its neighbours, and under no edge."""
    points[:, 0] -= (points[:, 0].min() + points[:, 0].max()) / 2
    points[:, 0] *= min(1, room / (np.ptp(points[:, 0]) + sizes[:, 0].mean()))
    weights, drop = _weights(distances), sizes[:, 1].max() + 2 * _LABEL_GAP[1]
    steps = np.vstack([spiral(90) * _STRETCH * _EDGE_LENGTH, (0, 0)])
    is_placed, padded = np.zeros(len(points), bool), sizes + 6
    turns = []
    for label in np.argsort(-np.bincount(edges.ravel()), kind="stable").tolist():
        is_own = (edges == label).any(axis=1)
        turns.append((label, edges[~is_own].T, edges[is_own].sum(axis=1) - label))
    content = set()  # the labels that found no better spot within a reach
    for reach in (3, 3, 2, 2, 1, 1, 0.5) if len(points) > 2 else (1,):
        for label, other_edges, neighbours in turns:
            if (label, reach) in content:
                continue
            spots, limit = points[label] + steps * reach, (room - sizes[label, 0]) / 2
            spots[-1, 1] = points[:, 1].max() + drop  # the spot below everything is always free
            spots[:, 0] = spots[:, 0].clip(-limit, limit)
            is_placed[label] = False
            others = points[is_placed], sizes[is_placed]
            spots = spots[~overlap(spots, sizes[label] + 2 * _LABEL_GAP, *others).any(axis=1)]
            actual = cdist(spots / _STRETCH, points / _STRETCH)
            costs = (actual - distances[label]) ** 2 @ weights[label]
            cuts = np.zeros(len(spots))
            if other_edges.size:
                starts, ends = points[other_edges]
                cuts += cut(starts, ends, spots[:, None], padded[label]).sum(axis=1)
            if len(points) > 2:
                crossed = cut(spots[:, None, None], points[neighbours, None], points, padded)
                crossed[:, :, label] = crossed[:, np.arange(len(neighbours)), neighbours] = False
                cuts += crossed.sum(axis=(1, 2))
            best = (costs + _CUT_COST * cuts).argmin()
            if not cuts[best] and spots[best].tolist() == points[label].tolist():
                content.add((label, reach))
            points[label] = spots[best]
            is_placed[label] = True
    return points


def _cells(length: float) -> int:
    return int(length / _CELL) + 1 + 2 * _MARGIN_CELLS


def _footprint(centres: np.ndarray, sizes: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return a grid, indexed by x and y, of the cells that a part covers, with a margin."""
    lows, highs = centres - sizes / 2, centres + sizes / 2
    lows = np.concatenate([lows, centres[edges].min(axis=1)])
    highs = np.concatenate([highs, centres[edges].max(axis=1)])
    grid = np.zeros([_cells(length) for length in highs.max(axis=0)])
    for (left, top), (right, bottom) in zip(lows, highs, strict=True):
        grid[int(left / _CELL) : _cells(right), int(top / _CELL) : _cells(bottom)] = 1
    return grid


def _pack(shapes: list[np.ndarray], columns: int) -> np.ndarray:
    """Return a corner for each shape in turn: the highest free one, and the leftmost of those."""
    columns = max(columns, *(len(shape) for shape in shapes))
    taken = np.zeros((columns, sum(shape.shape[1] for shape in shapes)))
    corners, bottom = [], 0
    for shape in shapes:
        wide, high = shape.shape
        area = taken[:, : bottom + high]
        size = [-(-length // 16) * 16 for length in area.shape]  # a prime length is slow
        spectrum = np.fft.rfft2(area, size) * np.fft.rfft2(shape, size).conj()
        clashes = np.fft.irfft2(spectrum, size)[: columns - wide + 1, : bottom + 1]
        y, x = np.argwhere(clashes.T < 0.5)[0]
        taken[x : x + wide, y : y + high] += shape
        corners.append((x, y))
        bottom = max(bottom, y + high)
    return np.array(corners)


def _pack_to_aspect(shapes: list[np.ndarray], aspect: float) -> np.ndarray:
    extents = np.array([shape.shape for shape in shapes])
    least = np.sqrt(sum(shape.sum() for shape in shapes) * aspect)
    tries = [_pack(shapes, int(least * factor)) for factor in (1.05, 1.15, 1.25, 1.4, 1.6)]
    return min(tries, key=lambda corners: ((corners + extents).max(axis=0) / (aspect, 1)).max())
