import bz2
import gzip
import json
import textwrap
import tracemalloc
import unicodedata
from contextlib import suppress
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.chunks import number_chunks
from wordlab.engine.errors import WordlabError
from wordlab.engine.reading.decode import decode
from wordlab.engine.reading.source import Source
from wordlab.engine.reading.spelling import split_words

from ..conftest import DATA, in_process
from .files import LINES, TEXT, WANTED, load, read, zipped

CASES = json.loads((DATA / "cases" / "expected.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_files_as_people_save_them(name, cli):
    wanted = dict(CASES[name])
    found = cli("counts", DATA / "cases" / name, "--window", 2, "--min-count", 1, *wanted.pop("flags"), "--json")
    assert {key: found[key] for key in wanted} == wanted


SAME = {
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "blank lines": TEXT.replace("\n", "\n \n\n"),
    "upper case": TEXT.upper(),
    "decomposed": unicodedata.normalize("NFD", TEXT),
    "ligatures": TEXT.replace("ffi", "ﬃ").replace("fi", "ﬁ"),
    "odd spaces": TEXT.replace(" ", "\u2009", 3).replace(" ", "\u3000", 3).replace(" ", "\t"),
    "invisible": TEXT.replace("off", "of\u00adf").replace("col", "c\u200do\u2060l").replace("so ", "\ufeffso\u200b "),
    "curly": TEXT.replace("'", "’"),
    "UTF-16 without a BOM": TEXT.encode("utf-16-le"),
    "UTF-16, big end": b"\xfe\xff" + TEXT.encode("utf-16-be"),
    "Windows-1252": TEXT.encode("cp1252"),
    "gz": gzip.compress(TEXT.encode()),
    "bz2": bz2.compress(TEXT.encode()),
    "zip from a Mac": zipped(
        {"t/2.txt": LINES[2], "t/1.txt": "\n".join(LINES[:2]), "__MACOSX/._1.txt": "\0", ".DS_Store": "\0"}
    ),
}


@pytest.mark.parametrize("kind", SAME)
def test_the_way_it_is_saved_changes_nothing(kind):
    assert read(SAME[kind]) == WANTED


def rows(separator):
    return "\n".join(f'{n}{separator}"{line}"' for n, line in enumerate(LINES))


TABLES = {
    "a.csv": "id,text\n" + rows(","),
    "semicolons.csv": "id;text\n" + rows(";"),
    "a.tsv": "id\ttext\n" + rows("\t"),
    "title.csv": "Survey answers, 2026\n\nID,Text \n" + rows(","),
    "empty-rows.csv": "\ufeffid,text\r\n,\r\n\r\n" + rows(",").replace("\n", "\r\n,,\r\n"),
    "excel.csv": "sep=;\nid;text\n" + rows(";"),
    "line-in-a-cell.csv": "id,text\n" + rows(",").replace("they ", "they\n"),
    "stray-quote.tsv": "id\ttext\n" + "\n".join(f"{n}\t{chr(34) * (n == 0)}{line}" for n, line in enumerate(LINES)),
    "padded-title.csv": "Text,,\nid,text,stars\n" + rows(",").replace("\n", ",5\n") + ",5",
    "unquoted.csv": "id,text\n" + rows(",").replace('"', ""),
    "pandas.csv": ",text\n" + rows(","),
    "two-stray-quotes.tsv": 'id\ttext\n0\t"{}\n1\t{}\n2\t{}"'.format(*LINES),
    "standard input": "id,text\n" + rows(","),
    "no-ending": "\n".join(json.dumps({"text": line}) for line in LINES),
    "list.json": json.dumps([{"text": line} for line in LINES], indent=1),
    "a.jsonl": "\n\n".join(json.dumps({"id": 1, "text": line}) for line in [*LINES, None]),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(name):
    assert read(TABLES[name], name, column="text") == read(gzip.compress(TABLES[name].encode()), f"{name}.gz") == WANTED


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "我们在学校里学习自然语言处理，老师讲得非常清楚。今天天气很好，大家一起去公园散步。"),
        ("big5", "我們在學校裡學習自然語言處理，老師講得非常清楚。今天天氣很好，大家一起去公園散步。"),
        ("shift_jis", "私たちは学校で自然言語処理を勉強しています。今日は天気がとても良いので、公園を散歩しました。"),
    ],
)
def test_east_asian_encodings(encoding, text):
    assert read(text.encode(encoding)) == read(text.encode(encoding), encoding=encoding) == read(text)


@pytest.mark.parametrize(
    ("encodings", "text"),
    [
        ("cp1251 koi8-r cp866", "Рыбак встал рано утром и долго смотрел на реку. Потом он вернулся домой к жене."),
        ("cp1254", "Balıkçı sabah erkenden kalktı ve uzun süre ırmağa baktı. Sonra eşine büyük balığı anlattı."),
        (
            "cp1250 iso8859-2",
            "Rybak wstał wcześnie rano i długo patrzył na rzekę. Potem opowiedział żonie o szczupaku.",
        ),
        ("cp1253", "Ο ψαράς σηκώθηκε νωρίς το πρωί και κοίταζε για πολλή ώρα το ποτάμι."),
        ("cp1252 mac-roman", "Le pêcheur est levé tôt, et il a regardé la rivière près du château de sa mère."),
    ],
)
def test_european_encodings(encodings, text):
    for encoding in encodings.split():
        assert read(text.encode(encoding)) == read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_that_comes_late_is_seen(encoding):
    assert "café" in load(("we sat by the door\n" * 30_000 + "of the café in Zürich").encode(encoding)).words


def test_a_detected_encoding_is_reported(tmp_path, capsys):
    from wordlab.engine.cli import main

    text = "Rybak wstał wcześnie rano i długo patrzył na rzekę. Potem wrócił do domu i opowiedział żonie o szczupaku."
    (tmp_path / "a.txt").write_bytes(text.encode("iso8859-2"))
    assert main(["counts", str(tmp_path / "a.txt"), "--min-count", "1"]) == 0
    assert "taken to be iso8859" in capsys.readouterr().err


def test_many_distinct_words_across_batches(monkeypatch):
    monkeypatch.setattr("wordlab.engine.corpus.chunks._BATCH", 600_000)
    documents = [[f"w{(7 * n + line) % 90_000}" for n in range(50_000)] for line in range(3)]
    assert read("\n".join(map(" ".join, documents))) == documents


def test_a_file_cut_mid_character_stays_utf_8():
    assert read("we’re here, it’".encode()[:-1]) == [["we're", "here", "it"]]
    assert read("one café".encode("cp1252")) == [["one", "café"]]


def test_english_with_curly_apostrophes_is_never_taken_for_japanese():
    for speech in sorted(catalogue()["sotu"].path.iterdir())[::12]:
        data = speech.read_text(encoding="utf-8").replace("'", "’").encode("cp1252", "ignore")
        assert decode("a", data, None)[0] == data.decode("cp1252")


def test_hard_wrapped_chinese_is_not_cut_inside_words():
    paragraph = "我们在学校里学习自然语言处理，老师讲得非常清楚。今天天气很好，大家一起去公园散步。" * 6
    assert read("\n\n".join([textwrap.fill(paragraph, 25)] * 2)) == read(f"{paragraph}\n{paragraph}")


def test_a_pipe_is_a_table_only_if_it_looks_like_one():
    table = "id,body\n1,hello there\n2,good bye\n3,again"
    with pytest.raises(WordlabError, match="It has: id, body"):
        read(table, "standard input")
    assert len(read(table, "standard input", documents="lines")) == 4
    for prose in ("yes, it is\nno, it is not\nwell, maybe\nso, there", "[music] hello\n{sic} there"):
        assert read(prose, "standard input") == read(prose)


def test_one_column_with_or_without_a_name():
    assert read("ice is cold\nsteam is hot", "a.csv") == read("Review\nice is cold\nsteam is hot", "a.csv")


def test_lower_case_is_still_the_same_word():
    assert read("Maße MASSE ΟΔΟΣ οδός İstanbul") == [["maße", "masse", "οδος", "οδός", "istanbul"]]
    assert read("น้ำ ทำ") == [["น้ำ", "ทำ"]]
    with pytest.raises(WordlabError, match="is not in"):
        load("die masse").find("Maße")


def test_text_that_is_split_is_not_cut_again_unless_that_is_asked_for():
    text = "我们 研究 深度学习 ， 机器学习 需要 大数据 。"
    assert read(text) == [["我们", "研究", "深度学习", "机器学习", "需要", "大数据"]]
    assert "not cut again" in load(text).notes[0]
    assert "深度" in load(text, tokenizer="chinese").words
    japanese = load("私 は 自然言語処理 を 勉強 して 食べる")
    assert {"自然言語処理", "食べる"} <= set(japanese.words) and not japanese.warnings
    assert not load("แมว กิน ปลา ทุก วัน").warnings
    assert read("_so_ new_york route_66 a__b") == [["so", "new_york", "route_66", "a", "b"]]


def test_each_file_is_split_or_not_on_its_own():
    both = zipped({"a.txt": "机器学习 很 好", "b.txt": "我们在学校里学习自然语言"})
    assert {"机器学习", "学校"} <= set(load(both).words)


def test_unspaced_japanese_gets_a_warning():
    with pytest.warns(UserWarning, match="Japanese text is not segmented"):
        engine.load_corpus(text="私たちは学校で勉強しています。", min_count=1)
    assert not load("私たちは学校で勉強しています。", tokenizer="characters").warnings


def test_words_hyphenated_at_the_end_of_a_line():
    wrapped = "a well-known exam-\nple of a well-\nknown Anglo-\nSaxon ex\u00ad\nample"
    clean = "a well-known example of a well-known Anglo-Saxon example"
    assert read(wrapped, documents="paragraphs") == read(clean)
    assert "exam-" in load(wrapped, documents="paragraphs", tokenizer="whitespace").words


def test_numbers_and_abbreviations_are_whole_but_a_missing_space_joins_nothing():
    assert read("$2,500,000, 3.5% of 1.000,50.") == [["2,500,000", "3.5", "of", "1.000,50"]]
    assert read("U.S.A. a Ph.D., e.g. col·lecció") == [["u.s.a", "a", "ph.d", "e.g", "col·lecció"]]
    assert read("war.The end.I so.It's are:the a,b") == read("war The end I so It's are the a b")
    assert load("in the U.S. today").find("U.S.") == load("in the U.S. today").index["u.s"]
    assert split_words("war,1,000, 1999,2000，和平") == ["war", "1,000", "1999", "2000", "和平"]


def test_scripts():
    assert read("हिन्दी भाषा தமிழ்") == [["हिन्दी", "भाषा", "தமிழ்"]]
    assert read("我们学习Python语言 and more") == [["我们", "学习", "python", "语言", "and", "more"]]
    assert read("ab 中文", tokenizer="characters") == [["a", "b", "中", "文"]]


def test_markdown_links_keep_their_words_only():
    assert read("# A [good page](https://a.example/b_(c)) *here*", "a.md") == [["a", "good", "page", "here"]]


def test_documents_can_be_overridden():
    wrapped = (DATA / "cases" / "hard-wrapped.txt").read_bytes()
    assert len(read(wrapped, documents="lines")) > len(read(wrapped))
    assert read("a b\nc\n\nd", documents="paragraphs") == [["a", "b", "c"], ["d"]]


def test_stop_words():
    assert read("The cat sat on a mat", stop_words="english, Mat") == [["cat", "sat"]]


def test_folders_and_standard_input(tmp_path, cli):
    for number, line in enumerate(LINES):
        (tmp_path / "texts" / str(number)).mkdir(parents=True)
        (tmp_path / "texts" / str(number) / "a.txt").write_text(line)
    piped = in_process("counts", "-", "--min-count", 1, input=TEXT.encode("utf-16"))
    assert cli("counts", tmp_path / "texts", "--min-count", 1, "--json") == piped
    assert (piped["documents"], piped["tokens"]) == (3, 17)


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.txt", b"", "no words"),
        ("a.txt", b" ... !\n", "no words"),
        ("a.txt", b"%PDF-1.7 ...", "PDF"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "does not look like text"),
        ("a.docx", zipped({"[Content_Types].xml": "<a/>"}), "plain text"),
        ("a.gz", gzip.compress(TEXT.encode())[:-9], "cut-off"),
        ("a.csv", b"My survey\n\nid,body\n1,hello\n2,there", "It has: id, body"),
        ("a.csv", b"id,type,body\n1,text,hello\n2,image,there", "It has: id, type, body"),
        ("a.csv", b"text,stars\nfine,1\ncold, hard,2", "Row 2"),
        ("a.rtf", b"{\\rtf1 hello}", "RTF"),
        ("a.txt", "中文文本很好\n".encode() * 3 + b"caf\xe9 noir", "Line 4"),
        ("a.csv", b"id,body\n1,hello", "It has: id, body"),
        ("a.csv", b'id,text\n1,fine\n2,"never closed\n3,more', "Line 3"),
        ("a.jsonl", b'{"text": "a"}\n{oops', "Line 2"),
        ("a.txt", b"x" * 2000, "limit is 1,000"),
    ],
)
def test_bad_files_get_the_cause_and_the_fix(name, data, advice):
    with pytest.raises(WordlabError, match=advice):
        read(data, name)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lambda data: zipped({"a.txt": data})])
def test_an_archive_that_swells_is_refused_without_being_held(pack):
    packed = pack(b"a " * 2**23)
    assert len(next(Source("a", (("a", packed),)).unpacked())[1]) == 2**24
    tracemalloc.start()
    with pytest.raises(WordlabError, match="limit"):
        list(Source("a", (("a", packed),), most_bytes=2**24 - 1).unpacked())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**23


@given(
    st.one_of(
        st.binary(max_size=200),
        st.text(max_size=200).map(str.encode),
        st.text('ab,;"\t\r\n{}:text', max_size=60).map(str.encode),
    ),
    st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b"\x1f\x8b", b"text,b\n"]),
    st.sampled_from(["a.txt", "a.md", "a.csv", "a.tsv", "a.jsonl"]),
    st.sampled_from(["auto", "whitespace", "characters"]),
)
def test_any_bytes_end_in_tokens_or_our_error(data, start, name, tokenizer):
    with suppress(WordlabError):
        found = read(start + data, name, tokenizer=tokenizer)
        assert found and all(word and word.split() == [word] for document in found for word in document)


@given(st.lists(st.text("ab é語\t\r\x00\xa0", max_size=12), max_size=8), st.integers(1, 30))
def test_chunks_are_numbered_as_a_dict_would_however_they_are_batched(documents, batch):
    cut = [[chunk.decode() for chunk in document.encode().split()] for document in documents]
    with patch("wordlab.engine.corpus.chunks._BATCH", batch):
        chunks, numbers, starts = number_chunks(documents)
    assert chunks == list(dict.fromkeys(chunk for document in cut for chunk in document))
    assert [[chunks[number] for number in numbers[first:last]] for first, last in pairwise(starts)] == cut
