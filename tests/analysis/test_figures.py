import pytest

from wordlab import engine
from wordlab.engine.analysis import figures

from ..conftest import DATA, brief


def curve(run):
    return figures.shared_tests([run])[0].curve(run)


def assert_one_value(run):
    (test,) = figures.shared_tests([run])
    last, content = test.curve(run)[-1], engine.ranks(run, words="content")
    assert last == test.final(run)
    assert [last[name] for name in ("median", "mrr", "hits")] == list(engine.ranks(run).values())[:3]
    assert (last["content_median"], last["content_mrr"]) == (content["median"], content["mrr"])
    assert (last["content_median_low"], last["content_median_high"]) == content["interval"]
    assert last["relatedness"] == engine.relatedness(run).value
    baselines = test.basis()["baselines"]
    assert {name: each["content_median"] for name, each in baselines.items()} == content["baselines"]


def test_the_live_curve_ends_on_the_figures_that_are_asked_for_later():
    run = brief(engine.load_corpus("sotu", max_vocab=3500), dim=8, epochs=2)
    assert not run.manifest.basis["exact"] and curve(run) == list(run.history)
    assert_one_value(run)
    assert run.history[-1]["content_unseen_median"] == engine.ranks(run, "unseen", words="content")["median"]


@pytest.mark.parametrize("name", ["format-1/glove", "format-2/wordrank"])
def test_an_older_run_gets_the_measures_from_its_snapshots(name):
    run = engine.import_file(DATA / f"{name}.wordlab.zip")
    assert "content_median" not in run.history[-1]
    measured = [record["epoch"] for record in curve(run) if "content_median" in record]
    assert measured == list(run.manifest.snapshots)
    assert [record["loss"] for record in curve(run)] == [record["loss"] for record in run.history]
    assert_one_value(run)
    assert_one_value(engine.resume(run, 1, progress=False))


def test_a_model_without_contexts_has_relatedness_and_no_ranks(ice):
    last = curve(engine.train(ice, "lsa", progress=False))[-1]
    assert last["relatedness"] > 0.5 and "median" not in last
