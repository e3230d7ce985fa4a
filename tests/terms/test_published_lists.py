"""Word lists in the formats that others publish them in. The samples are model-written."""

import gzip
import json
import pickle
from pathlib import Path

import pytest

from janlp import Analyzer, Classifier, SearchIndex
from janlp.errors import FileFormatError
from janlp.terms.word_lists import load_stop_words, load_synonyms

SAMPLE = Path(__file__).parents[2] / "dictionaries" / "synonyms_sudachi.txt"
GROUPS = {"宿泊料金": ["宿泊料", "宿賃"], "宿": ["宿屋"]}


@pytest.fixture
def written(tmp_path):
    def write(text, name="list.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_one_way_deleted_and_ambiguous_words_stay_as_they_are(tmp_path):
    (tmp_path / "s.txt.gz").write_bytes(gzip.compress(SAMPLE.read_bytes()))
    assert load_synonyms(SAMPLE) == load_synonyms(tmp_path / "s.txt.gz") == GROUPS


@pytest.mark.parametrize(
    ("lines", "groups"),
    [
        ("1,1,0,2,0,0,0,(),丙 1,1,0,1,0,2,0,(),乙 1,1,0,1/2,0,0,0,(),甲", {"甲": ["丙", "乙"]}),
        ("1,1,2,1,0,0,0,(),甲 1,1,0,1,3,0,0,(),乙 1,1,0,2,0,0,0,(),丙", {"乙": ["丙"]}),
        ("1,1,1,1,0,0,0,(),甲 1,1,0,2,0,0,0,(),乙", {"甲": ["乙"]}),
        ("1,,,,,,,,甲 1,,,,,,,,乙 2,,,,,,,,乙 2,,,,,,,,丙", {"乙": ["丙"]}),
        ("1,,,,,,,,甲 1,,,,,,,,乙 2,,,,,,,,甲 2,,,,,,,,乙 2,,,,,,,,丙", {"甲": ["乙", "丙"]}),
        (r"1,,,,,,,,甲 1,,,,,,,,a\u002Cb", {"甲": ["a,b"]}),
    ],
)
def test_the_fields_choose_the_representative(written, lines, groups):
    assert load_synonyms(written(lines.replace(" ", ",,\n"))) == groups


def test_a_broken_line_is_named(written):
    with pytest.raises(FileFormatError, match="line 2: a line of Sudachi's"):
        load_synonyms(written("1,1,0,1,0,0,0,(),甲,,\n1,1,0,乙\n"))


def test_a_row_of_numbers_and_empty_cells_is_a_plain_group(written):
    assert load_synonyms(written("110,119,,,,,,,,\n")) == {"110": ["119"]}


def test_the_numbers_may_be_as_pandas_writes_them(written):
    text = "1.0,1.0,0.0,1,0.0,0.0,0.0,(),甲,,\n,,,,,,,,,,\n1.0,1.0,0.0,2,0.0,0.0,0.0,(),乙,,\n"
    assert load_synonyms(written(text)) == {"甲": ["乙"]}


@pytest.mark.parametrize("opening", ["1E+00,1,0", ",1,1,0", "0,000001,1,0"])
def test_other_columns_of_numbers_are_not_taken_for_words(written, opening):
    with pytest.raises(FileFormatError, match="line 1: a line of Sudachi's"):
        load_synonyms(written(f"{opening},1,0,0,0,(),甲,,\n{opening},2,0,0,0,(),乙,,\n"))


@pytest.mark.parametrize("text", ["// 見本\n{}", "# 見本\n{}", "```json\n{}\n```\n"])
def test_a_json_list_may_have_comments_around_it(written, text):
    assert load_stop_words(written(text.format('["あの",\n"//"]'))) == ["あの", "//"]


def test_a_model_and_an_index_keep_the_groups_without_the_file(written, tmp_path):
    pytest.importorskip("tantivy")
    path = written(SAMPLE.read_text("utf-8"))
    analyzer = Analyzer.for_matching(synonyms=path)
    SearchIndex.build(tmp_path / "index", ["宿賃が高い", "朝食"], analyzer=analyzer)
    model = Classifier(analyzer=analyzer).fit(["宿賃", "宿賃だ", "朝食", "朝食だ"], list("aabb"))
    model.save(tmp_path / "model")
    path.unlink()
    assert SearchIndex(tmp_path / "index").search("宿泊料")["spans"].tolist() == [[(0, 2)]]
    assert Classifier.load(tmp_path / "model").analyzer("宿屋") == ["宿"]
    assert pickle.loads(pickle.dumps(analyzer))("宿屋") == ["宿"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("name", ["ja.json", "ja.txt"])
@pytest.mark.parametrize("options", [{}, {"ensure_ascii": False, "indent": 2}])
def test_stop_words_may_be_a_json_list(written, encoding, name, options):
    words = ["単語", "あそこ", "お願いします", ",", "それでは"]
    assert load_stop_words(written(json.dumps(words, **options), name, encoding)) == words


def test_of_several_languages_japanese_is_read(written):
    assert load_stop_words(written('{"en": ["a"], "ja": ["あの"]}', "all.json")) == ["あの"]


def test_a_plain_list_may_start_with_a_bracket(written):
    assert load_stop_words(written('[\n"\n]\n')) == ["[", '"', "]"]


@pytest.mark.parametrize(
    "text", ['["あの", ', '["あの", 1]', '{"en": ["a"]}', "[" * 100_000], ids=len
)
def test_other_json_is_refused(written, text):
    with pytest.raises(FileFormatError, match=r"ja\.json"):
        load_stop_words(written(text, "ja.json"))
