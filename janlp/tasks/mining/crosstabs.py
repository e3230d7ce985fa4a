"""Codes or terms by group: the cross-tab with its test, and the correspondence map."""

import warnings
from collections.abc import Iterable, Sized
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from janlp.errors import ArgumentError
from janlp.features.arguments import check_count
from janlp.features.ranking import best
from janlp.tasks.mining.groups import attribute_columns, group_values, memberships
from janlp.tasks.mining.mentions import Mentions, mentions_in
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import check_collection

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_CANDIDATES_PER_TERM = 3


def crosstab(
    codes: Any,
    groups: Iterable[Any],
    *,
    k: int | None = 20,
    terms: Iterable[str] | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Count each code in each group, and test whether the groups differ.

    Parameters
    ----------
    codes : DataFrame, or iterable of str
        Columns of booleans, as from `apply_codes`, or of 1 and 0 or ○ and ×. A missing value counts
        in no share. Given a table from `themes`, its first `k` rows are the codes, and given texts,
        their terms.
    groups : iterable, or DataFrame
        Each text's group, or a list of them for a multi-select answer, which counts under each.
        A row whose text or group is missing or blank is left out. A DataFrame has a column for
        each attribute.
    k, terms, analyzer, n_jobs
        For texts, as in `trends`.

    Returns
    -------
    DataFrame
        `code`, `group`, `texts`, `share` (of `total`), `residual` (adjusted: past ±1.96, the group
        stands out at the 5% level), `p_value` and `chi2` (of the code's χ² test over all groups, as
        `scipy.stats.chi2_contingency`), `total` (the group's texts) and `too_small` (whether the
        code has too few texts for the test). A code that no text or every text has has no test, so
        NaN. `attrs` holds `totals` (of each group), `chi2` (of each code), `dof` and `too_small`.
        For multi-select answers, the test has Rao and Scott's correction. If `groups` is a
        DataFrame, the table starts with `attribute`, and has no `attrs`.

    Warns
    -----
    UserWarning
        If an expected count is under 1, or over a fifth of a code's are under 5.

    Examples
    --------
    >>> codes = pd.DataFrame({"風呂": [True] * 15 + [False] * 20 + [True] * 5})
    >>> crosstab(codes, ["冬"] * 20 + ["夏"] * 20).iloc[:, :6].round(3).values.tolist()
    [['風呂', '冬', 15, 0.75, 3.162, 0.004], ['風呂', '夏', 5, 0.25, -3.162, 0.004]]
    """
    columns = {name: _sized(column) for name, column in attribute_columns(groups).items()}
    size = len(next(iter(columns.values())))
    mentions = mentions_in(codes, size, k=k, terms=terms, analyzer=analyzer, n_jobs=n_jobs)
    tables = {name: _crosstab(mentions, column, name) for name, column in columns.items()}
    for name, table in tables.items():
        if too_small := table.attrs["too_small"]:
            warnings.warn(
                f"counts are too small for the χ² test of {'、'.join(map(str, too_small[:10]))}"
                f"{' and others' * (len(too_small) > 10)}{f' by {name}' * (name is not None)}, "
                "so p_value and residual may mislead; merge small groups or rare codes",
                stacklevel=2,
            )
    if None in tables:
        return tables[None]
    # Ratings stay whole numbers beside an attribute of another type.
    parts = {name: table.astype({"group": object}) for name, table in tables.items()}
    joined = pd.concat(parts, names=["attribute"]).reset_index("attribute").reset_index(drop=True)
    joined.attrs = {}
    return joined


def _crosstab(mentions: Mentions, groups: Iterable[Any], attribute: str | None) -> pd.DataFrame:
    members, names = _members(mentions, groups, attribute)
    choices, sizes = members.sum(axis=1), members.sum(axis=0)
    counts, totals = mentions.count_in(members), np.tile(sizes, (len(mentions.names), 1))
    if mentions.unanswered:
        totals -= mentions.unanswered.count_in(members)
    # Over all groups, a text counts once however many it is in.
    anyone = np.where(choices > 0, 0, -1)
    overall = mentions.count_by(anyone, 1), mentions.totals_by(anyone, 1)
    residuals = adjusted_residuals(counts, totals, overall)
    if choices.max() > 1:
        statistics, p_values, is_small = _rao_scott(mentions, members, residuals, totals, overall)
        dof = _overlap(members)[1]
    else:
        (statistics, p_values, is_small), dof = _chi_squared(counts, totals), len(names) - 1
    table = pd.DataFrame(
        {
            "code": mentions.names.repeat(len(names)),
            "group": group_values(names, np.tile(np.arange(len(names)), len(counts))),
            "texts": counts.ravel(),
            "share": ratio(counts, totals).ravel(),
            "residual": residuals.ravel(),
            "p_value": p_values.repeat(len(names)),
            "chi2": statistics.repeat(len(names)),
            "total": totals.ravel(),
            "too_small": is_small.repeat(len(names)),
        }
    )
    table.attrs = {
        "totals": sizes.tolist(),
        "chi2": statistics.tolist(),
        "dof": dof,
        "too_small": mentions.names[is_small].tolist(),
    }
    return table


def _chi_squared(counts: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each row's statistic and p-value, and whether its counts are too small for the test.

    SciPy's `chi2_contingency` takes one row a call, and doubles the command's start-up.
    """
    observed, groups = np.stack([counts, totals - counts]), np.count_nonzero(totals, axis=1)
    sums = observed.sum(axis=2, keepdims=True)
    # There is no test if no text has the code, or all do.
    is_tested = sums.all(axis=(0, 2)) & (groups > 1)
    expected = ratio(sums * totals, totals.sum(axis=1, keepdims=True))
    expected[:, (totals == 0) | ~is_tested[:, None]] = np.nan
    yates = 0.5 * (groups == 2)[:, None]
    gaps = np.maximum(np.abs(observed - expected) - yates, 0)
    statistics = np.where(is_tested, np.nansum(gaps**2 / expected, axis=(0, 2)), np.nan)
    return statistics, chdtrc(groups - 1, statistics), _is_small(expected)


def _is_small(expected: np.ndarray) -> np.ndarray:
    """Apply Cochran's rule to counts with and without each code, by group. NaN is no cell."""
    few, cells = (expected < 5).sum(axis=(0, 2)), np.isfinite(expected).sum(axis=(0, 2))
    return (expected < 1).any(axis=(0, 2)) | (5 * few > cells)


def _rao_scott(
    mentions: Mentions,
    members: "csr_array",
    residuals: np.ndarray,
    totals: np.ndarray,
    overall: tuple[np.ndarray, np.ndarray],
) -> tuple[np.ndarray, ...]:
    """Like `_chi_squared`, for groups that overlap: Rao and Scott's second-order correction."""
    having, everyone = overall
    scales, dofs = np.tile(_overlap(members), (len(totals), 1)).T
    if gaps := mentions.unanswered:
        for code in np.unique(gaps.columns):
            answered = np.delete(np.arange(members.shape[0]), gaps.rows[gaps.columns == code])
            scales[code], dofs[code] = _overlap(members[answered])
    is_tested = np.isfinite(residuals)
    pearsons = np.nansum(residuals**2 * (1 - ratio(totals, everyone)), axis=1)
    statistics = np.where(is_tested.any(axis=1), pearsons * scales, np.nan)
    # A choice that nearly all make leaves as few to compare as one that nearly none make.
    fewer = np.where(is_tested, np.minimum(totals, everyone - totals), np.nan)
    expected = ratio(np.stack([having, everyone - having]) * fewer, everyone)
    return statistics, chdtrc(dofs, statistics), _is_small(expected)


def _overlap(members: "csr_array") -> tuple[float, float]:
    """Return the factor and the degrees of freedom that fit χ² to Pearson's sum over these groups.

    They match its mean and variance, and are 1 and one less than the groups if none overlap.
    """
    sizes, everyone = members.sum(axis=0), np.count_nonzero(members.sum(axis=1))
    if ((sizes == 0) | (sizes == everyone)).all():
        return np.nan, np.nan
    shared, roots = (members.T @ members).tocoo(), np.sqrt(sizes / everyone)
    cosines = shared.data / np.sqrt(sizes[shared.row] * sizes[shared.col])
    # The traces of M and M², for M = cosines − outer(roots, roots), which may be too large to make.
    choices = roots @ roots
    mean = np.count_nonzero(sizes) - choices
    spread = cosines @ (cosines - 2 * roots[shared.row] * roots[shared.col]) + choices**2
    return float(mean / spread), float(mean**2 / spread)


def ratio(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    """Divide, with NaN where the whole is 0."""
    return parts / np.where(wholes > 0, wholes, np.nan)


def adjusted_residuals(
    counts: np.ndarray, totals: np.ndarray, overall: tuple[np.ndarray, np.ndarray]
) -> np.ndarray:
    """Return how many standard errors each count lies above an even share of its row.

    `overall` is each row's count and total over all the groups, which may overlap, as columns.
    """
    having, everyone = overall
    share = ratio(having, everyone)
    expected = share * totals
    variance = expected * (1 - share) * (1 - ratio(totals, everyone))
    return ratio(counts - expected, np.sqrt(variance))


def correspondence(
    texts: Any,
    groups: Iterable[Any],
    *,
    k: int = 50,
    terms: Iterable[str] | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Place groups and terms on one map, by correspondence analysis.

    A term lies in the direction, from the origin, of the groups that use it most.

    Parameters
    ----------
    texts : iterable of str, or DataFrame
        Texts, or codes from `apply_codes`.
    groups : iterable
        Each text's group, or a list of them, as in `crosstab`. The map is of one attribute.
    k : int
        How many terms: of the 3k that the most texts use, those that differ most by group (χ²).
    terms, analyzer, n_jobs
        As in `trends`.

    Returns
    -------
    DataFrame
        `kind` ("group", and then "term" from the most telling down), `name`, the principal
        coordinates `x` and `y`, `texts`, and in every row `x_inertia` and `y_inertia` (each axis's
        share of all the difference). With two groups there is one axis, and `y` is 0. `attrs` holds
        `inertia` and `texts` too.

    Examples
    --------
    >>> table = correspondence(["雪と宿", "雪", "海と宿", "海"], ["冬", "冬", "夏", "夏"])
    >>> table.round(2)[["name", "x"]].values.tolist()
    [['冬', 0.82], ['夏', -0.82], ['雪', 1.0], ['海', -1.0], ['宿', 0.0]]
    """
    check_count("k", k)
    column, most = _sized(groups), k * _CANDIDATES_PER_TERM
    mentions = mentions_in(
        texts, len(column), k=most, terms=terms, analyzer=analyzer, n_jobs=n_jobs
    )
    members, names = _members(mentions, column)
    counts, totals = mentions.count_in(members), members.sum(axis=0)
    used = np.flatnonzero(counts.any(axis=1))
    if len(used) < 2:
        raise ArgumentError("correspondence needs at least two terms or codes that texts have")
    # Against the group's use of all terms, so that long answers do not make every term telling.
    expected = np.outer(counts[used].sum(axis=1), counts.sum(axis=0)) / counts.sum()
    telling = ((counts[used] - expected) ** 2 / np.where(expected, expected, 1)).sum(axis=1)
    is_chosen = terms is not None or isinstance(texts, pd.DataFrame)
    kept = used[best(telling.round(9), None if is_chosen else max(k, 2))]
    placed = np.flatnonzero(counts[kept].any(axis=0))
    if left_out := np.delete(np.array(names, object), placed).tolist():
        message = f"groups that have none of the terms are not on the map: {left_out!r:.200}"
        warnings.warn(message, stacklevel=2)
    points, inertia = principal_coordinates(counts[kept][:, placed].T)
    table = pd.DataFrame(
        {
            "kind": ["group"] * len(placed) + ["term"] * len(kept),
            "name": np.array(
                [*group_values(names, placed).tolist(), *mentions.names[kept]], object
            ),
            "x": points[:, 0],
            "y": points[:, 1],
            "texts": [*totals[placed], *counts[kept].sum(axis=1)],
            "x_inertia": inertia[0],
            "y_inertia": inertia[1],
        }
    )
    table.attrs = {"inertia": inertia.tolist(), "texts": table["texts"].tolist()}
    return table


def principal_coordinates(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the points of the rows and then of the columns, and each axis's share of inertia."""
    shares = counts / counts.sum()
    rows, columns = np.sqrt(shares.sum(axis=1)), np.sqrt(shares.sum(axis=0))
    even = np.outer(rows, columns)
    left, values, right = np.linalg.svd(shares / even - even, full_matrices=False)
    axes = min(2, np.count_nonzero(values > 1e-9))
    points, inertia = np.zeros((sum(counts.shape), 2)), np.zeros(2)
    standard = np.vstack([left / rows[:, None], right.T / columns[:, None]])
    points[:, :axes] = (standard * values)[:, :axes]
    inertia[:axes] = values[:axes] ** 2 / (values**2).sum()
    # An axis may point either way. The first group decides, so that every machine draws one map.
    return (points * np.where(points[0] < 0, -1, 1)).round(12) + 0.0, inertia


def _sized(groups: Any) -> Any:
    check_collection(groups, "groups", of="values")
    return groups if isinstance(groups, Sized) else list(groups)


def _members(
    mentions: Mentions, groups: Iterable[Any], attribute: str | None = None
) -> tuple["csr_array", pd.Index]:
    members, names = memberships(mentions.is_blank, groups)
    if len(names) < 2:
        found = f"only {names.tolist()[0]!r}" if len(names) else "none"
        raise ArgumentError(
            f"groups must hold at least two groups with a text, to compare them; found {found}"
            + f" in {attribute!r:.60}" * (attribute is not None)
        )
    return members, names
