"""Every command is run with masks on, and all that it prints or writes is searched."""

import csv
import json
import zipfile
from pathlib import Path

import click
import pandas as pd
import pytest

import janlp
from janlp.cleaning import names
from janlp.cli.commands import COMMANDS, cli
from janlp.cli.streams import Target

MASK = "--mask emails,phones,postal_codes,names"
# Model-written. Each secret is in the text, in another column, and in a column named for it.
SECRETS = ["taro", "company", "1234-5678", "12345678", "910-0005", "9100005", "佐々木", "山口"]
CONTACT = "佐々木さん taro@my−company.co.jp 090-1234-5678 〒910-0005"
STARTS = ["部屋が広い", "部屋が狭い", "朝食が美味しい", "朝食がおいしい"]
ADDRESSEES = {"部屋": "taro@company.jp", "朝食": "厨房"}
READ = "in.csv -c 本文"
LISTS = "--aspects groups.csv --words words.csv"
# How to run each command so that it shows as much as it can. A new command needs a line here, and
# so does each flag that names a file.
RUNS = {
    "normalize": [READ],
    "clean": [READ, "in.txt", "in.parquet -c 本文 -o out.parquet"]
    + [f"{READ} -o out.{suffix}" for suffix in ("jsonl", "xlsx", "tsv", "txt")],
    "sentences": [READ],
    "read": [READ, f"{READ} --as romaji", f"{READ} --as furigana", f"{READ} -o out.html"],
    "tokenize": [READ, f"{READ} -f jsonl", f"{READ} -f conllu", "in.txt -f table"],
    "terms": [READ, "in.txt --synonyms groups.csv"],
    "parse": [READ, f"{READ} -f jsonl", "in.txt -f jsonl", f"{READ} -o out.csv"],
    "entities": [READ],
    "word-pairs": [f"{READ} --synonyms groups.csv"],
    "vectorize": [f"{READ} -o out.npz --synonyms groups.csv"],
    "train": [f"{READ} -l 宛先 --top-terms 99 -o out.janlp --synonyms groups.csv"],
    "evaluate": [
        f"model.janlp {READ} -l 逆の宛先 --mistakes out.csv --report out1.csv --confusion out2.csv"
    ],
    "predict": [f"model.janlp {READ} --explain 99 --probabilities"],
    "label-issues": [f"{READ} -l ID"],
    "similar": [
        READ,
        f"{READ} -q '部屋 taro@my−company.co.jp'",
        f"{READ} --duplicates",
        f"{READ} --pair 備考",
    ],
    "cluster": [f"{READ} -n 2 --summary out.csv"],
    "index": [
        f"{READ} -o out.index --id ID --title 備考 --max-chars 30 "
        "--metadata 備考,氏名,電話番号,郵便番号,佐々木さんのメモ"
    ],
    "search": ["model.index '部屋 taro@my−company.co.jp'"],
    "sentiment": [f"{READ} --words words.csv"],
    "opinions": [f"{READ} {LISTS}"],
    "themes": [f"{READ} {LISTS}"],
    "report": [
        f"{READ} -g 氏名 -d 日付 --codes rules.txt {LISTS} --title 佐々木さん -o out.{suffix}"
        for suffix in ("html", "xlsx")
    ],
    "frequencies": [f"{READ} --synonyms groups.csv"],
    "keywords": [f"{READ} -k 0 --id 氏名"],
    "group-terms": [f"{READ} -g 氏名"],
    "kwic": [f"部屋 {READ} --width 99 --id 備考", f"090-1234-5678 {READ}"],
    "cooccurrence": [READ],
    "codes": [f"{READ} --codes rules.txt"],
    "crosstab": [
        f"{READ} -g 氏名 -k 0 --plot out.svg",
        f"{READ} -g 氏名 --codes rules.txt --plot out.svg",
        f"{READ} -g 氏名 -g 宛先 --split 氏名 --codes in.csv --code 佐々木さんのメモ",
        f"{READ} -g 氏名 --themes all {LISTS}",
    ],
    "trends": [
        f"{READ} -d 日付 --changes out.csv --codes rules.txt --plot out.svg",
        f"{READ} -d 日付 -t taro@company.jp",
        f"{READ} -d 日付 --themes all {LISTS}",
    ],
    "correspondence": [
        f"{READ} -g 氏名 --plot out.svg",
        f"{READ} -g 氏名 --codes rules.txt",
        f"{READ} -g 氏名 --themes all {LISTS}",
    ],
    "topics": [f"{READ} -n 2 --summary out.csv --plot out.svg"],
    "remove-boilerplate": [READ, "in.txt"],
    "suggest-user-words": [READ],
    "suggest-synonyms": [READ],
    "vectors train": [f"{READ} --size 4 --epochs 1 -o out.{suffix}" for suffix in ("txt", "janlp")],
    "vectors similar": ["vectors.txt 部屋"],
}
READS_NO_TEXT = {"info", "warm-up"}


def all_commands():
    for name in COMMANDS:
        command = cli.get_command(None, name)
        if isinstance(command, click.Group):
            yield from ((f"{name} {each}", own) for each, own in command.commands.items())
        elif name not in READS_NO_TEXT:
            yield name, command


ALL = dict(all_commands())


@pytest.fixture
def survey(run):
    header = ["ID", "日付", "本文", "備考", "氏名", "電話番号", "郵便番号", "話題", "逆"]
    header += ["宛先", "逆の宛先", "佐々木さんのメモ"]
    rows = [
        [
            *(f"{n:03}", f"2024-0{n % 3 + 1}-15", f"{start}。{CONTACT}", CONTACT),
            *(["山口", "佐々木"][n % 4 // 2], "9012345678", "9100005"),
            *(subjects := (start[:2], STARTS[3 - n % 4][:2])),
            *(*map(ADDRESSEES.get, subjects), ""),
        ]
        for n, start in enumerate(STARTS * 3)
    ]
    with Path("in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    Path("in.txt").write_text("\n".join(row[2] for row in rows), encoding="utf-8")
    pd.DataFrame(rows, columns=header).iloc[:, [2, -1]].to_parquet("in.parquet")
    rules = "*部屋\n部屋\n*taro@company.jp\n朝食\n*佐々木さん\n広い\n"
    Path("rules.txt").write_text(rules, encoding="utf-8")
    Path("groups.csv").write_text("佐々木さん,部屋\ntaro@company.jp,朝食\n", encoding="utf-8")
    Path("words.csv").write_text("佐々木,positive\n", encoding="utf-8")
    Path("vectors.txt").write_text("2 2\n部屋 1 0\ntaro@company.jp 1 1\n", encoding="utf-8")


def contents(path):
    """Return all that a file or an index holds, unpacked."""
    if path.is_dir():
        return janlp.SearchIndex(path).search("部屋 朝食", k=99).to_csv()
    parts = [path.read_bytes()]
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = list(map(archive.read, archive.namelist()))
    if path.suffix == ".parquet":
        parts.append(pd.read_parquet(path).to_csv().encode())
    return b"".join(parts).decode(errors="ignore")


def leaks(result):
    shown = "".join([result.out, result.err, *map(contents, Path().glob("out*"))])
    assert shown
    escaped = {secret: json.dumps(secret)[1:-1] for secret in SECRETS}
    return [secret for secret in SECRETS if secret in shown or escaped[secret] in shown]


@pytest.mark.filterwarnings("default:counts are too small", "default:no text has the term")
@pytest.mark.parametrize("command", ALL)
def test_no_command_shows_what_is_masked(run, survey, command, skip_if_unavailable):
    skip_if_unavailable(f"janlp {command} ")
    assert command in RUNS, f"add a line for {command!r} to RUNS"
    for arguments in RUNS[command]:
        if "model.janlp" in arguments:
            run(f"train {READ} -l 宛先 --no-score -o model.janlp")
        if "model.index" in arguments:
            run(f"index {READ} -o model.index --title 備考 --metadata 備考,氏名,佐々木さんのメモ")
        assert not leaks(run(f"{command} {arguments} {MASK}")), arguments


def test_every_flag_that_names_a_file_is_tried():
    untried = [
        (name, flag.opts)
        for name, command in ALL.items()
        for flag in command.params
        if isinstance(flag, click.Option) and isinstance(flag.type, click.Path)
        # The -o of a table takes the way of standard output.
        if flag.name != "config" and not (isinstance(flag.type, Target) and flag.type.allow_dash)
        if set(flag.opts).isdisjoint(" ".join(RUNS[name]).split())
    ]
    assert untried == []


@pytest.mark.parametrize(
    "line",
    [
        "clean in.txt",
        "terms in.txt",
        "sentiment in.txt",
        "kwic 部屋 in.txt",
        "cluster in.txt -n 2 --summary out.csv",
        "report in.txt -o out.html",
    ],
)
def test_each_text_is_searched_once(run, survey, monkeypatch, line):
    searched, find = [], names.names
    monkeypatch.setattr(
        names, "names", lambda texts, **how: searched.extend(texts) or find(texts, **how)
    )
    Path("in.txt").write_text("\n".join(f"{each}。{CONTACT}" for each in STARTS), encoding="utf-8")
    run(f"{line} {MASK}")
    assert [sum(text.startswith(f"{each}。") for text in searched) for each in STARTS] == [1] * 4


@pytest.mark.parametrize(
    ("line", "written"),
    [
        (f"clean {READ} -o out.xlsx", "佐々木"),
        ("clean in.parquet -c 本文 -o out.parquet", "佐々木"),
        (f"train {READ} -l 話題 --no-score -o out.janlp", "佐々木"),
        (f"index {READ} -o out.index", "佐々木"),
        (f"crosstab {READ} -g 氏名 --plot out.svg", "山口"),
        (f"report {READ} --keep personal -o out.html", "佐々木"),
    ],
)
@pytest.mark.filterwarnings("default:counts are too small")
def test_a_leak_into_any_kind_of_file_would_be_seen(run, survey, line, written):
    assert written in leaks(run(line)._replace(out="", err=""))


def test_unmasked_every_secret_would_be_seen(run, survey):
    assert leaks(run(f"clean {READ}")) == SECRETS


@pytest.mark.parametrize(
    "command", ["cluster -n 2 --summary out.csv -o rows.csv", "label-issues -l ID -o out.csv"]
)
def test_a_quoted_text_loses_only_what_was_named(run, survey, command):
    def quoted(flags):
        run(f"{command} {READ} {flags}")
        return Path("out.csv").read_text(encoding="utf-8-sig")

    assert "taro@my−company.co.jp PHONE" in quoted("--mask phones")
    assert "taro" not in quoted("--mask phones --remove emails")
    assert "taro" not in quoted("--mask phones --clean")


REMOVE = MASK.replace("mask", "remove")


@pytest.mark.parametrize("flags", [MASK, REMOVE, f"{REMOVE} --clean"])
def test_a_model_brings_its_masks(run, survey, flags):
    run(f"train {READ} -l 話題 --no-score -o model.janlp {flags}")
    assert not leaks(run(f"predict model.janlp {READ} --explain 99"))
    assert not leaks(run(f"evaluate model.janlp {READ} -l 逆 --mistakes out.csv"))


@pytest.mark.parametrize("flags", ["--clean", "--mask phones", "--clean --mask phones"])
def test_a_model_that_was_not_asked_to_hide_addresses_copies_them(run, survey, flags):
    run(f"train {READ} -l 話題 --no-score -o model.janlp {flags}")
    assert run(f"predict model.janlp {READ}").rows[0]["宛先"] == "taro@company.jp"


def test_masked_labels_still_meet_the_model_s(run, survey):
    run(f"train {READ} -l 宛先 --no-score -o model.janlp")
    run(f"evaluate model.janlp {READ} -l 宛先 --report out.csv {MASK}")
    scores = pd.read_csv("out.csv", index_col=0)["f1"]
    assert scores["EMAIL"] == scores["厨房"] == 1


def test_the_names_of_a_list_are_masked_and_still_gather(run, survey):
    assert {row["target"] for row in run(f"opinions {READ} {LISTS} {MASK}").rows} == {
        "NAME さん",
        "EMAIL",
    }


def test_a_config_file_brings_its_masks(run, survey):
    Path("a.toml").write_text('[cleaner]\nemails = "mask"\nplaceholders = {emails = "MAIL"}')
    assert run("normalize --config a.toml", "a@example.jp").out == "MAIL\n"


@pytest.mark.parametrize("flags", ["--mask emails", "--remove emails", "--config a.toml"])
@pytest.mark.parametrize(
    ("mistake", "status"),
    [
        ("-k taro@example.jp", 2),
        ("--to:taro@example.jp", 2),
        ("taro@example.jp", 2),
        ("-o taro@example.jp/a.csv", 1),
        ("--output-encoding taro@example.jp", 1),
    ],
)
def test_a_mistake_among_the_arguments_is_masked(fails, flags, mistake, status):
    Path("a.toml").write_text('[cleaner]\nemails = "mask"')
    assert "taro" in fails(f"keywords reviews.csv {mistake}", status=status)
    for arguments in f"{flags} {mistake}", f"{mistake} {flags}":
        assert "taro" not in fails(f"keywords reviews.csv {arguments}", status=status)


def test_all_else_is_copied_as_typed(run, survey):
    row = run(f"clean {READ} {MASK},digits").rows[1]
    assert (row["ID"], row["日付"], row["話題"]) == ("001", "2024-02-15", "部屋")
    assert (row["氏名"], row["電話番号"], row["郵便番号"]) == ("NAME", "PHONE", "POSTCODE")
    assert row["備考"] == "NAME さん EMAIL PHONE POSTCODE"
    assert row["本文"] == row["cleaned"] == f"部屋が狭い。{row['備考']}"


def test_personal_data_that_is_removed_on_request_is_not_copied(run, survey):
    assert not leaks(run(f"clean {READ} {REMOVE}"))


def test_masked_groups_stay_apart(run, survey):
    rows = run(f"group-terms {READ} -g 氏名 {MASK}").rows
    assert {row["group"] for row in rows} == {"NAME", "NAME 2"}


def test_a_header_and_a_message_are_masked(run, fails):
    Path("a.csv").write_text("taro@example.jp,090-1234-5678\nはい,いいえ\n", encoding="utf-8")
    assert run(f"clean a.csv -c '#1' {MASK}").out.startswith("EMAIL,PHONE,cleaned")
    Path("a.csv").write_text("佐々木さん,感想\nはい,いいえ\n", encoding="utf-8")
    assert "NAME さん', '感想'" in fails(f"clean a.csv -c 本文 {MASK}")
    assert "佐々木" in fails("clean a.csv -c 本文")


def test_a_traceback_is_masked(run, monkeypatch):
    monkeypatch.setenv("JANLP_DEBUG", "1")
    result = run(f"clean taro@example.jp.txt {MASK}", status=1)
    assert "Traceback" in result.err
    assert "taro" not in result.err


def test_nested_and_typed_cells_are_masked(run):
    record = {"text": "はい", "tel": 9012345678, "by": {"氏名": "山口", "to": ["a@example.jp"]}}
    Path("a.jsonl").write_text(json.dumps(record), encoding="utf-8")
    pd.DataFrame([record]).to_parquet("a.parquet")
    masked = record | {"tel": "PHONE", "by": {"氏名": "NAME", "to": ["EMAIL"]}, "cleaned": "はい"}
    for source in "a.jsonl", "a.parquet":
        assert json.loads(run(f"clean {source} -f jsonl {MASK}").out) == masked
    run(f"clean a.parquet -o b.parquet {MASK}")
    assert pd.read_parquet("b.parquet")["tel"].tolist() == ["PHONE"]


def test_masks_never_overwrite_the_only_copy(fails, survey):
    assert "would lose what is masked" in fails(f"terms {READ} -o in.csv {MASK}")
    assert CONTACT in Path("in.csv").read_text(encoding="utf-8")


def test_labels_that_a_mask_would_merge_are_refused(fails, survey):
    assert "two values of the column '氏名' the same" in fails(f"train {READ} -l 氏名 {MASK}")
    assert "the same, or one empty" in fails(f"train {READ} -l 宛先 --remove emails")


def test_a_column_s_name_tells_what_a_bare_cell_is(run):
    row = run(f"clean -c 回答 {MASK}", "ご担当者様,連絡先,回答\n森,9012345678,良い\n").rows[0]
    assert (row["ご担当者様"], row["連絡先"]) == ("NAME", "PHONE")


@pytest.mark.parametrize(
    ("heading", "cell", "shown"),
    [
        ("電話番号", "9012345678(携帯)", "PHONE"),
        ("電話番号", "自宅 22-1234", "PHONE"),
        ("電話番号", "9.01235E+09", "PHONE"),
        ("電話番号", "18時以降は不可", "18時以降は不可"),
        ("口座番号", "123456 本店", "IDNUMBER"),
        ("メールアドレス", "taro@gmail", "EMAIL"),
        ("メールアドレス", "yamada at example.com", "EMAIL"),
        ("メールアドレス", "なし", "なし"),
        ("氏名カナ", "ヒガシ", "NAME"),
    ],
)
def test_a_slip_or_a_note_does_not_save_a_cell_from_its_heading(run, heading, cell, shown):
    row = run("clean -c 回答 --mask personal", f"{heading},回答\n{cell},良い\n").rows[0]
    assert row[heading] == shown


@pytest.mark.parametrize("format", ["jsonl", "lattice"])
def test_a_placeholder_is_no_entity(run, format):
    out = run(f"parse --mask personal -f {format}", "佐々木さんの対応が悪い\n東京に行く\n").out
    assert "NAME" in out
    assert [label for label in ("PLACE", "ORG", "PRODUCT", "PERSON") if label in out] == ["PLACE"]


def test_headings_as_survey_tools_write_them(run):
    table = "Q1.お名前,氏名【必須】,Name,電話番号*,満足度:電話,回答\n森,森,Mori,9012345678,5,良い\n"
    row = run("clean -c 回答 --mask names,phones", table).rows[0]
    assert list(row.values()) == ["NAME", "NAME", "NAME", "PHONE", "5", "良い", "良い"]


@pytest.mark.parametrize("command", ["clean", "frequencies -g Q1"])
def test_a_heading_may_be_in_another_row_of_the_header(run, command):
    table = "Q1,Q2\nお名前,ご感想\n森,部屋が広い\n"
    shown = run(f"{command} -c Q2 --header-rows 2 --mask names", table).out
    assert "NAME" in shown
    assert "森" not in shown


def test_columns_that_a_mask_names_alike_stay_apart(run):
    record = {"text": "はい", "a@example.jp": 1, "b@example.jp": {"c@example.jp": 2, "d@x.jp": 3}}
    Path("a.jsonl").write_text(json.dumps(record), encoding="utf-8")
    masked = json.loads(run("clean a.jsonl -f jsonl --mask emails").out)
    assert (masked["EMAIL"], masked["EMAIL 2"]) == (1, {"EMAIL": 2, "EMAIL 2": 3})


@pytest.mark.parametrize("command", ["clean", "sentences"])
def test_mask_is_read_alike_by_every_command(run, fails, command):
    assert run(f"{command} --mask 'Postal-Codes、 phones'", "〒910-0005").out == "POSTCODE\n"
    assert "--mask must be one of" in fails(f"{command} --mask phone")
    assert "taro" not in fails(f"{command} -o taro@example.jp/a.csv --mask emails")


def test_a_column_of_places_keeps_them(run):
    row = run(f"clean -c 回答 {MASK}", "店舗名,回答\n吉田 03-1234-5678,吉田でした\n").rows[0]
    assert (row["店舗名"], row["回答"]) == ("吉田 PHONE", "NAME でした")


CUSTOMERS = (
    "ID,住所,生年月日,口座番号,備考,本文\n"
    "A-7,芝公園,1980/3/14,7654321,港区芝4-2-8,石川さん 4111-1111-1111-1111 0120-123-456\n"
)


@pytest.mark.parametrize(
    ("flags", "row"),
    [
        ("--mask personal", "A-7,ADDRESS,BIRTHDATE,IDNUMBER,ADDRESS,NAME さん CARD PHONE"),
        (
            "--mask personal --keep names,addresses --allow 0120-123-456 --pattern ORDER=A-[0-9]+",
            "ORDER,芝公園,BIRTHDATE,IDNUMBER,港区芝4-2-8,石川さん CARD 0120-123-456",
        ),
        (
            "--config own.toml --mask personal --allow 石川",
            "ORDER,ADDRESS,BIRTHDATE,IDNUMBER,ADDRESS,石川さん CARD 0120-123-456",
        ),
        ("--remove personal --mask names", "A-7,,,,,NAME さん  "),
    ],
)
def test_personal_patterns_and_allowed_words_hold_in_every_column(run, flags, row):
    Path("in.csv").write_text(CUSTOMERS, encoding="utf-8")
    config = '[cleaner]\ncards = "keep"\npatterns = {ORDER = "A-[0-9]+"}\nallow = ["0120-123-456"]'
    Path("own.toml").write_text(config, encoding="utf-8")
    assert run(f"clean {READ} {flags}").out.splitlines()[1] == f"{row},{row.split(',')[-1]}"


def test_a_bad_pattern_is_refused(fails):
    assert "WORD=REGEX" in fails("clean --pattern A-[0-9]+", status=2)
    assert "its own WORD" in fails("clean --pattern A=a --pattern A=b", status=2)
    assert "no regular expression" in fails("clean --pattern A=(")


def test_a_report_shows_only_what_keep_names(run, survey):
    def shown(flags):
        return leaks(run(f"report {READ} -o out.html {flags}")._replace(out="", err=""))

    assert shown("") == []
    assert shown("--keep names") == shown("--allow 佐々木") == ["佐々木"]
    assert {"taro", "1234-5678", "910-0005", "佐々木"} <= set(shown("--keep personal"))


def test_an_index_keeps_its_patterns_and_personal_masks(run):
    Path("in.csv").write_text(CUSTOMERS, encoding="utf-8")
    run(f"index {READ} -o out.index --mask personal --pattern WORD=さん")
    run(f"index {READ} -o out.index --replace")
    assert janlp.SearchIndex("out.index").search("CARD")["text"][0] == "NAME WORD CARD PHONE"
