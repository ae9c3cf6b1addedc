import shlex
from dataclasses import replace

import pytest

from wordlab import engine
from wordlab.engine.analysis.figures import shared_tests
from wordlab.engine.measures.paired import Difference
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.recipe import command
from wordlab.engine.storage.request import Request
from wordlab.engine.workbench import effects, remarks, tries
from wordlab.engine.workbench.limits import starting_limits
from wordlab.engine.workbench.tries import RANK, Try

from ..conftest import same_bits


def tried(corpus, name="wordrank", **settings):
    return runtime.call(Workspace().train, Request(corpus, make_model(name, preset="quick", **settings)))


def a_try(corpus, name="wordrank", **settings):
    model = make_model(name, preset="quick", **settings)
    return Try(corpus, {name: model}, results={name: tried(corpus, name, **settings)})


def rank(run):
    return shared_tests([run])[0].final(run)[RANK]


@pytest.mark.parametrize("name", ["glove", "wordrank"])
def test_a_try_equals_the_command_that_is_shown_for_it_and_what_is_saved(cli, name):
    found = tried(engine.load_corpus("sotu", window=3, fraction=0.5), name, dim=12)
    again = engine.open_run(cli(*shlex.split(command(found))[1:], "--json")["run"])
    assert same_bits(found, again) and found.history[-1][RANK] == again.history[-1][RANK]
    again.delete()
    (saved,) = Workspace().save([found])
    assert same_bits(found, engine.open_run(saved.id)) and saved.history == found.history
    assert [run.id for run in Workspace().save([found])] == [saved.id] == [run.id for run in runtime.runs()[0]]
    assert engine.resume(saved, 1, progress=False).epoch == found.epoch + 1


def test_a_failed_try_is_not_saved(ice):
    with pytest.raises(engine.WordlabError, match="cannot be saved"):
        Workspace().save([tried(ice), tried(ice, "glove", rate=1e6)])
    assert not runtime.runs()[0]


def test_seed_noise_is_that_of_the_settings_on_show(monkeypatch):
    monkeypatch.setattr(effects, "_DRAWING", 0)
    corpus = engine.load_corpus("sotu", max_vocab=1200, fraction=0.3)
    usual = a_try(corpus, dim=16)

    def sentence(**settings):
        other = a_try(corpus, **settings)
        gaps = runtime.call(effects.gaps_over_seeds, Workspace(), effects.retrained(usual, other))
        return effects.what_changed(usual, other, gaps)

    assert "that is worse, beyond seed noise" in sentence(dim=2)
    assert "that is within seed noise" in sentence(dim=16, seed=9)


def test_nothing_is_called_better_before_the_seeds_are_in_or_against_the_figures_on_show(ice):
    before, after = a_try(ice), a_try(ice, dim=1)
    old, new = (rank(each.results["wordrank"]) for each in (before, after))
    assert new > old
    assert effects.what_changed(before, after, {}) == (
        f"Dimensions d: auto → 1. WordRank's content rank {old:.0f} → {new:.0f}."
    )
    assert "goes the other way" in effects.what_changed(before, after, {"wordrank": Difference(1, 9, -9, -7, True)})


def test_tries_of_two_vocabularies_are_compared_on_the_smaller_and_of_two_texts_not_at_all(ice):
    assert "both tries can answer (40 words)" in effects.what_changed(
        a_try(ice.with_options(max_vocab=40)), a_try(ice), {}
    )
    told = effects.what_changed(a_try(ice), a_try(engine.load_corpus("analogies")), {})
    assert "cannot be compared" in told and "content rank" not in told


def test_a_range_is_the_tries_of_its_values(ice):
    model = make_model("wordrank", preset="quick", rho="power")
    found = runtime.call(tries.whole_range, Workspace(), ice, [model], "beta", [0.0, 3.0])
    assert found == {"wordrank": {0: None, 3: rank(tried(ice, rho="power", beta=3))}}


def test_a_rank_that_worsens_or_trails_frequency_is_explained():
    corpus = engine.load_corpus("sotu", fraction=0.2)
    overfitted, ranking = tried(corpus, "glove", dim=30, rate=0.1, decay=0), tried(corpus, dim=30)
    (test,) = shared_tests([overfitted, ranking])
    assert test.final(overfitted)[RANK] > test.basis()["baselines"]["frequency"][RANK]
    told = remarks.why_behind(test, "GloVe", overfitted)
    assert "worse than always guessing" in told and "only at pairs that occurred" in told
    assert not remarks.why_behind(test, "WordRank", ranking)
    narrow = tried(corpus.with_options(window=2), "glove", dim=30)
    assert "which this window misses" in remarks.why_behind(shared_tests([narrow])[0], "GloVe", narrow)


def test_only_a_large_text_or_a_crowded_server_starts_with_limits(ice):
    sotu = engine.load_corpus("sotu")
    large = replace(sotu, tokens=replace(sotu.tokens, ids=sotu.tokens.ids.repeat(8)))
    assert starting_limits(sotu, False) == starting_limits(ice, True) == {}
    assert starting_limits(sotu, True) == {"max_vocab": 3000}
    assert starting_limits(sotu, True, is_packed=True) == {"max_vocab": 1000}
    assert starting_limits(large, False) == {"fraction": 0.2, "max_vocab": 20_000}
