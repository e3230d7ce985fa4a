"""Learning subwords with Hugging Face's trainer, from counted words."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from janlp.errors import ArgumentError
from janlp.features.ranking import best
from janlp.features.subwords.backends import PREFIX, SPECIAL_TOKENS, assembled, library
from janlp.features.subwords.splitting import WordFinder
from janlp.text.code_points import code_points
from janlp.tokenizer import Tokenizer

METHODS = ("wordpiece", "bpe")
SMALLEST_SIZE = len(SPECIAL_TOKENS) + 3
_WORDS_IN_A_LINE = 10_000


def train(counts: Counter[str], method: str, max_size: int, min_count: int) -> Any:
    hub = library()
    if not counts:
        raise ArgumentError("empty vocabulary: there is no word in any text")
    # Japanese has thousands of characters, and each takes two ids. A third is left for the rest.
    alphabet = _frequent_characters(counts)[: (max_size - len(SPECIAL_TOKENS)) // 3]
    # Listed first, a character is known anywhere in a word, and the trainer's ties break alike
    # in every run.
    seeds = [*SPECIAL_TOKENS, *alphabet, *(PREFIX + character for character in alphabet)]
    learner = hub.Tokenizer(hub.models.BPE())
    learner.pre_tokenizer = hub.pre_tokenizers.WhitespaceSplit()
    trainer = hub.trainers.BpeTrainer(
        vocab_size=max_size,
        min_frequency=min_count,
        special_tokens=seeds,
        continuing_subword_prefix=PREFIX,
        show_progress=False,
    )
    learner.train_from_iterator(_lines(counts, set(alphabet) - {"#"}), trainer)
    # Hugging Face's WordPiece trainer is this one too, without the merges.
    model = json.loads(hub.Tokenizer(learner.model).to_str())["model"]  # without the seeds again
    merges = list(map(tuple, model["merges"])) if method == "bpe" else None
    return assembled(model["vocab"], merges, alone="#")  # so that no word starts with the prefix


def count_words(texts: Iterable[Any], tokenizer: Tokenizer, n_jobs: int | None) -> Counter[str]:
    words = WordFinder(tokenizer, SPECIAL_TOKENS, plain=False)
    counts: Counter[str] = Counter()
    blocks = tokenizer.map_blocks(words.segment, texts, n_jobs=n_jobs)
    for table, group in groupby((block[0] for block in blocks), attrgetter("table")):
        uses = np.zeros(0, np.int64)
        for segmentation in group:
            earlier, uses = uses, np.bincount(segmentation.ids, minlength=len(uses))
            uses[: len(earlier)] += earlier
        numbers = uses.nonzero()[0]
        for number, count in zip(numbers.tolist(), uses[numbers].tolist(), strict=True):
            for word in words.spelling(table, number).split():
                counts[word] += count
    return counts


def _frequent_characters(counts: Counter[str]) -> list[str]:
    codes, numbers = np.unique(code_points("".join(counts)), return_inverse=True)
    uses = np.bincount(numbers, np.repeat([*counts.values()], [*map(len, counts)]))
    return list(map(chr, codes[best(uses, None)].tolist()))


def _lines(counts: Counter[str], alphabet: set[str]) -> Iterator[str]:
    """Repeat each word, since the trainer takes no counts. One character has nothing to merge."""
    for word, count in counts.items():
        if len(word) > 1 and alphabet.issuperset(word):
            for done in range(0, count, _WORDS_IN_A_LINE):
                yield f"{word} " * min(count - done, _WORDS_IN_A_LINE)
