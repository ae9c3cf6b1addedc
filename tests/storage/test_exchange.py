"""Export and import, with gensim as the outside check."""

import gzip
import io
import subprocess
import sys
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.reading.source import Source
from wordlab.engine.service.runtime import runtime
from wordlab.engine.storage.export import exported
from wordlab.engine.storage.vector_files import read_vectors
from wordlab.pages.display.tables import as_csv, file_name

from ..browser import ROOT
from ..conftest import WORDLAB, brief

TEXT = "the 0.5 -1 2e-3\ncafé 1 2 3\n1984 4 5 6\n.\u00a0. 7 8 9\n"
MATRIX = np.float32([[0.5, -1, 2e-3], [1, 2, 3], [4, 5, 6], [7, 8, 9]])
WORDS = ["the", "café", "1984", ".\u00a0."]
BINARY = b"4 3\n" + b"".join(f"{w} ".encode() + row.tobytes() + b"\n" for w, row in zip(WORDS, MATRIX, strict=True))


def keyed_vectors():
    return pytest.importorskip("gensim.models").KeyedVectors


@pytest.mark.parametrize(
    ("form", "how"), [("word2vec", {}), ("word2vec-binary", {"binary": True}), ("glove", {"no_header": True})]
)
def test_gensim_reads_our_files_and_we_read_its(form, how, tmp_path, cli):
    run = brief("chinese")
    cli("export", run.id, "--format", form, "--out", tmp_path / "ours")
    keyed = keyed_vectors().load_word2vec_format(tmp_path / "ours", **how)
    assert keyed.index_to_key == run.words
    assert [word for word, _ in keyed.most_similar("熊猫")] == [word for word, _ in engine.neighbours(run, "熊猫")]
    keyed.save_word2vec_format(tmp_path / "theirs", binary=form.endswith("binary"), write_header=form != "glove")
    back = engine.open_run(cli("import", tmp_path / "theirs", "--json")["run"])
    assert back.words == run.words
    np.testing.assert_allclose(engine.vectors(back), engine.vectors(run), rtol=1e-6)


@pytest.mark.parametrize("kind", ["sum", "word", "context"])
def test_projector_files(ice, kind, tmp_path):
    run = brief(ice)
    engine.export(run, tmp_path / "out", "projector", kind)
    assert (tmp_path / "out" / "metadata.tsv").read_bytes() == "".join(f"{word}\n" for word in run.words).encode()
    np.testing.assert_allclose(
        np.loadtxt(tmp_path / "out" / "vectors.tsv", delimiter="\t"), engine.vectors(run, kind), rtol=1e-6
    )
    assert (
        zipfile.ZipFile(io.BytesIO(exported(run, "projector", kind))).read("vectors.tsv")
        == (tmp_path / "out" / "vectors.tsv").read_bytes()
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.strip().encode(),
        f"4 3\n{TEXT}".replace("\n", " \r\n").encode("utf-8-sig"),
        f"4 3\n\n{TEXT}\n".replace(" ", "\t").encode("utf-16"),
        gzip.compress(TEXT.encode()),
        BINARY,
        BINARY[:4] + b"".join(f"{w} ".encode() + row.tobytes() for w, row in zip(WORDS, MATRIX, strict=True)),
    ],
)
def test_vector_files_as_they_are_found(data):
    run = engine.import_file(Source("v", (("v", data),)))
    assert run.words == WORDS and not run.message
    np.testing.assert_array_equal(engine.vectors(run), MATRIX)


def test_one_bad_byte_spoils_one_word():
    found = read_vectors("v", "".join(f"café{n} 1 2\n" for n in range(9)).encode() + b"caf\xc3 3 4\n")
    assert found.words[0] == "café0" and "not UTF-8: 1" in found.notes[0]


def test_binary_files_of_few_dimensions():
    for matrix in np.random.default_rng(0).normal(size=(300, 3, 1)).astype(np.float32):
        data = b"3 1\n" + b"".join(b"w%d " % n + row.tobytes() + b"\n" for n, row in enumerate(matrix))
        np.testing.assert_array_equal(read_vectors("v", data).matrix, matrix)


def test_a_name_that_ends_in_gz_is_compressed(ice, tmp_path):
    engine.export(brief(ice), tmp_path / "v.txt.gz")
    assert keyed_vectors().load_word2vec_format(str(tmp_path / "v.txt.gz")).index_to_key == ice.words


def test_the_first_of_duplicate_words_is_kept():
    found = read_vectors("v", f"5 3\n{TEXT}café 0 0 0\n".encode())
    np.testing.assert_array_equal(found.matrix, MATRIX)
    assert "café" in found.notes[0]


@pytest.mark.parametrize("data", [BINARY[:-5], TEXT.encode()[:-4], f"4 3\n{TEXT}".encode().rsplit(b"\n", 2)[0] + b"\n"])
def test_a_cut_off_file_is_refused_unless_its_whole_part_is_wanted(data):
    with pytest.raises(WordlabError, match="cut off after 3"):
        read_vectors("v", data)
    assert read_vectors("v", data, keep_partial=True).words == WORDS[:3]


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"", "no whole vectors"),
        (b"just some words\nof text\n", "Line 1"),
        (b"a 1 2\nb 1\nc 3 4\n", "Line 2"),
        (b"a 1 2\nb 1 2 3\nc 3 4\n", "Line 2"),
        (b"a 1 nan\n", "not finite"),
        (b"0.5\t1.5\n-0.25\t2\n", "no words"),
    ],
)
def test_bad_vector_files(data, advice):
    with pytest.raises(WordlabError, match=advice):
        read_vectors("v", data)


@given(
    st.sampled_from([BINARY, TEXT.encode(), f"4 3\n{TEXT}".encode()]),
    st.integers(0, 80),
    st.integers(0, 80),
    st.binary(max_size=6),
)
def test_any_vector_file_ends_in_vectors_or_our_error(data, start, length, junk):
    with suppress(WordlabError):
        found = read_vectors("v", data[:start] + junk + data[start + length :])
        assert len(set(found.words)) == len(found.matrix) > 0 and np.isfinite(found.matrix).all()


def test_a_whole_run_opens_on_another_installation(ice, tmp_path, monkeypatch, cli):
    run = brief(ice, "wordrank")
    cli("export", run.folder, "--format", "run", "--out", tmp_path / "run.zip")
    monkeypatch.setenv("WORDLAB_HOME", str(tmp_path / "elsewhere"))
    there = engine.open_run(cli("import", tmp_path / "run.zip", "--json")["id"])
    assert there.manifest == run.manifest and engine.ranks(there, epoch=2) == engine.ranks(run, epoch=2)


def test_only_a_sound_runs_own_files_are_unpacked(ice, home):
    data = io.BytesIO(exported(brief(ice), "run"))
    with pytest.raises(WordlabError, match="cut-off"):
        engine.import_file(Source("r", (("r", data.getvalue()[:-40]),)))
    with pytest.raises(WordlabError, match="limit"):
        engine.import_file(Source("r", (("r", data.getvalue()),), most_bytes=1000))
    assert len(list((home / "runs").iterdir())) == len(runtime.runs()[0]) == 1
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("../notes.txt", "x")
        archive.writestr("access.json", "{}")
    engine.import_file(Source("r", (("r", data.getvalue()),)))
    assert not [*home.rglob("notes.txt"), *home.rglob("access.json")]


def test_csv_cells_and_file_names_are_inert():
    cells = ["=1+1", "+a", "-a", "@a", " =a", "a;=b", "-0.5", 3, "中文"]
    assert as_csv([cells]).decode("utf-8-sig") == '"\'=1+1","\'+a","\'-a","\'@a","\' =a","a;\'=b","-0.5","3","中文"\r\n'
    assert file_name("../<b>my run</b>.exe") == "b-my-run-b-exe"


@pytest.mark.skipif(sys.platform == "win32", reason="no /dev/stdout")
@pytest.mark.parametrize("form", ["glove", "run"])
def test_exporting_to_standard_output_adds_to_a_log(ice, tmp_path, form):
    run, log = brief(ice), tmp_path / "log.txt"
    log.write_bytes(b"earlier\n")
    with log.open("ab") as file:
        command = [*WORDLAB, "export", run.id, "--format", form, "--out", "/dev/stdout"]
        subprocess.run(command, stdout=file, cwd=ROOT, check=True)
    first, _, rest = log.read_bytes().partition(b"\n")
    assert first == b"earlier" and engine.import_file(Source("f", (("f", rest),))).words == run.words


@pytest.mark.parametrize("form", ["glove", "run"])
def test_a_killed_import_lists_no_run_and_its_files_are_cleared_away(ice, tmp_path, home, form):
    run = brief(ice)
    engine.export(run, tmp_path / "file", form)
    script = f"import os, engine; engine.import_file({str(tmp_path / 'file')!r}, admit=lambda run: os._exit(9))"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 9
    assert len(list((home / "runs").iterdir())) == 2
    assert ([each.id for each in runtime.runs()[0]], list((home / "runs").iterdir())) == ([run.id], [run.folder])


def test_listing_the_runs_leaves_an_import_that_is_at_work_alone(tmp_path):
    (tmp_path / "out").mkdir()
    for out in (None, tmp_path / "out"):
        run = engine.import_file(Source("f", (("f", TEXT.encode()),)), out, admit=lambda _: runtime.runs())
        assert run.words == WORDS and not list(run.folder.glob(".import*"))
    assert run.folder == tmp_path / "out"
