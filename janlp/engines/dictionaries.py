"""Finding a system dictionary by its name or path."""

import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from janlp.engines.mecab.layout import listed_user_dictionaries
from janlp.errors import ArgumentTypeError, DictionaryError, MissingDependencyError
from janlp.params import public


class _Package(NamedTuple):
    distribution: str
    file: str
    after_install: str = ""


# Each engine's first is its default.
PACKAGES = {
    "mecab": {
        "unidic-lite": _Package("unidic-lite", "dicdir/sys.dic"),
        "ipadic": _Package("ipadic", "dicdir/sys.dic"),
        "unidic": _Package("unidic", "dicdir/sys.dic", " && python -m unidic download"),
    },
    "sudachi": {
        size: _Package(f"sudachidict-{size}", "resources/system.dic")
        for size in ("core", "small", "full")
    },
}


@public
class DictionaryInfo(NamedTuple):
    """What identifies a dictionary, so that a saved model can tell if it meets another."""

    engine: str
    name: str
    version: str

    def matches(self, saved: "DictionaryInfo") -> bool:
        """Tell whether `saved` is this dictionary. An early model has sys.dic's digest alone."""
        main_file = self._replace(version=self.version.partition("+")[0])
        return saved == self or (self.name == "custom" and saved == main_file)


class Dictionary(NamedTuple):
    """A system dictionary on disk. `name` is None where the user gave a path."""

    engine: str
    name: str | None
    file: Path

    def info(self) -> DictionaryInfo:
        if self.name is not None:
            from importlib.metadata import version

            distribution = PACKAGES[self.engine][self.name].distribution
            return DictionaryInfo(self.engine, self.name, version(distribution))
        import hashlib

        # A path says nothing of what is in it, and the same dictionary may be moved.
        digests = []
        for path in self._files():
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        rest = "+" + hashlib.sha256("".join(digests).encode()).hexdigest()[:8]
        return DictionaryInfo(self.engine, "custom", digests[0][:16] + rest * (len(digests) > 1))

    def stamp(self) -> tuple[object, ...]:
        """Return what changes, on this machine, when one of the files is written or replaced."""
        with suppress(OSError):
            statuses = map(Path.stat, self._files())
            # Installers link to a package's files, which changes their ctime and nothing else.
            return tuple((each.st_mtime_ns, self.name or each.st_ctime_ns) for each in statuses)
        return ()

    def _files(self) -> list[Path]:
        """Return all that decide how a text is cut."""
        if self.engine != "mecab":
            return [self.file]
        others = map(self.file.with_name, ("matrix.bin", "char.bin", "unk.dic"))
        return [self.file, *others, *listed_user_dictionaries(self.file.parent)]


def anchored(dictionary: object) -> object:
    """Make a path absolute, so that it outlasts a change of folder. Anything else stays."""
    is_name = isinstance(dictionary, str) and any(dictionary in each for each in PACKAGES.values())
    if is_name or not isinstance(dictionary, str | os.PathLike):
        return dictionary
    path = Path(dictionary).expanduser()
    return str(path.absolute() if path.exists() else path)


def find_dictionary(engine: str, dictionary: object) -> Dictionary:
    """Resolve the `dictionary` argument of a `Tokenizer`."""
    packages = PACKAGES[engine]
    if dictionary is None:
        dictionary = next(iter(packages))
    what = "a folder that holds sys.dic" if engine == "mecab" else "a system.dic file"
    valid = f"dictionary must be one of {', '.join(map(repr, packages))} or {what} for {engine}"
    if not isinstance(dictionary, str | os.PathLike):
        raise ArgumentTypeError(f"{valid}; got {dictionary!r}")
    if isinstance(dictionary, str) and dictionary in packages:
        return Dictionary(engine, dictionary, _installed_file(dictionary, packages[dictionary]))
    path = Path(dictionary).resolve()
    if engine == "mecab" or path.is_dir():
        path /= "sys.dic" if engine == "mecab" else "system.dic"
    if not path.is_file():
        raise DictionaryError(f"{valid}; got {str(dictionary)!r}")
    return Dictionary(engine, None, path)


def _installed_file(name: str, package: _Package) -> Path:
    spec = find_spec(package.distribution.replace("-", "_"))
    if spec and spec.origin and (file := Path(spec.origin).parent / package.file).is_file():
        return file
    raise MissingDependencyError(
        f"the dictionary {name!r} is not installed; run: "
        f"pip install {package.distribution}{package.after_install}"
    )
