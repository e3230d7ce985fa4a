"""Timing, and the table of targets that each benchmark prints."""

import sys
import time
from collections.abc import Callable


def seconds(job: Callable[[], object], repeat: int = 1) -> float:
    """Return the shortest wall time of `repeat` runs."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes() -> float:
    """Return this process's peak resident memory. Linux and macOS only."""
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak / 1e3


class Targets:
    """Prints each figure beside its target; `finish` exits with 1 if any was missed."""

    def __init__(self) -> None:
        self.missed = 0

    def at_least(self, name: str, value: float, target: float, detail: str = "") -> None:
        self._report(name, value, f">= {target:g}", value >= target, detail)

    def at_most(self, name: str, value: float, target: float, detail: str = "") -> None:
        self._report(name, value, f"<= {target:g}", value <= target, detail)

    def _report(self, name: str, value: float, target: str, met: bool, detail: str) -> None:
        self.missed += not met
        verdict = "met" if met else "MISSED"
        print(f"{name:<62} {value:>9.4g}  {target:<9} {verdict:<6} {detail}", flush=True)

    def finish(self) -> None:
        sys.exit(1 if self.missed else 0)
