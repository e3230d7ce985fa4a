"""How predictions compare with the right labels."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from janlp.arrays import Floats
from janlp.params import public
from janlp.tasks.classification.labels import (
    Label,
    each_label,
    from_targets,
    has_several,
    to_targets,
)
from janlp.text.characters import display_width

if TYPE_CHECKING:
    import pandas as pd


@public
class Evaluation:
    """The result of `Classifier.evaluate` or `Classifier.cross_validate`. Print it to read it.

    Attributes
    ----------
    accuracy : float
        The share of texts that are right. With several labels a text, all of them must be.
    macro_f1 : float
        The mean F1 of the classes that occur among the labels or the predictions.
    micro_f1 : float
        The F1 of all labels counted together. With one label a text it equals `accuracy`.
    classes : list
        Those classes, sorted.
    texts, labels, predictions : list
        One item for each text.
    confidences : list of float, or None
        How sure the classifier was of each prediction.

    Examples
    --------
    >>> result = Evaluation(["猫", "犬", "子猫"], ["cat", "dog", "cat"], ["cat", "dog", "dog"])
    >>> result.confusion.values.tolist(), round(result.accuracy, 2)
    ([[1, 1], [0, 1]], 0.67)
    """

    def __init__(
        self,
        texts: Sequence[str],
        labels: Sequence[Any],
        predictions: Sequence[Any],
        confidences: list[float] | None = None,
    ) -> None:
        self.texts, self.labels, self.predictions = list(texts), list(labels), list(predictions)
        self.confidences = confidences
        self.classes: list[Any] = sorted({*each_label(labels), *each_label(predictions)})
        given, found = (to_targets(each, self.classes) for each in (labels, predictions))
        if has_several(labels):
            right, support, predicted = (given & found).sum(0), given.sum(0), found.sum(0)
            neither = (~given & ~found).sum(0)
            self._counts = np.c_[right, support - right, predicted - right, neither]
            self._columns = ["found", "missed", "wrongly_added", "rightly_absent"]
        else:
            self._counts = counts = np.zeros((len(self.classes), len(self.classes)), np.int64)
            np.add.at(counts, (given, found), 1)
            right, support, predicted = counts.diagonal(), counts.sum(1), counts.sum(0)
            self._columns = self.classes
        self._is_wrong = (given != found).reshape(len(labels), given[0].size).any(1)
        self._scores = {
            "precision": right / np.maximum(predicted, 1),
            "recall": right / np.maximum(support, 1),
            "f1": 2 * right / (support + predicted),
            "support": support,
        }
        self.accuracy = float((~self._is_wrong).mean())
        # With no label given and none predicted, nothing is wrong.
        self.macro_f1 = float(self._scores["f1"].mean()) if self.classes else 1.0
        self.micro_f1 = (
            float(2 * right.sum() / (support + predicted).sum()) if self.classes else 1.0
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)  # The rest is worked out anew, since an older one may lack some.
        given = self.texts, self.labels, self.predictions, state.get("confidences")
        Evaluation.__init__(self, *given)

    @property
    def report(self) -> "pd.DataFrame":
        """Precision, recall, f1 and support (the number of texts), with a row for each class."""
        import pandas as pd

        return pd.DataFrame(self._scores, pd.Index(self.classes, name="label"))

    @property
    def confusion(self) -> "pd.DataFrame":
        """How many texts of each label (rows) got each prediction (columns).

        With several labels a text, the columns are found, missed, wrongly_added and rightly_absent.
        """
        import pandas as pd

        rows, columns = (
            pd.Index(self.classes, name="label"),
            pd.Index(self._columns, name="predicted"),
        )
        return pd.DataFrame(self._counts, rows, columns, copy=True)

    @property
    def mistakes(self) -> "pd.DataFrame":
        """The text, label, prediction and confidence of each miss, indexed by its position."""
        import pandas as pd

        columns = {"text": self.texts, "label": self.labels, "predicted": self.predictions}
        if self.confidences is not None:
            columns["confidence"] = self.confidences
        return pd.DataFrame(columns)[self._is_wrong]

    def _summary(self) -> str:
        scores = f"accuracy {self.accuracy:.3f}, macro-F1 {self.macro_f1:.3f}"
        if has_several(self.labels):
            scores += f", micro-F1 {self.micro_f1:.3f}"
        return f"{scores}, {len(self.labels):,} texts"

    def __repr__(self) -> str:
        names, columns = (
            [" ".join(str(label).split()) for label in each]
            for each in (self.classes, self._columns)
        )
        report = [["", *self._scores]]
        for name, *rates, support in zip(names, *self._scores.values(), strict=True):
            report.append([name, *(f"{rate:.3f}" for rate in rates), str(support)])
        confusion = [["" if has_several(self.labels) else "label \\ predicted", *columns]]
        confusion += [[n, *map(str, row)] for n, row in zip(names, self._counts, strict=True)]
        return "\n\n".join([self._summary(), _aligned(report), _aligned(confusion)])

    def _repr_html_(self) -> str:
        report = self.report.to_html(float_format="{:.3f}".format)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._summary())}</p>'
            f"{report}{self.confusion.to_html()}</div>"
        )


def decisions(
    probabilities: Floats, classes: list[Label], several: bool
) -> tuple[list[Any], list[float]]:
    """Return each text's prediction and its probability: with several labels, that of them all."""
    if several:
        confidences = np.maximum(probabilities, 1 - probabilities).prod(1)
        return from_targets(probabilities > 0.5, classes), confidences.tolist()
    return from_targets(probabilities.argmax(1), classes), probabilities.max(1).tolist()


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [
            " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)
        ]
        lines.append("  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]))
    return "\n".join(lines)
