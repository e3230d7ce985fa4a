import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from janlp import Analyzer, Tokenizer

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ENGINES = {
    "unidic": {},
    "ipadic": {"dictionary": "ipadic"},
    "sudachi-A": {"engine": "sudachi", "mode": "A"},
    "sudachi-B": {"engine": "sudachi", "mode": "B"},
    "sudachi-C": {"engine": "sudachi", "mode": "C"},
}


@pytest.fixture(
    scope="session", params=[*ENGINES, "unidic-lattice", "ipadic-lattice", "sudachi-A-lattice"]
)
def tokenizer(request):
    """Each engine, dictionary and mode, and each dictionary on the compiled lattice too."""
    name = request.param.removesuffix("-lattice")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JANLP_BACKEND", "engine" if name == request.param else "lattice")
        return Tokenizer(**ENGINES[name])


@pytest.fixture(scope="session")
def reviews():
    return pd.read_csv(Path(__file__).parents[1] / "examples" / "data" / "reviews.csv")


@pytest.fixture(scope="session")
def markup():
    """Texts, groups and an analyzer that put markup wherever users' text can go."""
    term = "</script><img/src=x/onerror=document.title='ran'>"
    tail = "<script>document.title='ran'</script><!-- &amp; \"$x$\" {0} \\u003c"
    texts = [f"{a}は猫と{b}{tail}" for a in ("部屋", "朝食", "風呂") for b in ("広い", "高い")] * 2
    groups = ["<b>太字</b>", '"><i>'] * 6
    return texts, groups, Analyzer(pos="content", lowercase=False, synonyms={term: ["猫"]})


@pytest.fixture(scope="session")
def encoder():
    """The real model. Without it its tests are skipped, unless JANLP_REQUIRE_ENCODER=1."""
    from janlp.errors import JanlpError
    from janlp.features.encoder import Encoder

    required = os.environ.get("JANLP_REQUIRE_ENCODER") == "1"
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    encoder = Encoder(name, download=required)
    try:
        encoder.transform(["猫"])
    except JanlpError as error:
        if required:
            raise
        pytest.skip(str(error))
    return encoder
