"""Time `normalize` beside neologdn and NFKC, on long articles and on short questions."""

import unicodedata
from collections.abc import Callable

import corpora
import neologdn
from measure import Targets, seconds

from janlp import Normalizer, normalize


def speed(function: Callable[[str], object], texts: list[str], repeat: int = 3) -> float:
    """Return megabytes of UTF-8 a second."""
    return corpora.megabytes(texts) / seconds(lambda: list(map(function, texts)), repeat)


def main() -> None:
    data = corpora.argument_parser(__doc__).parse_args().data
    targets = Targets()
    for name, texts, target in [
        ("livedoor", corpora.livedoor(data)[0], 4),
        ("Wikipedia", corpora.wikipedia(data), 2),
        ("novels", corpora.novels(data), 2),
        ("short questions", corpora.questions(data), 2),
    ]:
        ours, theirs = speed(normalize, texts), speed(neologdn.normalize, texts)
        nfkc = speed(lambda text: unicodedata.normalize("NFKC", text), texts)
        # The tokenizer rewrites many texts at a time, and unifies final marks for each entry.
        blocks = ["\n".join(texts[at : at + 100]) for at in range(0, len(texts), 100)]
        rewrite = speed(Normalizer().rewrite, blocks)
        detail = f"MB/s: {ours:.0f}; neologdn {theirs:.0f}; NFKC {nfkc:.0f}; rewrite {rewrite:.0f}"
        targets.at_least(
            f"normalize, times as fast as neologdn: {name}", ours / theirs, target, detail
        )
    targets.finish()


if __name__ == "__main__":
    main()
