from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from janlp.features import counting


@pytest.mark.parametrize("at_once", [1, 3, 100])
def test_counts_do_not_depend_on_the_size_of_a_part(monkeypatch, at_once):
    monkeypatch.setattr(counting, "_IDS_AT_ONCE", at_once)
    texts = [[], [2, 0, 2, 2, 1, 0, 2], [], [1], [0, 0], []]
    ids = np.array([term for text in texts for term in text], np.int32)
    matrix = sparse.csr_matrix(counting.count_corpus(ids, np.cumsum([0, *map(len, texts)])))
    assert matrix.toarray().tolist() == [[Counter(text)[n] for n in range(3)] for text in texts]
