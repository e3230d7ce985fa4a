"""Score dates, times, money and percentages on wac-syntax, and time their rules.

    python benchmarks/amounts.py DATA

The rules were written with the training split in view, and not the dev split.
"""

import gzip
import json
import time

import corpora
import numpy as np
from measure import Targets

import janlp
from janlp.document.document import DocumentBlock
from janlp.document.grammar import grammar
from janlp.document.parsing.amounts import find_amounts

LABELS = ("DATE", "TIME", "MONEY", "PERCENT")


def score(rows: list[dict]) -> str:
    documents = janlp.parse_batch([row["text"] for row in rows], n_jobs=1)
    found = {(at, *each[1:]) for at, own in enumerate(documents) for each in own.entities}
    known = {(at, *each) for at, row in enumerate(rows) for each in row["entities"]}
    found, known = ({each for each in own if each[3] in LABELS} for own in (found, known))
    right = 100 * len(found & known)
    return (
        f"F1 {2 * right / (len(found) + len(known)):.1f}, precision {right / len(found):.1f}, "
        f"recall {right / len(known):.1f}, of {len(known):,} exact spans"
    )


def microseconds_a_character(texts: list[str]) -> float:
    seconds, segmenter = 0.0, janlp.Tokenizer().segmenter
    for first in range(0, len(texts), 500):
        table, ids, rewrite = DocumentBlock(texts[first : first + 500], segmenter).segmentation
        edges, start = np.append(0, table.ends(ids)), time.process_time()
        list(find_amounts(rewrite.text, edges))
        seconds += time.process_time() - start
    return 1e6 * seconds / sum(map(len, texts))


def main() -> None:
    data, targets = corpora.argument_parser(__doc__).parse_args().data, Targets()
    start = time.process_time()
    assert grammar("amounts").amount
    print(f"reading and compiling the rules: {1000 * (time.process_time() - start):.1f} ms")
    for split in "train", "dev":
        with gzip.open(data / f"wac-syntax/{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
            print(f"wac-syntax {split}: {score(list(map(json.loads, lines)))}")
    for name, texts in (
        ("survey", corpora.survey_answers(data)),
        ("Wikipedia", corpora.wikipedia(data)[:5000]),
    ):
        targets.at_most(f"{name}: µs a character", microseconds_a_character(texts), 0.15)
    targets.finish()


if __name__ == "__main__":
    main()
