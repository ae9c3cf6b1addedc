"""Stop words, folders, tables and vectors as people really have them."""

import json
import shutil
import zipfile

import pytest

from wordlab import engine
from wordlab.engine.corpus.corpus import load_corpus
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.corpus.stop_words import LANGUAGES, stop_list
from wordlab.engine.errors import WordlabError
from wordlab.engine.reading.columns import table_columns
from wordlab.engine.reading.source import Source
from wordlab.engine.storage.recipe import Recipe

from ..conftest import DATA
from .files import LINES, TEXT, WANTED, excel, load, pdf, read, unzipped, word, zipped

FOLDER = DATA / "cases" / "more"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def of_kind(kind):
    return [name for name, case in CASES.items() if case["kind"] == kind]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", of_kind("text"))
def test_text(name, cli, monkeypatch):
    monkeypatch.chdir(FOLDER)
    case, flags = CASES[name], CASES[name].get("flags", [])
    options = {flags[0][2:].replace("-", "_"): flags[1]} if flags else {}
    assert sorted(engine.load_corpus(name, min_count=1, **options).words) == case["words"]
    assert cli("counts", name, "--min-count", 1, *flags, "--json").items() >= case.get("counts", {}).items()


@pytest.mark.parametrize("name", of_kind("ratings"))
def test_ratings(name, cli):
    case = CASES[name]
    run = engine.import_file(FOLDER / case["vectors"])
    found = cli("scores", run.id, "--questions", FOLDER / name, "--json")[0]["scores"][name]
    assert found["value"] == pytest.approx(case["value"], abs=1e-4)
    assert (found["covered"], found["asked"]) == (case["covered"], case["asked"])


def test_vectors_of_zeros_are_left_out():
    run = engine.import_file(FOLDER / "zero-vectors.txt")
    assert run.words == CASES["zero-vectors.txt"]["words"] and "all zeros: 3" in run.message


def test_alphabetical_vectors_get_a_warning():
    message = engine.import_file(FOLDER / "alphabetical.txt", max_vocab=10).message
    assert "alphabetical order" in message and "“aardvark” to “dog”" in message
    assert "alphabetical" not in engine.import_file(FOLDER / "phrase-vectors.txt").message


def test_imported_words_are_found_in_any_case():
    run = engine.import_file(Source.from_text("Adam 1 0\nNew_York 0 1\nUS 1 1\nus 1 2\nADAM 2 1\n", "a.txt"))
    assert [run.corpus.find(typed) for typed in ("adam", "new york", "US", "us", "ADAM")] == [0, 1, 2, 3, 4]


def test_a_languages_stop_words_are_removed_and_counted():
    corpus = engine.load_corpus(FOLDER / "stop-language.txt", min_count=1, stop_words="German")
    assert sorted(corpus.words) == ["ball", "hund", "katze", "kind", "liegen", "sonne", "spielt"]
    assert "Stop words removed: 8 of 15 tokens" in corpus.notes[0]
    assert read("我们在学校里讨论这个问题", stop_words="chinese")[0][-2:] == ["讨论", "问题"]
    assert read("我們在這裡討論這個問題", stop_words="chinese") == [["討論", "問題"]]
    assert read("the french 1,000 U.S. army", stop_words='"french", "1,000", U.S.') == [["the", "army"]]
    assert all(len(stop_list(language)) > 20 for language in LANGUAGES)


def test_stop_words_leave_the_words_that_carry_a_topic():
    assert stop_list("english").isdisjoint(["war", "interest", "power", "state", "system", "bill", "fire", "world"])
    assert stop_list("chinese").isdisjoint(["问题", "安全", "国家", "人"])


def test_stop_words_that_remove_nothing_are_not_silent():
    assert "nothing was removed" in load(TEXT, stop_words="klingon").warnings[0]
    with pytest.raises(WordlabError, match="Check the path"):
        load(TEXT, stop_words="english, missing.txt")


def test_a_stop_file_becomes_its_words(tmp_path):
    path = tmp_path / "my list, 2.txt"
    path.write_bytes("# a comment\r\nThe | an article\r\nfrench\r\ncafé's\r\n".encode("utf-16"))
    corpus = load("the french café's comment and article", stop_words=path)
    assert corpus.options.stop_words == 'The "french" café\'s'
    assert corpus.words == ["and", "article", "comment"]


def test_a_path_in_a_link_or_a_stored_run_is_never_read(tmp_path):
    (tmp_path / "secret.txt").write_text("ice")
    recipe = Recipe.parse(f"ice-steam glove 'stop_words:{tmp_path / 'secret.txt'}'")
    with pytest.raises(WordlabError, match="not a list that can be read here"):
        load_corpus(recipe.corpus, recipe.options)
    stored = load_corpus("ice-steam").with_options(stop_words=recipe.options.stop_words)
    assert "ice" in stored.as_if_read_with(recipe.options).words
    with pytest.raises(WordlabError, match="not a list"):
        load_corpus("ice-steam").as_if_read_with(CorpusOptions(stop_words=recipe.options.stop_words))


@pytest.mark.parametrize(
    ("name", "passed"), [("folder-picture.zip", "scan.png"), ("folder-metadata.zip", "metadata.csv")]
)
def test_what_lies_beside_the_texts_is_named(name, passed, tmp_path):
    shutil.unpack_archive(FOLDER / name, tmp_path / "texts")
    for path in (FOLDER / name, tmp_path / "texts"):
        corpus = engine.load_corpus(path, min_count=1)
        assert sorted(corpus.words) == CASES[name]["words"] and passed in corpus.notes[0]
        assert table_columns(Source.from_path(path)).is_optional


def test_empty_and_unreadable_files_are_named():
    files = {"a.txt": TEXT, "b.txt": "", "README.md": "no", "c.rtf": "{\\rtf1 no}", "d.pdf": pdf([]), "e": bytes(99)}
    corpus = load(zipped(files | {"meta.json": '{\n"a": 1\n}'}))
    assert corpus.tokens.fingerprint == load(TEXT).tokens.fingerprint
    assert corpus.notes == ["Passed over these files: README.md, b.txt (empty)."]
    assert "c.rtf is an RTF" in corpus.warnings[0] and "1 more" in corpus.warnings[3]


def test_a_table_is_not_passed_over_for_a_note_beside_it():
    table = "id,body\n" + "\n".join(f'{n},"{line}"' for n, line in enumerate(LINES))
    with pytest.raises(WordlabError, match="It has: id, body"):
        read(zipped({"a.csv": table, "notes.txt": "about it"}))
    with pytest.raises(WordlabError, match="It has: id, body"):
        read(zipped({"a.csv": table, "notes.txt": TEXT * 9}), column="bdy")
    assert read(zipped({"a.csv": table, "labels.csv": "id,label\n1,0"}), column="body") == WANTED


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "\n".join(f'"{3 - n}","x{n}","{line}"' for n, line in enumerate(LINES))),
        ("a.tsv", "\n".join(f"ham\tx{n}\t{line}" for n, line in enumerate(LINES))),
        ("a.txt", "\n".join(f"a{n}\tx{n}\t{line}" for n, line in enumerate(LINES))),
        ("a.csv", "id,kind,body\n" + "\n".join(f'{n},x,"{line}"' for n, line in enumerate(LINES))),
        ("a.csv", "0,1,2\n" + "\n".join(f'{n},x,"{line}"' for n, line in enumerate(LINES))),
        ("a.xlsx", excel(One=[[3, "x", line] for line in LINES])),
    ],
)
def test_a_column_is_taken_by_its_number(name, data):
    assert read(data, name, column="3") == WANTED


def test_a_table_with_no_header_shows_its_cells():
    path = FOLDER / "no-header.csv"
    with pytest.raises(WordlabError, match=r"4 \(“anna”\), 5 \(“the new tram"):
        engine.load_corpus(path)
    samples = table_columns(Source.from_path(path)).samples
    assert next(iter(samples)) == "5" and samples["4"] == "anna | ben | cleo"
    assert engine.load_corpus(path, column=5, where="1=4", min_count=1).documents == 2


def test_strict_word_and_errors_in_excel():
    parts = unzipped(word(LINES))
    usual, strict = b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml"
    parts["word/document.xml"] = parts["word/document.xml"].replace(usual, strict)
    assert read(zipped(parts, zipfile.ZIP_STORED), "a.docm") == WANTED
    assert read(excel(One=[["text"], ["#N/A"], ["a_x000D_b"]]), "a.xlsx") == [["a", "b"]]


@pytest.mark.parametrize(
    ("marked", "clean"),
    [
        (
            "<TEI><p>a <choice> <sic>kat</sic> <corr>cat</corr> </choice>'s daugh-\n "
            "<lb break='no'/>ter<lb/>ran</p></TEI>",
            "a cat's daughter ran",
        ),
        ("b'it\\xe2\\x80\\x99s hot\\nand dry'\nb'so cold'", "it's hot and dry\nso cold"),
        ("\\newcommand \\alpha \\nu \\beta \\n", "newcommand alpha nu beta n"),
        ("The/at farmer/nn sold/vbd his/pp$ corn/nn ./.", "the farmer sold his corn"),
        ("and/or is he/she in km/h", "and or is he she in km h"),
        ("a tale ***\nEnd of Project Gutenberg's tale\nanother", "a tale\nend of project gutenberg's tale\nanother"),
        ("".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{x}\n\n" for n, x in enumerate("aabc")), "a\na\nb\nc"),
    ],
)
def test_what_is_mended_and_what_is_left_alone(marked, clean):
    assert read(marked) == [line.split() for line in clean.split("\n")]
