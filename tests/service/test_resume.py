"""Going on with a run, whatever ended it and whoever else holds it."""

import errno
import json
import random
import signal
import subprocess
import threading
import time
from dataclasses import replace

import pytest

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.service.runtime import Runtime, runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage import run as run_module
from wordlab.engine.storage.recipe import Recipe, command
from wordlab.engine.storage.store import saved_folders

from ..browser import ROOT
from ..conftest import WORDLAB, brief, in_process, same_bits, wait_until


def test_training_longer(ice):
    run = brief(ice, draws=3000)
    before = run.history
    engine.resume(run, 5, progress=False)
    assert run.epoch == 9 and run.history[:5] == before and run.history[-1]["loss"] < before[-1]["loss"]
    assert command(run).endswith("--epochs 5")
    recipe = Recipe.parse(str(Recipe.of(run)))
    (again,) = Workspace().start(ice, [recipe.model], longer=recipe.longer)
    assert runtime.wait(again) and same_bits(again, run)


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
    for _ in range(2):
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
    assert len(runs) == 3 and not problems
    engine.open_run(finished.id).check()
    for run in interrupted:
        assert run.status == "interrupted"
        assert same_bits(engine.resume(run, progress=False), finished)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_run_from_a_gpu_goes_on_where_there_is_none(ice, monkeypatch, device):
    monkeypatch.setattr("wordlab.engine.training.devices.is_present", lambda asked: asked == "cpu")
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


@pytest.mark.parametrize("epochs", [-1, 10_001, 10**30])
@pytest.mark.parametrize("status", ["stopped", "finished"])
def test_a_senseless_number_of_epochs_is_refused_and_changes_nothing(ice, cli, epochs, status):
    run = brief(ice)
    run.update(status=run_module.Status(status))
    before = (run.folder / "run.json").read_bytes()
    assert "from 1 to 10,000" in cli("resume", run.id, "--epochs", epochs, status=2)
    assert (run.folder / "run.json").read_bytes() == before


def test_a_run_that_was_opened_long_ago_is_changed_as_it_is_now(ice):
    run = brief(ice, draws=1000)
    old, older = engine.open_run(run.id), engine.open_run(run.id)
    in_process("resume", run.id, "--epochs", 30)
    assert engine.resume(old, 1, progress=False).epoch == 35
    Workspace().rename(older, "renamed")
    now = engine.open_run(run.id)
    assert (now.epoch, now.manifest.name) == (35, "renamed")


def test_of_two_resumes_at_once_each_either_counts_or_says_that_it_did_not(ice):
    run, outcomes = brief(ice, draws=1000), []

    def resume(opened):
        try:
            Runtime().resume(opened, 3).wait()  # a runtime of its own, as in another process
            outcomes.append(3)
        except WordlabError as error:
            outcomes.append(0 if "still being trained" in str(error) else None)

    threads = [threading.Thread(target=resume, args=(engine.open_run(run.id),)) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert engine.open_run(run.id).epoch == 4 + sum(outcomes) > 4
