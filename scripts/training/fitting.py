"""What the training scripts share: texts as the models see them, and fitting with scikit-learn."""

import random
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from examples import Example, argument_parser
from janlp import Analyzer, Tokenizer
from janlp.document.parsing.syntax import Syntax
from janlp.document.scorer import STEPS, Model

TOKENIZERS = {
    "unidic": {},
    "sudachi-C": {"engine": "sudachi"},
    "sudachi-A": {"engine": "sudachi", "mode": "A"},
    "ipadic": {"dictionary": "ipadic"},
}
_TEXTS_AT_ONCE = 2000
_SUBJECT = re.compile(r"\w*[一-鿿ァ-ーA-Za-zきけしちみり]が")
_POLITE_ENDING = re.compile("(?:です|でした|な?ので|だった|[。、！!])+$")
_ENDINGS = ["", "", "", "！", "！！", "…", "。。。", "😊", "😢", "💦", "✨", "♪", "w", "？"]


def data_folder(description: str) -> Path:
    return argument_parser(description).parse_args().data


@cache
def analyzer(name: str) -> Analyzer:
    return Analyzer(Tokenizer(**TOKENIZERS[name]))


class Batch:
    """Some examples, parsed. Offsets count through all of their texts."""

    def __init__(self, examples: Sequence[Example], tokenizer: str, weight: float = 1) -> None:
        self.examples = examples
        self.syntax = Syntax(analyzer(tokenizer).document([each.text for each in examples]))
        self.words = self.syntax.words
        self.shifts = [0, *accumulate(len(each.text) + 1 for each in examples)]
        every = np.arange(len(self.words))
        self.rows, starts, ends = self.syntax.spans(every, every)
        self.starts, self.ends = (each + np.take(self.shifts, self.rows) for each in (starts, ends))
        self.weights = weight * np.array([each.weight for each in examples])[self.rows]
        """Of each word."""

    def labels(self, field: str) -> Iterator[tuple[int, tuple]]:
        """Yield each label of one kind, after the offset of its text."""
        for shift, example in zip(self.shifts, self.examples, strict=False):
            yield from ((shift, label) for label in getattr(example, field) or ())

    def has(self, field: str) -> np.ndarray:
        """Flag the words whose text has labels of one kind."""
        return np.array([getattr(each, field) is not None for each in self.examples])[self.rows]

    def word_at(self, offsets: Sequence[int]) -> np.ndarray:
        """Return the word that holds each character, or else the last one before it."""
        return self.starts.searchsorted(np.array(offsets, np.int64), "right") - 1

    def opens(self) -> np.ndarray:
        """Flag the words that open a labelled phrase."""
        starts = [shift + phrase[0] for shift, phrase in self.labels("phrases")]
        return np.diff(np.searchsorted(starts, self.starts, "right"), prepend=-1) != 0


def batches(examples: Sequence[Example], seed: int = 0) -> Iterator[Batch]:
    """Yield each example as UniDic and IPADIC cut it, and once more as Sudachi or UniDic does.

    That last time, many are typed in a hurry.
    """
    generator, turns = random.Random(seed), ["sudachi-C", "sudachi-A", "sudachi-C", "unidic"]
    shares = [("unidic", examples, 1), ("ipadic", examples, 0.4)]
    for turn, name in enumerate(turns):
        own = [
            hurried(each, generator) if name == "unidic" or generator.random() < 0.2 else each
            for each in examples[turn :: len(turns)]
        ]
        shares.append((name, own, 0.6))
    for name, own, weight in shares:
        for start in range(0, len(own), _TEXTS_AT_ONCE):
            yield Batch(own[start : start + _TEXTS_AT_ONCE], name, weight)


def hurried(example: Example, generator: random.Random) -> Example:
    """Leave commas out or type spaces for them, and end in an emoji or nothing."""
    comma, ending = generator.choice(["", "", " ", "、"]), generator.choice(_ENDINGS)
    text = example.text
    edits = [(at, at + 1, comma) for at, letter in enumerate(text[:-1]) if letter == "、"]
    if text.endswith("。"):
        edits.append((len(text) - 1, len(text), ending))
    return edited(example, edits)


def clipped(examples: Sequence[Example]) -> list[Example]:
    """Make バス少ない of each バスが少ないです in `examples`, once for each wording."""
    generator, found = random.Random(0), {}
    for text, phrases, *_ in examples:
        for at, (start, end, head) in enumerate(phrases):
            if head == at + 1 and _SUBJECT.fullmatch(noun := text[start:end]):
                said = text[end : phrases[head][1]].strip()
                if generator.random() < 0.7:
                    said = _POLITE_ENDING.sub("", said) or said
                size, whole = len(noun) - 1, noun[:-1] + said
                parts = [(0, size, 1), (size, len(whole), -1)]
                found[whole] = Example(whole, parts, [(size, len(whole), 0, size)], weight=0.5)
    return list(found.values())


def edited(example: Example, edits: list[tuple[int, int, str]]) -> Example:
    """Replace stretches, which are in order, and move the labels with them."""
    text, places, done = "", [], 0
    for start, end, new in [*edits, (len(example.text), len(example.text) + 1, "")]:
        places += range(len(text), len(text) + start - done)
        text += example.text[done:start]
        places += [len(text)] * (end - start)
        text, done = text + new, end
    places.append(-1)
    phrases, subjects, names = example[1:4]
    return example._replace(
        text=text,
        phrases=phrases and [(places[a], places[b], head) for a, b, head in phrases],
        subjects=subjects and [tuple(places[at] for at in each) for each in subjects],
        names=names and [(places[a], places[b], label) for a, b, label in names],
    )


def matrix(model: Model, places: np.ndarray, signs: np.ndarray | int = 1) -> sparse.csr_matrix:
    """`places` has a row for each decision."""
    values = np.broadcast_to(np.float64(1) * signs, places.shape).flatten()
    bounds = np.arange(len(places) + 1, dtype=np.int32) * places.shape[1]
    shape = len(places), 1 << model.bits
    return sparse.csr_matrix((values, places.ravel().astype(np.int32), bounds), shape)


def fit(rows: sparse.csr_matrix, answers: np.ndarray, weights: np.ndarray, cost: float):
    """Return the weights that tell true `answers` from false ones."""
    svm = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.3, max_iter=40, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return svm.fit(rows, answers, weights).coef_[0]


def rivals(places: np.ndarray, owners: np.ndarray, is_right: np.ndarray, weights: np.ndarray):
    """Pair each wrong choice with the right one of its owner, if any, for `fit_ranking`."""
    right = np.full(owners.max(initial=0) + 1, -1)
    right[owners[is_right]] = is_right.nonzero()[0]
    is_rival = (right[owners] >= 0) & ~is_right
    return places[right[owners[is_rival]]], places[is_rival], weights[is_rival]


def fit_ranking(model: Model, right: np.ndarray, wrong: np.ndarray, weights, cost: float):
    """Return the weights that score each row of places in `right` above its row in `wrong`."""
    is_turned = np.arange(len(right)) % 2 == 0  # The SVM needs both answers.
    signs = np.where(is_turned, -1, 1)[:, None] * np.repeat([1, -1], right.shape[1])
    rows = matrix(model, np.hstack([right, wrong]), signs)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return fit(rows, ~is_turned, weights, cost)


def save(model: Model, columns: Sequence[np.ndarray]) -> None:
    weights = np.rint(np.column_stack(columns) * STEPS).clip(-127, 127).astype(np.int8)
    np.save(model.path, weights)
    model.weights = weights
