import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import janlp
from janlp import Classifier
from janlp.errors import ArgumentError
from janlp.tasks.classification.classifier import MODELS

ROOT = Path(__file__).parents[3]
REVIEWS = pd.read_csv(ROOT / "examples/data/reviews.csv")
# Nine texts in ten have one label, so that a mere guess has a probability of 0.9.
TEXTS = [f"部屋が{n}つもあって快適でした😊。" for n in range(90)]
TEXTS += [f"風呂が{n}度で冷たい!" for n in range(10)]
LABELS = [1] * 90 + [0] * 10
STRANGE = ["", None, " 。", "맛있어요", "방이 2개 있어요!😊", "Great stay.", "ดีมาก"]


@pytest.mark.parametrize("model", [*MODELS, DecisionTreeClassifier()], ids=str)
@pytest.mark.parametrize("characters", [True, False])
def test_a_text_with_no_known_word_gets_none(model, characters):
    classifier = Classifier(model, characters=characters).fit(TEXTS, LABELS)
    texts = ["部屋があって快適でした", "風呂が3度で冷たい", *STRANGE]
    for least in (0, 0.7):
        predicted = classifier.predict(iter(texts), min_confidence=least).tolist()
        assert json.dumps(predicted) == json.dumps([1, 0] + [None] * len(STRANGE))
    assert None not in classifier.predict(texts).tolist()
    assert classifier.predict([], min_confidence=0.7).shape == (0,)


def test_the_threshold_is_on_the_predictions_probability():
    classifier = Classifier().fit(REVIEWS["本文"][:60], REVIEWS["評価"][:60])
    texts = REVIEWS["本文"][60:]
    is_sure = classifier.predict_proba(texts).max(1) >= 0.7
    assert 0 < is_sure.sum() < len(texts)
    expected = np.where(is_sure, classifier.predict(texts), None)
    assert classifier.predict(texts, min_confidence=0.7).tolist() == expected.tolist()


def test_with_several_labels_none_differs_from_no_label():
    classifier = Classifier().fit(TEXTS, [[] if label else ["風呂"] for label in LABELS])
    texts = [TEXTS[0], TEXTS[-1], "맛있어요"]
    assert classifier.predict(texts, min_confidence=0.7) == [[], ["風呂"], None]
    assert classifier.predict(texts, min_confidence=1) == [None] * 3


def test_an_encoder_knows_other_words_but_not_other_scripts():
    class Rooms:
        def transform(self, texts):
            return np.array([[1.0, "室" in text or "部屋" in text] for text in texts])

    classifier = Classifier(encoder=Rooms()).fit(TEXTS, LABELS)
    predicted = classifier.predict(["客室", *STRANGE], min_confidence=0)
    assert pd.isna(predicted).tolist() == [False] + [True] * len(STRANGE)


@pytest.mark.parametrize("least", [70, -0.1, float("nan"), "0.7", True])
def test_a_bad_threshold_is_refused(least):
    with pytest.raises(ArgumentError, match="min_confidence must be from 0 to 1"):
        Classifier().fit(TEXTS, LABELS).predict(["部屋"], min_confidence=least)


@pytest.mark.parametrize("names", [(0, 1), (0.5, 1.5), (False, True), ("不満", "満足"), ([], [1])])
def test_the_manuals_server_answers_with_any_labels(names, tmp_path, monkeypatch):
    page = (ROOT / "docs/serving.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(janlp, "warm_up", lambda: True)
    Classifier().fit(TEXTS, [names[label] for label in LABELS]).save("model.janlp")
    exec(re.search(r"(?s)# app\.py\n(.*?)```", page)[1], server := {})
    for text, label in [(TEXTS[0], names[1]), (TEXTS[-1], names[0]), ("", None)]:
        body = json.dumps({"text": text}).encode()
        environ = {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        assert server["app"](environ, lambda *_: None) == [json.dumps({"label": label}).encode()]
