"""Train the model that finds what a predicate is said of, on janlp's own phrases and heads.

python scripts/training/train_subjects.py DATA
"""

from pathlib import Path

import numpy as np
from fitting import Batch, batches, clipped, data_folder, fit_ranking, rivals, save

from examples import Example, survey_subjects, wac, written_parses
from janlp.document.parsing.subjects import SUBJECT_MODEL, candidates, subject_facts

COST = 0.01


def subject_examples(data: Path) -> list[Example]:
    # An encyclopedia says nearly everything of its entry, and a review does not.
    articles = [each._replace(weight=0.15) for each in wac(data, "train")]
    written = written_parses("train")
    return [*articles, *written, *clipped(written), *survey_subjects(data, "train")]


def labelled_subjects(batch: Batch) -> np.ndarray:
    """Return each phrase's subject: itself for none, and -1 where it has no label."""
    ends = [
        (shift + end - 1, shift + (end if subject_end < 0 else subject_end) - 1)
        for shift, (_, end, _, subject_end) in batch.labels("subjects")
    ]
    phrases = batch.syntax.phrases
    own, theirs = (
        phrases.lasts.searchsorted(batch.word_at(each)) for each in zip(*ends, strict=True)
    )
    subjects = np.full(len(phrases), -1)
    subjects[own] = theirs
    return subjects


def train(groups: list[Batch], cost: float = COST) -> None:
    parts = []
    for batch in groups:
        phrases = batch.syntax.phrases
        own, subjects = candidates(phrases)
        places = SUBJECT_MODEL.places(subject_facts(phrases, batch.syntax.heads)(own, subjects)).T
        is_right = labelled_subjects(batch)[own] == subjects
        parts.append(rivals(places, own, is_right, batch.weights[phrases.firsts[own]]))
    right, wrong, weights = map(np.concatenate, zip(*parts, strict=True))
    save(SUBJECT_MODEL, [fit_ranking(SUBJECT_MODEL, right, wrong, weights, cost)])


if __name__ == "__main__":
    train(list(batches(subject_examples(data_folder(__doc__)))))
