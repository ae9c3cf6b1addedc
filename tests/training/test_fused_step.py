"""Every hand-written slope against autograd."""

import math
import os
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from wordlab.engine.models import MODELS, make_model
from wordlab.engine.models.formula import STARTERS
from wordlab.engine.models.gradient import GradientModel
from wordlab.engine.models.wordrank import RHOS
from wordlab.engine.native.lanes import WIDTH, padded
from wordlab.engine.training.fused.slopes import fused
from wordlab.engine.training.fused.solver import FusedSolver
from wordlab.engine.training.parameters import Parameters
from wordlab.engine.training.placement import place
from wordlab.engine.training.schedule import Epoch
from wordlab.engine.training.solvers import make_solver
from wordlab.engine.training.torch.step import Batch, TorchStep

from ..browser import ROOT
from ..models.test_objectives import random_vectors

OBJECTIVES = [
    *(
        ("wordrank", {"bound": b, "rho": r, "alpha": 3, "beta": 2, "t": 1.3})
        for b, r in product(["hinge", "logistic"], RHOS)
    ),
    ("wordrank", {"alpha": 1, "beta": 0}),
    *((model.name, {}) for model in MODELS if issubclass(model, GradientModel) and fused(model())),
    ("glove", {"target": "log1p"}),
    ("formula", STARTERS["WordRank"]),
    ("formula", STARTERS["Skip-gram"]),
    ("formula", {"loss": "(s - log(x*n/xi/sqrt(xj)))**2"}),
]


def check_fused_update(corpus, model, pairs, rivals, sides=("words", "contexts")):
    """One row of `pairs` a group, and one row of `rivals` for every four. Rows are several lanes long."""
    random, weights = np.random.default_rng(0), model.weights(corpus.counts)
    biases = model.start_biases(corpus.counts, weights)
    start = random_vectors(len(corpus.words), *(each is not None for each in biases), dim=37)
    solver, p = FusedSolver(model, corpus.counts, weights, start), Parameters.of(start, model.bias_lr_scale())
    pairs, rivals = np.array(pairs), np.array(rivals)[:, : None if model.has_rivals else 0]
    (count, size), before = pairs.shape, p.contexts.copy()
    words, sets = np.arange(count) + 3, np.arange(count) // 4
    importance = random.uniform(0.5, 4, rivals.shape).astype(np.float32)
    own_importance = solver.own_importance = random.uniform(1, 4, len(corpus.words)).astype(np.float32)
    values = random.uniform(0.2, 3, pairs.shape).astype(np.float32)
    targets = values if model.targets(values) is None else model.targets(values)

    rows = map(torch.from_numpy, (p.words, p.contexts, p.lr_scale))
    used = sets[:: math.gcd(count, 4)]
    totals = torch.tensor(corpus.counts.totals).float()
    batch = words, pairs, targets, np.ones(pairs.shape, bool), rivals[used], importance[used], own_importance[pairs]
    batch = Batch(*map(torch.tensor, batch), (totals[words, None], totals[pairs], totals.sum()))
    TorchStep(model, *rows, solver.scale, solver.max_slope, solver.decay)(batch, 0.1)

    padding = (0, 0), (0, padded(rivals.shape[1]) - rivals.shape[1])
    solver.rivals = replace(solver.rivals, sets=np.pad(rivals, padding).astype(np.int32))
    groups = np.stack([words, size * np.arange(count), np.full(count, size), sets], 1)
    drawn, rates = pairs.ravel().astype(np.int32), np.full(count, 0.1, np.float32)
    given = targets.ravel()[: None if solver.has_targets else 0]
    members = np.arange(len(corpus.words))
    solver.step(solver.parameters.contexts, members, groups, drawn, given, np.pad(importance, padding), rates)

    moved = np.abs(p.contexts - before).max(1)
    assert all(moved[each].max() > 1e-3 for each in [*pairs, *rivals[sets]] if len(each))
    for side in sides:
        np.testing.assert_allclose(getattr(solver.parameters, side), getattr(p, side), atol=2e-5, rtol=1e-4)


@pytest.mark.parametrize(("name", "settings"), OBJECTIVES, ids=str)
@pytest.mark.parametrize(
    "guards", [{"decay": 0, "max_slope": 0}, {"decay": 0.1, "max_slope": 0.5}], ids=["plain", "guarded"]
)
def test_the_fused_update_equals_the_torch_steps(ice, name, settings, guards):
    model = place(make_model(name, device="cpu", group=32, **settings, **guards), ice)
    for pairs in (16, 19):
        check_fused_update(ice, model, [range(1, 1 + pairs)], [range(20, 39)])


@pytest.mark.parametrize(("name", "settings"), [OBJECTIVES[0], OBJECTIVES[4], ("skipgram", {})], ids=str)
def test_the_fused_update_never_makes_a_context_its_own_rival(ice, name, settings):
    model = place(make_model(name, device="cpu", decay=0, max_slope=0, **settings), ice)
    check_fused_update(ice, model, [[5, 6, 7]], [range(4, 12)], ["contexts"])  # the word meets rivals already moved


@pytest.mark.parametrize("name", ["wordrank", "skipgram"])
@pytest.mark.parametrize("count", [2, 4, 7, 8])
def test_the_fused_update_gives_groups_that_share_rivals_their_own_steps(ice, name, count):
    """Words, pairs and the two sets of rivals are all apart, so the order of the steps cannot matter."""
    model = place(make_model(name, device="cpu", decay=0.1), ice)
    check_fused_update(ice, model, np.arange(3 * count).reshape(count, 3), np.arange(24, 40).reshape(2, 8))


@pytest.mark.skipif(WIDTH == 8, reason="this machine runs the other tests on eight lanes")
def test_processors_without_avx_512_take_the_same_steps():
    published = __file__.replace("fused_step", "published")
    generic = {"env": {**os.environ, "NUMBA_CPU_NAME": "generic"}, "cwd": ROOT, "capture_output": True, "text": True}
    told = subprocess.run(
        [sys.executable, "-c", "from wordlab.engine.native.lanes import WIDTH; print(WIDTH)"], **generic
    )
    assert told.stdout == "8\n"
    told = subprocess.run(
        [sys.executable, "-m", "pytest", __file__, published, "-k", "fused_update or stage_one"], **generic
    )
    assert told.returncode == 0, told.stdout


@pytest.mark.parametrize("step", ["fused", "torch"])
def test_start_and_bias_rate_scale_the_first_vectors_and_the_biases_steps(ice, step):
    """At so low a rate the slopes hardly change within the epoch, so each step is in proportion to its own rate."""

    def lengths(**settings):
        asked = make_model("wordrank", step=step, device="cpu", draws=20_000, **settings)
        model = place(asked, ice)
        solver = make_solver(model, ice.counts, model.weights(ice.counts))
        before = solver.vectors()
        list(solver.run(Epoch(1, 1e-4, 1e-4)))
        return np.linalg.norm(before.word), np.linalg.norm(solver.vectors().context_bias - before.context_bias)

    usual = lengths(start=0.1, bias_rate=0.1)
    assert lengths(start=0.4, bias_rate=0.1)[0] == pytest.approx(4 * usual[0], rel=1e-5)
    assert lengths(start=0.1, bias_rate=0.3)[1] == pytest.approx(3 * usual[1], rel=0.05)
