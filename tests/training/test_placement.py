"""Where a run goes, on machines whose devices are simulated."""

import builtins
import sys
import time

import pytest
import torch

from wordlab import engine
from wordlab.engine.cli import main
from wordlab.engine.models import MODELS, make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.storage.manifest import Status
from wordlab.engine.training import devices, placement
from wordlab.engine.training.torch import trial
from wordlab.engine.training.torch.solver import BatchedSolver

from ..conftest import brief
from .test_twins import Higher


@pytest.fixture(autouse=True)
def fresh_look():
    remembered = devices.fault, devices.torch_fault, devices._trial_fault
    for each in remembered:
        each.cache_clear()
    yield
    for each in remembered:
        each.cache_clear()


@pytest.fixture
def working_gpus(monkeypatch):
    monkeypatch.setattr(devices, "fault", lambda device: "")
    monkeypatch.setattr(trial, "steps_match", lambda device: True)
    monkeypatch.setattr(devices, "may_have_cuda", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (10**10, 10**10))


@pytest.fixture
def card(monkeypatch):
    """An NVIDIA card, which auto wants for any corpus."""
    monkeypatch.setattr(devices, "has_nvidia_card", lambda: True)
    monkeypatch.setattr(placement, "SMALL", 1)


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


def test_a_card_that_claims_to_work_and_does_not_is_passed_over_with_a_note(ice, monkeypatch, card):
    def ones(*_, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nmore")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    run = brief(ice, device=None)
    assert (run.status, run.model.device) == ("finished", "cpu") and "no kernel image" in run.message
    with pytest.raises(engine.WordlabError, match=r"no kernel image.*Choose the cpu device"):
        brief(ice, device="cuda")


@pytest.mark.parametrize(("build", "cause"), [(None, "built without CUDA"), ("13.0", "too old for CUDA 13.0")])
def test_a_torch_that_cannot_use_the_card_is_named_with_its_cure(ice, monkeypatch, card, cli, build, cause):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", build)
    run = brief(ice, device=None)
    assert (run.status, run.model.device) == ("finished", "cpu")
    for told in (devices.unusable_card(), run.message, cli("doctor", "--json")["devices"]["cuda"]):
        assert cause in told and "--torch-backend auto" in told


def test_nothing_is_said_of_a_card_that_is_absent_or_hidden(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr("shutil.which", lambda _: "nvidia-smi")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert "NVIDIA" in devices.unusable_card()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert devices.unusable_card() == ""


def test_a_torch_that_cannot_be_imported_stops_only_what_needs_it(ice, monkeypatch, card, capsys):
    usual = builtins.__import__

    def without_torch(name, *rest, **named):
        if name == "torch":
            raise OSError("[WinError 1114] A DLL initialization routine failed. Error loading c10.dll")
        return usual(name, *rest, **named)

    monkeypatch.setattr(builtins, "__import__", without_torch)
    run = brief(ice, device=None)
    assert run.status == "finished" and "c10.dll" in run.message
    with pytest.raises(engine.WordlabError, match=r"needs torch.*c10.dll.*Install it again"):
        brief(ice, step="torch")
    assert main(["doctor"]) == 2
    told = capsys.readouterr().out
    assert "c10.dll" in told and "cores" in told and "loss" in told


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (lambda solver: None, ""),
        (lambda solver: object.__setattr__(solver.step, "scale", 1.1 * solver.scale), "did not match"),
        (lambda solver: solver.importance.zero_(), "did not match"),  # which only a model with rivals shows
        (lambda solver: solver.step.words.fill_(torch.nan), "failed"),
    ],
    ids=["right", "slopes", "rivals", "nan"],
)
def test_auto_takes_a_gpu_only_if_its_trial_steps_match_the_cpus(ice, monkeypatch, card, slip, told):
    def on_a_pretended_gpu(*given):
        solver = BatchedSolver(*given[:-1], "cpu")
        if given[-1] == "cuda":
            slip(solver)
        return solver

    monkeypatch.setattr(devices, "fault", lambda device: "")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (10**10, 10**10))
    monkeypatch.setattr(trial, "BatchedSolver", on_a_pretended_gpu)
    note = placement.fallback_note(make_model("glove"), ice)
    assert where(ice, "glove")[0] == ("cpu" if told else "cuda")
    assert told in note and bool(note) == bool(told)


def test_the_memory_estimate_counts_the_torch_steps_batch():
    corpus = engine.load_corpus("sotu", max_vocab=5000)
    large = make_model("wordrank", step="torch", batch=4096, rivals=4096)
    assert placement.memory_needed(large, corpus) > 6e9 > 10 * placement.memory_needed(make_model("wordrank"), corpus)
