"""Write samples/survey_phrases.tsv: survey sentences as GiNZA parses them. It needs ja_ginza.

python scripts/training/ginza_survey.py DATA
"""

import random
import sys
from itertools import pairwise
from pathlib import Path

import ginza
import spacy

from examples import SAMPLES, training_answers

ANSWERS = 7000
HEADER = """\
# Sentences of the Fukui tourism survey as GiNZA (MIT) parses them. ginza_survey.py writes it.
# The answer's row, the sentence's start, each phrase's length, and each one's head.
"""


def main(data: str) -> None:
    answers = training_answers(Path(data))
    rows = [row for row, text in answers.items() if 12 <= len(text) <= 150]
    rows = sorted(random.Random(0).sample(rows, ANSWERS))
    lines = []
    nlp = spacy.load("ja_ginza", exclude=["ner"])
    for row, doc in zip(rows, nlp.pipe(map(answers.get, rows), batch_size=64), strict=True):
        for sentence in doc.sents:
            spans = ginza.bunsetu_spans(sentence)
            owner = {token.i: at for at, span in enumerate(spans) for token in span}
            heads = [owner.get(span.root.head.i, -1) for span in spans[:-1]]
            is_whole = doc.text == answers[row] and "\n" not in sentence.text.strip()
            if is_whole and heads and all(head > at for at, head in enumerate(heads)):
                edges = [*(span.start_char for span in spans), spans[-1].end_char]
                sizes = " ".join(str(b - a) for a, b in pairwise(edges))
                lines.append(f"{row}\t{edges[0]}\t{sizes}\t{' '.join(map(str, heads))} -1\n")
    (SAMPLES / "survey_phrases.tsv").write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
