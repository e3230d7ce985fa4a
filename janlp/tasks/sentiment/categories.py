"""The fixed list of qualities that an opinion can be about."""

CATEGORIES = """全般 汚れ・清掃 値段 量・数 広さ 大きさ・重さ 速さ 音 におい 接客 故障 使いやすさ 味
    品質・性能 見た目 快適さ 案内・説明 交通・立地 混雑 時間・日程 内容 設備・機能 安全
    人手・負担""".split()  # noqa: SIM905
CATEGORY_NUMBERS = {name.partition("・")[0]: number for number, name in enumerate(CATEGORIES)}
"""By the first word of each, as word lists and labels name them."""
GENERAL = CATEGORIES[0]
LEAST_SHARES = dict.fromkeys(["汚れ・清掃", "接客", "におい"], 0.5)
LEAST_SHARES |= dict.fromkeys(["値段", "故障", "音", "混雑"], 0.1)
"""Each of these is one thing to put right, unless a subject has more than this share of it."""
SAME_MATTER = {"設備・機能": "量・数"}
"""トイレがない and トイレが少ない are one theme."""
ONE_WAY = ("量・数", "広さ", "値段", "速さ", "混雑", "汚れ・清掃", "故障", "人手・負担")
"""Here a request asks to mend what the complaints say, so both have one theme."""
PRAISED = {"汚れ・清掃": "清潔さ", "故障": "丈夫さ", "混雑": "空き具合", "におい": "香り"}
"""These are named for a fault, so their praise takes another name as a theme."""
