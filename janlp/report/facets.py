"""The ways to divide a report's texts: by an attribute, by period and by cluster."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from janlp.features.ranking import best
from janlp.report.group_names import rating_order, shortened

SHOWN_GROUPS = 30
SMALL_BASE = 30
"""Shares of fewer texts are marked, as researchers' tables do."""
_LONGEST_NAME = 60


class Facet:
    """`members` is texts by the groups that have the `names`. A text may be in several, or none."""

    def __init__(self, title: str, names: list[str], members: csr_array) -> None:
        self.title, self.names, self.members = title, names, members
        self.sizes: np.ndarray = members.sum(axis=0)
        self.choices: np.ndarray = np.diff(members.indptr)
        """In how many groups each text is."""
        self.base = int(np.count_nonzero(self.choices))
        """How many texts are in any."""

    @classmethod
    def of(cls, title: str, names: list[str], codes: np.ndarray) -> "Facet":
        """Return the facet in which each text is in the one group at its code, or none for -1."""
        rows = np.flatnonzero(codes >= 0)
        cells = np.ones(len(rows), np.int64), (rows, codes[rows])
        return cls(title, names, csr_array(cells, (len(codes), len(names))))

    def in_rating_order(self) -> "Facet":
        order = rating_order(self.names)
        members = self.members[:, order].sorted_indices()
        return Facet(self.title, [self.names[place] for place in order], members)

    @cached_property
    def labels(self) -> list[str]:
        """The names, cut to fit the page."""
        return shortened(self.names, _LONGEST_NAME)

    def largest(self, most: int = SHOWN_GROUPS) -> list[int]:
        """Return the places of the largest groups, in order."""
        return list(map(int, np.sort(best(self.sizes, most))))

    @property
    def is_multiple(self) -> bool:
        return bool(self.choices.max(initial=0) > 1)

    def count(self, marks: Any) -> np.ndarray:
        """Return, as its columns by the groups, the texts that the matrix `marks` has."""
        return (marks.T @ self.members).toarray()

    def only(self, is_kept: np.ndarray) -> "Facet":
        """Return the facet in which the other texts have no group."""
        members = csr_array(self.members.multiply(is_kept[:, None]))
        members.eliminate_zeros()
        return Facet(self.title, self.names, members)

    def answers(self) -> tuple[list[list[int]], np.ndarray]:
        """Return the different sets of groups that texts are in, and each text's place in those."""
        lots = np.random.default_rng(0).integers(2**63, size=len(self.names))
        _, firsts, places = np.unique(self.members @ lots, return_index=True, return_inverse=True)
        return [self.groups_of(row) for row in firsts], places

    def groups_of(self, row: int) -> list[int]:
        return self.members.indices[slice(*self.members.indptr[row : row + 2])].tolist()
