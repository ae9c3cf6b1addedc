"""Runs that stand side by side answer the same questions, wherever they are shown."""

import warnings

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wordlab import engine, plots
from wordlab.engine.service.runtime import runtime
from wordlab.report import report

from ..conftest import brief, train

A_RUN = st.fixed_dictionaries(
    {
        "model": st.sampled_from(["glove", "wordrank", "ppmi-svd"]),
        "window": st.sampled_from([2, 10, 15]),
        "weighting": st.sampled_from(["harmonic", "uniform"]),
        "max_vocab": st.sampled_from([400, 700]),
        "holdout": st.sampled_from([0.05, 0.2]),
        "fraction": st.sampled_from([0.5, 1.0]),
    }
)
USUAL = {"model": "glove", "window": 10, "max_vocab": 700}


def trained(model, **options):
    corpus = engine.load_corpus("sotu-modern", **options)
    return train(corpus, model, dim=8) if model == "ppmi-svd" else brief(corpus, model, dim=8, epochs=2, draws=300_000)


@settings(max_examples=5)
@given(A_RUN, A_RUN)
@example({**USUAL, "window": 2}, USUAL)
def test_the_verdict_mirrors_and_each_figure_is_the_same_everywhere(tab, first, second):
    for earlier in runtime.runs()[0]:
        earlier.delete()
    runs = [trained(**first), trained(**second)]
    forth, back = engine.compare(*runs), engine.compare(*runs[::-1])
    np.testing.assert_allclose(forth[["a", "b", "low", "high"]], back[["b", "a", "high", "low"]] * [1, 1, -1, -1])
    assert list(forth.verdict) == [{"a": "b", "b": "a"}.get(each, each) for each in back.verdict]

    table = engine.table(runs)
    for measure in forth.index:
        assert list(table[measure]) == pytest.approx(list(forth.loc[measure, ["a", "b"]]))
    ranks = [f"{rank:,.0f}" for rank in table["content rank"]]
    related = [f"{share:.1%}" for share in table["relatedness"]]
    ids = [run.id for run in runs]
    visitor = tab("ranks", run=ids, corpus="ice-steam")
    assert [row[1].split()[0] for row in visitor.table("ranks")[:2]] == ranks
    assert [row[2:4] for row in visitor.go("runs").table("runs")[::-1]] == list(
        map(list, zip(ranks, related, strict=True))
    )
    board = {row[0].split("  ")[0]: row[1:3] for row in visitor.go("compare").table("scoreboard")}
    assert board["Content rank WordRank's own objective"] == ranks and board["Relatedness chance is 50%"] == related
    assert visitor.go("train").app.session_state["visit"].tasks["canvas"][1].wait(120)
    assert [f"{line['y'][-1]:,.0f}" for line in visitor.redraw().chart("rank")["data"][:2]] == ranks
    assert [f"{line.y[-1]:,.0f}" for line in plots.curves(runs).data[:2]] == ranks


def test_a_narrow_window_is_not_ahead_for_its_easier_pairs():
    corpora = [engine.load_corpus("sotu-modern", window=window, max_vocab=3000) for window in (2, 10)]
    narrow, wide = (train(corpus, "wordrank", preset="quick", dim=30) for corpus in corpora)
    own = [engine.ranks(run, words="content")["median"] for run in (narrow, wide)]
    shared = list(engine.table([narrow, wide])["content rank"])
    assert own[0] < own[1] == shared[1] < shared[0]


def test_figures_of_other_tests_share_no_column_or_axis(tab, ice):
    usual, unheld, other = brief(ice), brief(ice.with_options(holdout=0)), brief("analogies")
    assert engine.table([usual, unheld])[["content rank", "median"]].isna().to_numpy().tolist() == [[0, 0], [1, 1]]
    with pytest.warns(UserWarning, match="several texts"):
        table = engine.table([usual, other])
    assert table["content rank"].isna().all() and list(table["content rank on analogies"].notna()) == [False, True]
    assert {line.yaxis for line in plots.curves([usual, unheld, other]).data} == {"y", "y2", "y3"}
    visitor = tab("ranks", run=[usual.id, other.id])
    assert [len(visitor.table(name)) for name in ("ranks", "ranks-2")] == [3, 3]  # a run, and the two baselines
    assert [len(visitor.go("runs").table(name)[0]) for name in ("runs", "runs 2", "runs 3")] == [6, 4, 6]


def test_a_failed_run_is_named_and_wins_nothing(tab):
    corpus = engine.load_corpus("sotu-modern", max_vocab=700)
    failed, poor = brief(corpus, rate=1e6), brief(corpus, "wordrank", bias=False, epochs=1, draws=10)
    assert failed.history[-1]["content_median"] < poor.history[-1]["content_median"] and failed.epoch == 0
    with warnings.catch_warnings(record=True, action="always") as told:
        found = engine.compare(failed, poor)
    assert "diverged" in str(told[0].message) and set(found.verdict) == {"unclear"} and found.a.isna().all()
    table = engine.table([failed, poor])
    assert table.name.iloc[0] == "GloVe (diverged)" and table[list(found.index)].iloc[0].isna().all()
    for shown in (tab("compare", run=[failed.id, poor.id]).text, report([failed, poor])):
        assert "GloVe (diverged) has no result" in shown and "leads on" not in shown


def test_an_unfinished_run_is_named_as_such(tab, ice):
    (paused,) = runtime.start(ice, [engine.GloVe(epochs=3, draws=9000)], paused=True)
    while runtime.status(paused) != "paused":
        runtime.wait(paused, 0.01)
    runtime.end(paused)
    assert "GloVe (unfinished) against WordRank" in tab("compare", run=[paused.id, brief(ice, "wordrank").id]).text
