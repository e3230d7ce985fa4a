"""Each job on a survey, through the library and the command: time by size, and peak memory.

    python benchmarks/survey_jobs.py DATA [--sizes 100 27000 270000] [--features NAME ...]

The answers are those of all three free-text columns. Past their number, they are drawn again with a
serial number, so that the texts stay different. Each job has a process to itself, and its memory
leaves out that of its workers. A library job is timed after a first small call, and a command from
start-up to the saved file. Linux and macOS only.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from command import METER
from corpora import SURVEY_TEXTS, argument_parser, survey
from measure import Targets

import janlp

RULES = """*カニ
カニ
*交通
新幹線 | バス | 電車 | タクシー | 駐車場
*風呂
( 風呂 | 温泉 ) &! '足湯'
*不満
near(部屋-狭い)[b] | seq(トイレ-汚い) | 美味しい_NEG
"""


class Job(NamedTuple):
    library: Callable[[pd.DataFrame], object]
    command: str = ""
    output: str = "out.csv"


def on_all(function: Callable) -> Callable[[pd.DataFrame], object]:
    return lambda rows: function(rows["text"])


def on_each(make: Callable[[], Callable]) -> Callable[[pd.DataFrame], object]:
    return lambda rows: deque(map(make(), rows["text"].tolist()), 0)


def indexed(rows: pd.DataFrame) -> None:
    more = {"titles": rows["variable"], "metadata": rows[["age"]], "max_chars": 100}
    with tempfile.TemporaryDirectory() as folder:
        janlp.SearchIndex(Path(folder, "index")).add(rows["text"], **more)


JOBS = {
    "parse": Job(on_each(lambda: janlp.parse)),
    "parse_batch": Job(
        lambda rows: deque(janlp.parse_batch(rows["text"]), 0), "parse", "out.jsonl"
    ),
    "entities": Job(on_all(janlp.entities), "entities"),
    "word_pairs": Job(on_all(janlp.word_pairs), "word-pairs"),
    "romaji": Job(on_each(lambda: janlp.romaji), "read --as romaji"),
    "furigana": Job(on_each(lambda: janlp.furigana), "read --as furigana"),
    "code_matches": Job(lambda rows: janlp.code_matches(rows["text"], RULES)),
    "to_dates": Job(lambda rows: janlp.to_dates(rows["date"])),
    "opinions": Job(on_all(janlp.opinions), "opinions"),
    "themes": Job(on_all(janlp.themes), "themes"),
    "clean": Job(on_each(lambda: partial(janlp.clean, personal="mask")), "clean --mask personal"),
    "Cleaner.find": Job(on_each(lambda: janlp.Cleaner(personal="mask").find)),
    "Pseudonymizer": Job(on_each(lambda: janlp.Pseudonymizer().mask)),
    "SearchIndex": Job(
        indexed, "index --title variable --metadata age --max-chars 100", "out.index"
    ),
    "chunk": Job(on_each(lambda: partial(janlp.chunk, max_chars=100))),
}
ON_REQUEST = {
    "sentiment": Job(on_all(janlp.sentiment), "sentiment"),
    "label_issues": Job(
        lambda rows: janlp.Classifier().label_issues(rows["text"], rows["variable"]),
        "label-issues -l variable",
    ),
    "apply_codes": Job(
        lambda rows: janlp.apply_codes(rows["text"], RULES), "codes --codes rules.txt"
    ),
    "crosstab": Job(
        lambda rows: janlp.crosstab(janlp.apply_codes(rows["text"], RULES), rows["age"]),
        "crosstab --codes rules.txt -g age",
    ),
    "trends": Job(
        lambda rows: janlp.trend_changes(janlp.trends(rows["text"], rows["date"])), "trends -d date"
    ),
    "correspondence": Job(
        lambda rows: janlp.correspondence(rows["text"], rows["age"]), "correspondence -g age"
    ),
    "topics": Job(lambda rows: janlp.TopicModel().fit_transform(rows["text"]), "topics"),
    "remove_boilerplate": Job(on_all(janlp.remove_boilerplate), "remove-boilerplate"),
    "report": Job(
        lambda rows: janlp.report(rows["text"], rows["age"], dates=rows["date"], codes=RULES).html,
        "report -g age --date date --codes rules.txt",
        "out.html",
    ),
}
# With a call for each text these are slow, so their largest size runs only if they are named.
SLOW = "parse", "Cleaner.find", "Pseudonymizer"
EVERY = JOBS | ON_REQUEST
RUN_LIBRARY = "import sys, survey_jobs; survey_jobs.run_library(*sys.argv[1:])"


def check_peaks(rows: pd.DataFrame, targets: Targets) -> None:
    seasons = {
        "カニ": lambda period: period.month in (11, 12, 1, 2),
        "新幹線": lambda period: "2023-11" <= str(period) <= "2024-03",
    }
    table = janlp.trends(rows["text"], rows["date"], terms=list(seasons))
    for term, is_in_season in seasons.items():
        peak = table[table["term"] == term].nlargest(1, "share").iloc[0]
        detail = f"{peak['period']}, {peak['share']:.1%} of the texts"
        targets.at_least(f"{term} peaks in its season", is_in_season(peak["period"]), 1, detail)


def sample(answers: pd.DataFrame, size: int) -> pd.DataFrame:
    rows = answers.sample(size, replace=size > len(answers), random_state=0, ignore_index=True)
    if size > len(answers):
        rows["text"] += " " + (rows.groupby("text").cumcount() + 1).astype(str)
    return rows


def run_library(name: str, *sources: str) -> None:
    """Write the job's wall and processor time on each of `sources` beside it."""
    warnings.simplefilter("ignore", UserWarning)  # Among 100 answers, counts are small.
    janlp.warm_up()
    EVERY[name].library(pd.read_csv(sources[0], na_filter=False))
    for source in sources:
        rows = pd.read_csv(source, na_filter=False)
        start, cpu = time.perf_counter(), sum(os.times()[:4])
        EVERY[name].library(rows)
        took = f"{time.perf_counter() - start} {sum(os.times()[:4]) - cpu}"
        Path(f"{source}.took").write_text(took, encoding="utf-8")


def metered(arguments: list, folder: Path) -> tuple[float, float, float]:
    """Return the wall time, the processor time and the peak megabytes of a Python process."""
    line = [sys.executable, "-c", METER, sys.executable, *arguments]
    done = subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(done.stderr)
    wall, cpu, peak = map(float, done.stdout.split())
    return wall, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3)


def costs(name: str, way: str, sources: list[Path]) -> list[tuple[float, ...]]:
    """Return what `metered` does for each of `sources`. A library job has only its last peak."""
    job = EVERY[name]
    if way == "library":
        peak = metered(["-c", RUN_LIBRARY, name, *sources], Path(__file__).parent)[2]
        times = (Path(f"{each}.took").read_text(encoding="utf-8") for each in sources)
        return [(*map(float, each.split()), peak) for each in times]
    command, found = ["-m", "janlp", *job.command.split(), "-c", "text"], []
    for source in sources if job.command else ():
        output = f"{name}-{source.stem}-{job.output}"
        found.append(metered([*command, source, "-o", output], source.parent))
    return found


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 27_000, 270_000])
    parser.add_argument("--only", choices=["peaks", "library", "command"])
    parser.add_argument("--features", nargs="+", choices=list(EVERY))
    parser.add_argument("--cpu", action="store_true", help="time by CPU, on a busy machine")
    options = parser.parse_args()
    table = pd.DataFrame(survey(options.data)).rename(columns={"回答日": "date", "年代": "age"})
    answers = table.melt(["date", "age"], list(SURVEY_TEXTS), value_name="text")
    answers, targets = answers[answers["text"].str.strip() != ""], Targets()
    if options.only in (None, "peaks"):
        check_peaks(answers[answers["variable"] == "満足度の理由"], targets)
    ways = [each for each in ("library", "command") if options.only in (None, each)]
    if not ways:
        targets.finish()
    for engine in "mecab", "sudachi":
        janlp.warm_up(janlp.Tokenizer(engine))
    sizes, growths = options.sizes, {}
    heads = [each for way in ways for each in (*(f"{way}: {n:,}" for n in sizes), "MB")]
    print(f"| Job | {' | '.join(heads)} |\n|{'---|' * (len(heads) + 1)}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rules.txt").write_text(RULES, encoding="utf-8")
        sources = [Path(folder, f"{size}.csv") for size in sizes]
        for size, source in zip(sizes, sources, strict=True):
            sample(answers, size).to_csv(source, index=False)
        for name in options.features or JOBS:
            cells = []
            for way in ways:
                is_cut = name in SLOW and not options.features and len(sizes) > 1
                found = costs(name, way, sources[: len(sizes) - is_cut])
                times = [each[options.cpu] for each in found]
                cells += [f"{each:.2f}" for each in times] + [""] * (len(sizes) - len(times))
                cells.append(f"{found[-1][2]:.0f}" if found else "")
                if len(times) == len(sizes) > 1 and times[-1] > 1:
                    growths[f"{name}, {way}"] = times[-1] / times[-2] * sizes[-2] / sizes[-1]
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    if growths:
        worst = max(growths, key=growths.__getitem__)
        targets.at_most("time a text, last size over the one before", growths[worst], 1.5, worst)
    targets.finish()


if __name__ == "__main__":
    main()
