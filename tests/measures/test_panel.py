import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.measures.fit import FitMeasure
from wordlab.engine.measures.panel import choose_panel, thin
from wordlab.engine.measures.scored import Scored
from wordlab.engine.models import make_model
from wordlab.engine.training.exact import exact_loss

from ..conftest import fit


def test_a_panel_stands_for_the_whole_vocabulary():
    frequency = 1e6 / np.arange(1, 20_001)
    panel = choose_panel(frequency, 8e6)
    assert len(panel.words) == 400 and not panel.is_exact
    assert frequency[panel.words] @ panel.stands_for == pytest.approx(frequency.sum(), rel=0.01)


def test_thinning_keeps_heavy_items_and_the_total_weight():
    weights = np.random.default_rng(0).pareto(1.0, 50_000)
    kept, carried = thin(weights, 2000)
    assert len(kept) <= 2000 and set(np.flatnonzero(weights >= weights.sum() / 2000)) <= set(kept)
    assert carried.sum() == pytest.approx(weights.sum(), abs=weights.sum() / 2000)


def test_the_fits_equal_their_definitions(ice):
    x = ice.counts.dense()
    scores, trusted = np.random.default_rng(0).normal(size=x.shape) + np.log1p(x), x >= 2
    logs = np.log(np.where(trusted, x, 1))

    def correlation(found, wanted, where):
        rows = [np.stack([f[at], w[at]]) for f, w, at in zip(found, wanted, where, strict=True) if at.any()]
        return np.corrcoef(np.hstack([row - row.mean(1, keepdims=True) for row in rows]))[0, 1]

    found = FitMeasure(choose_panel(ice.training_frequency, 1e9), ice.counts, len(x)).measure(scores)
    assert found == pytest.approx(
        {
            "count_fit": correlation(scores, logs, trusted),
            "ratio_fit": correlation(np.diff(scores, axis=0), np.diff(logs, axis=0), trusted[1:] & trusted[:-1]),
        },
        abs=1e-5,
    )


def test_a_panels_fits_stand_for_rare_words_too():
    """The scores follow the counts of the 100 most frequent words alone, and those are most of the panel."""
    corpus = engine.load_corpus("sotu", max_vocab=3000)
    scores = np.random.default_rng(0).normal(size=(3000, 3000))
    scores[:100] = np.log(corpus.counts.rows(np.arange(100)).dense(3000) + 1e-3)
    whole, part = (
        FitMeasure(panel, corpus.counts.rows(panel.words), 3000).measure(scores[panel.words])
        for panel in (choose_panel(corpus.tokens.frequency[:3000], budget) for budget in (9e6, 6e5))
    )
    assert part["count_fit"] == pytest.approx(whole["count_fit"], abs=0.08) and 0.2 < whole["count_fit"] < 0.7


def test_the_sampled_loss_is_close_to_the_exact_one():
    corpus = engine.load_corpus("sotu", max_vocab=3000)
    fitted, counts = fit(corpus, make_model("glove", preset="quick", dim=8, device="cpu")), corpus.counts
    exact = fitted.model.weights(counts) @ exact_loss(
        fitted.model, Scored(fitted.vectors.scores(np.arange(3000))), counts, np.arange(3000), counts
    )
    assert fitted.history[-1]["loss"] == pytest.approx(exact, rel=0.03) and fitted.history[-1]["loss"] != exact
