"""Vectors as they are published, and as pandas and R write them."""

import csv
import gzip
import io
import lzma
import pickle
import sys
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine.errors import OptionError, WordlabError
from wordlab.engine.reading.source import Source
from wordlab.engine.storage import importing
from wordlab.engine.storage.vector_files import read_vectors

from ..corpus.files import tarred, zipped

WORDS = ["the", ",", '"', "1984", "café", "new york", "null", "cow"]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 3)).round(3).astype(np.float32)
FRAME = pd.DataFrame(MATRIX, WORDS)
NAMED = FRAME.add_prefix("V").rename_axis("word")


def as_text(words, matrix):
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, matrix, strict=True)).encode()


def as_binary(words, matrix, end=b""):
    rows = (f"{word} ".encode() + row.tobytes() + end for word, row in zip(words, matrix, strict=True))
    return b"%d %d\n" % matrix.shape + b"".join(rows)


def imported(data, name="v", most_bytes=2**31, **options):
    return engine.import_file(Source(name, ((name, data),), most_bytes=most_bytes), **options)


SAVED = {
    "pandas": FRAME.to_csv(),
    "tabs": FRAME.to_csv(sep="\t"),
    "spaces": NAMED.to_csv(sep=" "),
    "typeset": FRAME.to_csv().replace("-", "−").replace("the,", "the , "),
    "no header": FRAME.to_csv(header=False),
    "numbered rows": NAMED.reset_index().to_csv(),
    "words last": FRAME.assign(word=WORDS).to_csv(index=False),
    "all quoted": NAMED.to_csv(quoting=csv.QUOTE_ALL),
    "write.csv2": NAMED.to_csv(sep=";", decimal=",", quoting=csv.QUOTE_NONNUMERIC),
    "write.table": '"V1" "V2" "V3"\n' + as_text(['"' + w.replace('"', '\\"') + '"' for w in WORDS], MATRIX).decode(),
    "from Excel": "\ufeffMy vectors,,,\r\n,,,\r\n" + NAMED.to_csv(lineterminator="\r\n"),
    "GloVe": as_text(WORDS, MATRIX),
    "binary": as_binary(WORDS, MATRIX),
    "binary with line ends": as_binary(WORDS, MATRIX, b"\n"),
}
SAVED = {kind: data.encode() if isinstance(data, str) else data for kind, data in SAVED.items()}


@pytest.mark.parametrize("kind", SAVED)
def test_the_way_it_is_saved_changes_nothing(kind):
    found = read_vectors("v", SAVED[kind])
    assert (found.words, found.notes) == (WORDS, [])
    np.testing.assert_array_equal(found.matrix, MATRIX)


@pytest.mark.parametrize("place", [0, 4])
@pytest.mark.parametrize(
    ("line", "note"),
    [(b"  0.1 0.2 0.3", "white space"), (b"short 1", "such as line"), (b"bad 1 nan 3", "not finite")],
)
def test_one_odd_line_is_left_out_with_a_note(line, note, place):
    lines = SAVED["GloVe"].splitlines()
    found = read_vectors("v", b"\n".join([*lines[:place], line, *lines[place:]]))
    assert found.words == WORDS and note in found.notes[0]
    np.testing.assert_array_equal(found.matrix, MATRIX)


def test_words_in_an_older_encoding():
    words = ["рыбак", "встал", "рано", "утром", "долго", "смотрел", "на", "реку"]
    found = read_vectors("v", as_text(words, MATRIX).decode().encode("cp1251"))
    assert found.words == words and "cp1251" in found.notes[0]


@given(st.lists(st.text("abcé1 ", min_size=1, max_size=9).map(str.strip).filter(bool), min_size=1, unique=True))
def test_spaces_in_a_binary_files_words_shift_nothing(phrases):
    words = [f"{phrase}x" for phrase in phrases]
    matrix = np.random.default_rng(len(words)).normal(size=(len(words), 20)).astype(np.float32)
    found = read_vectors("v", as_binary(words, matrix))
    assert found.words == words
    np.testing.assert_array_equal(found.matrix, matrix)


MANY = [f"w{n}" for n in range(5000)]
LARGE = np.random.default_rng(0).normal(size=(len(MANY), 50)).astype(np.float32)
TEXT = as_text(MANY, LARGE)


@pytest.mark.parametrize(
    "pack",
    [
        lambda: TEXT,
        lambda: as_binary(MANY, LARGE),
        lambda: gzip.compress(TEXT, 1),
        lambda: gzip.compress(tarred({"README": "Read me", "v.txt": TEXT}), 1),
    ],
)
def test_the_first_words_of_a_pipe_are_taken_and_the_rest_is_not_read(pack, cli, monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    pipe = Pipe(pack())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    run = engine.open_run(cli("import", "-", "--max-vocab", 10, "--json")["id"])
    assert run.words == MANY[:10] and "Took the first 10 " in run.message
    np.testing.assert_array_equal(engine.vectors(run), LARGE[:10])
    assert pipe.tell() < len(pipe.getvalue()) / 2


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 1), lambda data: zipped({"v": data}, 0)])
def test_a_file_over_the_limit_can_be_taken_in_part(pack):
    with pytest.raises(OptionError, match="Words to take"):
        imported(pack(TEXT), most_bytes=2**20)
    assert imported(pack(TEXT), most_bytes=2**20, max_vocab=100).words == MANY[:100]


def test_a_limit_that_the_file_does_not_reach_leaves_no_note():
    assert not read_vectors("v", SAVED["binary"], max_vocab=len(WORDS)).notes


def test_a_download_that_stopped_early():
    data = gzip.compress(TEXT, 1)[:200_000]
    with pytest.raises(OptionError, match="cut off after"):
        imported(data)
    run = imported(data, keep_partial=True)
    np.testing.assert_array_equal(engine.vectors(run), LARGE[: len(run.words)])
    assert len(run.words) > 500 and imported(data, max_vocab=500).words == MANY[:500]


def test_choosing_among_an_archives_files(tmp_path, monkeypatch):
    files = {"LICENSE": b"Version 2.0 of 2004", "a/one.txt": SAVED["GloVe"], "a/two.txt.xz": lzma.compress(b"b 1 2\n")}
    for name, data in files.items():
        (tmp_path / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "folder" / name).write_bytes(data)
    sources = [Source("v", (("v", pack(files)),)) for pack in (zipped, tarred)]
    assert importing.vector_members(sources[0]) == ["a/one.txt", "a/two.txt"]
    for source in (*sources, tmp_path / "folder"):
        for member in (None, "three.txt"):
            with pytest.raises(OptionError, match=r"one of: a/one\.txt, a/two\.txt"):
                engine.import_file(source, member=member)
        assert engine.import_file(source, member="two.txt.xz").words == ["b"]
    monkeypatch.setattr(importing, "_SMALL", 0)
    assert "Read a/one.txt, the first" in engine.import_file(sources[1]).message
    assert engine.import_file(sources[1], member="two.txt").words == ["b"]


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", r"\.vec file"),
        (pickle.dumps(WORDS), "save_word2vec_format"),
        (b"\x93NUMPY\x01\0", "to_csv"),
        (zipped({"README": "Read me", "a.json": "{}"}), "no file of vectors"),
    ],
)
def test_other_files_get_advice(data, advice):
    with pytest.raises(WordlabError, match=advice):
        imported(data)


@given(st.sampled_from(list(SAVED.values())), st.integers(0, 200), st.integers(0, 30), st.binary(max_size=6))
def test_any_damage_ends_in_vectors_or_our_error(data, start, length, junk):
    with suppress(WordlabError):
        found = read_vectors("v", data[:start] + junk + data[start + length :])
        assert len(set(found.words)) == len(found.matrix) > 0 and np.isfinite(found.matrix).all()
