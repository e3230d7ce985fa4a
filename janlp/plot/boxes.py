"""The geometry of labels. A box is a centre and a size, each an array whose last axis is x, y."""

import numpy as np


def overlap(
    centres: np.ndarray, size: np.ndarray, others: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Tell, for a box of `size` at each of `centres`, which of the other boxes it overlaps."""
    reach = (size + sizes) / 2
    across = np.abs(centres[:, None, 0] - others[:, 0]) < reach[:, 0]
    return across & (np.abs(centres[:, None, 1] - others[:, 1]) < reach[:, 1])


def cut(starts: np.ndarray, ends: np.ndarray, centres: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Tell which line segments pass through which boxes. The arguments broadcast."""
    # Axis by axis: NumPy is slow where the last axis has two items.
    dx, dy = (ends[..., 0] - starts[..., 0]) / 2, (ends[..., 1] - starts[..., 1]) / 2
    x, y = centres[..., 0] - (starts[..., 0] + dx), centres[..., 1] - (starts[..., 1] + dy)
    width, height, across, down = sizes[..., 0] / 2, sizes[..., 1] / 2, np.abs(dx), np.abs(dy)
    is_near = (np.abs(x) < width + across) & (np.abs(y) < height + down)
    return is_near & (np.abs(dx * y - dy * x) <= across * height + down * width)


def spiral(count: int) -> np.ndarray:
    """Return points that fill the unit disc evenly, from its centre outward."""
    steps = np.arange(count)
    angles = steps * np.pi * (3 - np.sqrt(5))
    return np.sqrt(steps / count)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def place_labels(
    points: np.ndarray,
    sizes: np.ndarray,
    frame: np.ndarray,
    dot: float,
    reaches: np.ndarray | None = None,
) -> np.ndarray:
    """Return a centre near its point for each label in turn, or NaN where there is no room.

    Labels stay inside `frame`, a width and a height, and clear of each other and of a square of
    side `dot` on every point. `reaches` says how far from its point each centre may be.

    >>> place_labels(np.full((2, 2), 5.0), np.full((2, 2), 8.0), np.full(2, 10.0), 0).tolist()
    [[5.0, 5.0], [nan, nan]]
    """
    centres = np.full_like(points, np.nan)
    sides = np.array([(0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
    around = spiral(400)
    dots = points if dot else points[:0]
    dot_sizes = np.full_like(dots, dot)
    for index in np.flatnonzero(((points >= 0) & (points <= frame)).all(axis=1)):
        point, size = points[index], sizes[index]
        steps = [around[:1], sides * (size + dot) * 0.501, around * (size + 4 * size[1])]
        steps += [] if reaches is None else [around * min(reaches[index], frame.max())]
        spots = point + np.concatenate(steps)
        spots = spots[((spots >= size / 2) & (spots <= frame - size / 2)).all(axis=1)]
        if reaches is not None:
            spots = spots[np.linalg.norm(spots - point, axis=1) <= reaches[index]]
        taken = np.concatenate([centres[:index], dots]), np.concatenate([sizes[:index], dot_sizes])
        free = spots[~overlap(spots, size, *taken).any(axis=1)]
        if len(free):
            centres[index] = free[0]
    return centres
