"""The Triton step, on an NVIDIA GPU; or, with TRITON_INTERPRET=1, slowly on the CPU."""

import os

import numpy as np
import pytest
import torch

from engine.models import make_model
from engine.training.devices import is_present
from engine.training.placement import place
from engine.training.reference import ReferenceSolver
from engine.training.torch.solver import BatchedSolver
from engine.training.torch.step import Batch

from ..models.test_objectives import random_vectors
from .test_fused_step import OBJECTIVES

DEVICE = "cpu" if os.environ.get("TRITON_INTERPRET") else "cuda"
pytestmark = pytest.mark.skipif(not is_present(DEVICE), reason="no cuda device")
TWINS = [each for each in OBJECTIVES if each[0] in ("glove", "glove-zeros", "wordrank")]


def solvers(corpus, model, other):
    from engine.training.triton.solver import TritonSolver

    counts = corpus.counts
    weights = model.weights(counts)
    start = random_vectors(counts.size, *(each is not None for each in model.start_biases(counts, weights)), dim=37)
    ours = TritonSolver(model, counts, weights, start)
    ours.damping.fill_(1)
    return start, ours, other(model, counts, weights, start)


@pytest.mark.parametrize(("name", "settings"), TWINS, ids=str)
@pytest.mark.parametrize(
    "guards", [{"decay": 0, "max_slope": 0}, {"decay": 0.1, "max_slope": 0.5}], ids=["plain", "guarded"]
)
def test_four_groups_move_as_by_autograd(ice, name, settings, guards):
    model = place(make_model(name, device=DEVICE, step="torch", group=32, **settings, **guards), ice)
    start, ours, wanted = solvers(ice, model, BatchedSolver)
    random, pairs = np.random.default_rng(0), np.arange(20).reshape(4, 5)
    rivals, live = (
        np.arange(22, 41)[None, : None if model.has_rivals else 0],
        np.arange(5) < np.array([[5], [3], [1], [0]]),
    )
    targets, importance = (random.uniform(1, 3, each.shape).astype(np.float32) for each in (pairs, rivals))
    batch = Batch(*map(ours.put, (np.arange(4) + 3, pairs, targets, live, rivals, importance)))
    ours.launch(batch, (0.1, 0.1))
    wanted.step(batch, 0.1)
    assert np.abs(wanted.vectors().word - start.word).max() > 1e-3
    for part, array in wanted.vectors().pack().items():
        np.testing.assert_allclose(ours.vectors().pack()[part], array, atol=2e-5, rtol=1e-4)


@pytest.mark.parametrize("name", ["glove", "wordrank"])
def test_one_groups_update_is_the_reference_solvers_gradient(tiny, name):
    """The group is all of one word's pairs, with every context as a rival."""
    model = place(make_model(name, device=DEVICE, step="torch", decay=0, max_slope=0), tiny)
    start, ours, reference = solvers(tiny, model, ReferenceSolver)
    row, rivals = tiny.counts.rows(np.array([1])), np.arange(len(tiny.words))[None, : None if model.has_rivals else 0]
    reference.weight.zero_()[1, row.contexts] = 1
    reference.objective().backward()
    targets = np.tile(row.values if model.has_rivals else model.targets(row.values), (4, 1))
    live = np.arange(4)[:, None].repeat(row.n_pairs, 1) == 0
    parts = np.ones(4, np.int64), np.tile(row.contexts.astype(np.int64), (4, 1)), targets, live, rivals
    ours.launch(Batch(*map(ours.put, parts), torch.ones(rivals.shape, device=DEVICE)), (0.01, 0.01))
    for part in ("word", "context"):
        moved = (start.pack()[part] - ours.vectors().pack()[part]) / 0.01
        np.testing.assert_allclose(moved, reference.learned[part].grad, atol=2e-3, rtol=2e-3)
