"""Pausing, stepping and stopping a training, and how it ends."""

import threading
import time

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage import run as run_module
from wordlab.engine.training.solver import Solver

from ..conftest import brief, fit, same_bits, wait_until

SOLVERS = [
    ("glove", {}),
    ("wordrank", {}),
    ("wordrank", {"step": "torch"}),
    ("glove", {"solver": "adagrad"}),
    ("wordrank", {"solver": "two-stage", "period": 2, "tolerance": 0}),
]


def without_times(record):
    return {name: value for name, value in record.items() if name not in ("seconds", "watching")}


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


def test_collapsed_vectors_are_reported_as_such(cli):
    told = cli("train", "analogies", "--model", "glove", "--set", "decay=1", "--device", "cpu", status=2)
    assert "collapsed" in told and "weight decay" in told
    (run,) = runtime.runs()[0]
    assert run.status == "collapsed" and np.abs(engine.vectors(run)).max() < 1e-6


def test_a_run_that_starts_paused_has_its_first_measures_by_the_time_it_says_so(ice):
    (run,) = runtime.start(ice, [make_model("glove", device="cpu")], paused=True)
    wait_until(lambda: runtime.status(run) == "paused")
    assert run.epoch == 0 and run.manifest.basis["pairs"] > 0
    runtime.end(run)


@pytest.mark.parametrize(("act", "status"), [("pause", "paused"), ("stop", "stopped")])
def test_a_job_is_paused_or_stopped_only_once_the_run_has_caught_up(ice, slow_disk, act, status):
    (run,) = runtime.start(ice, [make_model("glove", epochs=6, draws=30_000, device="cpu")])
    job = runtime.job(run)
    wait_until(lambda: job.progress >= 2 / 6)
    getattr(job, act)()
    time.sleep(0.1)
    assert (runtime.status(run), run.epoch) == ("training", 1)
    slow_disk.set()
    wait_until(lambda: runtime.status(run) == status)
    assert engine.open_run(run.id).epoch == run.epoch >= 2
    runtime.end(run)


def test_a_run_is_renamed_while_it_trains_and_keeps_the_name(ice, slow_disk):
    (run,) = runtime.start(ice, [make_model("glove", epochs=6, draws=30_000, device="cpu")])
    wait_until(lambda: run.epoch == 1)
    Workspace().rename(engine.open_run(run.id), "  ../<b>mine</b> ")
    slow_disk.set()
    runtime.wait(run)
    saved = engine.open_run(run.id)
    assert (saved.manifest.name, saved.epoch) == ("../<b>mine</b>", 6)
