from pathlib import Path

import pandas as pd
import pytest

from janlp import Analyzer


@pytest.fixture(scope="session")
def reviews():
    return pd.read_csv(Path(__file__).parents[2] / "examples" / "data" / "reviews.csv")


@pytest.fixture(scope="session")
def markup():
    """Texts, groups and an analyzer that put markup wherever users' text can go."""
    term = "</script><img/src=x/onerror=document.title='ran'>"
    tail = "<script>document.title='ran'</script><!-- &amp; \"$x$\" {0} \\u003c"
    texts = [f"{a}は猫と{b}{tail}" for a in ("部屋", "朝食", "風呂") for b in ("広い", "高い")] * 2
    groups = ["<b>太字</b>", '"><i>'] * 6
    return texts, groups, Analyzer(pos="content", lowercase=False, synonyms={term: ["猫"]})
