"""The table that a plot draws: the one that was given, or one made from the given texts."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from janlp.errors import ArgumentError, LimitError
from janlp.features.arguments import check_count

MAX_LABELS = 500


def table_to_draw(
    data: Any, make: Callable[..., pd.DataFrame], columns: Sequence[str], *, k: int, **options: Any
) -> pd.DataFrame:
    """Return the first `k` rows, of each group if there are groups."""
    check_count("k", k)
    if not isinstance(data, pd.DataFrame):
        table = make(data, k=k, **options)
    elif not set(columns) <= set(data.columns):
        raise ArgumentError(
            f"texts must be one column of texts, or a table from janlp.{make.__name__}() with "
            f"the columns {', '.join(columns)}"
        )
    elif given := [name for name, value in options.items() if value is not None]:
        raise ArgumentError(f"{given[0]} has no effect on a table; give it to {make.__name__}()")
    elif "group" in columns:
        table = data.groupby("group", sort=False, observed=True).head(k)
    else:
        table = data.head(k)
    if table.empty:
        raise ArgumentError(f"there is nothing to draw: {make.__name__}() finds no rows")
    check_size(len(table), "rows", "lower k")
    return table


def check_size(count: int, what: str, advice: str, limit: int = MAX_LABELS) -> None:
    if count > limit:
        raise LimitError(f"a plot shows at most {limit} {what}, and there are {count:,}; {advice}")
