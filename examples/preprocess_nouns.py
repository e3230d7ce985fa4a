"""Turn a text file into normalized nouns, and compare Sudachi's modes A, B and C.

python examples/preprocess_nouns.py [TEXT_FILE] [-o NOUNS_FILE]
"""

import argparse
from pathlib import Path

from janlp import Analyzer, Tokenizer
from janlp.files import read_texts, write_lines

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", nargs="?", default=Path(__file__).parent / "data" / "notices.txt")
parser.add_argument("-o", "--output", default="-", help="standard output by default")
options = parser.parse_args()

# One line out for each line in. Both ends stream, so the file may be larger than memory.
nouns = Analyzer(pos="nouns", lowercase=False).analyze_batch(read_texts(options.file))
write_lines(options.output, map(" ".join, nouns))

first_line = next(filter(str.strip, read_texts(options.file)), "")
print(f"\n{first_line}")
for mode in "ABC":
    analyzer = Analyzer(Tokenizer("sudachi", mode=mode), pos="nouns", lowercase=False)
    print(mode, " / ".join(analyzer(first_line)))
