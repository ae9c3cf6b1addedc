import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from wordlab.engine.corpus.counts import Counts
from wordlab.engine.measures.rank_bounds import LOGISTIC_TOLERANCE, hinge_bounds, logistic_bounds, rank_bounds
from wordlab.engine.measures.scored import Scored
from wordlab.engine.models import make_model
from wordlab.engine.training.exact import exact_loss

from ..models.test_objectives import ELLS, RHOS


def every_pair(words, contexts):
    return Counts(
        np.arange(words + 1) * contexts,
        np.tile(np.arange(contexts, dtype=np.int32), words),
        np.ones(words * contexts, np.float32),
    )


tables = arrays(
    np.float32,
    st.tuples(st.integers(1, 4), st.integers(2, 12)),
    elements=st.one_of(st.integers(-2, 2), st.floats(-8, 8, width=32)),
)


@given(tables)
def test_ranks_equal_their_definition_and_lie_under_both_bounds(scores):
    scored, pairs = Scored(scores), every_pair(*scores.shape)
    wanted = [
        sum(row[c] <= row[other] for other in range(len(row)) if other != c) for row in scores for c in range(len(row))
    ]
    assert scored.ranks(pairs).tolist() == wanted
    for bounds in (hinge_bounds, logistic_bounds):
        assert (bounds(scored, pairs) >= np.array(wanted) - 1e-6).all()


@given(
    tables,
    st.sampled_from(list(ELLS)),
    st.sampled_from(list(RHOS)),
    st.floats(0.01, 50),
    st.floats(0.5, 100),
    st.floats(0.01, 100),
)
def test_the_tangent_bounds_the_loss_and_touches_it(scores, bound, rho, xi, alpha, beta):
    model = make_model("wordrank", bound=bound, rho=rho, alpha=alpha, beta=beta)
    scored, pairs = Scored(scores), every_pair(*scores.shape)
    loss, true_xi = (
        exact_loss(model, scored, pairs, np.arange(pairs.size), pairs),
        model.xi(rank_bounds(model.bound, scored, pairs)),
    )
    assert (model.tangent(np.full(pairs.n_pairs, xi), true_xi) >= loss - 1e-9).all()
    np.testing.assert_allclose(model.tangent(true_xi, true_xi), loss)


def test_the_logistic_grid_keeps_its_tolerance():
    scores = np.random.default_rng(0).normal(size=(3, 900)).astype(np.float32) * np.float32([[0.1], [2], [9]])
    wanted = (np.logaddexp2(0, scores[:, None, :].astype(float) - scores[:, :, None]).sum(2) - 1).ravel()
    assert (
        np.abs(logistic_bounds(Scored(scores), every_pair(3, 900)) - wanted) <= LOGISTIC_TOLERANCE * (1 + wanted)
    ).all()


def test_scored_at_reads_each_pairs_own_score(tiny):
    scores = np.random.default_rng(0).normal(size=(len(tiny.words),) * 2)
    np.testing.assert_array_equal(Scored(scores).at(tiny.counts), scores[tiny.counts.dense() > 0])
