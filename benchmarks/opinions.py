"""Measure the rows of `opinions` and the labels of `sentiment` against model-labelled texts.

    python benchmarks/opinions.py DATA [--split dev|test]

A row is right if it overlaps a labelled predicate of its kind, and names that one's target: both
are missing, or the last noun of one is in the other. An opinion is found if a row of its kind,
which stands for no other opinion, overlaps its predicate.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import corpora
from measure import Targets
from opinion_labels import KINDS, Labelled, Opinion, by_offsets, samples

import janlp

LABELS = Path(__file__).parent / "labels"
NOUNS = janlp.Analyzer(pos="nouns", form="standard")


@cache
def is_same_thing(one: str, other: str) -> bool:
    (one, ones), (other, others) = ((NOUNS.word_key(each), NOUNS(each)) for each in (one, other))
    return (
        one in other or other in one or bool({*ones[-1:]} & {*others} or {*others[-1:]} & {*ones})
    )


def names_target(target: object, opinion: Opinion, text: str) -> bool:
    if not isinstance(target, str):
        return not opinion.targets
    return any(is_same_thing(target, text[start:end]) for start, end in opinion.targets)


def outcomes(texts: list[Labelled]) -> Iterator[tuple[str, bool]]:
    """Yield each measure's name with whether one case of it is right."""
    written = [each.text for each in texts]
    table, labels = janlp.opinions(written), janlp.sentiment(written)["label"]
    table["kind"] = table["polarity"].map({"positive": "praise", "negative": "complaint"})
    table.loc[table["request"], "kind"] = "request"
    rows = [[] for _ in texts]
    for row in table.dropna(subset="kind").itertuples():
        rows[row.row].append(row)
    for (text, label, opinions, _), own, found_label in zip(texts, rows, labels, strict=True):
        yield "label", found_label == label
        if label == "negative":
            yield "negative texts", any(row.polarity == "negative" for row in own)
            yield "negative texts, requests aside", any(row.kind == "complaint" for row in own)
        unused = list(opinions)
        for row in own:
            met = [
                each
                for each in opinions
                if each.kind == row.kind
                and each.predicate[0] < row.end
                and row.start < each.predicate[1]
            ]
            named = [each for each in met if names_target(row.target, each, text)]
            yield row.kind, bool(named)
            yield "kind alone", bool(met)
            if named and hasattr(row, "category"):
                yield "category", row.category.startswith(named[-1].category)
            if used := [each for each in (*met, *named) if each in unused]:
                unused.remove(used[-1])
        yield from (("found", each not in unused) for each in opinions)


def shares(texts: list[Labelled]) -> dict[str, tuple[float, int]]:
    counts = Counter(outcomes(texts))
    totals = {name: counts[name, True] + counts[name, False] for name, _ in counts}
    return {name: (100 * counts[name, True] / total, total) for name, total in totals.items()}


def labelled_sets(data: Path, split: str) -> dict[str, list[Labelled]]:
    sources = {"reviews": corpora.product_reviews, "government": corpora.government_answers}
    return {
        name: [
            text
            for path in sorted(LABELS.glob(f"opinions_{name}_*{split}.tsv"))
            for text in by_offsets(path, read(data))
        ]
        for name, read in sources.items()
    }


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args, targets = parser.parse_args(), Targets()
    sets = labelled_sets(args.data, args.split)
    both = shares([text for own in sets.values() for text in own])
    wanted = dict.fromkeys(KINDS.values(), 80) | {"found": 75, "label": 85}
    wanted["negative texts, requests aside"] = 90
    for name, target in wanted.items():
        targets.at_least(f"{name} ({both[name][1]})", both[name][0], target)
    for name, own in (sets | {"trades held out": samples(held_out=True)}).items():
        print(
            name,
            *(f"{key} {share:.1f} ({size})" for key, (share, size) in sorted(shares(own).items())),
            sep="; ",
        )
    targets.finish()


if __name__ == "__main__":
    main()
