"""The janlp command: its start-up time, and wakati beside `mecab-py -Owakati`. Linux and macOS."""

import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import corpora
from measure import Targets

PROGRAMS = Path(sys.executable).parent
WAKATI = ["janlp", "tokenize", "--format", "wakati"]
# A process starts with its parent's peak memory, so a small parent does the measuring.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, used = os.wait4(child.pid, 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(command: list[str], source: Path) -> Cost:
    with source.open("rb") as file:
        arguments = [sys.executable, "-c", METER, PROGRAMS / command[0], *command[1:]]
        printed = subprocess.check_output(arguments, stdin=file)
    seconds, cpu_seconds, peak = map(float, printed.split())
    return Cost(seconds, cpu_seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def write_megabytes(path: Path, lines: list[bytes], megabytes: int) -> Path:
    with path.open("wb") as file:
        for line in cycle(lines):
            file.write(line)
            if file.tell() >= megabytes * 1e6:
                return path
    raise ValueError("there are no lines")


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--gigabyte", action="store_true", help="also compare memory on 1 GB")
    arguments = parser.parse_args()
    texts = corpora.livedoor(arguments.data)[0] + corpora.wikipedia(arguments.data)
    lines = "\n".join([*texts, ""]).encode().splitlines(keepends=True)
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("東京都渋谷区に行きました。\n", encoding="utf-8")
        for name, command in {
            "janlp --help": ["janlp", "--help"],
            "janlp tokenize, one line": WAKATI,
            "janlp tokenize --engine sudachi, one line": [*WAKATI, "--engine", "sudachi"],
        }.items():
            best = min(cost(command, path) for _ in range(5))
            targets.at_most(f"{name} (s)", best.seconds, 0.4, f"CPU {best.cpu_seconds:.2f} s")

        cost(WAKATI, write_megabytes(path, lines, 4))  # Numba compiles on the very first run.
        write_megabytes(path, lines, 100)
        ours, theirs = cost(WAKATI, path), cost(["mecab-py", "-Owakati"], path)
        targets.at_least(
            "wakati of 100 MB, times mecab-py -Owakati",
            theirs.seconds / ours.seconds,
            3,
            f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s; CPU {ours.cpu_seconds:.1f} s "
            f"against {theirs.cpu_seconds:.1f} s; {ours.megabytes:.0f} MB",
        )
        if arguments.gigabyte:
            large = cost(WAKATI, write_megabytes(path, lines, 1000))
            targets.at_most(
                "peak memory on 1 GB, over that on 100 MB",
                large.megabytes / ours.megabytes,
                1.05,
                f"{large.megabytes:.0f} MB; {large.seconds:.0f} s, CPU {large.cpu_seconds:.0f} s",
            )
    targets.finish()


if __name__ == "__main__":
    main()
