"""Tables that an earlier release pickled, with part of their meaning in `attrs`."""

from base64 import b64decode

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError


def upgraded(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with what only its `attrs` say moved into its values."""
    noted = table.attrs
    if "blank_texts" in noted:
        codes = table.astype("boolean")
        codes.iloc[_blank_rows(table)] = pd.NA
        return codes
    if "totals" in noted and "period" in table and "total" not in table:
        return table.assign(total=table["period"].astype(str).map(noted["totals"]))
    if "too_small" in noted and "code" in table and "too_small" not in table:
        return table.assign(too_small=table["code"].isin(noted["too_small"]))
    if "inertia" in noted and "x_inertia" not in table:
        return table.assign(x_inertia=noted["inertia"][0], y_inertia=noted["inertia"][1])
    return table


def _blank_rows(codes: pd.DataFrame) -> np.ndarray:
    """Flag the blank texts, which were noted by position and by a hash of their label."""
    flags = np.frombuffer(codes.attrs["blank_texts"].encode(), np.uint8) == ord("1")
    labels = pd.Index(np.frombuffer(b64decode(codes.attrs.get("row_labels", "")), np.uint64))
    places = labels.get_indexer(pd.util.hash_pandas_object(codes.index).to_numpy())
    may_be_renumbered = codes.index.equals(pd.RangeIndex(len(codes)))
    if (places >= 0).all() and not may_be_renumbered:
        flags = flags[places]
    if len(flags) != len(codes) or codes[flags].any(axis=None):
        raise ArgumentError(
            "these codes are from an earlier janlp, and their rows have changed since, so those "
            "of blank texts cannot be told and left out; call apply_codes() again"
        )
    return flags
