"""`janlp report` on all of livedoor, from start-up to the saved page, against the recipe.

Linux and macOS only. The first run on a machine also compiles and caches, so run it twice.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpora import argument_parser, livedoor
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


def main() -> None:
    texts, outlets = livedoor(argument_parser(__doc__).parse_args().data)
    with tempfile.TemporaryDirectory() as folder:
        source, page = Path(folder, "livedoor.csv"), Path(folder, "report.html")
        write_table(source, Table(["text", "outlet"], zip(texts, outlets, strict=True)), raw=True)
        command = [sys.executable, "-c", RUN_AND_PRINT_PEAK, "report", source, "-g", "outlet"]
        start = time.perf_counter()
        peak = subprocess.check_output([*command, "-o", page], cwd=Path(__file__).parent)
        wall, size = time.perf_counter() - start, page.stat().st_size
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = time.process_time()
    recipe_wall = seconds(lambda: TfidfVectorizer(analyzer=recipe).fit_transform(texts))
    recipe_cpu = time.process_time() - start

    targets = Targets()
    detail = f"{wall:.1f} s, {recipe_wall:.1f} s (CPU: {cpu:.1f} s, {recipe_cpu:.1f} s)"
    targets.at_most("report's time / the recipe's for one matrix", wall / recipe_wall, 2, detail)
    targets.at_most("report's peak memory, MB", float(peak), 2000)
    targets.at_most("report's file, MB", size / 1e6, 10)
    targets.finish()


if __name__ == "__main__":
    main()
