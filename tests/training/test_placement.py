"""Where a run goes, on machines whose devices are simulated."""

import sys
import time

import pytest
import torch
from wordlab.engine.models import MODELS, make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.storage.manifest import Status
from wordlab.engine.training import devices, placement

from wordlab import engine

from ..conftest import brief
from .test_twins import Higher


@pytest.fixture(autouse=True)
def fresh_look():
    fault = devices.fault
    fault.cache_clear()
    yield
    fault.cache_clear()


@pytest.fixture
def working_gpus(monkeypatch):
    monkeypatch.setattr(devices, "fault", lambda device: "")
    monkeypatch.setattr(devices, "may_have_cuda", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (10**10, 10**10))


def where(corpus, name, **settings):
    model = placement.place(make_model(name, **settings), corpus)
    return model.device, model.step


@pytest.mark.parametrize("name", [model.name for model in MODELS])
def test_a_placed_model_has_nothing_left_on_auto(ice, name):
    assert None not in placement.place(make_model(name), ice).values().values()


@pytest.mark.parametrize("name", ["glove", "wordrank", "skipgram"])
def test_a_small_corpus_stays_on_the_cpu_without_looking_for_a_gpu(ice, monkeypatch, name):
    monkeypatch.setattr(devices, "may_have_cuda", lambda: pytest.fail("looking for a GPU takes seconds"))
    assert where(ice, name) == ("cpu", "fused")


def test_a_small_corpus_goes_to_the_gpu_when_asked_or_without_a_fused_step(ice, working_gpus):
    assert where(ice, "wordrank", step="torch") == where(ice, Higher) == ("cuda", "torch")
    assert where(ice, "wordrank", device="mps") == ("mps", "torch")


def test_a_larger_corpus_takes_the_gpu_unless_its_kernel_is_the_cpus(ice, monkeypatch, working_gpus):
    monkeypatch.setattr(placement, "SMALL", ice.counts.n_pairs)
    assert where(ice, "wordrank")[0] == "cuda"
    assert where(ice, "wordrank", step="fused") == ("cpu", "fused")
    assert where(ice, "wordrank", solver="two-stage")[0] == "cpu"


def test_auto_keeps_to_the_cpu_on_apple_silicon(ice, monkeypatch, working_gpus):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(devices, "may_have_cuda", lambda: False)
    monkeypatch.setattr(placement, "SMALL", 1)
    assert (where(ice, "wordrank"), where(ice, Higher)) == (("cpu", "fused"), ("cpu", "torch"))


def test_mps_by_choice_runs_one_job_at_a_time(ice, monkeypatch, working_gpus):
    at_work, most = set(), []

    def train(job):
        job._take_turn()
        at_work.add(job)
        most.append(len(at_work))
        time.sleep(0.2)
        at_work.remove(job)
        return Status.STOPPED, ""

    monkeypatch.setattr("wordlab.engine.service.job.Job._train", train)
    for device, wanted in (("mps", 1), ("cpu", 2)):
        runs = runtime.start(ice, [make_model(name, device=device) for name in ("glove", "wordrank")])
        assert all(runtime.wait(run) for run in runs) and max(most) == wanted


def test_a_card_that_claims_to_work_and_does_not_is_passed_over_with_a_note(ice, monkeypatch):
    def ones(*_, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nmore")

    monkeypatch.setattr(devices, "may_have_cuda", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(placement, "SMALL", 1)
    run = brief(ice, device=None)
    assert (run.status, run.model.device) == ("finished", "cpu") and "no kernel image" in run.message
    with pytest.raises(engine.WordlabError, match=r"no kernel image.*Choose the cpu device"):
        brief(ice, device="cuda")


def test_the_memory_estimate_counts_the_torch_steps_batch():
    corpus = engine.load_corpus("sotu", max_vocab=5000)
    large = make_model("wordrank", step="torch", batch=4096, rivals=4096)
    assert placement.memory_needed(large, corpus) > 6e9 > 10 * placement.memory_needed(make_model("wordrank"), corpus)
