import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.models.formula import STARTERS
from wordlab.engine.models.formula_parser import FormulaError
from wordlab.engine.models.gradient import Group
from wordlab.engine.storage.recipe import Recipe

from ..conftest import brief
from .test_objectives import check, random_vectors


@pytest.mark.parametrize(("starter", "name"), [("GloVe", "glove"), ("WordRank", "wordrank"), ("Skip-gram", "skipgram")])
def test_each_starter_has_its_built_in_models_weights_loss_and_slopes(tiny, starter, name):
    random = np.random.default_rng(0)
    x = random.uniform(0.1, 30, (3, 5))
    score, rival = (torch.tensor(random.normal(size=shape), requires_grad=True) for shape in ((3, 5), (3, 1, 7)))
    importance, found = torch.tensor(random.uniform(0, 40, (3, 5, 7))), []
    for model in (make_model("formula", **STARTERS[starter]), make_model(name)):
        loss = model.loss(
            Group(score, torch.tensor(x if model.targets(x) is None else model.targets(x)), rival, importance)
        )
        slopes = torch.autograd.grad(loss.sum(), (score, rival), materialize_grads=True)
        found.append([model.weights(tiny.counts), loss.detach(), *slopes, model.has_rivals])
    for typed, built_in in zip(*found, strict=True):
        np.testing.assert_allclose(typed, built_in, rtol=1e-5)


def test_the_totals_are_the_rows_the_columns_and_the_whole(tiny):
    def term(x, s, i, j):
        return (
            x[i, j]
            / np.sqrt(x[:, j].sum())
            * (s[i, j] - np.log(x[i, j] * x.sum() / x[i].sum() / x[:, j].sum() ** 0.5)) ** 2
        )

    model = make_model("formula", loss="(s - log(x*n/xi/sqrt(xj)))**2", weight="x / sqrt(xj)")
    check(tiny, model, random_vectors(len(tiny.words)), term)


@pytest.mark.parametrize("solver", ["sampled", "reference"])
def test_a_formula_with_totals_trains_to_its_target(ice, solver):
    run = brief(ice, "formula", loss="(s - log(x*n/xi/xj))**2", bias=False, solver=solver, draws=100_000)
    assert run.history[-1]["loss"] < run.history[0]["loss"] / 4


def test_a_formulas_run_saves_resumes_and_travels(cli):
    loss = STARTERS["WordRank"]["loss"]
    told = cli("train", "ice-steam", "--model", "formula", "--set", f"loss={loss}", "--set", "draws=9000", "--json")
    assert cli("resume", told["id"], "--epochs", 1, "--json")["epoch"] == told["epoch"] + 1
    assert Recipe.parse(str(Recipe.of(engine.open_run(told["id"])))).model.loss == loss


@pytest.mark.parametrize(
    ("setting", "typed", "marked", "advice"),
    [
        ("loss", "(s - lgo(x))**2", "lgo", "log"),
        ("loss", "(s - x)^2", "^", r"\*\*"),
        ("loss", "s - ln(x)", "ln", "as log"),
        ("loss", "2s", "s", "operator"),
        ("loss", "(s - log(x)", "(", "never closed"),
        ("loss", "s + r", "r", "inside rivals"),
        ("loss", "rivals(rivals(r))", "rivals(r)", "inside another"),
        ("loss", "log(x)", "log(x)", "score s"),
        ("loss", "__import__('os')", "__import__", "no __import__"),
        ("loss", "s.real", ".", "no meaning"),
        ("loss", "-" * 30 + "s", "-" * 9 + "s", "deep"),
        ("loss", "s+" * 200 + "s", "…", "limit"),
        ("weight", "s * x", "s", "fixed before training"),
    ],
)
def test_a_mistake_is_pointed_at(setting, typed, marked, advice):
    with pytest.raises(FormulaError, match=advice) as raised:
        make_model("formula", **{setting: typed})
    assert raised.value.text[raised.value.start : raised.value.end] == marked


@pytest.mark.parametrize(
    ("typed", "advice"), [({"weight": "log(x)"}, "0 or more"), ({"loss": "log(-s*s)"}, "not a number")]
)
def test_a_formula_that_reads_but_cannot_train_is_explained(ice, typed, advice):
    with pytest.raises(engine.WordlabError, match=advice):
        brief(ice, "formula", **typed)


PIECES = st.sampled_from([*"sxrn+-*/(),. 09e_'[", "**", "xi", "log(", "min(", "rivals(", "1e99", "07", "é", "\0"])
VALID = st.recursive(
    st.sampled_from(["s", "x", "xj", "2", "0.5", "rivals(r*s)"]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}+{}", "{}/{}", "({})**({})", "max({},{})", "exp({})"]), inner, inner
    ),
    max_leaves=8,
)


@settings(max_examples=400)
@given(st.one_of(st.lists(PIECES, max_size=12).map("".join), VALID, st.text(max_size=20)))
def test_any_text_ends_in_a_model_or_our_own_error(typed):
    try:
        model = make_model("formula", loss=typed)
    except FormulaError as error:
        assert "^" in error.pointer
        return
    ones = torch.ones(2, 3)
    group = Group(ones, ones, torch.ones(2, 1, 4), torch.ones(2, 3, 4), None, (ones[:, :1], ones, ones[0, 0]))
    assert model.loss(group).shape == (2, 3) and model.latex().count("{") == model.latex().count("}")
