import pytest

from janlp.text.normalizer import Normalizer, normalize


@pytest.mark.parametrize(
    "usual",
    [
        *["コンピュータ", "サーバー", "メモリー", "セキュリティ", "ユーザー", "プリンター"],
        *["ブラウザ", "データ", "センター", "カテゴリ", "ボディ", "チェア", "リーダー"],
        *["プレイヤー", "カレンダー", "ダイバーシティ"],
    ],
)
def test_a_pair_gets_its_usual_spelling(usual):
    short = usual.removesuffix("ー")
    assert normalize(f"{short}と{short}ー") == f"{usual}と{usual}"
    assert Normalizer().fold(short) == Normalizer().fold(short + "ー") == usual


@pytest.mark.parametrize(
    "text",
    [
        *[
            "ビール",
            "サッカー",
            "コーヒー",
            "タクシー",
            "メニュー",
            "スーパー",
            "バッター",
            "バッタ",
        ],
        *["カバー", "カバ", "ミラー", "ミラ", "コマンドー", "ジャージー", "アンリ", "トニ", "ハロ"],
        *[
            "東京―大阪",
            "パリ―ロンドン",
            "パリ―東京",
            "セブン-イレブン",
            "ショート~ボブ",
            "タイプ-A",
        ],
        *["そうか――と思った", "メモリー――それは", "カバ-A", "データ―その後", "ア~オ", "はる~なつ"],
        *["10時から~いつでも", "気温は-5度", "~恋のすべて~", "ユーザー-サーバー間"],
        *["~愛のストーリー~", "コンピューター゛"],
    ],
)
def test_words_and_dashes_that_stay(text):
    assert normalize(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("コ―ヒ―", "コーヒー"),
        ("コ－ヒ－", "コーヒー"),
        ("ｺｰﾋｰ", "コーヒー"),
        ("コ〜〜ヒ─を", "コーヒーを"),
        ("コ―ヒ―カップ", "コーヒーカップ"),
        ("アイスコ-ヒ-", "アイスコーヒー"),
        ("コンピュ－タ－", "コンピュータ"),
        ("サ-バ-1", "サーバー-1"),
        ("インタビュ—", "インタビュー"),
        ("すごーーーい", "すごーい"),
        ("すご～い", "すごーい"),
        ("すごー〜ーい", "すごーい"),
        ("行きま〜す", "行きまーす"),
        ("いいよね〜。", "いいよねー。"),
    ],
)
def test_repeats_and_lookalikes(text, expected):
    assert normalize(text) == expected


def test_a_long_text_is_treated_like_its_lines():
    line = "コ―ヒ―と、すご〜いサ-バ。パリ―ロンドン\n"
    assert normalize(line * 100) == "コーヒーと、すごーいサーバー。パリ―ロンドン\n" * 100
