"""Links and the state that they carry."""

import pytest

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.reading.source import Source
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.export import exported
from wordlab.pages.shell.routes import PAGES

from ..conftest import DATA, brief, wait_until


@pytest.fixture
def pair(ice):
    runs = Workspace().start(ice, [make_model(name, epochs=4, draws=50_000) for name in ("glove", "wordrank")])
    assert all(runtime.wait(run) for run in runs)
    return runs


def test_a_pages_own_key_reaches_no_other_page_and_a_shared_one_does(tab, pair):
    words = tab("runs", sum="ice", word="steam").go("words")
    assert words.control("Arithmetic").value != "ice" and words.control("Neighbours of").value == "steam"
    words.set("Arithmetic", "cold + hot").go("runs")
    assert "sum" not in words.address and words.go("words").address["sum"] == "cold + hot"


def test_the_runs_on_show_stay_when_one_is_renamed_or_a_newer_one_arrives(tab, pair, ice):
    words = tab("words")
    Workspace().rename(pair[0], "Monday")
    brief(ice, dim=3)
    assert words.redraw().redraw().control("Runs").value == words.address["run"] == [run.id for run in pair]


def test_a_second_seed_does_not_replace_the_models_on_a_plain_address(tab, pair, ice):
    for seed in (1, 2):
        runtime.wait(*Workspace().start(ice, [make_model("glove", epochs=4, draws=50_000, seed=seed)]))
        assert tab("words").address["run"] == [run.id for run in pair]
    other = brief(ice, dim=3)
    assert tab("words").address["run"] == [pair[1].id, other.id]  # a lone run is joined by its rival


def test_a_links_epoch_waits_until_training_reaches_it(tab, ice):
    (run,) = Workspace().start(ice, [make_model("glove", epochs=6, draws=1000)], paused=True)
    ranks = tab("ranks", recipe="ice-steam glove draws:1000 epochs:6", epoch=3)
    for epoch in range(1, 6):
        Workspace().step(run)
        wait_until(lambda: run.epoch == epoch and runtime.status(run) == "paused")  # noqa: B023
        assert (ranks.redraw().control("Epoch").value, ranks.address["epoch"]) == (min(epoch, 3), "3")


def test_the_epoch_slider_follows_training_again_once_it_is_dragged_to_its_end(tab, pair):
    ranks = tab("ranks").set("Epoch", 2)
    assert ranks.address["epoch"] == "2"
    ranks.set("Epoch", 4)
    Workspace().resume(pair[0], 2)
    runtime.wait(pair[0])
    assert ranks.redraw().control("Epoch").value == 6 and "epoch" not in ranks.address


def test_a_links_run_waits_in_the_address_until_it_is_here(tab, pair):
    Workspace().delete(pair[0])
    words = tab("words", run=pair[0].id)
    assert "is not here" in words.text and words.redraw().address["run"] == pair[0].id
    Workspace().restore(pair[0].id)
    assert len(words.redraw().table("neighbours")[0]) == 1 and "is not here" not in words.text


@pytest.mark.parametrize("name", PAGES)
def test_every_page_draws_with_no_runs_and_with_two(tab, name, request):
    small = {"corpus": "ice-steam", "projection": "pca"}
    empty = tab(name, **small)
    assert empty.page == name and len(empty.text) > 80
    request.getfixturevalue("pair")
    assert "no runs yet" not in tab(name, **small).text


@pytest.mark.parametrize("name", PAGES)
def test_every_page_draws_a_users_own_model_without_its_code_and_an_older_run(tab, ice, name):
    class Mine(engine.GloVe):
        def loss(self, group):
            return (group.score - group.target).abs()

    own = engine.import_file(Source("own.wordlab.zip", (("own.wordlab.zip", exported(brief(ice, Mine), "run")),)))
    old = engine.import_file(DATA / "format-1" / "glove.wordlab.zip")
    for run in (own, old):
        shown = tab(name, run=run.id, open=run.id, corpus="ice-steam", projection="pca")
        assert not [
            each
            for each in shown.app.get("html")
            if "wl-error" in each.proto.body[:40] or "wl-warning" in each.proto.body[:40]
        ]
