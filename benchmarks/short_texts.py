"""Time one call for each short text, in a new process on one core. Linux only.

Each text is seen once, and the clock starts after the first call. Ratios are of processor time.
"""

import json
import sys
import tempfile
import time
import unicodedata
from pathlib import Path

FIRST = 5000
# A job, its peer, the texts that count, and the target.
RATIOS = [
    ("nouns", "recipe", "all", 2.2),
    ("nouns", "recipe", "first", 2),
    ("wakati", "mecab_wakati", "all", 1.5),
    ("tokens", "fugashi", "all", 3),
    ("reading", "recipe", "all", 1),
    ("sudachi_nouns", "sudachipy", "all", 2),
]


def recipe():
    from recipe import recipe

    return recipe


def mecab_wakati():
    import MeCab

    parse = MeCab.Tagger("-Owakati").parse
    return lambda text: parse(unicodedata.normalize("NFKC", text)).split()


def fugashi():
    import fugashi

    tagger = fugashi.Tagger()

    def call(text):
        for word in tagger(unicodedata.normalize("NFKC", text)):
            feature = word.feature
            _ = word.surface, feature.orthBase, feature.pos1

    return call


def sudachipy():
    import sudachipy

    tokenize = sudachipy.Dictionary().tokenizer("C").tokenize
    return lambda text: [
        morpheme.surface()
        for morpheme in tokenize(unicodedata.normalize("NFKC", text))
        if morpheme.part_of_speech()[0] == "名詞"
    ]


def nouns(engine="mecab"):
    import janlp

    return janlp.Analyzer(janlp.Tokenizer(engine), pos="nouns")


def sudachi_nouns():
    return nouns("sudachi")


def wakati():
    import janlp

    return janlp.Tokenizer().wakati


def tokens():
    import janlp

    tokenize = janlp.Tokenizer().tokenize

    def call(text):
        for token in tokenize(text):
            _ = token.surface, token.lemma, token.pos

    return call


def reading():
    import janlp

    return janlp.Analyzer.for_reading()


def timed(job: str, texts: list[str]) -> dict[str, float]:
    """Return the seconds to the first answer, microseconds a text, and private megabytes."""
    start = time.perf_counter()
    call = globals()[job]()
    call(texts[0])
    start_up, clock = time.perf_counter() - start, [time.process_time()]
    for some in texts[1:FIRST], texts[FIRST:]:
        for text in some:
            call(text)
        clock.append(time.process_time())
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return {
        "start": start_up,
        "first": (clock[1] - clock[0]) / len(texts[1:FIRST]) * 1e6,
        "all": (clock[2] - clock[0]) / (len(texts) - 1) * 1e6,
        "memory": int(status["RssAnon"].split()[0]) / 1e3,
    }


def longest(job: str, texts: list[str]) -> dict[str, float]:
    """Go through the texts until the lattice has served them all, and time every call."""
    start = time.perf_counter()
    call = globals()[job]()
    call(texts[0])
    times = {"start": time.perf_counter() - start, "longest": 0.0, "lattice after": 0.0}
    takeover = call.built.segmenter.engine._takeover
    while not (was_over := takeover.is_over) or not times["longest"]:
        for text in texts[1:]:
            before = time.perf_counter()
            call(text)
            times["longest"] = max(times["longest"], time.perf_counter() - before)
            if not was_over and (was_over := takeover.is_over):
                times["lattice after"] = before - start
    assert takeover.parser
    return times


def compare(options, scratch: Path) -> None:
    import compileall

    import corpora
    from measure import Targets
    from speed import python

    import janlp

    compileall.compile_dir(Path(janlp.__file__).parent, quiet=1)  # as pip does
    for engine in "mecab", "sudachi":
        janlp.warm_up(janlp.Tokenizer(engine))
    targets = Targets()

    def run(way, job, corpus, cores=1, **environment):
        output, _ = python(__file__, way, job, scratch / corpus, cores=cores, **environment)
        return json.loads(output)

    sets = {
        "survey": corpora.survey_answers,
        "questions": corpora.questions,
        "reviews": corpora.product_reviews,
    }
    for corpus in options.corpora:
        (scratch / corpus).write_text(json.dumps(sets[corpus](options.data)))
        jobs = dict.fromkeys(job for row in RATIOS for job in row[:2])
        turns = [{job: run("timed", job, corpus) for job in jobs} for _ in range(options.repeat)]

        def best(job, figure, turns=turns):
            return min(turn[job][figure] for turn in turns)

        for job, peer, part, target in RATIOS:
            ours, theirs = best(job, part), best(peer, part)
            name = f"{corpus}, {job}{f', first {FIRST:,}' * (part == 'first')}: x {peer}"
            targets.at_least(name, theirs / ours, target, f"{ours:.1f} against {theirs:.1f} µs")
        ours, theirs = best("nouns", "memory"), best("recipe", "memory")
        name = f"{corpus}: private memory over the recipe's, MB"
        targets.at_most(name, ours - theirs, 60, f"{ours:.0f} against {theirs:.0f} MB")

    (scratch / "file").touch()  # No folder can be made in a file, not even by root.
    caches = {
        "a filled": {},
        "an empty": {"JANLP_CACHE_DIR": str(scratch / "empty")},
        "an unwritable": {"JANLP_CACHE_DIR": str(scratch / "file"), "TMPDIR": str(scratch)},
    }
    for name, environment in caches.items():
        times = run("longest", "nouns", options.corpora[0], cores=2, **environment)
        targets.at_most(f"{name} cache: import and the first call, s", times["start"], 0.3)
        detail = f"at full speed after {times['lattice after']:.1f} s"
        targets.at_most(f"{name} cache: the longest later call, s", times["longest"], 0.1, detail)
    targets.finish()


def main() -> None:
    if sys.argv[1:2] in (["timed"], ["longest"]):
        way, job, corpus = sys.argv[1:]
        print(json.dumps(globals()[way](job, json.loads(Path(corpus).read_text()))))
        return
    import corpora

    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--repeat", type=int, default=3, help="the best run of each job counts")
    names = ["survey", "questions", "reviews"]
    parser.add_argument("--corpora", nargs="+", choices=names, default=names)
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args(), Path(scratch))


if __name__ == "__main__":
    main()
