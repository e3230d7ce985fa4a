"""`Classifier` beside scikit-learn's TF-IDF of character 1-3-grams after NFKC.

speed     fitting and predicting, against `LinearSVC`. It reads no test split
fits      a fit on 40 texts and `label_issues` on 27,000, against `LinearSVC` and its 5 folds
scores    macro-F1 on four corpora, against `LinearSVC`
few       16 texts a class, against `LogisticRegression`
encoder   with an encoder against without, on 16 and 64 texts a class and on all
issues    how many changed labels `label_issues` finds
"""

import argparse
import tempfile
import time
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import vectors
from corpora import SURVEY_TEXTS, argument_parser, labelled, survey
from measure import Targets, seconds
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from janlp import Classifier, warm_up

CORPORA = ("sib200", "chabsa", "jaquad", "livedoor")
DRAWS = 5
SHORT_TEXTS = ["新しいスマートフォンの電池は長持ちしない。", "日本代表が延長戦の末に勝った！"] * 10


def nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def characters(min_df: int) -> TfidfVectorizer:
    return TfidfVectorizer(
        analyzer="char", preprocessor=nfkc, ngram_range=(1, 3), min_df=min_df, sublinear_tf=True
    )


def character_svm():
    return make_pipeline(characters(2), LinearSVC(random_state=0))


def character_regression():
    return make_pipeline(characters(1), LogisticRegression(C=10))


def fit_times(model, texts: list[str], labels: list[str]) -> tuple[float, float]:
    """Fit the model, and return the wall time and the CPU time of all threads."""
    start = time.process_time()
    return seconds(lambda: model.fit(texts, labels)), time.process_time() - start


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


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.targets = options, Targets()
        self.makers = {
            "janlp": Classifier,
            "encoder": lambda: Classifier(encoder=vectors.from_options(options)),
            "svm": character_svm,
            "regression": character_regression,
        }
        self.split, self.f1 = cache(self._split), cache(self._f1)

    def _split(self, name: str) -> list[list[str]]:
        """Return training texts, texts to score, and the labels of each."""
        if name == "titles":
            *texts, train_labels, labels = self.split("livedoor")
            titles = [[text.split("\n", 1)[0] for text in some] for some in texts]
            return [*titles, train_labels, labels]
        train, test, train_labels, labels = labelled(self.options.data, name)
        if self.options.held_out:
            return train_test_split(
                train, train_labels, test_size=0.2, random_state=0, stratify=train_labels
            )
        return [train, test, train_labels, labels]

    def _f1(self, model: str, name: str, size: int | None = None) -> float:
        """Return macro-F1 after training on all texts, or its mean on draws of `size` a class."""
        train, test, train_labels, labels = self.split(name)
        column, scores = np.array(train_labels), []
        for seed in range(DRAWS if size else 1):
            order = np.random.default_rng(seed).permutation(len(train))
            drawn = [order[column[order] == label][:size] for label in np.unique(column)]
            rows = np.sort(np.concatenate(drawn))
            fitted = self.makers[model]().fit([train[row] for row in rows], column[rows])
            scores.append(100 * f1_score(labels, fitted.predict(test), average="macro"))
        return float(np.mean(scores))

    def mean(self, model: str, names: tuple[str, ...], size: int | None = None) -> float:
        return float(np.mean([self.f1(model, name, size) for name in names]))

    def speed(self) -> None:
        # The lattice that large jobs use is compiled once after installation.
        Classifier().fit([text * 400 for text in SHORT_TEXTS * 6], [0, 1] * 60)
        for name in self.options.corpora:
            train, _, labels, _ = self.split(name)
            ours, theirs = Classifier(), character_svm()
            (wall, cpu), (their_wall, their_cpu) = (
                fit_times(model, train, labels) for model in (ours, theirs)
            )
            times = (
                f"{wall:.1f} s against {their_wall:.1f} s (CPU {cpu:.1f} against {their_cpu:.1f})"
            )
            if name == "livedoor":
                self.targets.at_least(f"{name}: fit, times as fast", their_wall / wall, 1.3, times)
                report_prediction(self.targets, name, ours, theirs)
            else:
                print(f"{name}: fit {times}")

    def fits(self) -> None:
        """Each target is about half the ratio of release 906d675."""
        table = pd.DataFrame(survey(self.options.data)).melt([], SURVEY_TEXTS, value_name="text")
        answers = table[table["text"].str.strip() != ""].sample(27_000, random_state=0)
        texts, labels = answers["text"].tolist(), answers["variable"].to_numpy(str)
        warm_up()
        own = seconds(lambda: Classifier().fit(texts[:40], labels[:40]), repeat=30)
        other = seconds(lambda: character_svm().fit(texts[:40], labels[:40]), repeat=30)
        detail = f"{1000 * own:.0f} ms against {1000 * other:.1f} ms"
        self.targets.at_most("fit on 40 answers, times the baseline's", own / other, 8, detail)
        own = seconds(lambda: Classifier().label_issues(texts, labels))
        other = seconds(lambda: cross_val_predict(character_svm(), texts, labels))
        detail = f"{own:.1f} s against {other:.1f} s"
        self.targets.at_most(
            "label_issues on 27,000, times the baseline's", own / other, 1.8, detail
        )

    def scores(self) -> None:
        for name in self.options.corpora:
            print(
                f"{name}: macro-F1 {self.f1('janlp', name):.2f} against {self.f1('svm', name):.2f}"
            )
        if set(self.options.corpora) == set(CORPORA):
            own, other = self.mean("janlp", CORPORA), self.mean("svm", CORPORA)
            self.targets.at_least("mean macro-F1", own, 86.8, f"against {other:.1f}")

    def few(self) -> None:
        for names in ("sib200", "chabsa"), ("titles",):
            own, other = self.mean("janlp", names, 16), self.mean("regression", names, 16)
            self.targets.at_least(f"{' and '.join(names)}: 16 a class", own, round(other, 2))

    def encoder(self) -> None:
        for name in self.options.corpora:
            for size in 16, 64, None:
                own, without = self.f1("encoder", name, size), self.f1("janlp", name, size)
                self.targets.at_least(
                    f"{name}: {f'{size} a class' if size else 'all texts'}, with the encoder",
                    own,
                    round(without - 1, 2),
                    f"{without:.1f} without",
                )
        if {"sib200", "chabsa"} <= set(self.options.corpora):
            few = self.mean("encoder", ("sib200", "chabsa"), 16)
            self.targets.at_least("sib200 and chabsa: 16 a class, with the encoder", few, 82)
        if set(self.options.corpora) == set(CORPORA):
            self.targets.at_least(
                "mean macro-F1, with the encoder", self.mean("encoder", CORPORA), 89
            )

    def issues(self) -> None:
        train, test, train_labels, labels = self.split("titles")
        classes, right = np.unique(train_labels + labels, return_inverse=True)
        random, given = np.random.default_rng(0), right.copy()
        changed = random.choice(len(right), len(right) // 10, replace=False)
        given[changed] += random.integers(1, len(classes), len(changed))
        issues = Classifier().label_issues(train + test, classes[given % len(classes)])
        found = 100 * np.isin(changed, issues["row"][: len(changed)]).mean()
        detail = f"{len(changed):,} of {len(right):,} labels changed"
        self.targets.at_least(
            "titles: changed labels among as many top issues, %", found, 80, detail
        )


def main() -> None:
    parts = ("speed", "fits", "scores", "few", "encoder", "issues")
    parser = vectors.add_options(argument_parser(__doc__))
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument(
        "--held-out",
        action="store_true",
        help="score a fifth of the training texts and no test split, as when choosing settings",
    )
    benchmark = Benchmark(parser.parse_args())
    for part in benchmark.options.parts:
        getattr(benchmark, part)()
    benchmark.targets.finish()


if __name__ == "__main__":
    main()
