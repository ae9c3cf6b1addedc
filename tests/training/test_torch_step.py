"""The torch step."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.models.formula import STARTERS
from wordlab.engine.training.placement import place
from wordlab.engine.training.schedule import Epoch
from wordlab.engine.training.solver import Diverged
from wordlab.engine.training.torch.cuda import Backlog
from wordlab.engine.training.torch.solver import BatchedSolver
from wordlab.engine.training.torch.step import TorchStep, bounded, losses

from ..conftest import fit, solver_for
from ..models.test_objectives import random_vectors
from .test_fused_step import OBJECTIVES

EVERY_OPERATION = "max(abs(s), sqrt(x)) + min(2, sigmoid(-s))**2 + relu(s) * log2(xi * xj / n) + rivals(exp(r - s))"
FORMULAS = [("formula", each) for each in (*STARTERS.values(), {"loss": EVERY_OPERATION})]


def test_the_slope_bound_takes_the_same_share_from_pushes_and_pulls():
    slopes = [[5, 1, -2, -2, -2], [2, 2, -3, -1, 0], [1, 0.5, -0.5, -0.5, -0.5], [0, 0, 0, 0, 0]]
    wanted = [[2, 1, -1, -1, -1], [1.5, 1.5, -2, -1, 0], slopes[2], slopes[3]]
    np.testing.assert_allclose(torch.cat(bounded(torch.tensor(slopes), 2, 2), 1), wanted, rtol=1e-6)
    np.testing.assert_array_equal(bounded(torch.tensor(slopes), 0, 2)[1], np.clip(slopes, -2, 2))


class OnlyOnDevice(TorchDispatchMode):
    """Meta tensors hold no values, so any read by the host raises. This adds: no CPU tensor may join in."""

    def __torch_dispatch__(self, operation, _, args=(), kwargs=None):
        strays = [t for t in tree_leaves((args, kwargs)) if isinstance(t, torch.Tensor) and not t.is_meta]
        assert not strays or operation.overloadpacket.__name__ in ("_to_copy", "lift_fresh"), operation
        return operation(*args, **(kwargs or {}))


def on_meta(corpus, model):
    model = place(replace(model, step="torch", device="cpu", draws=3000), corpus)
    solver = BatchedSolver(
        model, corpus.counts, model.weights(corpus.counts), random_vectors(len(corpus.words)), "meta"
    )
    with OnlyOnDevice():
        return list(solver.run(Epoch(1, 0.1, 0.1)))


@pytest.mark.parametrize(("name", "settings"), OBJECTIVES + FORMULAS, ids=str)
def test_an_epoch_stays_on_the_device(ice, name, settings):
    assert on_meta(ice, make_model(name, **settings))[-1] == 1


@pytest.mark.parametrize(
    "slip", [lambda loss: loss * loss.mean().item(), lambda loss: loss * torch.ones(())], ids=["read", "stray"]
)
def test_that_check_catches_a_slip(ice, monkeypatch, slip):
    model = make_model("glove")
    monkeypatch.setattr(type(model), "loss", lambda _, group: slip((group.score - group.target) ** 2))
    with pytest.raises((AssertionError, RuntimeError)):
        on_meta(ice, model)


@pytest.mark.parametrize("name", ["glove", "wordrank", "skipgram"])  # with two biases, one and none
def test_vectors_fetched_from_a_device_are_a_copy_of_the_hosts(ice, name):
    solver = solver_for(ice, place(make_model(name, step="torch", device="cpu", draws=3000), ice))
    list(solver.run(Epoch(1, 0.1, 0.1)))
    wanted = solver.vectors().pack()
    solver.device = torch.device("mps")
    found = solver.vectors().pack()
    solver.step.contexts[3, 0] = torch.nan
    np.testing.assert_equal(found, wanted)
    with pytest.raises(Diverged):
        solver.vectors()


def test_the_host_runs_only_so_far_ahead_of_the_gpu(monkeypatch):
    recorded, awaited = [], []

    class Event:
        def __init__(self, blocking):
            assert blocking  # or waiting would keep a core busy

        def record(self):
            recorded.append(self)

        def synchronize(self):
            awaited.append(self)

    monkeypatch.setattr(torch.cuda, "Event", Event)
    backlog = Backlog(3)
    for _ in range(5):
        backlog.add()
    assert awaited == recorded[:2]
    backlog.wait()
    assert awaited == recorded and len(recorded) == 5


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        RuntimeError("DefaultCPUAllocator: not enough memory: you tried to allocate 1073741824 bytes."),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
    ids=["cuda", "windows", "cublas"],
)
def test_out_of_memory_halves_the_batch_and_goes_on(ice, monkeypatch, error):
    usual, room = TorchStep.slopes, [16]

    def slopes(self, score, batch):
        if len(score) > room[0]:
            raise error
        return usual(self, score, batch)

    monkeypatch.setattr(TorchStep, "slopes", slopes)
    squeezed, plain = (
        fit(ice, make_model("glove", step="torch", device="cpu", batch=batch, epochs=1, draws=9000))
        for batch in (64, 16)
    )
    np.testing.assert_array_equal(squeezed.vectors.word, plain.vectors.word)
    room[0] = 0
    with pytest.raises(WordlabError, match="ran out of memory"):
        fit(ice, plain.model)


def test_a_compiled_loss_is_used_and_a_failed_compilation_falls_back_to_eager(ice, monkeypatch):
    settings, calls = {"step": "torch", "device": "cpu", "epochs": 1, "draws": 9000}, []
    eager = fit(ice, make_model("wordrank", **settings)).vectors.word
    for compiled in (lambda loss: lambda *given: calls.append(1) or loss(*given), lambda _: lambda *_: 1 / 0):
        monkeypatch.setattr(torch, "compile", lambda loss, **_: compiled(loss))  # noqa: B023
        np.testing.assert_array_equal(fit(ice, make_model("wordrank", compile=True, **settings)).vectors.word, eager)
    assert len(calls) > 2


def test_compiling_for_a_halved_batch_falls_back_to_eager_too(ice, monkeypatch):
    faults = iter([None, torch.OutOfMemoryError, ZeroDivisionError])  # compiles, fills memory, cannot compile again

    def compiled(*given):
        if fault := next(faults):
            raise fault
        return losses(*given)

    monkeypatch.setattr(torch, "compile", lambda _: compiled)
    settings = {"step": "torch", "device": "cpu", "epochs": 1, "draws": 9000}
    squeezed = fit(ice, make_model("glove", batch=32, compile=True, **settings))
    np.testing.assert_array_equal(
        squeezed.vectors.word, fit(ice, make_model("glove", batch=16, **settings)).vectors.word
    )
