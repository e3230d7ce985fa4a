"""`janlp report`, from start-up to the saved file.

It runs with groups, dates and codes on the survey, on 100 answers and on 270,000, and then on all
of livedoor against the recipe. With --against and a checkout of another release, it also times the
survey's report by turns with that one's. Linux and macOS only. The first run on a machine also
compiles and caches, so run it twice.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from corpora import SURVEY_TEXTS, argument_parser, livedoor, survey
from measure import Targets, seconds
from recipe import recipe
from sklearn.feature_extraction.text import TfidfVectorizer

from janlp.files import Table, write_table

RUN_AND_PRINT_PEAK = """
import sys
from janlp.cli.main import main
from measure import peak_megabytes
status = main(sys.argv[1:])
print(peak_megabytes())
sys.exit(status)
"""
RULES = """
*交通
バス | 電車 | 駐車場 | 交通
*食事
食事 | 料理 | 飲食店 | カニ | 蕎麦
*接客
スタッフ | 接客 | 店員
*狭い道
near(道-狭い)
"""


class Run(NamedTuple):
    wall: float
    cpu: float
    memory: float
    megabytes: float

    def __str__(self) -> str:
        return "{:.1f} s (CPU {:.1f} s), {:.0f} MB of memory, a file of {:.1f} MB".format(*self)


def run(folder: Path, rows: list, suffix: str, *flags: object, tree: Path | None = None) -> Run:
    source, output = folder / "texts.csv", folder / f"report.{suffix}"
    write_table(source, Table(["text", "group", "date"], rows), raw=True)
    command = [sys.executable, "-c", RUN_AND_PRINT_PEAK, "report", source, "-g", "group", *flags]
    env = os.environ | (
        {"PYTHONPATH": str(tree), "JANLP_CACHE_DIR": str(tree / ".cache")} if tree else {}
    )
    start, cpu = time.perf_counter(), children_cpu()
    peak = subprocess.check_output([*command, "-o", output], cwd=Path(__file__).parent, env=env)
    wall = time.perf_counter() - start
    return Run(wall, children_cpu() - cpu, float(peak), output.stat().st_size / 1e6)


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def on_the_survey(data: Path, folder: Path, targets: Targets, other: Path | None) -> None:
    rows = survey(data)
    (folder / "rules.txt").write_text(RULES, encoding="utf-8")
    flags = "--date", "date", "--codes", folder / "rules.txt"
    column = [(row["満足度の理由"], row["満足度"], row["回答日"]) for row in rows]
    answers = [
        (row[name], row["満足度"], row["回答日"])
        for row in rows
        for name in SURVEY_TEXTS
        if row[name]
    ]
    # Drawn again and again, since the survey has 43,000.
    drawn = random.Random(0).choices(answers, k=270_000)
    for suffix in "html", "xlsx":
        whole = run(folder, column, suffix, *flags)
        targets.at_most(f"the survey as {suffix}, seconds", whole.wall, 10, str(whole))
        if other:
            turns = [
                [run(folder, column, suffix, *flags, tree=tree).wall for tree in (None, other)]
                for _ in range(6)
            ]
            own, theirs = map(median, zip(*turns[1:], strict=True))  # The first fills its cache.
            name, detail = (
                f"that, as {suffix} / the other release's",
                f"{own:.1f} s, {theirs:.1f} s",
            )
            targets.at_most(name, own / theirs, 2 / 3, detail)
        runs = {size: run(folder, drawn[:size], suffix, *flags) for size in (100, 27_000, 270_000)}
        for size, each in runs.items():
            print(f"{size:,} answers as {suffix}: {each}")
        growth = runs[270_000].wall / runs[27_000].wall
        targets.at_most(f"time for 270,000 answers / for 27,000, as {suffix}", growth, 10)


def on_livedoor(data: Path, folder: Path, targets: Targets) -> None:
    texts, outlets = livedoor(data)
    page = run(folder, [(*pair, "") for pair in zip(texts, outlets, strict=True)], "html")
    matrix = seconds(lambda: TfidfVectorizer(analyzer=recipe).fit_transform(texts))
    detail = f"{page}; the recipe {matrix:.1f} s"
    targets.at_most("livedoor: time / the recipe's for one matrix", page.wall / matrix, 2, detail)
    targets.at_most("livedoor: peak memory, MB", page.memory, 2000)
    targets.at_most("livedoor: the page, MB", page.megabytes, 10)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--against", type=lambda path: Path(path).resolve(), metavar="CHECKOUT")
    arguments, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as folder:
        on_the_survey(arguments.data, Path(folder), targets, arguments.against)
        on_livedoor(arguments.data, Path(folder), targets)
    targets.finish()


if __name__ == "__main__":
    main()
