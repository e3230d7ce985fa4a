"""Train the model that tells where phrases and names open and close, and the one that labels names.

python scripts/training/train_words.py DATA
"""

import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
import sudachipy
from fitting import Batch, analyzer, batches, clipped, edited, fit, matrix, save

from examples import (
    Example,
    argument_parser,
    named_samples,
    ner_wikipedia,
    survey_phrases,
    wac,
    written_parses,
)
from janlp.document.parsing.names import LABELS, NAME_MODEL, candidates, name_facts
from janlp.document.parsing.sentences import CLOSES_NAME, IS_IN_NAME, OPENS_NAME, WORD_MODEL

PHRASE_COST, EDGE_COST, NAME_COST = 0.02, 0.02, 0.04
FOLDS = 3
_MAY_HOLD_A_NAME = re.compile("[A-Za-zＡ-Ｚａ-ｚ「『館寺駅]").search
_KATAKANA = re.compile("[ァ-ー]{2,}")


def phrase_examples(data: Path) -> list[Example]:
    written = written_parses("train")
    return [*wac(data, "train"), *written, *clipped([*written, *survey_phrases(data)])]


def name_examples(data: Path, hold_out: bool) -> list[Example]:
    splits = ["train"] if hold_out else ["train", "dev"]
    named = [each for split in splits for each in ner_wikipedia(data, split)]
    named += named_samples("named")
    plain = without_names([*written_parses("train"), *survey_phrases(data)])
    # It has other guidelines, and no events.
    articles = [each._replace(weight=0.15) for each in wac(data, "train") if len(each.phrases) > 1]
    return [
        *named,
        *with_other_names(named),
        *with_listed_names(named),
        *articles,
        *plain,
        *with_common_loanwords(plain),
    ]


def without_names(examples: list[Example]) -> list[Example]:
    """Return the everyday sentences in which no word could be a name."""
    texts = dict.fromkeys(each.text for each in examples if not _MAY_HOLD_A_NAME(each.text))
    tokens = analyzer("sudachi-C").tokenizer.tokenize_batch(list(texts))
    return [
        Example(text, names=[], weight=0.3)
        for text, own in zip(texts, tokens, strict=True)
        if not any(token.upos == "PROPN" or token.is_oov for token in own)
    ]


def with_other_names(examples: list[Example]) -> list[Example]:
    """Swap in other texts' names of the same label, so that what stands around them counts."""
    known, generator = defaultdict(list), random.Random(0)
    for each in examples:
        for start, end, label in each.names:
            known[label].append(each.text[start:end])
    return [
        edited(
            each._replace(weight=0.3),
            [(a, b, generator.choice(known[label])) for a, b, label in sorted(each.names)],
        )
        for each in examples
        if each.names
    ]


@cache
def listed_nouns() -> dict[tuple[str, bool], list[str]]:
    """Return Sudachi's short nouns by their kind, and by whether they are in katakana."""
    listed = defaultdict(set)
    for entry in sudachipy.Dictionary(dict="core").entries():
        if (tags := entry.part_of_speech())[0] == "名詞" and len(word := entry.surface()) < 9:
            kind = tags[1] if tags[1] != "固有名詞" else tags[3] if tags[3] in "姓名" else tags[2]
            listed[kind, bool(_KATAKANA.fullmatch(word))].add(word)
    return {kind: sorted(own) for kind, own in listed.items()}


def with_common_loanwords(examples: list[Example]) -> list[Example]:
    """Swap in rare common nouns, or any strange word in katakana would be taken for a name."""
    generator, nouns = random.Random(0), listed_nouns()["普通名詞", True]

    def another(word: re.Match[str]) -> str:
        return generator.choice(nouns) + word[0] * (generator.random() < 0.3)

    swapped = (each._replace(text=_KATAKANA.sub(another, each.text)) for each in examples)
    return [each for each in swapped if _KATAKANA.search(each.text)]


def with_listed_names(examples: list[Example]) -> list[Example]:
    """Swap in people and places from Sudachi's dictionary, so that their letters are learned."""
    generator = random.Random(0)

    def any_of(kind: str, is_katakana: bool = False) -> str:
        return generator.choice(listed_nouns()[kind, is_katakana])

    def like(name: str, label: str) -> str:
        if _KATAKANA.fullmatch(name):
            kind = "人名" if label == "PERSON" else "地名"
            return "・".join(any_of(kind, True) for _ in name.split("・"))
        if label == "PLACE" or name.isascii():
            return name
        return any_of("姓") + (" " * (" " in name) + any_of("名")) * (len(name) > 2)

    swapped = []
    for each in examples:
        names = [name for name in sorted(each.names) if name[2] in ("PERSON", "PLACE")]
        edits = [(a, b, like(each.text[a:b], label)) for a, b, label in names]
        if (new := edited(each._replace(weight=0.3), edits)).text != each.text:
            swapped.append(new)
    return swapped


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
    named = list(batches(name_examples(data, hold_out)))
    edges, scores = edge_weights(named)
    save(WORD_MODEL, [phrase_weights(list(batches(phrase_examples(data)))), *edges])
    train_names(named, scores)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--hold-out", action="store_true", help="leave out the dev split of names")
    main(**vars(parser.parse_args()))
