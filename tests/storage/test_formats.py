"""Every released format opens, and damage is reported and never trusted."""

import json
import shutil
import time
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine.corpus import cache
from wordlab.engine.errors import WordlabError
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage import bin
from wordlab.engine.storage import run as run_module
from wordlab.engine.storage.recipe import Recipe, command
from wordlab.engine.tensors import read_arrays, write_arrays

from ..conftest import DATA, brief


@pytest.mark.parametrize(
    ("version", "name"),
    [(1, "glove"), (1, "adagrad"), (1, "two-stage"), (1, "imported"), (2, "wordrank"), (3, "formula"), (4, "glove")],
)
def test_every_format_still_opens_whole(version, name):
    wanted = json.loads((DATA / f"format-{version}" / "expected.json").read_text())[name]
    run = engine.import_file(DATA / f"format-{version}" / f"{name}.wordlab.zip")
    assert (run.words, len(run.history)) == (wanted["words"], wanted["epochs"])
    np.testing.assert_array_equal(engine.vectors(run)[0], np.float32(wanted["first vector"]))
    if run.has_text:
        assert engine.ranks(run)["mrr"] == pytest.approx(run.history[-1]["mrr"])  # so the split is the same too
        assert engine.resume(run, 2, progress=False).epoch == wanted["epochs"] + 1


def test_a_stored_run_of_a_users_own_model_opens_with_its_rounded_snapshots():
    wanted = json.loads((DATA / "format-3" / "expected.json").read_text())["own"]
    run = engine.import_file(DATA / "format-3" / "own.wordlab.zip")
    np.testing.assert_array_equal(engine.vectors(run, epoch=1)[0], np.float32(wanted["at epoch 1"]))
    assert run.model.title == "Absolute" and read_arrays(run.snapshot_path("vectors", 1))["word"].dtype == np.int8


def test_a_stored_run_keeps_its_share_of_the_text():
    run = engine.import_file(DATA / "format-4" / "glove.wordlab.zip")
    assert run.corpus.options.fraction == 0.5 and "--fraction 0.5" in command(run)


def test_a_stored_deletion_can_be_restored(ice, monkeypatch):
    run = brief(ice)
    Workspace().delete(run)
    shutil.copy(DATA / "format-1" / "deleted.json", bin.bin_folder() / run.id)
    monkeypatch.setattr(bin, "KEPT_DAYS", 10**6)
    (deleted,) = Workspace().deleted()
    assert int(deleted.when) == 1798590271 and Workspace().restore(run.id).history == run.history


@pytest.mark.parametrize(
    ("path", "wanted"), [("format-1/two-stage", (0.05, 0.1)), ("format-2/wordrank", (0.2, 0.03))], ids=["1", "2"]
)
def test_a_stored_run_keeps_the_start_and_bias_rate_that_it_was_trained_with(path, wanted):
    run = engine.import_file(DATA / f"{path}.wordlab.zip")
    assert (run.model.start, run.model.bias_rate) == wanted
    assert np.linalg.norm(run.vectors(0).word) / np.sqrt(len(run.words)) == pytest.approx(wanted[0], rel=0.25)


def test_a_stored_ppmi_svd_run_is_unsmoothed_and_is_made_again_so():
    run = engine.import_file(DATA / "format-3" / "ppmi-svd.wordlab.zip")
    assert run.model.smoothing == 1 and "smoothing=1" in command(run)
    again = Recipe.of(run).model.fit(run.corpus)
    np.testing.assert_allclose(again.context_bias, run.vectors().context_bias, atol=1e-3)
    np.testing.assert_allclose(*(np.linalg.norm(each.word, axis=0) for each in (again, run.vectors())), rtol=1e-4)


def test_a_stored_glove_runs_command_has_the_rate_and_decay_that_auto_gave_it():
    run = engine.import_file(DATA / "format-1" / "glove.wordlab.zip")
    assert "rate=0.04" in command(run) and f"decay={run.model.decay}" in command(run)


def test_damaged_and_newer_runs_are_reported_and_hide_no_other(ice):
    good, damaged, newer = (brief(ice) for _ in range(3))
    runtime.runs()
    (damaged.folder / "run.json").write_text("{")
    (newer.folder / "run.json").write_text(json.dumps({"format": 99}))
    runs, problems = runtime.runs()
    assert [run.id for run in runs] == [good.id]
    assert sorted("Upgrade" in problem for problem in problems) == [False, True]


def leaves(value, path=()):
    yield path
    for key in (
        list(value.keys() if isinstance(value, dict) else range(len(value))) if isinstance(value, dict | list) else ()
    ):
        yield from leaves(value[key], (*path, key))


@given(st.data())
def test_any_damage_ends_in_a_run_or_our_error(data):
    run = engine.import_file(DATA / "format-1" / "glove.wordlab.zip")
    path = data.draw(st.sampled_from([run.folder / "run.json"] * 6 + sorted(run.folder.rglob("*.safetensors"))))
    if path.suffix == ".json":
        saved = parent = json.loads(path.read_text())
        *keys, last = data.draw(st.sampled_from(list(leaves(saved))[1:]))
        for key in keys:
            parent = parent[key]
        parent[last] = data.draw(st.sampled_from([None, -1, 10**30, float("nan"), "x", [], {}]))
        path.write_text(json.dumps(saved))
    else:
        content, at = path.read_bytes(), data.draw(st.integers(0, 600))
        path.write_bytes(content[:at] + data.draw(st.sampled_from([b"", b"\xff" + content[at + 1 :]])))
    run_module._corpora.clear()
    with suppress(WordlabError):
        opened = engine.open_run(run.folder)
        assert engine.neighbours(opened, opened.words[0]) and command(opened) and str(Recipe.of(opened))
        assert opened.history[opened.epoch]["epoch"] == opened.epoch and time.localtime(opened.manifest.created)


def zero(path, first, length):
    data = bytearray(path.read_bytes())
    assert any(data[first : first + length])
    data[first : first + length] = bytes(len(data[first : first + length]))
    path.write_bytes(data)


@pytest.mark.parametrize("form", ["word2vec", "word2vec-binary", "glove", "projector", "run"])
def test_a_half_zeroed_snapshot_is_not_exported(ice, cli, tmp_path, form):
    run = brief(ice)
    path = run.snapshot_path("vectors", run.epoch)
    zero(path, path.stat().st_size // 2, 10**6)
    assert "checksum" in cli("export", run.id, "--format", form, "--out", tmp_path / "out", status=2)
    assert not [path for path in tmp_path.glob("out*") if path.is_file()] and not list(tmp_path.glob("out/*"))


def test_zeros_in_the_middle_of_the_cache_change_no_result(home):
    wanted = engine.vectors(brief(engine.load_corpus("ice-steam")))
    for path in (home / "cache").glob("*.safetensors"):
        zero(path, path.stat().st_size // 2, 4096)
    cache._in_memory.clear()
    run_module._corpora.clear()
    np.testing.assert_array_equal(engine.vectors(brief(engine.load_corpus("ice-steam"))), wanted)


def test_every_changed_byte_of_a_tensor_file_is_noticed_or_harmless(tmp_path):
    arrays = {"a": np.arange(6, dtype=np.float32).reshape(2, 3), "b": np.arange(4, dtype=np.int32), "c": np.zeros(0)}
    write_arrays(path := tmp_path / "arrays", arrays)
    whole, noticed = path.read_bytes(), 0
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            np.testing.assert_equal(read_arrays(path), arrays)
        except OSError:
            noticed += 1
    assert noticed > 0.9 * len(whole)


@pytest.mark.parametrize("bad", ["NaN", "Infinity", "1e999"])
def test_a_measure_that_is_not_a_number_breaks_no_listing(ice, cli, bad):
    good, odd = brief(ice), brief(ice)
    text = (odd.folder / "run.json").read_text()
    (odd.folder / "run.json").write_text(text.replace(repr(odd.history[-1]["loss"]), bad))
    listed = {each["id"]: each for each in cli("runs", "--json")}
    assert "loss" in listed[good.id] and "loss" not in listed[odd.id] and listed[odd.id]["epoch"] == 4
    assert engine.resume(engine.open_run(odd.id), 1, progress=False).epoch == 5
