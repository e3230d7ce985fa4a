"""Which text has which term or code: what cross-tabs, trends and correspondence count.

>>> mentions = mentions_in(["猫と猫と犬", "猫", None])
>>> mentions.names.tolist(), mentions.count_by(np.array([0, 1, -1]), 2).tolist()
(['猫', '犬'], [[1, 1], [1, 0]])
"""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError, LimitError
from janlp.features.arguments import check_count
from janlp.features.ranking import best
from janlp.tasks.mining.analysis import Analysis, analyze
from janlp.tasks.mining.coded_tables import as_table, read_codes
from janlp.tasks.mining.groups import blank_flags
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_texts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_CELLS = 10_000_000


class Mentions(NamedTuple):
    """Text `rows[i]` has the term or code `names[columns[i]]`. No pair is listed twice."""

    names: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    is_blank: np.ndarray
    unanswered: "Mentions | None" = None
    """The pairs that have no value though their row has others, as in codes of two questions."""

    def count_by(self, parts: np.ndarray, count: int) -> np.ndarray:
        """Return names by parts: the texts that have each. A text whose part is -1 is left out."""
        cells, own = self._cells(count), parts[self.rows]
        places = (self.columns * count + own)[own >= 0]
        return np.bincount(places, minlength=cells).reshape(len(self.names), count)

    def count_in(self, members: "csr_array") -> np.ndarray:
        """Like `count_by`, for texts by groups as from `memberships`."""
        from scipy.sparse import csr_array

        self._cells(members.shape[1])
        ones, shape = np.ones(len(self.rows), np.int64), (len(self.names), len(self.is_blank))
        return (csr_array((ones, (self.columns, self.rows)), shape) @ members).toarray()

    def _cells(self, count: int) -> int:
        if (cells := len(self.names) * count) > MAX_CELLS:
            raise LimitError(
                f"{len(self.names):,} terms or codes in {count:,} groups or periods make more than "
                f"{MAX_CELLS:,} rows; lower k, or take larger groups or periods"
            )
        return cells

    def totals_by(self, parts: np.ndarray, count: int) -> np.ndarray:
        """Return names by parts: the texts of which `count_by` is a share."""
        totals = np.tile(np.bincount(parts[parts >= 0], minlength=count), (len(self.names), 1))
        return totals - self.unanswered.count_by(parts, count) if self.unanswered else totals


def mentions_in(
    texts_or_codes: Any,
    size: int | None = None,
    *,
    k: int | None = None,
    terms: Iterable[str] | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> Mentions:
    """Return all the codes of a table, the first `k` themes of `size` texts or, of texts, `terms`
    or else the `k` that most texts use."""
    check_count("k", k, optional=True)
    if (table := as_table(texts_or_codes)) is not None:
        if terms is not None or analyzer is not None:
            raise ArgumentError("terms and analyzer are for texts, and have no effect on codes")
        if size is not None and {"theme", "kind", "texts", "share", "rows"} <= {*table}:
            return _of_themes(table.iloc[:k], size)
        return _of_codes(table)
    analysis = analyze(texts_or_codes, analyzer, n_jobs)
    if terms is None:
        chosen = best(analysis.text_counts, k)
        names = analysis.terms[chosen]
    else:
        names, chosen = _looked_up(analysis, as_texts(terms, "terms"))
    places = np.full(len(analysis.terms) + 1, -1)  # The last is for terms that no text uses.
    places[chosen] = np.arange(len(chosen))
    _, used, bounds = analysis.cells
    rows, columns = np.arange(len(analysis)).repeat(np.diff(bounds)), places[used]
    return Mentions(names, rows[columns >= 0], columns[columns >= 0], blank_flags(analysis))


def _looked_up(analysis: Analysis, terms: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the different `terms` as they were given, and their numbers or -1."""
    numbers = analysis.numbers
    given: dict[str, str] = {}
    for term in terms:
        key, read = analysis.key(analysis.analyzer.spell(term)), analysis.analyzer(term)
        if key not in numbers and len(read) == 1:
            key = analysis.key(read[0])
        if key not in numbers:
            warnings.warn(
                f"no text has the term {term!r:.60}; a coding rule would also find a phrase, "
                "a stop word or a part of a compound",
                stacklevel=4,
            )
        given.setdefault(key, term)
    chosen = np.array([numbers.get(key, -1) for key in given], np.int64)
    return np.array(list(given.values()), object), chosen


def _of_themes(themes: pd.DataFrame, size: int) -> Mentions:
    if not all(map(pd.api.types.is_list_like, themes["rows"])):
        raise ArgumentError("the rows of themes must be lists of positions, as themes() gives them")
    rows = np.concatenate([np.zeros(0, np.int64), *themes["rows"]])
    is_blank = np.zeros(size, np.bool_)
    is_blank[[at for at in themes.attrs.get("blank", ()) if at < size]] = True
    # pandas may have dropped `attrs`, which the shares then give away.
    answered = round(themes["texts"].iloc[0] / themes["share"].iloc[0]) if len(themes) else None
    if answered not in (None, size - is_blank.sum()) or rows.max(initial=-1) >= size:
        raise ArgumentError(
            f"these themes are of {answered:,} texts that are not blank, which does not fit "
            f"{size:,} groups or dates; pass one for each text, and the table as themes() gave it"
        )
    names = themes["theme"].astype(object)
    names = names.mask(names.duplicated(keep=False), names + " (" + themes["kind"] + ")")
    columns = np.arange(len(themes)).repeat(list(map(len, themes["rows"])))
    return Mentions(names.to_numpy(object), rows, columns, is_blank)


def _of_codes(codes: pd.DataFrame) -> Mentions:
    met, is_unanswered, is_blank = read_codes(codes)
    names, (rows, columns) = codes.columns.to_numpy(object), met.nonzero()
    gap_rows, gap_columns = is_unanswered.nonzero()
    unanswered = Mentions(names, gap_rows, gap_columns, is_blank)
    return Mentions(names, rows, columns, is_blank, unanswered)
