"""Time janlp beside the recipe, fugashi, SudachiPy and vibrato. Linux only, as it pins cores."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import corpora
from measure import Targets

JOBS = Path(__file__).with_name("speed_jobs.py")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    process_seconds: float


def python(*arguments, cores: int, **environment: str) -> tuple[str, float]:
    """Run Python on so many cores, and return its output and the time of the whole process."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        text=True,
    )
    return output, time.perf_counter() - start


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument(
        "--ipadic-sources",
        default="/usr/share/mecab/dic/ipadic",
        help="for vibrato; Debian's mecab-ipadic package puts them at the default",
    )
    parser.add_argument("--repeat", type=int, default=3, help="the best run of each job counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, Path(scratch))


def compare(options, scratch: Path) -> None:
    articles, labels = corpora.livedoor(options.data)
    news = scratch / "livedoor.json"
    news.write_text(json.dumps([articles, labels], ensure_ascii=False), encoding="utf-8")
    targets = Targets()

    def run(job, *arguments, cores=1, repeat=options.repeat, **environment) -> Run:
        runs = [
            python(JOBS, job, news, *arguments, cores=cores, **environment) for _ in range(repeat)
        ]
        columns = zip(*([*json.loads(output), whole] for output, whole in runs), strict=True)
        return Run(*map(min, columns))

    def in_turns(turns: int, **settings) -> list[float]:
        """Alternate `Analyzer` and the recipe, where the machine drifts by more than the margin."""
        jobs = "janlp_analyzer", "recipe"
        times = [[run(job, repeat=1, **settings).seconds for job in jobs] for _ in range(turns)]
        return list(map(min, zip(*times, strict=True)))

    def faster(name: str, ours: float, theirs: float, target: float) -> None:
        targets.at_least(name, theirs / ours, target, f"{ours:.2f} s against {theirs:.2f} s")

    cold = {"JANLP_CACHE_DIR": str(scratch / "janlp")}
    first = run("janlp_script", cores=2, repeat=1, **cold)
    print(f"the very first run, during which the lattice is built: {first.process_seconds:.1f} s")
    for engine in "mecab", "sudachi":
        python("-m", "janlp", "warm-up", "--engine", engine, cores=2)
    first_tokens = "import janlp; janlp.Tokenizer().tokenize('猫が走る')"
    start_up = min(python("-c", first_tokens, cores=2)[1] for _ in range(5))
    targets.at_most("a new process to its first tokens, seconds", start_up, 0.3)

    recipe, one_core = run("recipe"), run("janlp_vectorizer", 1)
    faster("matrix, one core: x the recipe", one_core.seconds, recipe.seconds, 8)
    vibrato = run("vibrato", options.ipadic_sources)
    faster("matrix, one core: x vibrato", one_core.seconds, vibrato.seconds, 2)
    two_cores = run("janlp_vectorizer", -1, cores=2)
    faster("matrix, two cores: x the recipe", two_cores.seconds, recipe.seconds, 11)
    faster("matrix, two cores: x one core", two_cores.seconds, one_core.seconds, 1.7)
    script, its_peer = run("janlp_script", cores=2), run("recipe", cores=2)
    faster("whole process: x the recipe's", script.process_seconds, its_peer.process_seconds, 3)
    extra = script.megabytes - recipe.megabytes
    targets.at_most(
        "vectorizer's peak over the recipe's, MB", extra, 300, f"{script.megabytes:.0f} MB"
    )

    inside = "in scikit-learn's vectorizer"
    faster(f"{inside}: x the recipe", run("janlp_analyzer").seconds, recipe.seconds, 5)
    pinned = in_turns(options.repeat, JANLP_BACKEND="engine")
    faster(f"{inside}, MeCab pinned: x the recipe", *pinned, 1)
    every = run("janlp_every_option")
    faster(f"{inside}, every option: x the recipe", every.seconds, recipe.seconds, 0.5)
    faster("tokenize: x fugashi", run("janlp_tokens").seconds, run("fugashi_tokens").seconds, 2)

    plain = run("sudachipy").seconds
    for cores, target in ((1, 1), (2, 1.7)):
        ours = run("janlp_script", "sudachi", cores=cores).seconds
        faster(f"Sudachi C, {cores} core(s): x a plain loop", ours, plain, target)

    ours, theirs = (run("grid_search", way, cores=2, repeat=1) for way in ("janlp", "recipe"))
    faster("grid search: x the recipe", ours.seconds, theirs.seconds, 10)
    small, large = (run("janlp_stream", n, cores=2, repeat=1).megabytes for n in (1, 10))
    detail = f"{large:.0f} MB against {small:.0f} MB"
    targets.at_most("streaming: peak on 260 MB over that on 26 MB", large / small, 1.2, detail)
    targets.finish()


if __name__ == "__main__":
    main()
