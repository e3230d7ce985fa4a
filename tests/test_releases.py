"""What each release saved and pickled opens, and means what it meant then.

scripts/store_fixtures.py made each folder, from model-written texts.
"""

import json
import pickle
import runpy
import shutil
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SCRIPT = runpy.run_path(str(ROOT / "scripts/store_fixtures.py"))
STORED = {
    path.parent: json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(ROOT.glob("tests/fixtures/*/meanings.json"))
}

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def items(kind):
    return [
        pytest.param(folder, name, meaning, id=f"{folder.name}-{name}")
        for folder, meanings in STORED.items()
        for name, meaning in meanings[kind].items()
    ]


def assert_holds(found, recorded, where="the result"):
    """A later release may add a column or an attribute, but changes none."""
    if isinstance(recorded, dict):
        for key in recorded:
            assert key in found, where
            assert_holds(found[key], recorded[key], f"{where}[{key!r}]")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), where
        for place, pair in enumerate(zip(found, recorded, strict=True)):
            assert_holds(*pair, f"{where}[{place}]")
    else:
        assert found == pytest.approx(recorded, abs=1e-4), where


@pytest.fixture
def in_a_copy(folder, tmp_path, monkeypatch):
    """Opening an index may write to it."""
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))


@pytest.mark.parametrize(("folder", "name", "recorded"), items("files"))
def test_a_saved_file_means_the_same(in_a_copy, name, recorded):
    value = SCRIPT["load"](Path(name))
    assert_holds(SCRIPT["meaning"](name, value), recorded)
    if hasattr(value, "save"):
        value.save(name)
        assert_holds(SCRIPT["meaning"](name, SCRIPT["load"](Path(name))), recorded)


@pytest.mark.parametrize(("folder", "name", "recorded"), items("pickles"))
def test_a_pickle_means_the_same(in_a_copy, name, recorded):
    data = zipfile.Path("pickles.zip", name).read_bytes()
    if b"pandas" in data:
        pytest.importorskip("pandas", minversion="3")  # An older one cannot open its tables.
    value = pickle.loads(data)
    again = pickle.dumps(value)
    assert_holds(SCRIPT["meaning"](name, value), recorded)
    assert_holds(SCRIPT["meaning"](name, pickle.loads(again)), recorded)
