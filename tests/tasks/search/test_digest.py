"""An index's digest covers all that makes its terms, and not the rest of janlp."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("tantivy")

import janlp
from janlp.tasks.search import rules

PACKAGE = Path(janlp.__file__).parent
# Indexing uses these too. What they settle is stored in the index's header, or is no term.
MAKE_NO_TERMS = {
    *("__init__.py", "arrays.py", "errors.py", "migrations.py"),
    *("features/arguments.py", "features/encoder.py"),
}
INDEXING = """
import json, sys
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
import janlp

texts = ["山田さんはサーバーを3台申し込めませんでした。090-1234-5678まで", "<b>Dogs</b>が気になる"]
for options in (
    {},
    {"tokenizer": janlp.Tokenizer(dictionary="ipadic", user_words=["猫犬"])},
    {"tokenizer": janlp.Tokenizer("sudachi"), "english": "stem", "compounds": True},
    {"clean": janlp.Cleaner(names="mask", phones="mask"), "stop_words": ["japanese", "english"]},
):
    janlp.SearchIndex(analyzer=janlp.Analyzer.for_matching(**options)).add(texts)
print(json.dumps(opened))
"""


def file_of(module):
    path = Path(*module.split(".")[1:])
    return (
        path / "__init__.py" if (PACKAGE / path).is_dir() else path.with_suffix(".py")
    ).as_posix()


def test_all_that_the_writer_of_terms_can_import_is_covered():
    graph = pytest.importorskip("grimp").build_graph("janlp", cache_dir=None)
    for module in graph.modules:
        if file_of(module) in MAKE_NO_TERMS:
            for importer in graph.find_modules_that_directly_import(module):
                graph.remove_import(importer=importer, imported=module)
    imported = set(map(file_of, graph.find_upstream_modules("janlp.tasks.search.writing")))
    assert {"document/spellings.py", "engines/lattice/parser.py"} < imported
    assert imported - set(rules.covered_files()) == set()


def test_every_table_that_indexing_opens_is_covered():
    paths = map(Path, json.loads(subprocess.check_output([sys.executable, "-c", INDEXING])))
    tables = {
        path.relative_to(PACKAGE).as_posix()
        for path in paths
        if path.is_relative_to(PACKAGE) and path.suffix != ".py" and "__pycache__" not in path.parts
    }
    assert {"data/words/spellings.txt", "data/grammar/numbers.txt"} < tables
    assert tables - set(rules.covered_files()) == set()


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path_factory.mktemp("copy") / "janlp", ignore=ignore)


def test_the_digest_is_the_same_in_any_folder(tmp_path, monkeypatch):
    here = rules.rules_digest.__wrapped__()
    ignore = shutil.ignore_patterns("__pycache__")
    monkeypatch.setattr(rules, "_PACKAGE", shutil.copytree(PACKAGE, tmp_path / "a", ignore=ignore))
    assert rules.rules_digest.__wrapped__() == here


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *[(name, True) for name in ("document/numbers.py", "terms/added.py", "tokenizer.py")],
        *[(name, True) for name in ("data/words/spellings.txt", "data/grammar/added.txt")],
        *[(name, True) for name in ("engines/lattice/search/paths.py", "tasks/search/words.py")],
        *[(name, False) for name in ("data/report/report.css", "cli/main.py", "plot/bars.py")],
        ("tasks/sentiment/tables.py", False),
        ("data/words/sentiment_words.txt", False),
    ],
)
def test_only_an_edit_to_what_makes_terms_changes_the_digest(copy, monkeypatch, name, counts):
    monkeypatch.setattr(rules, "_PACKAGE", copy)
    before = rules.rules_digest.__wrapped__()
    with (copy / name).open("a") as file:
        file.write("x")
    assert (rules.rules_digest.__wrapped__() != before) == counts
