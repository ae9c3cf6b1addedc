"""The torch step on real GPUs. Each test is skipped on a machine without its device."""

import gc
from dataclasses import replace

import numpy as np
import pytest
import torch

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.training.devices import is_present, unusable_card
from wordlab.engine.training.monitor import LossMonitor
from wordlab.engine.training.placement import place
from wordlab.engine.training.schedule import Epoch

from ..conftest import fit, solver_for, train, wait_until
from .test_fused_step import OBJECTIVES


def only_with(device):
    return pytest.mark.skipif(not is_present(device), reason=f"no {device} device")


on_each_gpu = pytest.mark.parametrize("device", [pytest.param(d, marks=only_with(d)) for d in ("cuda", "mps")])
# A few steps in each of two epochs, the last of them short: too few for rounding errors to grow.
SHORT = {"step": "torch", "batch": 32, "epochs": 2, "draws": 4000, "rate": 0.01}


def assert_same_steps(corpus, name, device, **settings):
    """Draws come from the seed alone, so every device takes the same steps, but for rounding."""
    model = make_model(name, **{**SHORT, **settings})
    here, there = (
        fit(corpus, replace(model, device=d, compile=d == device and model.compile)) for d in ("cpu", device)
    )
    start = solver_for(corpus, here.model).vectors().pack()
    assert there.vectors.pack().keys() == start.keys()
    for part, found in there.vectors.pack().items():
        wanted = here.vectors.pack()[part]
        assert np.linalg.norm(found - wanted) < 0.01 * np.linalg.norm(wanted - start[part])


@on_each_gpu
@pytest.mark.parametrize(("name", "settings"), OBJECTIVES, ids=str)
def test_a_gpu_takes_the_cpus_steps(ice, device, name, settings):
    assert_same_steps(ice, name, device, **settings)


@on_each_gpu
@pytest.mark.parametrize("name", ["glove", "wordrank"])
def test_a_gpus_measures_are_the_hosts(ice, device, name):
    found = fit(ice, make_model(name, device=device, preset="quick"))
    wanted = LossMonitor(ice, found.model, found.model.weights(ice.counts)).measure(found.vectors)
    assert {key: found.history[-1][key] for key in wanted} == pytest.approx(wanted, rel=1e-3)


@on_each_gpu
def test_a_run_on_a_gpu_pauses_stops_and_resumes(ice, device):
    (run,) = runtime.start(ice, [make_model("wordrank", device=device, epochs=2, draws=10**7)])
    job = runtime.job(run)
    wait_until(lambda: job.progress > 0)
    job.pause()
    assert not job.wait(0.5) and job.progress < 0.5
    job.stop()
    assert job.wait(30) and run.status == "stopped"
    resumed = engine.resume(engine.open_run(run.id), progress=False)
    assert resumed.epoch == 2 and resumed.history[-1]["loss"] < resumed.history[0]["loss"]


@on_each_gpu
def test_divergence_on_a_gpu_is_explained(ice, device):
    run = train(ice, "glove", device=device, rate=1000, max_slope=0)
    assert run.status == "diverged" and "Lower the learning rate" in run.message


@only_with("cuda")
class TestCuda:
    def test_auto_trusts_it(self):
        assert unusable_card() == ""

    def test_runs_at_once_end_as_they_do_alone(self, ice):
        names = ["glove", "wordrank", "skipgram"]
        models = [make_model(name, device="cuda", preset="quick", seed=seed) for seed, name in enumerate(2 * names)]
        runs = runtime.start(ice, models)
        assert all(runtime.wait(run, 120) for run in runs)
        for run, model in zip(runs, models, strict=True):
            assert run.status == "finished", run.message
            assert run.history[-1]["loss"] == pytest.approx(fit(ice, model).history[-1]["loss"], rel=0.02)

    @pytest.mark.filterwarnings("ignore:Synchronization debug mode")
    def test_an_epoch_never_drains_the_queue(self, ice, monkeypatch):
        monkeypatch.setattr("wordlab.engine.training.sampled.ROUND", 20_000)
        solver = solver_for(ice, place(make_model("wordrank", device="cuda", draws=60_000), ice))
        list(solver.run(Epoch(1, 0.05, 0.05)))
        torch.cuda.set_sync_debug_mode("error")
        try:
            assert list(solver.run(Epoch(2, 0.05, 0.05)))[-1] == 1
            with pytest.raises(RuntimeError, match="synchronizing"):
                solver.vectors()
        finally:
            torch.cuda.set_sync_debug_mode("default")

    def test_a_compiled_loss_takes_the_same_steps(self, ice, caplog):
        assert_same_steps(ice, "wordrank", "cuda", compile=True)
        assert "failed" not in caplog.text

    def test_a_full_gpu_halves_the_batch_and_goes_on_or_says_why_not(self, ice):
        model = place(make_model("wordrank", device="cuda", batch=2**16, draws=2**22), ice)  # several GB a batch
        total = torch.cuda.mem_get_info()[1]
        try:
            gc.collect()
            torch.cuda.empty_cache()
            torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 400e6) / total)
            solver, monitor = solver_for(ice, model), LossMonitor(ice, model, model.weights(ice.counts))
            before = monitor.measure(solver.vectors())["loss"]
            assert list(solver.run(Epoch(1, 0.05, 0)))[-1] == 1
            assert 256 <= solver.batch < 2**15
            assert monitor.measure(solver.vectors())["loss"] < before
            del solver
            torch.cuda.empty_cache()
            torch.cuda.set_per_process_memory_fraction(0.0)
            with pytest.raises(WordlabError, match=r"ran out of memory.*cpu device"):
                fit(ice, model)
        finally:
            torch.cuda.set_per_process_memory_fraction(1.0)

    def test_finished_runs_do_not_pile_up_on_the_gpu(self, ice):
        def held():
            train(ice, "wordrank", device="cuda", batch=4096, epochs=1, draws=300_000)
            return torch.cuda.memory_reserved()

        first = max(held(), held())
        assert max(held() for _ in range(6)) <= first + 100e6
