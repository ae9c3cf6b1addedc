"""The pairs and rivals that feed the steps."""

import numpy as np
import pytest
import torch

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.training.fused.solver import FusedSolver
from wordlab.engine.training.placement import place
from wordlab.engine.training.sampling import draw_rivals, set_marks
from wordlab.engine.training.torch.solver import BatchedSolver
from wordlab.engine.training.torch.step import Batch, TorchStep

from ..conftest import fit
from ..models.test_objectives import random_vectors


@pytest.mark.parametrize("name", ["wordrank", "skipgram"])
def test_the_sampled_gradient_approaches_the_exact_one(name):
    size, random = 600, np.random.default_rng(0)
    model = make_model(name, **({"alpha": 1, "beta": 0} if name == "wordrank" else {}))
    step, scores = TorchStep(model, *[None] * 6), torch.tensor(random.normal(size=size) * 2)
    own = scores.argsort(descending=True)[:64:8]

    def gradient(k):
        rivals = draw_rivals(1 / np.arange(1, size + 1), k, random)
        sets, importance = torch.tensor(rivals.sets[:2000]).long(), torch.tensor(rivals.importance[:2000]).double()
        context = own.expand(len(sets), -1)
        rows = torch.cat([sets, context], 1)
        slopes = step.slopes(
            scores[rows], Batch(None, context, None, torch.ones(context.shape, dtype=torch.bool), sets, importance)
        )
        return torch.zeros(size).double().index_add_(0, rows.flatten(), slopes.flatten()) / len(sets)

    exact = gradient(size)
    errors = [float((gradient(k) - exact).norm() / exact.norm()) for k in (8, 64, 512)]
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0] / 4


@pytest.mark.parametrize(("step", "threads"), [("fused", 1), ("fused", 2), ("torch", 1)])
def test_few_rivals_come_near_the_full_softmaxs_loss(monkeypatch, step, threads):
    """They miss a twentieth of its fall, and over a third if a pair's own worth is left out."""
    monkeypatch.setattr("wordlab.engine.training.fused.solver._LEAST_PART", 10)
    corpus = engine.load_corpus("analogies")
    settings = {"device": "cpu", "step": step, "threads": threads, "epochs": 40, "draws": 15_000, "decay": 0}
    few, every = (fit(corpus, make_model("skipgram", rivals=k, **settings)).history for k in (8, len(corpus.words)))
    assert few[-1]["loss"] - every[-1]["loss"] < 0.1 * (few[0]["loss"] - every[-1]["loss"])


def test_both_steps_draw_pairs_in_proportion_to_their_weight(ice):
    model, counts = place(make_model("glove", device="cpu", draws=200_000, step="torch"), ice), ice.counts
    weights, start = model.weights(counts), random_vectors(counts.size, True, True)
    deserved = counts.matrix(weights / weights.sum() * 200_000).toarray()
    fused, batched = FusedSolver(model, counts, weights, start), BatchedSolver(model, counts, weights, start)
    marks = set_marks(fused.mass, 200_000, np.random.default_rng(0))
    by_fused, by_torch = np.zeros((2, counts.size, counts.size))
    np.add.at(
        by_fused,
        (np.repeat(np.arange(counts.size), marks.counts), fused.deal(marks, np.zeros(counts.size, np.uint8))[0]),
        1,
    )
    batched.step = lambda batch, _: np.add.at(
        by_torch, (batch.word[:, None].numpy(), batch.context.numpy()), batch.live.numpy()
    )
    list(batched.steps(marks, (0, 0), np.random.default_rng(0)))
    assert np.abs(by_fused - deserved).max() <= 1.001 and np.abs(by_torch - deserved).max() <= 1.001


def test_each_drawn_pair_has_its_own_target_in_rounds_of_any_size(ice, monkeypatch):
    monkeypatch.setattr("wordlab.engine.training.fused.solver._BLOCK", 700)
    monkeypatch.setattr("wordlab.engine.training.fused.solver._LEAST_PART", 10)
    model, counts = place(make_model("glove", device="cpu", threads=3), ice), ice.counts
    solver = FusedSolver(model, counts, model.weights(counts), random_vectors(counts.size, True, True))
    table, part_of = counts.matrix(counts.values).toarray(), (np.arange(counts.size) % 3).astype(np.uint8)
    for draws in (1e-9, 5000, 20_000, 300):  # the first round is empty
        drawn, targets, piles = solver.deal(set_marks(solver.mass, draws, np.random.default_rng(0)), part_of)
        word, part = np.divmod(np.repeat(np.arange(piles.size), piles.ravel()), 3)
        assert len(targets) == pytest.approx(draws, abs=counts.size)
        assert (drawn.dtype, targets.dtype) == (np.int32, np.float32)
        np.testing.assert_allclose(targets, np.log(table[word, 3 * drawn + part]), atol=1e-6)
