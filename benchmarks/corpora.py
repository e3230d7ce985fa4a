"""Readers for the public corpora that the benchmarks run on. docs/benchmarks.md credits them."""

import argparse
import csv
import gzip
import json
import tarfile
from pathlib import Path


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that takes the corpus folder, as every benchmark does."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    return parser


def livedoor(data: Path) -> tuple[list[str], list[str]]:
    """Return all articles, without their URL and date lines, and their outlets."""
    articles = {}
    with tarfile.open(data / "livedoor.tar.gz") as archive:
        for member in archive:
            path = Path(member.name)
            if member.isfile() and path.name.startswith(f"{path.parent.name}-"):
                text = archive.extractfile(member).read().decode()
                articles[member.name] = text.split("\n", 2)[2]
    names = sorted(articles)
    return [articles[name] for name in names], [Path(name).parent.name for name in names]


def jsonl(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labelled(data: Path, name: str) -> tuple[list[str], list[str], list[str], list[str]]:
    """Return training texts, test texts, training labels and test labels."""
    if name == "livedoor":
        from sklearn.model_selection import train_test_split

        texts, labels = livedoor(data)
        return tuple(
            train_test_split(texts, labels, test_size=0.2, random_state=0, stratify=labels)
        )
    folder = data / {"jaquad": "jaquad-answer-type"}.get(name, name)
    splits = jsonl(folder / "train.jsonl"), jsonl(folder / "test.jsonl")
    return tuple([row[key] for row in rows] for key in ("text", "label") for rows in splits)


def questions(data: Path) -> list[str]:
    return labelled(data, "jaquad")[0]


def product_reviews(data: Path) -> list[str]:
    with gzip.open(data / "product-reviews/sentences.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def government_answers(data: Path) -> list[str]:
    with gzip.open(data / "government-survey/answers.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def wikipedia(data: Path) -> list[str]:
    with gzip.open(data / "wiki.txt.gz", "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines]


def novels(data: Path) -> list[str]:
    """Return the Aozora Bunko files as published, with ruby, header and footer."""
    return [path.read_bytes().decode("cp932") for path in sorted((data / "aozora").glob("*.txt"))]


def megabytes(texts: list[str]) -> float:
    return sum(len(text.encode()) for text in texts) / 1e6


SURVEY_TEXTS = ["満足度の理由", "不便さの内容", "施設に求めるもの"]


def survey(data: Path) -> list[dict[str, str]]:
    """Return the rows of the Fukui tourism survey."""
    with gzip.open(
        data / "fukui-survey/answers.csv.gz", "rt", encoding="utf-8", newline=""
    ) as file:
        return list(csv.DictReader(file))


def survey_answers(data: Path) -> list[str]:
    """Return every free-text answer of the survey, row by row."""
    return [row[column] for row in survey(data) for column in SURVEY_TEXTS if row[column].strip()]
