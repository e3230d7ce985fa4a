"""`Classifier()` beside the strong baseline, on the test splits of four corpora.

The baseline is scikit-learn's TF-IDF of character 1-3-grams after NFKC, with `LinearSVC`.
"""

import tempfile
import time
import unicodedata
from pathlib import Path

import numpy as np
from corpora import argument_parser, labelled
from measure import Targets, seconds
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from janlp import Classifier

CORPORA = ("sib200", "chabsa", "jaquad", "livedoor")
SHORT_TEXTS = ["新しいスマートフォンの電池は長持ちしない。", "日本代表が延長戦の末に勝った！"] * 10


def nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def baseline():
    characters = TfidfVectorizer(
        analyzer="char", preprocessor=nfkc, ngram_range=(1, 3), min_df=2, sublinear_tf=True
    )
    return make_pipeline(characters, LinearSVC(random_state=0))


def fit_times(model, texts: list[str], labels: list[str]) -> tuple[float, float]:
    """Fit the model, and return the wall time and the CPU time of all threads."""
    start = time.process_time()
    return seconds(lambda: model.fit(texts, labels)), time.process_time() - start


def calibration_error(probabilities: np.ndarray, is_right: np.ndarray) -> float:
    """Return the mean gap between confidence and accuracy, over ten bins of confidence."""
    confidence = probabilities.max(1)
    gaps = np.bincount((confidence * 10).astype(int), is_right - confidence)
    return abs(gaps).sum() / len(is_right)


def milliseconds_a_text(model) -> float:
    def job():
        for text in SHORT_TEXTS:
            model.predict([text])

    return 1000 * seconds(job, repeat=5) / len(SHORT_TEXTS)


def report_prediction(targets: Targets, name: str, ours: Classifier, theirs) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.janlp")
        ours.save(path)
        loading = seconds(lambda: Classifier.load(path))
        own, other = milliseconds_a_text(Classifier.load(path)), milliseconds_a_text(theirs)
        detail = (
            f"{own:.2f} ms against {other:.2f} ms; "
            f"the file has {path.stat().st_size / 1e6:.1f} MB and loads in {loading:.2f} s"
        )
    targets.at_most(
        f"{name}: one short prediction, share of the baseline's", own / other, 1, detail
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    arguments = parser.parse_args()
    targets, scores = Targets(), []
    # The solver, and the lattice that large jobs use, are compiled once after installation.
    Classifier().fit([text * 400 for text in SHORT_TEXTS * 6], [0, 1] * 60)
    for name in arguments.corpora:
        train, test, train_labels, labels = labelled(arguments.data, name)
        ours, theirs = Classifier(), baseline()
        (wall, cpu), (their_wall, their_cpu) = (
            fit_times(model, train, train_labels) for model in (ours, theirs)
        )
        probabilities = ours.predict_proba(test)
        predictions = ours.classes_[probabilities.argmax(1)], theirs.predict(test)
        own, other = (100 * f1_score(labels, each, average="macro") for each in predictions)
        accuracy, their_accuracy = (100 * accuracy_score(labels, each) for each in predictions)
        scores.append((own, other))
        error = 100 * calibration_error(probabilities, predictions[0] == labels)
        times = (
            f"{wall:.1f} s against {their_wall:.1f} s (CPU {cpu:.1f} s against {their_cpu:.1f} s)"
        )
        detail = (
            f"baseline {other:.1f}; accuracy {accuracy:.1f} against {their_accuracy:.1f}; "
            f"calibration error {error:.1f}; fit {times}"
        )
        targets.at_least(f"{name}: macro-F1", own, round(other - 1, 2), detail)
        if name == "livedoor":
            targets.at_least("livedoor: accuracy", accuracy, 97, f"baseline {their_accuracy:.1f}")
            targets.at_most("livedoor: fit time, share of the baseline's", wall / their_wall, 0.5)
        report_prediction(targets, name, ours, theirs)
    if set(arguments.corpora) == set(CORPORA):
        own, other = np.mean(scores, axis=0)
        targets.at_least("mean macro-F1", own, 85.5, f"baseline {other:.1f}")
    targets.finish()


if __name__ == "__main__":
    main()
