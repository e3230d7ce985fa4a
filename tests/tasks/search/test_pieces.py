"""Long texts in pieces, and getting whole texts back. The texts are model-written."""

import pickle

import pytest

pytest.importorskip("tantivy")

from janlp import Analyzer, JanlpError, SearchIndex, StoredText, Tokenizer

POLICY = (
    "\n 第1条（配送）\r\n三日以内に送ります。離島は一週間です。\n\n"
    "第2条（返品）\n七日以内なら受け付けます。送料はお客様の負担です。\u3000\n"
)


@pytest.fixture(params=["memory", "folder"])
def index(request, tmp_path):
    index = SearchIndex(tmp_path if request.param == "folder" else None)
    index.add([POLICY], ["規約"], titles=["通販"], metadata=[{"版": 1}], max_chars=22)
    return index


def test_a_hit_is_a_piece_with_its_place(index):
    (hit,) = index.search("送料", where={"版": 1}).itertuples()
    assert hit.text == POLICY[hit.start : hit.end] == "送料はお客様の負担です。"
    assert (hit.id, hit.spans, hit.title, hit.metadata) == ("規約", [(0, 2)], "通販", {"版": 1})
    assert hit.headings == ("第2条（返品）",)


def test_a_piece_is_found_by_its_headings_and_title(index):
    texts = index.search("返品", per_id=None)["text"].tolist()
    assert texts == ["第2条（返品）\n七日以内なら受け付けます。", "送料はお客様の負担です。"]
    assert index.search("配送 離島")["text"].tolist() == ["離島は一週間です。"]
    assert len(index.search("通販", per_id=None)) == 4


SEEN = []


class Flat:
    def transform(self, texts):
        SEEN.extend(texts)
        return [[1.0]] * len(texts)


@pytest.mark.parametrize("encoder", [None, Flat()])
def test_one_text_does_not_fill_the_page(encoder):
    index = SearchIndex(encoder=encoder)
    index.add(["猫だ。" * 300, "猫と犬。" * 3, "猫と犬と鳥"], max_chars=5)
    assert index.search("猫", 3)["id"].tolist() == index.search("猫", None)["id"].tolist()
    assert index.search("猫", 3)["id"].tolist() == [0, 1, 2]
    assert index.search("猫", 4, per_id=2)["id"].tolist() == [0, 0, 1, 1]
    assert len(index.search("猫", None, per_id=None)) == 304
    with pytest.raises(JanlpError, match="per_id"):
        index.search("猫", per_id=0)


def test_a_piece_is_encoded_once_with_its_title_and_headings():
    SEEN.clear()
    index = SearchIndex(encoder=Flat())
    index.add(["■猫\n鳴く。寝る。"], titles=["動物"], max_chars=6)
    index.rebuild()
    assert SEEN == ["動物\n猫\n■猫\n鳴く。", "動物\n猫\n寝る。"]


def test_replacing_and_removing_take_every_piece(index):
    index.add(["離島にも送ります。"], ["規約"], max_chars=22)
    assert index.search("送料 返品 通販").empty and index.search("離島", where={"版": 1}).empty
    assert list(index) == [("規約", "離島にも送ります。", "", {})]
    index.add([POLICY, POLICY], ["規約", 7], max_chars=10)
    assert (len(index), index.remove(["規約"]), len(index)) == (2, 1, 1)
    assert set(index.search("送料 離島", None, per_id=None)["id"]) == {7}


def test_whole_texts_come_back_in_their_order(index):
    index.add([" \n", "", "猫"], max_chars=5)
    index.add(["犬"], ["0"])
    expected = [("規約", POLICY, "通販", {"版": 1}), (1, "", "", {}), (2, "猫", "", {})]
    expected.append(("0", "犬", "", {}))
    index.add([" \n"], max_chars=5)
    expected.append((3, " \n", "", {}))
    hits = index.search("送料")
    index.rebuild()
    for each in index, pickle.loads(pickle.dumps(index)):
        assert list(each) == expected == [each.get(row[0]) for row in expected]
        assert len(each) == 5 and each.search("送料")["start"].equals(hits["start"])
    assert index.get("2") == StoredText(id=2, text="猫", title="", metadata={})
    assert index.get("none") is index.get("") is None


def test_the_index_may_change_during_a_loop_over_it(index):
    index.add(["猫"])
    for each in index:
        index.add([each.text], [each.id], metadata=[each.metadata | {"済": True}])
    assert [each.metadata for each in index] == [{"版": 1, "済": True}, {"済": True}]


def test_pieces_keep_the_users_words_whole():
    analyzer = Analyzer.for_matching(Tokenizer(user_words=["ラブ、ライス"]))
    index = SearchIndex.build(None, ["今日はラブ、ライスだ"], max_chars=7, analyzer=analyzer)
    assert index.search("ラブ、ライス")["text"].tolist() == ["ラブ、ライスだ"]
