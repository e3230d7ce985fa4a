"""What release 0.1.0 stored, from the first 20 of the model-written example reviews."""

import io
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.base import clone

import janlp

STORED = Path(__file__).parent / "fixtures/release-0.1.0"
EXPECTED = json.loads((STORED / "predictions.json").read_text(encoding="utf-8"))
TEXTS = EXPECTED.pop("texts")

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def load(name):
    path = STORED / name
    if path.suffix == ".pickle":
        return pickle.loads(path.read_bytes())
    return joblib.load(path) if path.suffix == ".joblib" else janlp.Classifier.load(path)


class OnlyPublicNames(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("janlp") or name == "_unpickled", (module, name)
        return super().find_class(module, name)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_model_predicts_the_same_and_pickles_anew_by_public_names(name):
    if name == "tree.joblib" and not sklearn.__version__.startswith("1.9."):
        pytest.skip("only scikit-learn 1.9 is sure to open its own trees")
    stored = load(name)
    for model in stored, OnlyPublicNames(io.BytesIO(pickle.dumps(stored))).load():
        assert model.classes_.tolist() == EXPECTED[name]["classes"]
        expected = np.array(EXPECTED[name]["probabilities"])
        assert model.predict_proba(TEXTS) == pytest.approx(expected, abs=1e-4)


def test_an_old_classifier_does_all_that_a_new_one_does(tmp_path):
    classifier = load("svm.joblib")
    assert type(classifier) is janlp.Classifier and classifier.get_params()["encoder"] is None
    assert classifier.explain(TEXTS[1]).label in classifier.top_terms()
    classifier.save(tmp_path / "model.janlp")
    saved = janlp.Classifier.load(tmp_path / "model.janlp")
    assert (saved.predict_proba(TEXTS) == classifier.predict_proba(TEXTS)).all()
    for each in clone(classifier), load("unfitted.pickle"):
        assert each.fit(["猫", "犬"], [0, 1]).predict(["子犬"]).tolist() == [1]


@pytest.mark.parametrize("name", ["renamed_terms.janlp", "renamed_terms.joblib"])
def test_a_stored_model_knows_a_word_whose_term_has_changed(name):
    classifier = load(name)  # It learned 感ずる and 信ずる, and no characters.
    assert classifier.predict(["感じて", "信じて"]).tolist() == ["feel", "believe"]
    assert classifier.explain("信じて").terms[0].term in dict(classifier.top_terms()["believe"])


def test_a_pickle_opens_in_a_process_that_has_not_imported_janlp():
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).predict(['']).shape)"
    data = (STORED / "naive_bayes.pickle").read_bytes()
    assert subprocess.check_output([sys.executable, "-c", code], input=data).strip() == b"(1,)"


def test_a_report_that_had_no_workbook_saves_only_its_page(tmp_path):
    report = pickle.loads(zipfile.Path(STORED / "pickles.zip", "Report-shown").read_bytes())
    with pytest.raises(janlp.JanlpError, match="no workbook"):
        report.save(tmp_path / "report.xlsx")
    report.save(tmp_path / "report.html")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [report.html.encode()]


def test_a_module_that_never_existed_is_still_missing():
    with pytest.raises(ModuleNotFoundError):
        __import__("janlp.tasks.classifier_nothing")
