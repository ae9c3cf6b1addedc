"""Where auto puts a run, on a machine that claims to have a GPU."""

import pytest

from engine.models import make_model
from engine.training import placement


@pytest.fixture(autouse=True)
def a_gpu(monkeypatch):
    monkeypatch.setattr(placement, "is_present", lambda device: True)
    monkeypatch.setattr(placement, "best_device", lambda: "mps")


def where(corpus, name, **settings):
    model = placement.place(make_model(name, **settings), corpus)
    return model.device, model.step


@pytest.mark.parametrize("name", ["glove", "wordrank", "skipgram"])
def test_a_small_corpus_stays_on_the_cpu_without_looking_for_a_gpu(ice, monkeypatch, name):
    monkeypatch.setattr(placement, "best_device", lambda: pytest.fail("looking for a GPU takes seconds"))
    assert where(ice, name) == ("cpu", "fused")


@pytest.mark.parametrize("settings", [{"device": "mps"}, {"step": "torch"}], ids=str)
def test_a_small_corpus_goes_to_the_gpu_when_asked(ice, settings):
    assert where(ice, "wordrank", **settings) == ("mps", "torch")


def test_a_model_without_a_fused_step_takes_the_gpu(ice, monkeypatch):
    monkeypatch.setattr(type(make_model("glove")), "fused", lambda self: None)
    assert where(ice, "glove") == ("mps", "torch")


def test_a_larger_corpus_takes_the_gpu_unless_its_kernel_is_the_cpus(ice, monkeypatch):
    monkeypatch.setattr(placement, "SMALL", ice.counts.n_pairs)
    assert where(ice, "wordrank") == ("mps", "torch")
    assert where(ice, "wordrank", step="fused") == ("cpu", "fused")
    assert where(ice, "wordrank", solver="two-stage")[0] == "cpu"
