"""Small files, each after a fault that people have reported of other tools."""

import io
import json
import sys

import numpy as np
import pytest

from wordlab import engine

from ..conftest import DATA

FOLDER = DATA / "cases" / "reported"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def of_kind(kind):
    return [name for name, case in CASES.items() if case["kind"] == kind]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", of_kind("text"))
def test_text(name):
    corpus = engine.load_corpus(FOLDER / name, min_count=1)
    assert sorted(corpus.words) == CASES[name]["words"]
    assert len(corpus.tokens.ids) == CASES[name]["counts"]["tokens"]


@pytest.mark.parametrize("name", of_kind("piped"))
def test_piped(name, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((FOLDER / name).read_bytes())))
    assert cli("counts", "-", "--min-count", 1, "--json").items() >= CASES[name]["counts"].items()


@pytest.mark.parametrize("name", of_kind("ratings"))
def test_ratings(name, cli):
    run = engine.import_file(FOLDER / "vectors.txt")
    found = cli("scores", run.id, "--questions", FOLDER / name, "--json")[0]["scores"][name]
    assert found["value"] == pytest.approx(CASES[name]["value"], abs=1e-4)
    assert (found["covered"], found["asked"]) == (CASES[name]["covered"], CASES[name]["asked"])


@pytest.mark.parametrize("name", of_kind("vectors"))
def test_vectors(name):
    assert engine.import_file(FOLDER / name).words == CASES[name]["words"]


def thai(path, cli):
    with pytest.warns(UserWarning, match="not segmented.*Put spaces"):
        engine.load_corpus(path, min_count=1)


def first_row_bad(path, cli):
    assert "Line 2" in cli("scores", engine.import_file(FOLDER / "vectors.txt").id, "--questions", path, status=2)


def two_sizes(path, cli):
    assert "g.4d.txt, g.8d.txt. The flag is --member" in cli("import", path, status=2)
    assert [cli("import", path, "--member", f"g.{dim}d.txt", "--json")["dim"] for dim in (4, 8)] == [4, 8]


def late_cut(path, cli):
    run = engine.import_file(path)
    assert {"café", "zürich"} <= set(run.words) and "not UTF-8: 1," in run.message
    assert [word for word in run.words if "\ufffd" in word] == run.words[-1:]


def phrase_in_binary(path, cli):
    run = engine.import_file(path)
    assert run.words == ["the", "cat", "ice age", "river", "cow"]
    np.testing.assert_allclose(engine.vectors(run).ravel(), np.arange(1, 21) / 7, rtol=1e-6)


def stanford(path, cli):
    message = cli("import", path, status=2)
    assert "word2vec's" in message and "text file instead" in message


CHECKS = {
    "thai-unspaced.txt": thai,
    "ratings-first-row-bad.csv": first_row_bad,
    "glove-two-sizes.zip": two_sizes,
    "late-cut.vec.gz": late_cut,
    "phrase-in-binary.bin": phrase_in_binary,
    "stanford.bin": stanford,
}


@pytest.mark.parametrize("name", of_kind("message"))
def test_messages(name, cli):
    CHECKS[name](FOLDER / name, cli)
