"""Measure whether a coding rule of one noun marks exactly the texts that use that word.

    python benchmarks/same_word.py DATA [--split dev|test] [--errors]

Each split has 40 nouns, each with up to 30 model-labelled texts that hold one of its spellings.
A text uses the word if it has it alone, with an affix, or in a compound or a name where it keeps
its meaning (地酒, 越前がに, 道の駅). It does not if the letters are another word's (確かに, 沢山,
音楽). Figures are pooled over the sample, so a text without any listed spelling is never judged.
Revise janlp against `dev` only.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import corpora
from measure import Targets

import janlp

LABELS = Path(__file__).parent / "labels"
CONTEXT = 12


class Case(NamedTuple):
    noun: str
    corpus: str
    spellings: list[str]
    row: int
    text: str
    wanted: bool
    marked: bool


def coded_cases(data: Path, split: str) -> Iterator[Case]:
    texts_of = {"survey": corpora.survey_answers(data), "reviews": corpora.product_reviews(data)}
    for line in (LABELS / f"same_word_{split}.tsv").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        noun, corpus, spellings, _, using, others = line.split("\t")
        labels = {
            int(row): wanted
            for rows, wanted in [(using, True), (others, False)]
            for row in rows.split(",")
            if row
        }
        texts = [texts_of[corpus][row] for row in labels]
        marks = janlp.apply_codes(texts, {noun: noun})[noun]
        for (row, wanted), text, marked in zip(labels.items(), texts, marks, strict=True):
            yield Case(noun, corpus, spellings.split(), row, text, wanted, bool(marked))


def contexts(case: Case) -> str:
    text = " ".join(case.text.split())
    found = re.finditer("|".join(map(re.escape, case.spellings)), text)
    return " | ".join(text[max(0, hit.start() - CONTEXT) : hit.end() + CONTEXT] for hit in found)


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--errors", action="store_true", help="print each wrong text's context")
    args = parser.parse_args()
    cases = list(coded_cases(args.data, args.split))
    if args.errors:
        for case in cases:
            if case.marked != case.wanted:
                fault = "missed" if case.wanted else "extra"
                print(fault, case.noun, f"{case.corpus}:{case.row}", contexts(case), sep="\t")
    targets = Targets()
    for corpus in "survey", "reviews", "both":
        own = [case for case in cases if corpus in (case.corpus, "both")]
        right = sum(case.wanted and case.marked for case in own)
        for name, total in [
            ("recall", sum(case.wanted for case in own)),
            ("precision", sum(case.marked for case in own)),
        ]:
            share = 100 * right / max(total, 1)
            targets.at_least(f"{name}, {corpus} {args.split}", share, 95, f"{right} of {total}")
    targets.finish()


if __name__ == "__main__":
    main()
