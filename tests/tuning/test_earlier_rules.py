"""A study of format 4 trains with the values that its release gave, and a new one with today's."""

from dataclasses import replace

import pytest

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.models.formula import STARTERS
from wordlab.engine.training.presets import resolve
from wordlab.engine.tuning.plan import Plan


@pytest.fixture(scope="module")
def sotu():
    return engine.load_corpus("sotu")


def trial_model(corpus, format, name, settings=None, tried=None):
    plan = replace(Plan.make(corpus, name, settings or {}, {"dim": [10, 20]}, "rank"), format=format)
    return resolve(plan.apply(corpus, tried or {})[1], corpus)


@pytest.mark.parametrize(
    ("name", "settings", "wanted"),
    [
        ("glove", {}, (0.04, 0.0096, None)),
        ("glove", {"preset": "standard", "rate": 0.1}, (0.1, 0.0096, None)),
        ("glove", {"solver": "adagrad"}, (0.05, 0, None)),
        ("glove", {"solver": "reference"}, (0.03, 0.0096, None)),
        ("formula", {}, (0.04, 0.0096, "torch")),
        ("formula", STARTERS["WordRank"] | {"draws": 100}, (0.1, 0.024, "torch")),
        ("glove-zeros", {}, (0.02, 0.045, None)),
        ("capped-weights", {}, (0.04, 0.0096, None)),
    ],
    ids=str,
)
def test_a_format_4_study_keeps_its_rate_decay_and_step(sotu, name, settings, wanted):
    model = trial_model(sotu, 4, name, settings)
    assert (model.rate, model.decay, model.step) == wanted


def test_a_new_study_has_todays_presets(sotu):
    assert trial_model(sotu, 5, "glove") == resolve(make_model("glove", preset="quick"), sotu)


@pytest.mark.parametrize(("format", "tried", "wanted"), [(4, {}, 1), (4, {"smoothing": 0.75}, 0.75), (5, {}, 0.75)])
def test_a_format_4_study_of_ppmi_svd_is_unsmoothed(ice, format, tried, wanted):
    assert trial_model(ice, format, "ppmi-svd", tried=tried).smoothing == wanted
