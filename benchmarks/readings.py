"""Time `romaji` and `furigana` beside cutlet and pykakasi, one call for each text.

Each job runs in a new process and sees each text once. The clock starts after the first call, and
counts processor time. pykakasi's one call gives both kana and romaji; cutlet has no furigana.
"""

import subprocess
import sys
import time

import corpora
from measure import Targets

RATIOS = [
    ("romaji", "cutlet"),
    ("romaji", "pykakasi"),
    ("furigana", "pykakasi"),
    ("furigana", "cutlet"),
]


def job(name):
    if name == "cutlet":
        import cutlet

        return cutlet.Cutlet().romaji
    if name == "pykakasi":
        import pykakasi

        return pykakasi.kakasi().convert
    import janlp

    janlp.warm_up(janlp.Tokenizer("sudachi"))
    return getattr(janlp, name)


def texts(data, kind, every):
    return (corpora.survey_answers(data) if kind == "answers" else corpora.livedoor(data)[0])[
        ::every
    ]


def main():
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--every", type=int, default=4, help="take every Nth text")
    parser.add_argument("--job", nargs=2, help="time one job on one kind of text")
    options = parser.parse_args()
    if options.job:
        name, kind = options.job
        call, sample = (
            job(name),
            texts(options.data, kind, options.every * (1 if kind == "answers" else 4)),
        )
        call("猫が3匹いる。")
        start = time.process_time()
        for text in sample:
            call(text)
        print((time.process_time() - start) / len(sample))
        return
    targets = Targets()
    for kind in "answers", "articles":
        taken = {
            name: float(subprocess.check_output([sys.executable, *sys.argv, "--job", name, kind]))
            for name in ("reading", "romaji", "furigana", "cutlet", "pykakasi")
        }
        print(f"{kind}, µs a text:", *(f"{name} {each * 1e6:,.0f}" for name, each in taken.items()))
        for name, peer in RATIOS:
            targets.at_least(f"{kind}: {name} against {peer}", taken[peer] / taken[name], 2)
    targets.finish()


if __name__ == "__main__":
    main()
