"""Score phrases, heads, subjects and names, and time them beside GiNZA.

    python benchmarks/parsing.py DATA [--split dev|test] [--ginza PYTHON]

GiNZA needs an environment of its own. Choose settings on `dev` only.
"""

import json
import subprocess
import sys
import tempfile
from bisect import bisect_right
from pathlib import Path

import corpora
from measure import Targets

sys.path.append(str(Path(__file__).parents[1] / "scripts" / "training"))

import examples
import janlp

LABELS = Path(__file__).parent / "labels"
TOKENIZERS = {"MeCab": {}} | {
    f"Sudachi {mode}": {"engine": "sudachi", "mode": mode} for mode in "ABC"
}
TOKENIZERS["IPADIC"] = {"dictionary": "ipadic"}


def f1(found: set, wanted: set) -> float:
    return 200 * len(found & wanted) / max(1, len(found) + len(wanted))


def holder(phrases, offset: int) -> int:
    """Return the phrase that holds a character, or else the last one before it."""
    return max(0, bisect_right(phrases, offset, key=lambda phrase: phrase.start) - 1)


def boundaries(wanted, documents) -> float:
    """The F1 of the places inside a text where a phrase starts, after any white space."""
    starts = set()
    for row, example in enumerate(wanted):
        text = example.text
        starts |= {(row, len(text) - len(text[a:].lstrip())) for a, _, _ in example.phrases[1:]}
    found = {(row, each.start) for row, own in enumerate(documents) for each in own.phrases[1:]}
    return f1(found, starts)


def arcs(wanted, documents) -> float:
    """An arc is right if the phrase that holds the dependent's last character attaches to, or runs
    on into, one that overlaps the labelled head. That forgives other boundaries."""
    right = []
    for example, document in zip(wanted, documents, strict=True):
        phrases = document.phrases
        for _, end, head in example.phrases[:-1]:
            start, stop, _ = example.phrases[head]
            own = phrases[holder(phrases, end - 1)]
            reached = [own, *([phrases[own.head]] if own.head >= 0 else [])]
            right.append(any(each.start < stop and start < each.end for each in reached))
    return 100 * sum(right) / len(right)


def subjects(wanted, documents) -> float:
    """A subject is right if its phrase holds the labelled noun's last character, or there is none.

    A noun in the predicate's own phrase, as in 問題ない, counts as none.
    """
    right = []
    for example, document in zip(wanted, documents, strict=True):
        for _, end, _, subject_end in example.subjects:
            own = holder(document.phrases, end - 1)
            subject = holder(document.phrases, subject_end - 1) if subject_end > 0 else own
            right.append(document.phrases[own].subject == (-1 if subject == own else subject))
    return 100 * sum(right) / len(right)


def names(wanted, documents, labels=("PERSON", "ORG", "PLACE")) -> float:
    found = {(row, *each[1:]) for row, own in enumerate(documents) for each in own.entities}
    known = {(row, *each) for row, example in enumerate(wanted) for each in example.names}
    return f1(*({each for each in own if each[3] in labels} for own in (found, known)))


def quality(data: Path, split: str, options: dict) -> dict[str, tuple[float, float]]:
    """Return each figure with its target."""

    def parsed(wanted):
        texts = [each.text for each in wanted]
        return wanted, list(janlp.parse_batch(texts, tokenizer=janlp.Tokenizer(**options)))

    syntax, named = parsed(examples.wac(data, split)), parsed(examples.ner_wikipedia(data, split))
    reviews = corpora.product_reviews(data)
    adjectives = parsed(examples.labelled_subjects(LABELS / f"subjects_{split}.tsv", reviews))
    return {
        "wac-syntax, boundary F1": (boundaries(*syntax), 98.5),
        "wac-syntax, arcs": (arcs(*syntax), 91),
        "ner-wikipedia, people, organizations and places": (names(*named), 82),
        "ner-wikipedia, people": (names(*named, ["PERSON"]), 89),
        "product reviews, the subject of an adjective": (subjects(*adjectives), 88),
    }


def print_samples() -> None:
    """Score the model-written reviews, mails and web text that no model has learned."""
    written, named = (
        (wanted, list(janlp.parse_batch([each.text for each in wanted])))
        for wanted in (examples.written_parses("dev"), examples.named_samples("named_dev"))
    )
    print(f"model-written: boundaries {boundaries(*written):.1f}, arcs {arcs(*written):.1f}")
    print(f"model-written: names {names(*named):.1f}, people {names(*named, ['PERSON']):.1f}")


# Each prints the characters that it parses in a second of processor time.
_TIMED = """
import json, sys, time
texts = json.load(open(sys.argv[1], encoding="utf-8"))
{0}
def speed(job, some):
    start = time.process_time()
    for document in job(some):
        read(document)
    return sum(map(len, some)) / (time.process_time() - start)
speed(lambda some: map(parse, some), ["東京の宿は狭い。"])
calls = speed(lambda some: map(parse, some), texts[:300])
print(json.dumps([speed(pipe, texts[300:{1}]), calls]))
"""
_JANLP = """
import janlp
janlp.warm_up()
parse, pipe = janlp.parse, lambda some: janlp.parse_batch(some, n_jobs=1)
read = lambda document: (document.phrases, document.entities)
"""
_GINZA = """
import ginza, spacy
parse = spacy.load("ja_ginza")
pipe, read = parse.pipe, lambda document: (ginza.bunsetu_spans(document), document.ents)
"""


def speed(data: Path, ginza: str, targets: Targets) -> None:
    from speed import python

    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "texts")).write_text(json.dumps(corpora.questions(data)))
        ours = json.loads(python("-c", _TIMED.format(_JANLP, ""), path, cores=1)[0])
        theirs = subprocess.check_output([ginza, "-c", _TIMED.format(_GINZA, 2300), path])
    for name, own, other, target in zip(
        ("parse_batch", "one sentence a call"), ours, json.loads(theirs), (200, 30), strict=True
    ):
        detail = f"{own:,.0f} against {other:,.0f} characters a second"
        targets.at_least(f"{name}: x GiNZA", own / other, target, detail)


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument(
        "--ginza", help="a Python that has ja_ginza; with it, only speed is measured"
    )
    options, targets = parser.parse_args(), Targets()
    if options.ginza:
        speed(options.data, options.ginza, targets)
        targets.finish()
    print_samples()
    default = quality(options.data, options.split, {})
    for name, (figure, target) in default.items():
        targets.at_least(name, figure, target)
    for engine, own in list(TOKENIZERS.items())[1:]:
        for name, (figure, _) in quality(options.data, options.split, own).items():
            if engine == "IPADIC":  # It has について as one word, across a phrase's end.
                print(f"{engine}: {name}: {figure:.2f}")
            else:
                targets.at_least(f"{engine}: {name}", figure, round(default[name][0] - 2, 1))
    targets.finish()


if __name__ == "__main__":
    main()
