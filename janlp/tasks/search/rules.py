"""Telling whether this janlp might give a text other terms than the one that wrote an index."""

import hashlib
import unicodedata
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = ("janlp", "mecab-python3", "sudachipy", "regex", "simplemma", "snowballstemmer")
# tests/tasks/search/test_digest.py fails if indexing imports or opens anything outside these.
_FOLDERS = ("text", "files", "engines", "document", "cleaning", "terms", "tasks/search", "data")
_MODULES = (
    *("tokenizer.py", "params.py", "features/chunks.py", "features/outline.py"),
    *("tasks/mining/dates.py", "tasks/mining/times.py"),
)
_UNREAD = ("data/report/", "data/licences/", "data/words/sentiment_", "tasks/search/ranking.py")


@cache
def rules_digest() -> str:
    """Return a digest of the code, tables and libraries that make an index's terms.

    There is no number to raise. A change that leaves the terms as they were only costs one
    needless rebuild.
    """
    digest = hashlib.sha256(
        repr([unicodedata.unidata_version, *map(_version, _LIBRARIES)]).encode()
    )
    for name in covered_files():
        digest.update((_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:32]


def covered_files() -> list[str]:
    """Return the paths, within the package, of the files that the digest is made from."""
    paths = (path for folder in _FOLDERS for path in (_PACKAGE / folder).rglob("[!.]*.*"))
    names = (path.relative_to(_PACKAGE).as_posix() for path in paths)
    read = (name for name in names if "__pycache__" not in name and not name.startswith(_UNREAD))
    return sorted([*_MODULES, *read])


def _version(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:
        return None
