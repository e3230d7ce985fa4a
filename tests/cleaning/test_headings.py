import pytest

from janlp.cleaning.headings import holds_places, kinds_under

# Model-written.
NAMES = [
    *["氏名", "お名前", "Name", "ＮＡＭＥ", "姓", "名", "セイ", "フリガナ", "氏　名", "ご担当者様"],
    *["回答者", "担当者名", "お客様のお名前", "保護者氏名", "氏名（漢字）", "氏名_カナ", "ご芳名"],
    *["First Name", "last_name", "RecipientLastName", "Your name", "customer.name", "name_kana"],
    *["お名前を教えてください。", "お名前をフルネームでご記入ください", "あなたの名前は？"],
    *["差し支えなければ、お名前をお聞かせください", "What is your name?", "Please enter your name"],
    *["ご協力ありがとうございます。最後にお名前をご入力ください。", "お名前\n例：山田 太郎"],
    *["連絡先 - 名前", "連絡先を教えてください。 - 姓", "Contact details - First Name"],
    *["お名前 [姓]", "申込者（氏名）", "基本情報_氏名", "お名前・ご住所", "お名前/ニックネーム"],
]
PHONES = [
    *["電話番号", "お電話番号", "TEL", "Tel.", "℡", "携帯", "連絡先", "FAX番号", "電話番号_自宅"],
    *["Phone Number", "mobile", "home_phone", "tel_no", "Contact number", "TEL（携帯）"],
    *["日中に連絡のつく電話番号をご記入ください", "What is your phone number?"],
]
POSTAL_CODES = ["郵便番号", "〒", "ZIP", "Postal Code", "お住まいの郵便番号を教えてください"]
MORE = {
    "emails": ["メールアドレス", "Email Address", "連絡用のメアド"],
    "addresses": ["住所", "ご住所", "お届け先", "建物名・部屋番号", "Address", "address_line"],
    "cards": ["カード番号", "クレジットカード番号", "Card Number"],
    "id_numbers": ["マイナンバー", "口座番号", "運転免許証番号", "被保険者番号", "Passport No"],
    "birth_dates": ["生年月日", "お誕生日を教えてください", "Date of Birth", "DOB"],
}
OTHERS = [
    *[
        "メール",
        "IP address",
        "店舗の住所",
        "注文番号",
        "住所変更の手続き",
    ],
    *["商品名", "会社名", "件名", "product name", "file_name", "お店の名前", "会社名（フリガナ）"],
    *["人数（名）", "担当者の対応", "満足度 - 担当者", "担当者の対応はいかがでしたか？", "Hotel"],
    *["氏名の公開", "ご意見（氏名は不要）", "ご意見をお書きください。お名前をご記入ください。"],
    *["印象に残ったスタッフのお名前と理由", "電話対応の満足度", "携帯料金", "お客様", "", "Q1"],
]
FRAMES = [
    *[
        "{}",
        "Q1.{}",
        "Ｑ２　{}",
        "Q3-1_{}",
        "問4 {}",
        "設問5：{}",
        "6) {}",
        "⑦{}",
        "[Q8] {}",
        "F1{}",
    ],
    *["{}【必須】", "【任意】{}", "{}*", "＊{}", "{} ※必須", "{}（任意）", "{} 必須", "{}:", "{}2"],
    *["■{}", " {} ", "{} (required)"],
]


@pytest.mark.parametrize(
    ("heading", "kinds"),
    [
        *((each, ["names"]) for each in NAMES),
        *((each, ["phones"]) for each in PHONES),
        *((each, ["postal_codes"]) for each in POSTAL_CODES),
        *((each, [kind]) for kind, own in MORE.items() for each in own),
        *((each, []) for each in OTHERS),
    ],
)
def test_a_heading_says_the_same_however_a_tool_dresses_it(heading, kinds):
    dressed = [frame.format(heading) for frame in FRAMES]
    assert [each for each in dressed if kinds_under(each)[:1] != kinds] == []


def test_a_heading_may_be_all_in_brackets():
    assert kinds_under("【氏名】") == kinds_under("Q1（名前）") == ["names"]


def test_a_column_of_places():
    assert holds_places("Q2.ご利用の店舗【必須】")
    assert not holds_places("店舗へのご意見")
