import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.text.sentences import sentence_spans, split_sentences

# Model-written samples. ¦ marks each boundary.
SAMPLES = {
    "stops": [
        "猫だ。¦犬だ。",
        "本当！？¦信じられない！！¦すごい",
        "そうですか。。。¦残念です｡¦ではまた",
        "手法を提案する．¦精度は９８．５％である．¦2章で述べる．",
        "手法を提案する. ¦精度は高い.¦次に述べる.",
        "雨だ。¦とても寒い。¦ところが晴れた。¦はい。¦のんびりしよう。¦が、眠い。",
        "疲れた。¦ということで寝ます。",
        "本当？¦とても嬉しい！¦でも高い？¦はい！¦なんで？¦もう寝る",
        "行きますか？　¦私は行きます。",
        "首都である。[1]¦人口は多い。（注2）¦面積は狭い。",
    ],
    "quotes": [
        "「もう帰る。また明日。」と言った。¦本当？¦はい！",
        "「彼は『行く。必ず。』と言った。本当だ。」と聞いた。¦驚いた。",
        "「はい。」¦「いいえ。」¦先生は笑った。",
        "「高い！」「遅い！」といった声が出た。",
        "映画「けいおん！」実写化の噂。¦本当か。",
        "彼（1990年生まれ。東京出身。）は来た。¦帰った。",
        "彼は来た。¦（理由は知らない。）¦私は帰った。",
        "「始まりだ。¦次の文だ。¦最後だ。",
        "「始まりだ。¦彼は「はい。」と言った。¦最後だ。",
        "（始まりだ。\n\n¦次だ。¦1）最後だ。",
        "終わりだ。」¦次だ。",
        '彼は"もう帰る。また明日。"と言った。¦“行く。待て。”と返した。',
        "大丈夫？と聞かれた。¦やった！って思った。¦本当？　と尋ねた。",
        "もう無理だ。と思った。",
        "【速報！】新作が公開！【話題】\n¦本文です。¦……まさか。",
        "「おはよう」\n¦「おはよう」\n¦二人は笑った。",
        "「資料は明日届く。\n確認してほしい」と言われた。",
    ],
    "moods": [
        "ありがとう😊¦またね",
        "了解です(^o^)¦明日行きます",
        "最高😂😂¦また行く👨‍👩‍👧¦楽しみ",
        "やった！🎉¦明日は休み。😊¦寝よう",
        "今日は🍣を食べた。¦東京🗼タワーと🐶が好き",
        "🎉新発売です🎉",
        "すみませんm(_ _)m¦遅れます＼(^o^)／¦待ってて(´・ω・`)¦ごめん(T_T)¦泣く",
        "寝坊した(笑)¦急ぎます。（汗）¦待ってて",
        "さまざまなwebサービスとできるｗｅｂ会議",
        "宿題を忘れた笑 ¦明日出す",
        "それはないwww¦次いこう",
        "楽しかったです♪¦また来ます☆¦ありがとう^^¦では",
        "右にある☆マークを押す。",
        "つのだ☆ひろとハンサム★スーツの話",
        "それは…違うと思う……。¦残念です…¦次に期待します",
        "了解です ¦明日行きます　¦よろしく",
        "会議は明日(月)午後に(A・B)両室で(1)予算を話す。",
        "こんにちは😊¦今日も暑いね",
    ],
    "names": [
        "モーニング娘。のライブに行った。¦楽しかった。",
        "モーニング娘。メンバーが来た。",
        "好きなのはモーニング娘。¦そして嵐だ。",
        "彼女は私の娘。¦名前は花子。",
        "Yahoo!ニュースとYahoo! JAPANを見た。¦OK!¦明日行く。",
        "藤岡弘、さんが出演した。¦君の名は。を見た。",
        "出演は藤岡弘、\n¦監督は未定",
        "新曲はさよなら。の続編だ。",
    ],
    "latin": [
        "円周率は3.14です。¦https://example.com/?q=a を見て。",
        "価格.comとNode.jsと.NETをver.2.0で使う。",
        "ｈｔｔｐｓ：／／ｅｘａｍｐｌｅ．ｃｏｍ／？ｑ＝ａを見て。",
        "詳細はｈｔｔｐｓ://ｅｘａｍｐｌｅ.ｃｏｍ/ａ.ｈｔｍｌです。¦価格.ｃｏｍでも見た。",
        "連絡はＴａｒｏ.Ｙａｍａｄａ＠ＥＸＡＭＰＬＥ.ＪＰまで。¦これはＰＣ.¦次はＴＶ.",
        "連絡はtaro.yamada@example.co.jpまで。¦a != b とする。",
        "Mr. Smith met J. K. Rowling in the U.S. last year. ¦It rained! ¦Did it? ¦はい。",
        "Apple Inc.は新製品を出した。¦No. 1だ。",
        'He said "Go. Now." ¦Then he left.',
        "Thank you. ¦ありがとう。",
        "The report will be sent to you as soon\nas it is ready. ¦Thanks.",
    ],
    "lines": [
        "資料は確認が済み次第\nお送りします。",
        "山田様\r\n\r\n¦お世話になっております。\r\n¦先日の件ですが、\r\n明日までに\r\nお送りします。",
        "山田様\n¦お世話になっております。",
        "お知らせ\n¦明日は休みです。",
        "はじめに\n¦本書は入門書です。",
        "新機能について\n¦検索が速くなりました。",
        "持ち物は\n¦・筆記用具\n¦・昼食\n¦以上です。",
        "1. 電話がつながらない ¦2. 返金が遅い ¦10. 高い",
        "１．安い　¦２．早い",
        "1. 幅は 2.5 です。",
        "1. 準備する\n¦2. 実行する\n¦３．片付ける",
        "■ 健康のために\n¦毎日歩きます。",
        "・申込書は受付に\n　提出すること\n¦・印鑑",
        "日時：5月1日\n¦場所：本社",
        "今日は楽しかった\n¦また行こう\n¦おやすみ",
        "後ほどご連絡いたしま\nす。",
        "本研究では、大規模な文書集合から重要な専門用\n語を自動的に抽出する方法を提案し、その有効性\n評価を行った。",
        "前の段落は、\n\n¦次の段落。",
        "新作映画の予告編が話題に\n¦"
        + "十日、都内で新作映画の完成披露試写会が開かれ、" * 3
        + "盛況だった。",
        "昨日送っていただいた\n資料を確認しました。",
        "> 先日の件ですが、\n> いかがでしょうか。\n¦> ・見積書\n¦承知しました。",
        "ちょっと待ってて\n¦今行く",
        "部品が届いたので\n明日には直せます",
        "彼は本を閉じ、\n「もう帰る。」\n　と言った。",
        "猫\u2028¦犬\r¦鳥",
        "担当者より後日\n回答します",
    ],
}


@pytest.mark.parametrize("sample", [sample for kind in SAMPLES.values() for sample in kind])
def test_boundaries(sample):
    assert split_sentences(sample.replace("¦", "")) == [part.strip() for part in sample.split("¦")]


@pytest.mark.parametrize("text", ["", " \n\u3000", None, float("nan")])
def test_an_empty_text_has_no_sentence(text):
    assert split_sentences(text) == []


def test_bad_input_is_named():
    with pytest.raises(ArgumentTypeError, match="decode it first"):
        split_sentences("猫".encode())
    with pytest.raises(ArgumentError, match="surrogate"):
        sentence_spans("猫\ud800")


PIECES = [
    *'。．.!？「」『』()（）"“”…・♪☆😊w^>< 　\n\r\x1c\u2028、とをた猫アa1m',
    *["です", "(^o^)", "(笑)", "モーニング娘。", "\r\n", "あ" * 20],
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_only_white_space_lies_outside_the_spans(text):
    position = 0
    for start, end in sentence_spans(text):
        assert position <= start < end <= len(text)
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()


@pytest.mark.parametrize("sample", SAMPLES["lines"] + SAMPLES["quotes"])
@pytest.mark.parametrize("line_break", ["\r\n", "\r", " \n"])
def test_every_kind_of_line_break_splits_alike(sample, line_break):
    text = sample.replace("¦", "").replace("\r\n", "\n")
    sentences = split_sentences(text.replace("\n", line_break))
    assert [sentence.replace(line_break, "\n") for sentence in sentences] == split_sentences(text)


def test_decomposed_text_is_split_as_composed_text_is():
    sentences = ["部品か\u3099届いたのて\u3099\n直せます。", "ｶﾞｽて\u3099す"]
    assert split_sentences("".join(sentences)) == sentences
