"""Write samples/taught_names.tsv: names in the sentences that the small model is unsure of.

    python scripts/training/label_names.py DATA

It needs torch and transformers, and takes most of an hour. Run train_words.py after it.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fitting import analyzer, data_folder
from teacher import Names, Teacher

from examples import SAMPLES, named_samples, ner_wikipedia, unlabelled, wac
from janlp import split_sentences
from janlp.document.parsing.syntax import Syntax

UNSURE = -0.85, 0.4  # the scores of a person
LEAST_SURENESS = 0.5
# Outside Wikipedia the large model takes any shop or trade with さん for a person. These are
# model-labelled: the people among its answers, and the words that are no name at all.
PEOPLE = """ちひろ 織田信長 松本零士 みく 義昭 藤井風 風 柴田勝家 湯巡権三 権三 常太郎 牧野富太郎
    加古里子 オバマ マイケルチャン かみなり 織田"""
NO_NAMES = """おかみ 雲水 ガイト ユーモラス 売り子 じぶん さる フン 方も ラ 野 朝 Na まる ネコ
    しま猫 り フリスビー 象 あかちゃんと コック いぬ ピッチャー じ がちひろ 見たちひろ
    さばトラななちゃんと"""
PLACES = "福井 南条 奥越 松原 越前 永平寺 吉崎御坊 勝山 エルガイア ムゼアム 濱の湯 宮島口"
HEADER = """\
# Names as the large model of teacher.py finds them. label_names.py writes it.
# The corpus, the text's row, the sentence's start and end, and each name's start, end and label.
"""


def unsure_sentences(data: Path) -> Iterator[tuple[str, int, int, str]]:
    """Yield the corpus, the row, the start and the text of each. None is of a dev or test split."""
    held_out = (read(data, split) for read in (ner_wikipedia, wac) for split in ("dev", "test"))
    seen = {part for own in held_out for each in own for part in split_sentences(each.text)}
    for corpus, texts in unlabelled(data).items():
        rows = list(texts)
        for first in range(0, len(rows), 1000):
            block = analyzer("unidic").document([texts[row] for row in rows[first : first + 1000]])
            syntax = Syntax(block)
            firsts, _, scores = syntax.runs
            is_unsure = (UNSURE[0] < scores[:, 0]) & (scores[:, 0] < UNSURE[1])
            for at, start, end in block.sentences[
                np.unique(syntax.words.sentences[firsts[is_unsure]])
            ].tolist():
                if (text := block.texts[at][start:end]) not in seen and len(text) <= 150:
                    seen.add(text)
                    yield corpus, rows[first + at], start, text


def corrected(text: str, names: Names) -> Iterator[tuple[int, int, str]]:
    for start, end, label in names:
        if label != "PERSON" or (word := text[start:end]) in PEOPLE.split():
            yield start, end, label
        elif word not in NO_NAMES.split():
            yield start, end, "PLACE" if word in PLACES.split() else "ORG"


def main(data: Path) -> None:
    teacher = Teacher()
    teacher.fit([*ner_wikipedia(data, "train"), *named_samples("named")])
    sentences, lines = list(unsure_sentences(data)), []
    for at, names, sureness in sorted(teacher.label([text for *_, text in sentences])):
        corpus, row, start, text = sentences[at]
        if sureness >= LEAST_SURENESS:
            own = names if corpus == "wiki" else corrected(text, names)
            labels = " ".join(f"{a} {b} {label}" for a, b, label in own)
            lines.append(f"{corpus}\t{row}\t{start}\t{start + len(text)}\t{labels}\n")
    (SAMPLES / "taught_names.tsv").write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(data_folder(__doc__))
