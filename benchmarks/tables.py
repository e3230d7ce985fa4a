"""Time the three tables on the 26 MB of features.py, on one core and on two. Linux only."""

import json
import tempfile
from pathlib import Path

import corpora
from features import FEATURES, JOBS, mixed_lines
from measure import Targets
from speed import python

TABLES = ("frequencies", "keywords", "group_terms")


def main() -> None:
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--repeat", type=int, default=2, help="the best run of each job counts")
    options, targets = parser.parse_args(), Targets()
    python("-m", "janlp", "warm-up", cores=2)
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "texts")).write_bytes("\n".join(mixed_lines(options.data)).encode())

        def run(job: str, cores: int) -> float:
            outputs = (python(JOBS, job, path, 0, cores=cores)[0] for _ in range(options.repeat))
            return min(json.loads(output)[0] for output in outputs)

        peers = {peer: run(peer, 2) for peer in {FEATURES[table][0] for table in TABLES}}
        for table in TABLES:
            peer, one, two = FEATURES[table][0], run(table, 1), run(table, 2)
            detail = f"{two:.2f} s against {peers[peer]:.2f} s"
            targets.at_least(f"{table}, two cores: x {peer}", peers[peer] / two, 3, detail)
            targets.at_least(f"{table}, two cores: x one core", one / two, 1.7, f"one: {one:.2f} s")
    targets.finish()


if __name__ == "__main__":
    main()
