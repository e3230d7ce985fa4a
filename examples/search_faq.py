"""Search a model-written FAQ and a shop's rules together. It needs the "search" extra."""

from datetime import date

import janlp

FAQ = {
    "送料はいくらですか": ("全国一律500円です。", "配送"),
    "返品の送料は誰が払いますか": ("不良品なら当店が、それ以外はお客様が負担します。", "返品"),
    "退会したい": ("設定の画面から、いつでも手続きできます。", "会員"),
}
RULES = """第1条（配送）
ご注文から三日以内に発送します。離島へは一週間ほどかかります。

第2条（返品）
到着から七日以内なら受け付けます。開封した食品は受け付けません。
"""

index = janlp.SearchIndex()  # With a folder's name, it is kept on disk.
index.add(
    [answer for answer, _ in FAQ.values()],
    titles=list(FAQ),
    metadata=[{"分類": subject, "更新日": date(2024, 4, 1)} for _, subject in FAQ.values()],
)
metadata = [{"分類": ["配送", "返品"], "更新日": date(2024, 10, 1)}]
index.add([RULES], ids=["rules"], titles=["利用規約"], metadata=metadata, max_chars=30)

for query, where in [
    ("送料", None),
    ("送料", {"分類": "返品"}),
    ("食品は返品できますか", {"更新日": (date(2024, 9, 1), None)}),
]:
    print(query, where or "")
    for hit in index.search(query, k=3, where=where).itertuples():
        print("  ", " > ".join([hit.title, *hit.headings]), "|", hit.text)
