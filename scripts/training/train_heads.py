"""Train the model that finds each phrase's head, on labelled phrases.

python scripts/training/train_heads.py DATA
"""

from pathlib import Path

import numpy as np
from fitting import Batch, batches, data_folder, fit_ranking, save

from examples import Example, survey_phrases, wac, written_parses
from janlp.document.parsing.heads import HEAD_MODEL, REACH, arc_facts
from janlp.document.parsing.phrases import Phrases

COST = 0.005


def parsed_examples(data: Path) -> list[Example]:
    # GiNZA follows other guidelines, and makes mistakes.
    guessed = [each._replace(weight=0.2) for each in survey_phrases(data)]
    return [*wac(data, "train"), *written_parses("train"), *guessed]


def labelled_heads(batch: Batch, phrases: Phrases) -> list[int]:
    """Return each phrase's head, or -1 where the labels give it none in its sentence."""
    ends, head_ends = [], []
    for shift, example in zip(batch.shifts, batch.examples, strict=False):
        for _, end, head in example.phrases:
            if 0 <= head < len(example.phrases):
                ends.append(shift + end - 1)
                head_ends.append(shift + example.phrases[head][1] - 1)
    own, theirs = (phrases.lasts.searchsorted(batch.word_at(each)) for each in (ends, head_ends))
    heads = np.full(len(phrases), -1)
    heads[own] = np.where((theirs > own) & (theirs <= phrases.roots[own]), theirs, -1)
    return heads.tolist()


def rivals(heads: list[int]) -> np.ndarray:
    """Return each phrase with its head, and each other head that the search would weigh."""
    found = []
    for phrase, right in enumerate(heads):
        rival = phrase + 1
        while 0 < right <= phrase + REACH and 0 < rival <= phrase + REACH:
            found += [(phrase, right, rival)] * (rival != right)
            rival = heads[rival]
    return np.array(found, np.int64).reshape(-1, 3).T


def train(groups: list[Batch], cost: float = COST) -> None:
    parts = []
    for batch in groups:
        phrases = Phrases(batch.words, batch.opens())
        own, *heads = rivals(labelled_heads(batch, phrases))
        places = [HEAD_MODEL.places(arc_facts(phrases)(own, each)).T for each in heads]
        parts.append((*places, batch.weights[phrases.firsts[own]]))
    save(
        HEAD_MODEL, [fit_ranking(HEAD_MODEL, *map(np.concatenate, zip(*parts, strict=True)), cost)]
    )


if __name__ == "__main__":
    train(list(batches(parsed_examples(data_folder(__doc__)))))
