"""Accuracy of the core: TF-IDF classification on livedoor, and words and tags on UD GSD dev."""

from pathlib import Path

import corpora
from measure import Targets
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from janlp import Analyzer, Tokenizer

TOKENIZERS = {
    "unidic-lite": {},
    "IPADIC": {"dictionary": "ipadic"},
    **{f"Sudachi {mode}": {"engine": "sudachi", "mode": mode} for mode in "ABC"},
}


def gold_sentences(path: Path) -> list[tuple[str, dict[tuple[int, int], str]]]:
    """Return each sentence with the UPOS tag of each word's span."""
    sentences = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        text = next(line for line in lines if line.startswith("# text = ")).split(" = ", 1)[1]
        words, end = {}, 0
        for _, form, _, upos, *_ in (line.split("\t") for line in lines if line[0] != "#"):
            start = text.index(form, end)
            end = start + len(form)
            words[start, end] = upos
        sentences.append((text, words))
    return sentences


def word_scores(tokenizer: Tokenizer, sentences) -> tuple[float, float]:
    """Return word F1, and UPOS accuracy over the words whose span is right."""
    found = expected = matched = tagged = 0
    for text, gold in sentences:
        tags = {(token.start, token.end): token.upos for token in tokenizer.tokenize(text)}
        found, expected = found + len(tags), expected + len(gold)
        matched += len(tags.keys() & gold.keys())
        tagged += len(tags.items() & gold.items())
    return 200 * matched / (found + expected), 100 * tagged / matched


def main() -> None:
    data = corpora.argument_parser(__doc__).parse_args().data
    targets = Targets()
    sentences = gold_sentences(data / "ud-gsd" / "ja_gsd-ud-dev.conllu")
    scores = {name: word_scores(Tokenizer(**each), sentences) for name, each in TOKENIZERS.items()}
    for name, (words, tags) in scores.items():
        print(f"UD GSD dev, {name:<12} word F1 {words:.2f}   UPOS accuracy {tags:.2f}")
    targets.at_least("UD GSD dev, default tokenizer, word F1", scores["unidic-lite"][0], 98.3)

    train, test, train_labels, test_labels = corpora.labelled(data, "livedoor")
    for name in ("unidic-lite", "Sudachi C"):
        tokenizer = Tokenizer(**TOKENIZERS[name])
        vectorizer = TfidfVectorizer(analyzer=Analyzer(tokenizer), sublinear_tf=True)
        model = make_pipeline(vectorizer, LinearSVC(random_state=0)).fit(train, train_labels)
        targets.at_least(f"livedoor accuracy, {name}", 100 * model.score(test, test_labels), 95.5)
        cut_short = sum(
            visible("".join(words)) != visible(text)
            for text, words in zip(train + test, tokenizer.wakati_batch(train + test), strict=True)
        )
        targets.at_most(f"livedoor articles that lose a character, {name}", cut_short, 0)
    targets.finish()


def visible(text: str) -> str:
    return "".join(filter(str.isprintable, "".join(text.split())))


if __name__ == "__main__":
    main()
