"""What every model must do, by every solver and step, on every device that this machine has."""

from dataclasses import replace

import numpy as np
import pytest

from sample_corpora import generate
from wordlab import engine
from wordlab.engine.lessons.robustness import planted_analogies
from wordlab.engine.measures.battery import battery
from wordlab.engine.measures.scores import Embedding, score
from wordlab.engine.models import MODELS, make_model
from wordlab.engine.models.gradient import GradientModel
from wordlab.engine.training.devices import is_present
from wordlab.engine.training.monitor import Monitor

from ..conftest import fit, train

REMEDIES = {name: {"decay": 0.1} for name in ("glove", "formula", "log-squares")} | {"glove-zeros": {"floor": 1}}


def ways():
    for model in MODELS:
        if not issubclass(model, GradientModel):
            yield pytest.param(model.name, {}, id=model.name)
            continue
        yield pytest.param(model.name, {"device": "cpu"}, id=model.name)
        yield pytest.param(model.name, {"solver": "reference"}, id=f"{model.name}-reference")
        if model.published:
            yield pytest.param(model.name, {"recipe": "published"}, id=f"{model.name}-published")
        for device in ("cpu", "cuda", "mps"):
            absent = pytest.mark.skipif(not is_present(device), reason=f"no {device} device")
            settings = {"step": "torch", "device": device, "preset": "quick"}
            yield pytest.param(model.name, settings, id=f"{model.name}-torch-{device}", marks=absent)


def purity(run, groups):
    """The share of each planted word's two nearest planted words that are of its own group."""
    group_of = {word: number for number, group in enumerate(groups) for word in group}
    nearest = {word: [n for n, _ in engine.neighbours(run, word, 1000) if n in group_of][:2] for word in group_of}
    return np.mean([group_of[word] == group_of[near] for word, found in nearest.items() for near in found])


def median_is_at_least(floor, model):
    """Of the planted analogies, over three seeds. Chance is about 0.01."""
    corpus = engine.load_corpus("analogies")

    def passes(seed):
        vectors = fit(corpus, replace(model, seed=seed), measured=False).vectors.pick()
        return score([Embedding(corpus.words, vectors)], planted_analogies("analogies"))[0].value >= floor

    first = passes(0)
    return first if passes(1) == first else passes(2)


@pytest.mark.parametrize(("name", "settings"), list(ways()))
class TestContract:
    def test_finds_the_planted_groups_and_lowers_its_loss(self, ice, name, settings):
        run = train(ice, name, **settings)
        assert run.status == "finished"
        assert purity(run, [generate.SOLIDS, generate.GASES, generate.CLOTHES]) >= (0.85 if name == "lsa" else 0.95)
        assert engine.vectors(run).shape == (len(ice.words), run.model.dim)
        if isinstance(run.model, GradientModel):
            first, last = run.history[0], run.history[-1]
            assert last["loss"] < first["loss"] and last["mrr"] > first["mrr"]

    def test_finds_the_planted_analogies(self, name, settings):
        """docs/methods.md says why some need a setting changed, and why one cannot reach the floor."""
        remedy = {} if "recipe" in settings else REMEDIES.get(name, {})
        is_clipped = name == "squared-error" and settings.get("solver") != "reference"
        assert median_is_at_least(0.75 if is_clipped else 0.9, make_model(name, **settings, **remedy))

    def test_more_dimensions_than_words(self, tiny, name, settings):
        short = {"epochs": 2, "draws": 2000} if settings else {}
        vectors = fit(tiny, make_model(name, dim=40, **settings, **short)).vectors.pick()
        assert vectors.shape == (len(tiny.words), 40) and np.isfinite(vectors).all()


@pytest.mark.parametrize("name", REMEDIES)
def test_without_its_remedy_a_fit_to_log_counts_still_finds_most_planted_analogies(name):
    assert median_is_at_least(0.75, make_model(name))


@pytest.mark.parametrize("name", ["glove", "wordrank"])
def test_chinese(name):
    assert purity(train("chinese", name), list(generate.CHINESE)) == 1


@pytest.fixture(scope="module")
def sotu():
    return engine.load_corpus("sotu")


@pytest.mark.parametrize("preset", ["quick", "standard"])
def test_glove_ranks_held_out_contexts_better_than_frequency_does(sotu, preset):
    monitor = Monitor(sotu)
    vectors = fit(sotu, make_model("glove", device="cpu", preset=preset), measured=False).vectors
    by_frequency = monitor.basis()["baselines"]["frequency"]["content_median"]
    assert monitor.measure(vectors)["content_median"] < by_frequency


CONCAVE = [{"rho": "inverse-log"}, {"rho": "power"}, {"bound": "logistic"}]
SHARP = [{"alpha": 1, "beta": 0}]


@pytest.mark.parametrize("objective", CONCAVE + SHARP, ids=str)
def test_no_objective_needs_its_own_learning_rate(sotu, objective):
    epochs = []
    model = make_model("wordrank", device="cpu", threads=1, **objective)
    fit(sotu, model, lambda checkpoint: epochs.append(checkpoint.vectors), measured=False)
    first, last = (battery(sotu).measure(vectors)["median"] for vectors in (epochs[0], epochs[-1]))
    assert last <= 0.8 * first


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("skipgram", {"subsample": 1e-4, "max_slope": 2}),
        ("skipgram", {"rivals": 8}),
        ("skipgram", {"group": 64, "step": "torch"}),
        ("wordrank", {"max_slope": 0.5}),
    ],
    ids=str,
)
def test_slopes_that_often_meet_their_bound_do_not_run_away(sotu, name, settings):
    few = sotu.with_options(max_vocab=2000)
    fitted = fit(few, make_model(name, device="cpu", threads=1, dim=16, epochs=2, draws=3_000_000, **settings))
    assert fitted.history[-1]["loss"] < fitted.history[0]["loss"]


def test_heavy_subsampling_needs_no_learning_rate_of_its_own(sotu):
    history = fit(sotu, make_model("skipgram", device="cpu", threads=1, subsample=1e-5)).history
    assert history[-1]["loss"] < 0.9 * history[0]["loss"]  # at the rate for no subsampling, 0.99


def test_threads_repeat_to_the_bit_and_keep_the_quality(sotu):
    one, two, again, three = (
        fit(sotu, make_model("glove", device="cpu", preset="quick", dim=16, threads=n)) for n in (1, 2, 2, 3)
    )
    np.testing.assert_array_equal(two.vectors.word, again.vectors.word)
    assert [each.history[-1]["loss"] for each in (two, three)] == pytest.approx([one.history[-1]["loss"]] * 2, rel=0.03)
