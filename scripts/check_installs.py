"""Install janlp in clean environments outside the checkout, and run it there.

    python scripts/check_installs.py wheel sdist git extras

The git check installs the last commit. Each extra is installed alone, after a check that without
it the error gives its install command.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAIN_JOB = ["janlp", "train", "reviews.csv", "--column", "本文", "--label", "話題", "-o", "m.janlp"]
BOTH_ENGINES = """
for options in {}, {"engine": "sudachi"}:
    tokenizer = janlp.Tokenizer(**options, user_words=["鬼滅の刃"])
    analyzer = janlp.Analyzer(tokenizer, stop_words="japanese", negation=True)
    assert analyzer("鬼滅の刃のｺﾝﾋﾟｭｰﾀｰは安くない") == ["鬼滅の刃", "コンピュータ", "安い_NEG"]
"""
NOTICES = """
from importlib.resources import files
shipped = (files("janlp") / "data").rglob("LICENSE-*")
notices = "".join(path.read_text(encoding="utf-8") for path in shipped)
for credit in "Works Applications", "NEologd", "UniDic Consortium", "Nara Institute", "Apache":
    assert credit in notices, f"no notice credits {credit}"
"""
USES_OF_EXTRAS = {
    "english": "janlp.Analyzer(english='lemma')('ran'); janlp.Analyzer(english='stem')('runs')",
    "ipadic": "janlp.Tokenizer(dictionary='ipadic').tokenize('猫')",
    "parquet": "janlp.write_table('t.parquet', janlp.read_table('reviews.csv'))",
    "plot": "janlp.plot.word_cloud(janlp.frequencies(texts)).figure.savefig('cloud.png')",
    "vectors": "janlp.WordVectors.train(texts); janlp.SubwordTokenizer.train(texts)",
    "search": "index = janlp.SearchIndex(); index.add(texts); assert len(index.search('店員'))",
    "embeddings": "janlp.Encoder('sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2')"
    ".transform(texts[:2])",
    "dask": "from janlp import distributed; "
    "distributed.preprocess(janlp.Analyzer(), distributed.read_texts('reviews.csv', column='本文'))"
    ".compute(scheduler='sync')",
}


class Environment:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        venv.create(folder / "env", with_pip=True)
        self._scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        shutil.copy(ROOT / "examples" / "data" / "reviews.csv", folder)

    def run(self, program: str, *arguments: str, check: bool = True) -> str:
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(
            [self._scripts / program, *arguments],
            cwd=self._folder,
            env=variables | {"PYTHONUTF8": "1", "JANLP_CACHE_DIR": str(self._folder / "cache")},
            capture_output=True,
            encoding="utf-8",
        )
        if check and result.returncode:
            sys.exit(f"{program} {' '.join(arguments)} failed:\n{result.stdout}{result.stderr}")
        return result.stderr

    def python(self, code: str, *, check: bool = True) -> str:
        setup = "import janlp; texts = list(janlp.read_texts('reviews.csv', column='本文'))\n"
        return self.run("python", "-c", setup + code, check=check)


@contextmanager
def installed(requirement: str) -> Iterator[Environment]:
    with tempfile.TemporaryDirectory() as folder:
        environment = Environment(Path(folder))
        environment.run("python", "-m", "pip", "install", requirement)
        yield environment


def build(kind: str, folder: str) -> str:
    command = [sys.executable, "-m", "build", f"--{kind}", "--outdir", f"{folder}/{kind}", ROOT]
    subprocess.run(command, check=True, capture_output=True)
    return str(next(Path(folder, kind).iterdir()))


def check_extras(wheel: str) -> None:
    with installed(wheel) as bare:
        for extra, use in USES_OF_EXTRAS.items():
            error = bare.python(use, check=False).strip().rpartition("\n")[2]
            if "pip install" not in error or extra not in error:
                sys.exit(f"without the {extra} extra, the error is: {error}")
    for extra, use in USES_OF_EXTRAS.items():
        with installed(f"{wheel}[{extra}]") as environment:
            environment.python(use)
        print(f"the {extra} extra works alone", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="+", choices=["wheel", "sdist", "git", "extras"])
    for check in parser.parse_args().checks:
        with tempfile.TemporaryDirectory() as folder:
            if check == "extras":
                check_extras(build("wheel", folder))
                continue
            source = f"git+{ROOT.as_uri()}" if check == "git" else build(check, folder)
            with installed(source) as environment:
                environment.run(*MAIN_JOB)
                environment.python(BOTH_ENGINES)
                environment.python(NOTICES)
                environment.python("assert janlp.TfidfVectorizer().fit_transform(texts * 100).nnz")
                environment.python("janlp.report(texts).save('report.xlsx')")
            print(f"the main job runs from the {check} install", flush=True)


if __name__ == "__main__":
    main()
