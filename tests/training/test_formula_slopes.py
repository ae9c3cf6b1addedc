"""A typed formula's fused slopes and NumPy values, against its own loss under autograd."""

import random
import subprocess
import sys

import numpy as np
import pytest
import torch

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.models.formula import STARTERS
from wordlab.engine.models.formula_parser import FUNCTIONS, FormulaError
from wordlab.engine.models.gradient import Group
from wordlab.engine.native.lanes import WIDTH
from wordlab.engine.training.fused.slopes import fused
from wordlab.engine.training.fused.step import TOTALS

from ..browser import ROOT
from ..conftest import brief

RIVALS, PAIRS = 32, 19  # the pairs end in the middle of a lane
FORMS = [
    *(f"{name}({', '.join(['{}'] * arguments)})" for name, arguments in FUNCTIONS.items()),
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "**")),
    *(f"({{}})**{power}" for power in (1, 2, 3, 0.75, -1, -2)),
    *("(-{})", "rivals({})", "rivals({} * {})"),
]


def random_formula(chance, depth, in_rivals=False):
    if not depth or chance.random() < 0.1:
        return chance.choice(["s", "s", "s", "x", "xi", "xj", "n", "2", "0.3", *["r"] * (5 * in_rivals)])
    form = chance.choice([each for each in FORMS if not (in_rivals and "rivals" in each)])
    return form.format(*(random_formula(chance, depth - 1, in_rivals or "rivals" in form) for _ in range(2)))


class Case:
    """One group, laid out as the fused step has it. Some rivals are also pairs."""

    def __init__(self, model, seed):
        chance = np.random.default_rng(seed)
        self.model = model
        self.k = RIVALS if model.has_rivals else 0
        self.n = self.k + PAIRS
        room = self.n + WIDTH
        self.score = chance.normal(size=room).astype(np.float32)
        self.context = chance.integers(40, size=room).astype(np.float32)
        self.given = chance.uniform(0.2, 3, room).astype(np.float32)
        self.totals = chance.uniform(0.5, 3, (TOTALS, room)).astype(np.float32)

    def loss(self, score, convert):
        k, pairs = self.k, slice(self.k, self.n)
        importance = self.given[:k] * (self.context[pairs, None] != self.context[:k])
        totals = tuple(convert(each[None, pairs]) for each in self.totals)
        count = convert(self.given[None, pairs])
        return self.model.loss(
            Group(score[None, pairs], count, score[None, None, :k], convert(importance[None]), None, totals)
        )

    def by_autograd(self, dtype):
        score = torch.tensor(self.score, dtype=dtype, requires_grad=True)
        loss = self.loss(score, lambda each: torch.tensor(each, dtype=dtype))
        (slope,) = torch.autograd.grad(loss.sum(), score)
        return loss.detach().numpy(), slope[: self.n].numpy()

    def by_kernel(self):
        twin = fused(self.model)
        scratch = np.full((twin.scratch_rows, WIDTH * self.k + len(self.score)), np.nan, np.float32)
        scratch[:TOTALS, : len(self.score)] = self.totals
        slope = np.full_like(self.score, np.nan)
        constants = np.array(twin.constants, np.float32)
        twin.slopes(self.score, self.context, self.given, self.k, self.n, constants, slope, scratch)
        return slope[: self.n]


@np.errstate(all="ignore")
def test_random_formulas_have_autograds_losses_and_slopes():
    chance = random.Random(0)
    compared = []
    for seed in range(1500):
        try:
            model = make_model("formula", loss=random_formula(chance, depth=4))
        except FormulaError:  # it has no score, or too much inside rivals(…)
            continue
        case = Case(model, seed)
        loss, slope = case.by_autograd(torch.float64)
        by_numpy = case.loss(case.score.astype(float), lambda each: each.astype(float))
        np.testing.assert_allclose(by_numpy, loss, rtol=1e-6, atol=1e-7, err_msg=model.loss)
        single_loss, single_slope = case.by_autograd(torch.float32)
        size = 1 + np.abs(slope).max()
        if not (np.abs(single_loss).max() < 1e4 and np.abs(single_slope - slope).max() < 1e-5 * size):
            continue  # it has no value somewhere, or float32 cannot hold its slopes
        np.testing.assert_allclose(case.by_kernel(), slope, rtol=1e-3, atol=1e-4 * size, err_msg=model.loss)
        compared.append(model.loss.tree)
    assert all(sum(tree.uses(name) for tree in compared) >= 20 for name in (*FUNCTIONS, "**", "/", "r", "xi", "n"))


@pytest.mark.parametrize(
    "loss", ["sqrt(s)", "s**0.3", "s*log(s)", "exp(100*s)", "sqrt(relu(s))", "s*max(log(s), 0)", "rivals(sqrt(r + 2))"]
)
def test_a_slope_has_no_value_just_where_autograds_has_none(loss):
    case = Case(make_model("formula", loss=loss), seed=0)
    _, slope = case.by_autograd(torch.float32)
    np.testing.assert_array_equal(np.isfinite(case.by_kernel()), np.isfinite(slope))


@pytest.mark.parametrize("loss", ["-s*s", "-exp(s)", "sqrt(s + 6)", "log(s + 6)", "-rivals(r*r)"])
def test_a_formula_that_runs_away_or_loses_its_value_says_so(ice, loss):
    run = brief(ice, "formula", loss=loss, decay=0, draws=1_000_000)
    assert (run.model.step, run.status) == ("fused", "diverged")
    assert "no minimum, or has a division by zero" in run.message


def test_threads_give_each_pair_its_own_totals():
    corpus = engine.load_corpus("sotu", max_vocab=1001)
    settings = {"loss": "(s - log(x*n/xi/xj))**2", "bias": False, "dim": 8, "draws": 500_000, "device": "cpu"}
    one, two = (brief(corpus, "formula", threads=threads, **settings).history[-1]["loss"] for threads in (1, 2))
    assert two == pytest.approx(one, rel=0.05)


def test_a_formula_trains_without_torch():
    script = f"""
import sys
from wordlab import engine
run = engine.train("ice-steam", "formula", device="cpu", epochs=1, draws=2000, **{STARTERS["WordRank"]})
print(run.status, "torch" in sys.modules)
"""
    told = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert told.stdout == "finished False\n", told.stderr
