"""The lanes' own 2^x and log₂ x, and the slopes built on them, against float64 far from the usual scores."""

from itertools import product

import numpy as np
import pytest
import torch

from wordlab.engine.models import make_model
from wordlab.engine.models.gradient import Group
from wordlab.engine.models.wordrank import RHOS
from wordlab.engine.native import kernel
from wordlab.engine.native.lanes import WIDTH, exp2, load, log2, store
from wordlab.engine.training.fused.slopes import fused


@kernel
def _powers_and_logs(values):
    powers, logs = np.empty_like(values), np.empty_like(values)
    for first in range(0, len(values), WIDTH):
        store(powers, first, exp2(load(values, first)))
        store(logs, first, log2(load(values, first)))
    return powers, logs


def test_exp2_over_its_whole_range():
    values = np.linspace(-126, 126, 2**16, dtype=np.float32)
    np.testing.assert_allclose(_powers_and_logs(values)[0], np.exp2(values.astype(np.float64)), rtol=3e-7)


def test_exp2_carries_nan_to_the_divergence_check():
    assert np.isnan(_powers_and_logs(np.full(WIDTH, np.nan, np.float32))[0]).all()


def test_log2_over_its_whole_range():
    values = np.float32([np.geomspace(2.0**-126, 2.0**127, 2**16), np.linspace(0.5, 2, 2**16)]).ravel()
    np.testing.assert_allclose(_powers_and_logs(values)[1], np.log2(values.astype(np.float64)), rtol=4e-7)


WORDRANKS = [("wordrank", {"bound": bound, "rho": rho}) for bound, rho in product(["hinge", "logistic"], RHOS)]


@pytest.mark.parametrize(("name", "settings"), [*WORDRANKS, ("skipgram", {})], ids=str)
@pytest.mark.parametrize("spread", [0.1, 3, 10])
def test_compiled_slopes_are_the_losss_own(name, settings, spread):
    model, random, (k, n, room) = make_model(name, **settings), np.random.default_rng(0), (32, 51, 80)
    score, importance = np.float32([random.normal(0, spread, room), random.uniform(1, 300, room)])
    slope, twin = np.zeros(room, np.float32), fused(model)
    context, scratch = np.arange(room, dtype=np.float32), np.ones((2, room), np.float32)
    twin.slopes(score, context, importance, k, n, np.float32(twin.constants), slope, scratch)

    exact = torch.tensor(score[:n], dtype=torch.float64, requires_grad=True)
    rivals, own = torch.tensor(importance[:n]).double().split([k, n - k])
    model.loss(
        Group(score=exact[k:], target=None, rival=exact[None, :k], importance=rivals, own_importance=own)
    ).sum().backward()
    np.testing.assert_allclose(slope[:n], exact.grad, rtol=2e-5, atol=1e-12)
