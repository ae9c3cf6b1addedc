"""One setting at a time: on Tune, on the command line and from Python."""

import numpy as np
import pytest

from wordlab import engine, plots
from wordlab.engine.corpus.split import Share
from wordlab.engine.models.vectors import Vectors
from wordlab.engine.tuning import grids
from wordlab.engine.tuning.judge import GOALS, Judge
from wordlab.engine.tuning.plan import Plan, comparable_groups
from wordlab.engine.tuning.report import Report, Trial, report
from wordlab.engine.tuning.studies import Studies
from wordlab.engine.tuning.sweep import Sweep

from ..conftest import brief

SHORT = {"epochs": 2, "draws": 20_000}


def grid(ice, *values, goal="rank", questions=(0, 0, 0)):
    """Each seed's figures at dim 2 and then 8, or how it failed. `questions` moves the figure in each resample."""
    plan = Plan.make(ice, "glove", {}, {"dim": [2, 8]}, goal, seeds=2)
    trials = []
    for number, value in enumerate(values):
        settings = {"dim": (2, 8)[number % 2]}
        if isinstance(value, str):
            trials.append(Trial(number, value, None, settings, {}, 0))
        else:
            trials.append(Trial(number, "complete", value, settings, {}, 0, tuple(np.add(value, questions))))
    return Report("grid", plan, trials, None, {})


def test_the_best_is_the_best_mean_and_not_the_luckiest_seed(ice):
    assert grids.best_value(grid(ice, 1, 4, 9, 5)) == "The best dim is 8, but its lead over 2 is within chance."
    assert grids.best_value(grid(ice, 90, 40, 91, 41)) == "The best dim is 8."


@pytest.mark.parametrize("failure", ["diverged", "collapsed"])
def test_a_value_that_failed_from_any_seed_wins_nothing(ice, failure):
    failed = grid(ice, 1, 4, failure, 5)
    assert grids.best_value(failed) == f"The best dim is 8. Training {failure} at 2."
    assert list(grids.leads(grid(ice, 50, 50, 50, 50), failed)) == [8]
    assert grid(ice, 1, failure, failure, 5).best is None


def test_a_trial_that_collapses_is_no_result(ice):
    plan = Plan.make(ice, "glove", {**SHORT, "rate": 0.005}, {"decay": [10.0]}, "rank", seeds=1)
    sweep = Sweep(Studies().open(plan.name, plan, ice), ice)
    sweep.run()
    assert grids.best_value(report(sweep.study)) == "Training collapsed at 10."


@pytest.mark.parametrize(
    ("goal", "second", "told"),
    [
        ("rank", (40, 80, 41, 81), "B leads at dim 2 and 8. The lead shrinks from 60.0 at 2 to 20.0 at 8."),
        ("relatedness", (40, 80, 41, 81), "A leads at dim 2 and 8. The lead shrinks from 60.0 at 2 to 20.0 at 8."),
        ("rank", (99, 40, 100, 41), "B leads at dim 8. At dim 2, the gap is within chance. The lead grows from"),
        ("rank", (40, 42, 41, 43), "The lead goes from 60.0 at 2 to 58.0 at 8, but those two intervals overlap."),
    ],
)
def test_the_sentence_says_who_leads_and_whether_the_lead_changes(ice, goal, second, told):
    found = grids.leads(grid(ice, 100, 100, 101, 101, goal=goal), grid(ice, *second, goal=goal))
    assert told in grids.who_leads("AB", "dim", found)


def test_a_leads_interval_allows_for_the_questions_and_mirrors(ice):
    first, steady, shaky = grid(ice, 100), grid(ice, 80), grid(ice, 80, questions=(0, -20, 20))
    assert grids.leads(first, steady)[2].is_clear and not grids.leads(first, shaky)[2].is_clear
    assert grids.leads(first, shaky)[2].low == pytest.approx(-grids.leads(shaky, first)[2].high)


@pytest.mark.parametrize("goal", GOALS)
def test_the_resamples_start_with_the_figure_itself(goal):
    corpus = engine.load_corpus("sotu", max_vocab=3000)
    vectors = Vectors(*np.random.default_rng(0).normal(size=(2, 2500, 4)).astype(np.float32))
    judge = Judge(corpus, goal, Share.HELD_OUT)
    figure, *resamples = judge.resampled(vectors)
    assert figure == pytest.approx(judge(vectors)) and len(resamples) == 400


def test_only_studies_with_the_same_questions_and_values_share_a_chart(ice):
    def plan(model, corpus=ice, values=(2, 8), goal="rank"):
        return Plan.make(corpus, model, {}, {"dim": list(values)}, goal, seeds=2)

    plans = {"w": plan("wordrank"), "goal": plan("glove", goal="relatedness"), "g": plan("glove")}
    plans |= {"window": plan("glove", ice.with_options(window=2)), "values": plan("glove", values=(2, 9))}
    assert comparable_groups(plans) == [["g", "w"], ["goal"], ["window"], ["values"]]


def test_each_fraction_is_judged_on_the_whole_texts_questions(ice, cli):
    flags = ["--set", "epochs=2", "--set", "draws=20000", "--search", "fraction", "--trials", 2, "--json"]
    told = cli("sweep", "ice-steam", "--model", "glove", *flags)
    whole, part = report(Studies().load(told["study"])).trials
    again = brief(ice.with_options(**part.settings), preset="quick", **SHORT)
    assert whole.settings == {"fraction": 1} != part.settings
    assert part.value == Judge(ice, "rank", Share.HELD_OUT)(again.vectors()) != whole.value


def test_against_draws_the_tables_figures_with_their_spread(ice):
    values = {"fraction": [1, 0.05]}
    runs = [
        run
        for name in ("glove", "wordrank")
        for run in engine.sweep(ice, name, values, seeds=2, progress=False, **SHORT)
    ]
    table = engine.table(runs)
    for measure in ("content rank", "relatedness"):
        lines = plots.against(runs, "fraction", measure).data
        assert [(line.name, list(line.x)) for line in lines] == [("GloVe", [0.05, 1]), ("WordRank", [0.05, 1])]
        wanted = table[table.model == "wordrank"].groupby("fraction")[measure]
        assert list(lines[1].y) == pytest.approx(list(wanted.mean()))
        assert list(np.add(lines[1].y, lines[1].error_y.array)) == pytest.approx(list(wanted.max()))
    for setting, measure, advice in (("alpha", "relatedness", "GloVe has no setting"), ("dim", "fame", "WS-353")):
        with pytest.raises(engine.WordlabError, match=advice):
            plots.against(runs, setting, measure)


def test_against_pools_only_seeds_and_gives_a_failed_run_no_point(ice):
    runs = engine.sweep(ice, "glove", {"rate": [0.02, 1000], "dim": [2, 8]}, progress=False, max_slope=0, **SHORT)
    with pytest.warns(UserWarning, match="diverged"):
        lines = plots.against(runs, "rate", "relatedness").data
    assert [(line.name, list(line.x)) for line in lines] == [("GloVe (dim 2)", [0.02]), ("GloVe (dim 8)", [0.02])]
