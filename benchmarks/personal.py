"""Personal data: what is hidden, what is changed wrongly, and the speed beside Presidio.

    python benchmarks/personal.py DATA [--split dev|test] [--list] [--presidio PYTHON]

Choose settings on `dev` only. Presidio needs an environment of its own, with ja_ginza.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import corpora
from measure import Targets

sys.path.append(str(Path(__file__).parents[1] / "scripts" / "training"))

import examples
from janlp import Cleaner
from janlp.cleaning.masks import Masks
from janlp.report.deliverable import MASKED

LABELS = Path(__file__).parent / "labels"
_MARKED = re.compile(r"\{([^{}|]+)\|([A-Z_]+)\}")
CLEANER = Cleaner(personal="mask", urls="keep", mentions="keep", html="keep")


def tickets(split: str) -> list[examples.Example]:
    found = []
    for line in examples.lines_of(LABELS / f"tickets_{split}.txt"):
        text, marks, parts = "", [], _MARKED.split(line.replace("⏎", "\n"))
        for before, value, kind in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            text += before + value
            marks.append((len(text) - len(value), len(text), kind))
        found.append(examples.Example(text + parts[-1], names=marks))
    return found


def is_hidden(text: str, start: int, end: int, spans: list[tuple[int, int]]) -> bool:
    """Tell whether all of a value but its white space is masked, as whatever kind."""
    return all(text[at].isspace() or any(a <= at < b for a, b in spans) for at in range(start, end))


def recall(wanted, find) -> tuple[Counter, Counter, float]:
    """Return how many of each kind are hidden whole and labelled, and the share of the masked
    spans that touch a labelled one."""
    hidden, labelled, right = Counter(), Counter(), []
    for text, _, _, marks, _ in wanted:
        spans = find(text)
        for start, end, kind in marks:
            labelled[kind] += 1
            hidden[kind] += is_hidden(text, start, end, spans)
        right += [any(a < end and start < b for start, end, _ in marks) for a, b in spans]
    return hidden, labelled, 100 * sum(right) / len(right)


def wikipedia(data: Path, split: str, targets: Targets) -> None:
    people = [
        each._replace(names=[name for name in each.names if name[2] == "PERSON"])
        for each in examples.ner_wikipedia(data, split)
    ]

    def find(text):
        return [each[1:3] for each in CLEANER.find(text) if each.label == "NAME"]

    hidden, labelled, precision = recall(people, find)
    share = 100 * hidden.total() / labelled.total()
    targets.at_least("ner-wikipedia, people hidden whole", share, 92, f"of {labelled.total()}")
    targets.at_least("ner-wikipedia, precision", precision, 85)


def written(split: str, targets: Targets) -> None:
    wanted = tickets(split)
    hidden, labelled, precision = recall(wanted, lambda text: [e[1:3] for e in CLEANER.find(text)])
    for kind, count in labelled.most_common():
        share, target = 100 * hidden[kind] / count, 95 if kind == "NAME" else 98
        targets.at_least(f"tickets, {kind}", share, target, f"{hidden[kind]} of {count}")
    print(f"{len(wanted)} tickets: {precision:.1f}% of what is masked touches a labelled value")
    default = Masks.of(MASKED)
    hidden, labelled, _ = recall(wanted, lambda text: [e[:2] for e in default.find([text])[0]])
    print(f"the report's default hides {hidden['NAME']} of their {labelled['NAME']} names")


def halves(data: Path, split: str) -> dict[str, dict[int, str]]:
    """Return texts by their rows. The survey's years from 2024 and the odd reviews are `test`."""
    dated = [
        (row["回答日"], row[key]) for row in corpora.survey(data) for key in corpora.SURVEY_TEXTS
    ]
    answers = enumerate(each for each in dated if each[1].strip())
    is_test = split == "test"
    return {
        "survey": {row: text for row, (date, text) in answers if (date >= "2024") == is_test},
        "reviews": dict(list(enumerate(corpora.product_reviews(data)))[is_test::2]),
    }


def changed_wrongly(data: Path, split: str, targets: Targets, is_listed: bool) -> None:
    """A text is changed wrongly if one masked span touches nothing that is labelled personal."""
    personal: dict[tuple[str, int], list[tuple[int, int]]] = {}
    for line in examples.lines_of(LABELS / "personal_spans.tsv"):
        corpus, row, start, end = line.split("\t")
        personal.setdefault((corpus, int(row)), []).append((int(start), int(end)))
    ways = {'personal="mask"': (["personal"], 1), "the report's default": (MASKED, 0.1)}
    for corpus, texts in halves(data, split).items():
        for way, (kinds, target) in ways.items():
            changed = wrongly = 0
            found = Masks.of(kinds).find(list(texts.values()))
            for (row, text), spans in zip(texts.items(), found, strict=True):
                own = personal.get((corpus, row), [])
                wrong = [(a, b) for a, b, _ in spans if not any(a < y and x < b for x, y in own)]
                changed, wrongly = changed + bool(spans), wrongly + bool(wrong)
                for a, b in wrong if is_listed else ():
                    print(corpus, row, a, b, repr(f"{text[:a][-8:]}⟦{text[a:b]}⟧{text[b:][:8]}"))
            detail = f"{wrongly} of {len(texts):,}; {changed} are changed"
            share = 100 * wrongly / len(texts)
            targets.at_most(f"{corpus}, % changed wrongly by {way}", share, target, detail)


# Each prints the characters that it reads in a second of processor time: at once, and text by text.
_TIMED = """
import json, sys, time
texts = json.load(open(sys.argv[1], encoding="utf-8"))
{0}
def speed(job, some):
    start = time.process_time()
    list(job(some))
    return sum(map(len, some)) / (time.process_time() - start)
list(map(one, json.load(open(sys.argv[2], encoding="utf-8"))))  # Loading is not timed.
print(json.dumps([speed(many, texts[::2]), speed(lambda some: map(one, some), texts[1::2])]))
"""
_JANLP = """
import janlp
janlp.warm_up()
one = janlp.Cleaner(personal="mask")
many = one.built.apply_to_all  # as the command, an Analyzer and the report do
"""
_PRESIDIO = """
import spacy
from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine, RecognizerRegistry
from presidio_analyzer import predefined_recognizers as known
from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine
labels = NerModelConfiguration(model_to_presidio_entity_mapping={"Person": "PERSON"})
nlp = SpacyNlpEngine([{"lang_code": "ja", "model_name": "ja_ginza"}], labels)
nlp.load()
# Its recognizer of mail addresses is left out, since that fetches a list of domains.
registry = RecognizerRegistry(supported_languages=["ja"])
for each in known.SpacyRecognizer, known.CreditCardRecognizer, known.DateRecognizer:
    registry.add_recognizer(each(supported_language="ja"))
registry.add_recognizer(known.PhoneRecognizer(supported_language="ja", supported_regions=["JP"]))
engine = AnalyzerEngine(registry, nlp_engine=nlp, supported_languages=["ja"])
one = lambda text: engine.analyze(text, "ja")
assert one("担当の田中太郎さんに伝えた")
many = lambda some: BatchAnalyzerEngine(engine).analyze_iterator(some, "ja", batch_size=64)
"""


def speed(data: Path, presidio: str, targets: Targets) -> None:
    from speed import python

    first = [each.text for each in (*tickets("dev"), *examples.named_samples("named")[:400])]
    sets = {
        "tickets": [each.text for each in tickets("test")],
        "survey answers": corpora.survey_answers(data)[:1500],
    }
    for name, texts in sets.items():
        with tempfile.TemporaryDirectory() as scratch:
            paths = Path(scratch, "texts"), Path(scratch, "first")
            for path, own in zip(paths, (texts, first), strict=True):
                path.write_text(json.dumps(own))
            ours = json.loads(python("-c", _TIMED.format(_JANLP), *paths, cores=1)[0])
            command = [presidio, "-c", _TIMED.format(_PRESIDIO), *paths]
            theirs = json.loads(subprocess.check_output(command))
        for way, own, other in zip(("at once", "one a call"), ours, theirs, strict=True):
            detail = f"{own:,.0f} against {other:,.0f} characters a second"
            targets.at_least(f"{name}, {way}: x Presidio", own / other, 100, detail)


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--list", action="store_true", help="print what counts as changed wrongly")
    parser.add_argument("--presidio", help="a Python that has it; then only speed is measured")
    options, targets = parser.parse_args(), Targets()
    if options.presidio:
        speed(options.data, options.presidio, targets)
    else:
        wikipedia(options.data, options.split, targets)
        written(options.split, targets)
        changed_wrongly(options.data, options.split, targets, options.list)
    targets.finish()


if __name__ == "__main__":
    main()
