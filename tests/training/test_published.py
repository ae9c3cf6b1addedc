"""The papers' own solvers."""

from itertools import product

import numpy as np
import pytest
import torch

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.models.wordrank import RHOS
from wordlab.engine.training.parameters import Parameters
from wordlab.engine.training.placement import place
from wordlab.engine.training.published.adagrad import adagrad_steps
from wordlab.engine.training.published.two_stage import triple_steps
from wordlab.engine.training.schedule import Epoch

from ..conftest import fit, solver_for
from ..models.test_objectives import random_vectors


@pytest.mark.parametrize(("bound", "rho"), list(product(["hinge", "logistic"], RHOS)))
def test_stage_one_is_the_gradient_of_one_triples_term(bound, rho):
    model, start = make_model("wordrank", bound=bound, rho=rho, t=1.3), random_vectors(3, dim=37)
    xi = torch.tensor(1.7, dtype=torch.float64, requires_grad=True)
    (pull,) = torch.autograd.grad(model.transform(xi, torch.log2), xi)
    assert model.transform_slope(np.array(1.7)) == pytest.approx(float(pull))
    u, v = (torch.tensor(each, requires_grad=True) for each in (start.word, start.context))
    margin = u[0] @ (v[1] - v[2])
    (0.2 * pull * ((1 - margin).relu() if bound == "hinge" else torch.log2(1 + 2**-margin))).backward()
    p, triple = Parameters.of(start, 0), tuple(np.array([n], np.int32) for n in range(3))
    triple_steps(
        p.words, p.contexts, p.lr_scale, triple, np.float32([0.2 * pull]), np.float32([0]), bound == "logistic"
    )
    assert u.grad.abs().sum() > 0
    np.testing.assert_allclose(p.vectors().word, (u - u.grad).detach(), atol=1e-6)
    np.testing.assert_allclose(p.vectors().context, (v - v.grad).detach(), atol=1e-6)


def test_adagrad_takes_the_gradient_first_and_smaller_steps_later():
    start = random_vectors(2, True, True)
    tensors = {name: torch.tensor(array, requires_grad=True) for name, array in start.pack().items()}
    score = tensors["word"][0] @ tensors["context"][1] + tensors["word_bias"][0] + tensors["context_bias"][1]
    (0.7 / 2 * (score - 3) ** 2).backward()
    p = Parameters.of(start, 1)
    squares, pair = (
        np.ones((2, *p.words.shape), np.float32),
        (np.int32([0]), np.int32([1]), np.float32([3]), np.float32([0.7])),
    )
    adagrad_steps(p.words, p.contexts, p.lr_scale, squares, pair, np.float32([0.05, np.inf, 0]))
    for name, array in p.vectors().pack().items():
        np.testing.assert_allclose(array, (tensors[name] - 0.05 * tensors[name].grad).detach(), atol=1e-6)
    np.testing.assert_allclose(squares[0, 0, :4], 1 + (0.05 * tensors["word"].grad[0]) ** 2, rtol=1e-6)


@pytest.mark.parametrize("bound", ["hinge", "logistic"])
def test_stage_two_makes_the_bound_meet_the_loss(ice, bound):
    settings = {"bound": bound, "alpha": 1, "beta": 0, "epochs": 6, "period": 2, "draws": 5000, "tolerance": 0}
    history = fit(ice, make_model("wordrank", solver="two-stage", **settings)).history
    assert [record["epoch"] for record in history if "bound_before" in record] == [2, 4, 6]
    for record in history:
        assert record.get("bound_before", record["bound"]) > record["loss"]
        assert (record["bound"] == pytest.approx(record["loss"], rel=1e-9)) == ("bound_before" in record)


def test_stage_two_sets_every_xi_across_blocks_and_threads(ice, monkeypatch):
    monkeypatch.setattr("wordlab.engine.training.published.two_stage._BLOCK", 500)
    solver = solver_for(ice, place(make_model("wordrank", solver="two-stage", draws=5000, threads=2), ice))
    list(solver.run(Epoch(1, 0.1, 0.1, is_last=True)))
    scores = solver.vectors().scores(np.arange(len(ice.words)))[ice.counts.pair_words()].astype(float)
    own = scores[np.arange(len(scores)), ice.counts.contexts]
    np.testing.assert_allclose(
        solver.state["xi"], (np.maximum(0, 1 - own[:, None] + scores).sum(1) - 1 + 99) / 100, rtol=1e-5
    )


def test_the_two_stage_solver_stops_when_j_has_converged(ice):
    run = engine.train(ice, solver="two-stage", epochs=400, period=2, draws=20_000, tolerance=0.01, progress=False)
    assert run.status == "finished" and run.epoch < 400 and "converged" in run.message
