"""What is on screen is what is linked, pinned and trained."""

import re
from dataclasses import fields
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine.analysis import distribution, maps
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.pages.charts.document import document
from wordlab.pages.charts.look import model_pen
from wordlab.pages.charts.training import loss_chart
from wordlab.pages.map import MapView
from wordlab.pages.shell.routes import PAGES, view_class
from wordlab.pages.shell.views import VectorsView, link_keys

from ..browser import ROOT
from ..conftest import brief, train

CATS = "\n".join(["the cat sat on the mat", "the cat ate a fish today"] * 30)
DOGS = "\n".join(["one dog lay by one log", "one dog dug my bone up"] * 30)


def values_of(key):
    spec = key.spec
    if key.is_tuple and spec.kind is str:
        item = st.text(st.characters(codec="utf-8", exclude_characters="\n"), min_size=1)
        return st.lists(item | st.sampled_from(["zip a", "long" * 200]), max_size=4)
    if key.is_tuple:
        return st.lists(st.integers(-(10**6), 10**6), max_size=8)
    if spec.choices:
        return st.sampled_from(spec.choices)
    if spec.kind is int:
        return st.integers(int(max(spec.low, -(10**12))), int(min(spec.high, 10**12)))
    if spec.kind is float:
        return st.floats(spec.low, spec.high)
    return st.booleans() if spec.kind is bool else st.text(st.characters(codec="utf-8"))


@pytest.mark.parametrize("page", PAGES)
@settings(max_examples=40, derandomize=True)
@given(st.data())
def test_any_view_survives_the_trip_through_its_address(page, data):
    kind = view_class(page)
    keys = link_keys(kind)
    settings_keys = [name for name, key in keys.items() if key.family]
    names = [name for name in keys if name not in settings_keys and data.draw(st.booleans())]
    names += data.draw(st.lists(st.sampled_from(settings_keys), max_size=8)) if settings_keys else []
    view = kind()
    for name in names:
        view = view.with_key(name, data.draw(values_of(keys[name])))
    assert kind.from_query(view.query()) == view


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_own_fields_clash_with_no_shared_key(page):
    kind = view_class(page)
    own = set(vars(kind).get("__annotations__", ())) - {"vectors"}  # which Runs shares on purpose
    assert not own & {*dir(VectorsView), *link_keys(VectorsView), *(each.name for each in fields(VectorsView))}


def test_a_long_selection_fits_in_an_address_and_a_value_that_does_not_parse_is_passed_over():
    assert len(MapView(picked=tuple(f"wörd{number},&" for number in range(2000))).query()) < 8000
    assert MapView.from_query("dims=two&window=0&picked=zip+!&zoom=a&points=200") == MapView(points=200)


def documented_addresses():
    files = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "pages").rglob("*.md")]
    pattern = rf"[/(`]({'|'.join(PAGES)}|(?<=/))\?([a-z][^\s)`]*)"
    found = {each for file in files for each in re.findall(pattern, file.read_text(encoding="utf-8"))}
    return sorted((page or "train", query) for page, query in found if "=N" not in query)


def test_every_documented_address_opens_its_view(tab):
    addresses = documented_addresses()
    assert {"train", "ratios", "learn"} <= {page for page, _ in addresses}
    for page, query in addresses:
        assert view_class(page).from_query(query).address() == parse_qs(query)
        if page != "learn":  # test_learn.py draws every lesson by its address
            assert tab(page, **parse_qs(query)).view.address().items() >= parse_qs(query).items()


def follow(tab, page, pin):
    return tab(page, **parse_qs(urlsplit(pin.link).query, keep_blank_values=True))


def train_them(visitor):
    """On a server that has lost the link's runs."""
    visitor.press("Train them")
    assert all(runtime.wait(run, 120) for run in runtime.runs()[0])
    return visitor.redraw()


@pytest.fixture
def pair(ice):
    return [brief(ice, name).id for name in ("glove", "wordrank")]


@pytest.mark.parametrize(
    ("page", "query", "name"),
    [
        ("compare", {}, "seeds"),
        (
            "words",
            {"view": "bias", "bias.a": "solid", "bias.b": "gas", "bias.x": "ice stone", "bias.y": "fog mist"},
            "weat",
        ),
    ],
)
def test_a_figure_over_seeds_is_pinned_as_such_and_its_link_brings_the_seeds(tab, pair, page, query, name):
    visitor = tab(page, run=pair, **query).press("Train two more seeds of each")
    assert all(runtime.wait(run, 120) for run in runtime.runs()[0])
    shown = visitor.redraw().table(name)
    pin = visitor.pin("differences" if page == "compare" else "weat-table")
    assert [source.settings["seed"] for source in pin.sources] == ["0", "1", "2"] * 2
    if page == "compare":
        assert pin.about.partition("\n")[0] in visitor.text and "over 3 and 3 seeds" in pin.about
    for run in runtime.runs()[0]:
        run.delete()
    assert train_them(follow(tab, page, pin)).table(name) == shown


def test_a_tries_seeds_and_one_against_several_are_told_in_whole_words(tab, ice, pair):
    visitor = tab("compare", corpus="ice-steam").press("Train two more seeds of each")
    assert tab("compare", **visitor.address).table("seeds") == visitor.table("seeds")
    brief(ice, seed=1)
    assert "WordRank has one seed. For GloVe these are means over 2" in tab("compare", run=pair).text


def test_a_pin_of_ranks_says_its_epoch_and_its_words_and_keeps_an_interval_apart(tab, pair):
    ranks = tab("ranks", run=pair).set("Epoch", 2).set("Words, by frequency", "rare")
    pin = ranks.pin("rank-cumulative")
    assert pin.choices["Epoch"] == "2 of 4" and pin.choices["Words, by frequency"].startswith("Rare")
    assert "GloVe at epoch 2" in pin.about
    assert follow(tab, "ranks", pin).chart("rank-cumulative") == ranks.chart("rank-cumulative")
    assert re.search(r"<td>\d+ <small>\d+–\d+</small>", document("", "", [ranks.pin("ranks-table")]))


def test_pinned_passages_keep_their_marks_and_the_cover_outlasts_a_visit(tab, pair):
    pin = tab("ratios", run=pair, behind="solid").pin("passages")
    assert {"ice", "solid"} == set(re.findall("<mark>(.*?)</mark>", document("", "", [pin])))
    tab("report").set("Title", "Ice").set("By", "A student")
    assert [tab("report").control(label).value for label in ("Title", "By")] == ["Ice", "A student"]


def test_own_test_sets_outlast_a_reload_for_their_owner_and_against_time_names_them(tab, ice, pair):
    ratings = "\n".join(f"{a} {b} {at}" for at, (a, b) in enumerate(zip(ice.words[:50], ice.words[5:], strict=False)))
    visitor = tab("compare", run=pair)
    visitor.upload(visitor.app.file_uploader[0].label, "mine.txt", ratings)
    again = tab("compare", **visitor.address).set("View", "time")
    assert "mine" in again.set("Test set", again.control("Test set").options[-1]).pin("score-time").about
    other = Workspace()
    other.owner = "someone else"
    assert "no longer on the server" in tab("compare", workspace=other, **visitor.address).text


def with_upload(tab):
    return tab("train", corpus="upload", dim=2, min_count=1).upload("Your files", "cats.txt", CATS)


def test_another_upload_takes_the_place_of_the_last_ones_runs(tab):
    visitor = with_upload(tab).press("Train in full")
    assert all(runtime.wait(run, 120) for run in runtime.runs()[0])
    visitor.redraw().upload("Your files", "dogs.txt", DOGS)
    assert visitor.view.run == ("try",) and visitor.control("Neighbours of").value in DOGS.split()
    assert "GloVe's loss" not in visitor.set("Text", "paste").text


def test_going_back_to_a_try_names_its_upload_and_trains_that(tab):
    visitor = with_upload(tab).upload("Your files", "dogs.txt", DOGS).press("1")
    assert not visitor.control("Your files").value and "Using cats.txt" in visitor.text
    visitor.press("Train in full")
    assert {run.manifest.corpus_name for run in runtime.runs()[0]} == {"cats.txt"}


def test_an_opened_run_brings_its_text_and_a_reload_keeps_a_saved_or_cloned_one(tab, ice):
    cats = train(engine.load_corpus(text=CATS), "lsa", dim=2)
    train(engine.load_corpus(text=DOGS), "lsa", dim=2)
    assert tab("runs", open=brief(ice).id).press("Open").control("Text").value == "ice-steam"
    for action in ("Open", "Clone settings"):
        again = tab("train", **tab("runs", open=cats.id).press(action).address)
        assert (again.control("Text").value, again.control("Run").value) == ("saved", cats.id)
    chosen = tab("corpus", corpus="saved").set("Run", cats.id).address
    assert "cat sat" in tab("corpus", **chosen).text


def test_a_reload_keeps_the_tries_and_the_ghost(tab):
    visitor = tab("train", corpus="ice-steam").set("Count cap xₘₐₓ", 3.0)
    again = tab("train", **visitor.address)
    assert {"1", "2"} <= set(again.buttons) and "is a ghost" in again.text
    assert again.chart("rank") == visitor.chart("rank") and "Try 1" in str(again.chart("rank"))


def test_with_two_texts_each_figure_names_its_own_and_no_example_is_warned_of(tab):
    runs = [brief(engine.load_corpus(name, max_vocab=600), dim=8) for name in ("sotu-early", "sotu-modern")]
    ids = [run.id for run in runs]
    ranks = tab("ranks", run=ids, ranks="word")
    assert all(f"By counts, in {run.corpus.title}" in ranks.text for run in runs)
    words = tab("words", run=ids)
    assert re.search("close in State of the Union, .*\\?", words.text)
    for visitor in (ranks, words, tab("words", run=ids, view="bias")):
        assert not [each.proto.body for each in visitor.app.get("html") if "wl-warning" in each.proto.body[:40]]


def test_an_epoch_stays_on_its_page_and_a_cleared_word_leaves_no_error(tab, pair):
    visitor = tab("ranks", run=pair).set("Epoch", 0).go("map")
    assert visitor.view.epoch is None
    visitor = tab("map", run=pair, projection="pca", word="steam").set("Find a word", "").go("words")
    assert visitor.control("Neighbours of").value and visitor.table("neighbours")


def test_frequency_colours_follow_frequency_and_not_the_typing(ice):
    typed = [ice.words[at] for at in (40, 20, 30, 0)]
    bands, _ = maps.colouring(maps.sheet([Snapshot.of(brief(ice))], 100, only=typed), "frequency")
    assert list(bands.of) == [3, 1, 2, 0]


def test_disagreement_says_that_it_is_a_sample_and_answers_for_any_word(tab):
    corpus = engine.load_corpus("sotu-modern", max_vocab=700)
    runs = [brief(corpus, name, dim=8) for name in ("glove", "wordrank")]
    visitor = tab("compare", run=[run.id for run in runs], compare="words").set("Ask about any word", corpus.words[698])
    assert "This is on a sample" in visitor.text
    assert " ".join(dict(engine.neighbours(runs[1], corpus.words[698], 10))) in visitor.text


def test_the_worked_example_is_a_held_out_pair_with_the_rank_that_the_charts_use(tab, ice):
    run = brief(ice)
    visitor = tab("ranks", run=run.id, word="ice", words="all")
    context = visitor.control("A word that stood near it").value
    test = distribution.rank_test(ice)
    ranks = distribution.ranks_of(Snapshot.of(run), ice)["all"]
    (rank,) = ranks.ranks[(ranks.words == ice.index["ice"]) & (test.pairs.contexts == ice.index[context])]
    assert f"{context} → rank {rank}" in visitor.text


def test_a_steep_loss_has_room_for_its_labels():
    history = [{"epoch": epoch, "loss": loss} for epoch, loss in enumerate(np.geomspace(10, 0.01, 8))]
    assert loss_chart(model_pen("glove"), history, 7, 140).layout.yaxis.dtick == 1


def test_train_tells_of_a_card_that_it_cannot_use(tab, monkeypatch):
    monkeypatch.setattr("wordlab.pages.train.unusable_card", lambda: "There is an NVIDIA card.")
    assert "There is an NVIDIA card." in tab("train", corpus="ice-steam").text
