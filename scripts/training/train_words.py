"""Train the model that tells where phrases and names open and close, and the one that labels names.

python scripts/training/train_words.py DATA
"""

import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np
from fitting import Batch, analyzer, batches, clipped, fit, matrix, save
from swapped_names import (
    lone_nouns,
    with_brands,
    with_common_loanwords,
    with_listed_names,
    with_other_names,
    with_private_people,
    with_things_for_people,
)

from examples import (
    Example,
    argument_parser,
    named_samples,
    ner_wikipedia,
    survey_phrases,
    taught_names,
    wac,
    written_parses,
)
from janlp.document.parsing.names import LABELS, NAME_MODEL, candidates, name_facts
from janlp.document.parsing.sentences import CLOSES_NAME, IS_IN_NAME, OPENS_NAME, WORD_MODEL

PHRASE_COST, EDGE_COST, NAME_COST = 0.02, 0.02, 0.02
FOLDS = 3
TAUGHT = 0.5  # the weight of a sentence that the large model has labelled
_MAY_HOLD_A_NAME = re.compile("[A-Za-zＡ-Ｚａ-ｚ「『館寺駅]").search


def phrase_examples(data: Path) -> list[Example]:
    written = written_parses("train")
    return [*wac(data, "train"), *written, *clipped([*written, *survey_phrases(data)])]


def name_examples(data: Path, hold_out: bool) -> list[Example]:
    splits = ["train"] if hold_out else ["train", "dev"]
    named = [each for split in splits for each in ner_wikipedia(data, split)]
    tickets, written = named_samples("tickets"), named_samples("named")
    named += [*written, *tickets]
    reviews = without_names(written_parses("train"))
    plain = [*reviews, *without_names(list(survey_phrases(data)))]
    # It has other guidelines, and no events.
    articles = [each._replace(weight=0.15) for each in wac(data, "train") if len(each.phrases) > 1]
    return [
        *named,
        *with_other_names(named),
        *with_listed_names(named),
        *with_private_people(tickets, [*written, *tickets], 12),
        *articles,
        *plain,
        *with_common_loanwords([*plain, *reviews * 3]),
        *with_brands(reviews),
        *lone_nouns(2000),
    ]


def taught_batches(data: Path) -> Iterator[Batch]:
    """These are many, so each is cut once: most by the dictionary that masks use."""
    taught = [each for own in taught_names(data).values() for each in own]
    taught += with_things_for_people(taught)
    for turn, start in enumerate(range(0, len(taught), 1000)):
        yield Batch(
            taught[start : start + 1000], "sudachi-C" if turn % 5 == 4 else "unidic", TAUGHT
        )


def without_names(examples: list[Example]) -> list[Example]:
    """Return the everyday sentences in which no word could be a name."""
    texts = dict.fromkeys(each.text for each in examples if not _MAY_HOLD_A_NAME(each.text))
    tokens = analyzer("sudachi-C").tokenizer.tokenize_batch(list(texts))
    return [
        Example(text, names=[], weight=0.3)
        for text, own in zip(texts, tokens, strict=True)
        if not any(token.upos == "PROPN" or token.is_oov for token in own)
    ]


def labelled_names(batch: Batch) -> dict[tuple[int, int], int]:
    """Return each name's label, by its first and its last word."""
    names = [(shift + a, shift + b - 1, label) for shift, (a, b, label) in batch.labels("names")]
    starts, ends, labels = zip(*names, strict=True) if names else ((), (), ())
    runs = zip(batch.word_at(starts).tolist(), batch.word_at(ends).tolist(), strict=True)
    return dict(zip(runs, map(LABELS.index, labels), strict=True))


def word_rows(groups: list[Batch]) -> tuple[np.ndarray, np.ndarray]:
    places = [WORD_MODEL.places(batch.words.model_facts(batch.words.padded)).T for batch in groups]
    return np.concatenate(places), np.concatenate([batch.weights for batch in groups])


def phrase_weights(groups: list[Batch]) -> np.ndarray:
    places, weights = word_rows(groups)
    opens = np.concatenate([batch.opens() for batch in groups])
    inner = ~np.concatenate([batch.words.opens_sentence for batch in groups])
    return fit(matrix(WORD_MODEL, places[inner]), opens[inner], weights[inner], PHRASE_COST)


def edge_weights(groups: list[Batch]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the weights, and each batch's scores by weights that have not seen its names."""
    places, weights = word_rows(groups)
    answers, folds = [], []
    for batch in groups:
        answers.append(own := np.zeros((len(batch.words), IS_IN_NAME + 1), bool))
        for first, last in labelled_names(batch):
            own[first, OPENS_NAME] = own[last, CLOSES_NAME] = True
            own[first : last + 1, IS_IN_NAME] = True
        # Copies of a text, which end alike but for their last letters, share a fold.
        endings = [each.text.rstrip("。")[-8:-3].encode() for each in batch.examples]
        folds.append(np.array(list(map(crc32, endings)))[batch.rows] % FOLDS)
    answers, folds = np.concatenate(answers), np.concatenate(folds)
    scores, edges = np.zeros(answers.shape, np.float32), (OPENS_NAME, CLOSES_NAME, IS_IN_NAME)
    for fold in range(FOLDS):
        rows = matrix(WORD_MODEL, places[rest := folds != fold])
        for edge in edges:
            found = fit(rows, answers[rest, edge], weights[rest], EDGE_COST)
            scores[~rest, edge] = found[places[~rest]].sum(1)
    rows = matrix(WORD_MODEL, places)
    found = [fit(rows, answers[:, edge], weights, EDGE_COST) for edge in edges]
    return found, np.split(scores, np.cumsum([len(batch.words) for batch in groups])[:-1])


def train_names(groups: list[Batch], scores: list[np.ndarray], cost: float = NAME_COST) -> None:
    parts = []
    for batch, own in zip(groups, scores, strict=True):
        firsts, lasts = candidates(batch.words, own)
        known = labelled_names(batch)
        labels = [known.get(run, -1) for run in zip(firsts.tolist(), lasts.tolist(), strict=True)]
        places = NAME_MODEL.places(name_facts(batch.words, own)(firsts, lasts)).T
        parts.append((places, np.array(labels, int), batch.weights[firsts]))
    places, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    rows = matrix(NAME_MODEL, places)
    answers = [*(labels == label for label in range(len(LABELS))), labels >= 0]
    save(NAME_MODEL, [fit(rows, each, weights, cost) for each in answers])


def main(data: Path, hold_out: bool) -> None:
    named = [*batches(name_examples(data, hold_out)), *taught_batches(data)]
    edges, scores = edge_weights(named)
    save(WORD_MODEL, [phrase_weights(list(batches(phrase_examples(data)))), *edges])
    train_names(named, scores)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--hold-out", action="store_true", help="leave out the dev split of names")
    main(**vars(parser.parse_args()))
