"""A pandas column of lists of words that comes back from Parquet.

pandas saves `str(dtype)` in the file, and cannot parse that of an Arrow list when it reads. Plain
objects are no way out: Dask turns them into their text, and cannot write them.
"""

import pandas as pd
import pyarrow as pa
from dask.dataframe.extensions import make_array_nonempty

from janlp.params import public


@public
class WordListDtype(pd.ArrowDtype):
    def __init__(self) -> None:
        super().__init__(pa.list_(pa.string()))

    def __str__(self) -> str:
        return "object"

    def construct_array_type(self) -> type:
        return _WordListArray


@public
class _WordListArray(pd.arrays.ArrowExtensionArray):
    @property
    def dtype(self) -> pd.ArrowDtype:
        # What is derived from the column, such as its words or lengths, has this class too.
        plain = super().dtype
        return _DTYPE if plain.pyarrow_dtype == _DTYPE.pyarrow_dtype else plain


_DTYPE = WordListDtype()
make_array_nonempty.register(WordListDtype, lambda dtype: pd.array([["a"], None], dtype=dtype))
