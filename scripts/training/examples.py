"""Labelled texts for the parser's models: public corpora, and the samples beside this file.

Only sets whose licence allows it are read, and of the survey only its years up to 2023.
"""

import gzip
import json
import re
import sys
from collections.abc import Iterator
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from corpora import SURVEY_TEXTS, jsonl, survey, survey_answers, wikipedia
from corpora import argument_parser as argument_parser

SAMPLES = Path(__file__).parent / "samples"
LABELS = {
    **dict.fromkeys(["PERSON", "人名"], "PERSON"),
    **dict.fromkeys(["ORGANIZATION", "法人名", "政治的組織名", "その他の組織名"], "ORG"),
    **dict.fromkeys(["LOCATION", "地名", "施設名"], "PLACE"),
    **dict.fromkeys(["ARTIFACT", "製品名"], "PRODUCT"),
    "イベント名": "EVENT",
}
_PHRASE = re.compile(r"([^>@]+)(?:>(\d+))?(?:@([+-]?\d+))?")
_NAME = re.compile(r"\{([^{}|]+)\|([A-Z]+)\}")


class Example(NamedTuple):
    """A text with the labels that it has. None is "not labelled"."""

    text: str
    phrases: list[tuple[int, int, int]] | None = None
    """Each one's start, end and head."""
    subjects: list[tuple[int, int, int, int]] | None = None
    """A predicate's start and end, and then its subject's, or -1 twice."""
    names: list[tuple[int, int, str]] | None = None
    weight: float = 1


def _rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line[:2] != "# "]


def _names(row: dict) -> list[tuple[int, int, str]]:
    return [(a, b, LABELS[label]) for a, b, label in row["entities"] if label in LABELS]


def wac(data: Path, split: str) -> list[Example]:
    examples = []
    for row in _rows(data / "wac-syntax" / f"{split}.jsonl.gz"):
        subjects = []
        for start, end, _, _ in row["phrases"]:
            own = [a for a in row["arguments"] if a[2] == "ガ" and a[1] == end and a[4] != end]
            # Of a list, the last member.
            nearest = max(own, key=lambda a: (a[3] < start, -abs(a[3] - start)), default=None)
            subjects.append((start, end, *(nearest[3:] if nearest else (-1, -1))))
        phrases = [tuple(each[:3]) for each in row["phrases"]]
        examples.append(Example(row["text"], phrases, subjects, _names(row)))
    return examples


def ner_wikipedia(data: Path, split: str) -> list[Example]:
    """It has no dev split, so every sixth training text is one."""
    rows = _rows(data / "ner-wikipedia" / f"{'test' if split == 'test' else 'train'}.jsonl.gz")
    if split != "test":
        rows = [row for at, row in enumerate(rows) if (at % 6 == 0) == (split == "dev")]
    return [Example(row["text"], names=_names(row)) for row in rows]


def parsed_samples(name: str, split: str) -> list[Example]:
    """Every tenth line is the dev split."""
    examples = []
    for number, line in enumerate(lines_of(SAMPLES / f"{name}.txt")):
        if (number % 10 == 0) != (split == "dev"):
            continue
        parts = [_PHRASE.fullmatch(each).groups() for each in line.split(" ")]
        edges = [0, *accumulate(len(text) for text, _, _ in parts)]
        phrases, subjects = [], []
        for at, (_, step, subject) in enumerate(parts):
            phrases.append(
                (*edges[at : at + 2], at + int(step or 1) if at + 1 < len(parts) else -1)
            )
            if subject is not None:
                own = edges[at + int(subject) :][:2] if int(subject) else (-1, -1)
                subjects.append((*edges[at : at + 2], *own))
        examples.append(Example("".join(text for text, _, _ in parts), phrases, subjects))
    return examples


def written_parses(split: str) -> list[Example]:
    return [*parsed_samples("parsed_reviews", split), *parsed_samples("parsed_web", split)]


def named_samples(name: str) -> list[Example]:
    examples = []
    for line in lines_of(SAMPLES / f"{name}.txt"):
        text, names, parts = "", [], _NAME.split(line)
        for before, word, label in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            text += before + word
            names.append((len(text) - len(word), len(text), label))
        examples.append(Example(text + parts[-1], names=names))
    return examples


def labelled_subjects(path: Path, texts: list[str]) -> list[Example]:
    """Each line is a text's row, and the offsets of a predicate and of its subject."""
    rows = sorted(tuple(map(int, line.split())) for line in lines_of(path))
    return [
        Example(texts[row], subjects=[each[1:] for each in own])
        for row, own in groupby(rows, lambda each: each[0])
    ]


def training_answers(data: Path) -> dict[int, str]:
    """Return the survey's distinct answers up to 2023, by their row."""
    dated = [(row["回答日"], row[key]) for row in survey(data) for key in SURVEY_TEXTS]
    answered = enumerate(each for each in dated if each[1].strip())
    rows = {text: row for row, (date, text) in answered if date < "2024"}
    return {row: text for text, row in rows.items()}


def unlabelled(data: Path) -> dict[str, dict[int, str]]:
    """Return the texts, by corpus and row, in which a large model has marked names."""
    captions = (row["sentence1"] for row in jsonl(data / "jsts" / "train.jsonl"))
    return {
        "survey": training_answers(data),
        "jsts": dict(enumerate(captions)),
        "chabsa": dict(enumerate(row["text"] for row in jsonl(data / "chabsa" / "train.jsonl"))),
        "wiki": dict(enumerate(wikipedia(data))),
    }


def taught_names(data: Path) -> dict[str, list[Example]]:
    """Return the sentences that label_names.py has labelled, by corpus."""
    texts = unlabelled(data)
    examples: dict[str, list[Example]] = {corpus: [] for corpus in texts}
    for line in lines_of(SAMPLES / "taught_names.tsv"):
        corpus, row, start, end, labels = line.split("\t")
        parts = labels.split()
        names = list(zip(map(int, parts[::3]), map(int, parts[1::3]), parts[2::3], strict=True))
        examples[corpus].append(
            Example(texts[corpus][int(row)][int(start) : int(end)], names=names)
        )
    return examples


def survey_subjects(data: Path, split: str) -> list[Example]:
    examples = labelled_subjects(SAMPLES / "survey_subjects.tsv", survey_answers(data))
    return [each for at, each in enumerate(examples) if (at % 10 == 0) == (split == "dev")]


def survey_phrases(data: Path) -> Iterator[Example]:
    """Each line is an answer's row, a sentence's start, and each phrase's length and head."""
    answers = survey_answers(data)
    for line in lines_of(SAMPLES / "survey_phrases.tsv"):
        row, start, sizes, heads = (list(map(int, each.split())) for each in line.split("\t"))
        edges = [0, *accumulate(sizes)]
        text = answers[row[0]][start[0] :][: edges[-1]]
        yield Example(text, list(zip(edges, edges[1:], heads, strict=False)))
