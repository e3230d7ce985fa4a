"""The commands about the installation itself: what is there, and filling its cache."""

import os
import platform
import re

import click

import janlp
from janlp.cli.analysis import tokenizer_options
from janlp.cli.options import command
from janlp.cli.settings import Settings

_ENGINES = {"mecab": "mecab-python3", "sudachi": "sudachipy"}


@command
def info() -> None:
    """Show the engines, dictionaries and versions in use."""
    from janlp.engines.batching import worker_count
    from janlp.engines.dictionaries import PACKAGES
    from janlp.files.cache import cache_folder

    sections = {
        f"janlp {janlp.__version__}": [
            ("Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}"),
            ("cores", str(worker_count(None))),
            ("backend", os.environ.get("JANLP_BACKEND") or "auto"),
            ("cache", str(cache_folder())),
        ],
        "Engines": [(name, f"{used} {_version(used)}") for name, used in _ENGINES.items()]
        + [("char", "built in")],
        **{
            f"Dictionaries for {engine}": [(name, _dictionary(engine, name)) for name in names]
            for engine, names in PACKAGES.items()
        },
        "Libraries": [(name, _version(name)) for name in ("numpy", "numba", "scikit-learn")],
        "Extras": [
            (extra, ", ".join(f"{name} {_version(name)}" for name in names))
            for extra, names in _extras().items()
        ],
    }
    for title, rows in sections.items():
        click.echo("\n".join([title, *(f"  {name:<13} {value}" for name, value in rows)]))


@command
@tokenizer_options
def warm_up(settings: Settings) -> None:
    """Fill the cache now, as for a container image.

    Give the --engine and --dictionary that will be used. JANLP_CACHE_DIR sets the folder.
    """
    from janlp.engines.lattice import cache

    tokenizer, folder = settings.tokenizer(), cache.own_folder()
    if not janlp.warm_up(tokenizer):
        raise click.ClickException("the compiled lattice cannot be used here.")
    if tokenizer.engine != "char" and not any(folder.glob("tables-*")):
        raise click.ClickException(f"{folder} cannot be written. Set JANLP_CACHE_DIR to another.")
    click.echo(f"The cache is ready: {folder.parent}")


def _version(distribution: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "(not installed)"


def _dictionary(engine: str, name: str) -> str:
    from janlp.engines.dictionaries import find_dictionary

    try:
        found = find_dictionary(engine, name)
    except ImportError as error:
        return f"(not installed){str(error).partition('not installed')[2]}"
    return found.info().version + " (default)" * (found == find_dictionary(engine, None))


def _extras() -> dict[str, list[str]]:
    from importlib import metadata

    extras: dict[str, list[str]] = {}
    for package in metadata.distributions(name="janlp"):
        for requirement in package.requires or ():
            if found := re.match(r"([\w.-]+).*extra == ['\"]([\w-]+)", requirement):
                extras.setdefault(found[2], []).append(found[1])
        break
    return extras
