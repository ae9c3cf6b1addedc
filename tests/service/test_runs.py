import errno
import json
import random
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.corpus import cache
from engine.errors import WordlabError
from engine.models import make_model
from engine.service.runtime import runtime
from engine.service.workspace import Workspace
from engine.storage import run as run_module
from engine.storage.recipe import Recipe, command, differences
from engine.storage.store import saved_folders
from engine.training.loop import fit
from engine.training.solver import Solver

from ..browser import ROOT
from ..conftest import DATA, WORDLAB, brief, in_process, wait_until

SOLVERS = [
    ("glove", {}),
    ("wordrank", {}),
    ("wordrank", {"step": "torch"}),
    ("glove", {"solver": "adagrad"}),
    ("wordrank", {"solver": "two-stage", "period": 2, "tolerance": 0}),
]


def without_times(record):
    return {name: value for name, value in record.items() if name not in ("seconds", "watching")}


def same_bits(first, second):
    one, other = first.vectors().pack(), second.vectors().pack()
    return one.keys() == other.keys() and all(one[name].tobytes() == other[name].tobytes() for name in one)


@pytest.mark.parametrize(("name", "settings"), SOLVERS, ids=str)
def test_stepping_pausing_stopping_and_resuming_change_no_bit(ice, name, settings):
    settings = {"epochs": 6, "draws": 30_000, "threads": 1, "device": "cpu", **settings}
    (run,) = runtime.start(ice, [make_model(name, **settings)], paused=True)
    job = runtime.job(run)
    for epoch in (1, 2, 3):
        job.step()
        wait_until(lambda: job.status == "paused")
        time.sleep(0.05)
        assert run.epoch == epoch
    job.stop()
    assert job.wait(30) and run.status == "stopped"
    resumed = engine.resume(engine.open_run(run.id), progress=False)
    assert resumed.epoch == 6 and same_bits(resumed, brief(ice, name, **settings))
    assert not same_bits(resumed, brief(ice, name, **settings, seed=1))


def test_pause_and_stop_act_inside_an_epoch(ice):
    (run,) = runtime.start(ice, [make_model("wordrank", epochs=1, draws=10**10, device="cpu")])
    job = runtime.job(run)
    wait_until(lambda: job.progress > 0)
    job.pause()
    time.sleep(0.7)
    held = job.progress
    time.sleep(0.5)
    assert job.progress == held
    job.resume()
    wait_until(lambda: job.progress > held)
    job.stop()
    assert job.wait(30) and run.epoch == 0


@pytest.fixture
def slow_disk(monkeypatch):
    """Epoch 2's snapshot is not written until the event is set."""
    go_on, usual = threading.Event(), run_module.write_arrays

    def write(path, arrays):
        assert path.name != "vectors-00002.safetensors" or go_on.wait(60)
        usual(path, arrays)

    monkeypatch.setattr(run_module, "write_arrays", write)
    yield go_on
    go_on.set()


@pytest.mark.parametrize(("name", "settings"), SOLVERS[:-1], ids=str)
def test_an_epoch_trains_while_the_last_is_saved_and_leaves_that_one_as_it_was(ice, slow_disk, name, settings):
    settings = {"epochs": 6, "draws": 30_000, "threads": 1, "device": "cpu", **settings}
    (run,) = runtime.start(ice, [make_model(name, **settings)])
    job = runtime.job(run)
    wait_until(lambda: job.progress >= 3 / 6)
    time.sleep(0.1)
    assert (job.progress, run.epoch) == (3 / 6, 1)  # and it gets no further ahead
    slow_disk.set()
    assert job.wait(30) and run.status == "finished"
    in_memory = []
    fit(ice, run.model, on_epoch=in_memory.append)
    for epoch, wanted in enumerate(in_memory):
        np.testing.assert_array_equal(run.vectors(epoch).word, wanted.vectors.word)
        assert without_times(wanted.history[-1]) == without_times(run.history[epoch])
    assert epoch == run.epoch == 6


@pytest.mark.parametrize(("name", "settings"), SOLVERS[:-1], ids=str)
def test_a_stop_keeps_the_epoch_that_is_being_saved_with_its_own_solver_state(ice, slow_disk, name, settings):
    settings = {"epochs": 6, "draws": 30_000, "threads": 1, "device": "cpu", **settings}
    usual = Solver.random

    def stop_in_epoch_3(solver, epoch):
        if epoch.number == 3:
            wait_until(lambda: started)[0].stop()
        return usual(solver, epoch)

    with pytest.MonkeyPatch.context() as patched:
        started = []
        patched.setattr(Solver, "random", stop_in_epoch_3)
        (run,) = runtime.start(ice, [make_model(name, **settings)])
        started.append(job := runtime.job(run))
        wait_until(lambda: job.progress > 2 / 6)
        assert not job.wait(0.1)
        slow_disk.set()
        assert job.wait(30) and (run.status, run.epoch) == ("stopped", 2)
    assert same_bits(engine.resume(run, progress=False), brief(ice, name, **settings))


def test_the_command_that_a_run_shows_makes_the_same_bits_in_another_process(ice):
    run = brief(ice.with_options(window=4), "wordrank", rho="power", seed=7, rate=0.0123456789)
    again = engine.open_run(in_process(*command(run).split()[1:])["run"])
    assert same_bits(run, again)


def test_training_longer(ice):
    run = brief(ice, draws=3000)
    before = run.history
    engine.resume(run, 5, progress=False)
    assert run.epoch == 9 and run.history[:5] == before and run.history[-1]["loss"] < before[-1]["loss"]
    assert command(run).endswith("--epochs 5")
    recipe = Recipe.parse(str(Recipe.of(run)))
    (again,) = Workspace().start(ice, [recipe.model], longer=recipe.longer)
    assert runtime.wait(again) and same_bits(again, run)


@pytest.mark.parametrize(
    ("name", "settings"),
    [("glove", {"rate": 50}), ("wordrank", {"rate": 1e4, "step": "torch"}), ("squared-error", {"max_slope": 0})],
    ids=str,
)
def test_a_diverged_run_keeps_its_last_good_snapshot_and_names_the_setting(ice, name, settings):
    run = engine.open_run(brief(ice, name, **settings).folder)
    assert run.status == "diverged" and "Lower the learning rate" in run.message
    assert np.isfinite(engine.vectors(run)).all()
    assert ("this objective's lesson" in run.message) == (name == "squared-error")


def test_snapshots_are_bounded(ice):
    run = brief(ice, epochs=80, draws=500)
    assert len(run.history) == 81 and len(list((run.folder / "snapshots").iterdir())) == 32
    assert run.manifest.snapshots[:3] == (0, 1, 2) and run.manifest.snapshots[-1] == 80


def test_a_run_reopens_without_its_file_or_the_cache(tmp_path, home):
    path = shutil.copy(ROOT / "sample_corpora" / "synthetic-ice-steam.txt", tmp_path)
    run = brief(engine.load_corpus(path))
    wanted = engine.ranks(run), engine.ratios(run.corpus, "ice", "steam")
    moved = shutil.move(run.folder, tmp_path / "moved")
    shutil.rmtree(home)
    (tmp_path / "synthetic-ice-steam.txt").unlink()
    run_module._corpora.clear()
    cache._in_memory.clear()
    again = engine.open_run(moved)
    assert (engine.ranks(again), engine.ratios(again.corpus, "ice", "steam")) == wanted


def start_training(*flags):
    known = set(saved_folders())
    process = subprocess.Popen(
        [*WORDLAB, *map(str, flags)],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    return process, wait_until(lambda: set(saved_folders()) - known).pop()


def test_kills_at_random_moments_lose_nothing(ice):
    settings = {"epochs": 150, "draws": 20_000, "threads": 1}
    finished, moments = brief(ice, "wordrank", **settings), random.Random(0)
    interrupted = []
    for _ in range(4):
        process, folder = start_training(
            "train",
            "ice-steam",
            "--model",
            "wordrank",
            "--device",
            "cpu",
            *(f"--set={k}={v}" for k, v in settings.items()),
        )
        target = moments.randrange(-1, 60)
        wait_until(lambda: json.loads((folder / "run.json").read_text())["history"][target:] or target < 0)  # noqa: B023
        time.sleep(moments.random() / 100)
        process.kill()
        process.communicate()
        interrupted.append(engine.open_run(folder))
    runs, problems = runtime.runs()
    assert len(runs) == 5 and not problems
    engine.open_run(finished.id).check()
    for run in interrupted:
        assert run.status == "interrupted"
        assert same_bits(engine.resume(run, progress=False), finished)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_run_from_a_gpu_goes_on_where_there_is_none(ice, monkeypatch, device):
    monkeypatch.setattr("engine.training.placement.is_present", lambda asked: asked == "cpu")
    monkeypatch.setattr("engine.training.placement.best_device", lambda: "cpu")
    moved, native = brief(ice, "wordrank"), brief(ice, "wordrank")
    moved.update(model=replace(moved.model, device=device, step="torch", batch=8192, compile=True, threads=8))
    moved, native = (engine.resume(engine.open_run(run.folder), 2, progress=False) for run in (moved, native))
    assert moved.epoch == 6 and moved.model == native.model and same_bits(moved, native)


def test_ctrl_c_stops_the_run_and_says_how_to_go_on():
    process, folder = start_training(
        "train", "ice-steam", "--model", "wordrank", "--device", "cpu", "--set", "draws=1e10"
    )
    wait_until(lambda: engine.open_run(folder).history)
    with pytest.raises(WordlabError, match="still being trained"):
        engine.resume(engine.open_run(folder))
    process.send_signal(signal.SIGINT)
    told = process.communicate(timeout=30)[1].decode()
    assert process.returncode == 130 and "wordlab resume" in told and "Traceback" not in told


@pytest.mark.parametrize("epoch", range(5))
def test_a_full_disk_fails_clearly_and_the_run_resumes(ice, monkeypatch, epoch):
    whole, usual = brief(ice), run_module.write_arrays

    def write(path, arrays):
        if path.name == f"vectors-{epoch:05d}.safetensors":
            raise OSError(errno.ENOSPC, "No space left on device")
        usual(path, arrays)

    with monkeypatch.context() as patched, pytest.raises(WordlabError, match="Free some space"):
        patched.setattr(run_module, "write_arrays", write)
        brief(ice)
    failed = runtime.runs()[0][0]
    assert (failed.status, failed.epoch) == ("failed", epoch - 1)
    assert same_bits(engine.resume(failed, progress=False), whole)


def test_damaged_and_newer_runs_are_reported_and_hide_no_other(ice):
    good, damaged, newer = (brief(ice) for _ in range(3))
    runtime.runs()
    (damaged.folder / "run.json").write_text("{")
    (newer.folder / "run.json").write_text(json.dumps({"format": 99}))
    runs, problems = runtime.runs()
    assert [run.id for run in runs] == [good.id]
    assert sorted("Upgrade" in problem for problem in problems) == [False, True]


def test_rename_differences_and_delete(ice):
    first, second, workspace = brief(ice), brief(ice.with_options(window=3), seed=2), Workspace()
    workspace.rename(first, "  ../<b>mine</b> ")
    assert engine.open_run(first.id).manifest.name == "../<b>mine</b>"
    assert differences(first, second) == {"window": ("10", "3"), "seed": ("0", "2")}
    workspace.delete(first)
    assert [run.id for run in workspace.runs()[0]] == [second.id] and not first.folder.exists()


def test_a_recipe_survives_a_link_and_never_names_a_path(ice, tmp_path):
    recipe = Recipe.of(brief(ice.with_options(window=3), "wordrank", bias=False, rho="power"))
    assert Recipe.parse(str(recipe)) == recipe
    assert Recipe.parse("sotu glove window:5 dim:20").model.dim == 20
    with pytest.raises(WordlabError, match="not here"):
        Recipe.parse(f"{tmp_path} glove")


@pytest.mark.parametrize(
    ("version", "name"), [(1, "glove"), (1, "adagrad"), (1, "two-stage"), (1, "imported"), (2, "wordrank")]
)
def test_every_format_still_opens_whole(version, name):
    wanted = json.loads((DATA / f"format-{version}" / "expected.json").read_text())[name]
    run = engine.import_file(DATA / f"format-{version}" / f"{name}.wordlab.zip")
    assert (run.words, len(run.history)) == (wanted["words"], wanted["epochs"])
    np.testing.assert_array_equal(engine.vectors(run)[0], np.float32(wanted["first vector"]))
    if run.has_text:
        assert engine.ranks(run)["mrr"] == pytest.approx(run.history[-1]["mrr"])  # so the split is the same too
        assert engine.resume(run, 2, progress=False).epoch == wanted["epochs"] + 1


@pytest.mark.parametrize(
    ("path", "wanted"), [("format-1/two-stage", (0.05, 0.1)), ("format-2/wordrank", (0.2, 0.03))], ids=["1", "2"]
)
def test_a_stored_run_keeps_the_start_and_bias_rate_that_it_was_trained_with(path, wanted):
    run = engine.import_file(DATA / f"{path}.wordlab.zip")
    assert (run.model.start, run.model.bias_rate) == wanted
    assert np.linalg.norm(run.vectors(0).word) / np.sqrt(len(run.words)) == pytest.approx(wanted[0], rel=0.25)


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
