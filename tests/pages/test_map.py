"""The Map page."""

import pytest

from wordlab import engine

from ..browser import press, settle, text, traces, until, visit
from ..conftest import brief, train
from ..word_maps import canvas, labelled, maps_at_rest, maps_now


@pytest.fixture
def runs(server):
    corpus = engine.load_corpus("analogies")
    return "&".join(f"run={train(corpus, name).id}" for name in ("glove", "wordrank"))


def test_an_analogy_names_its_answer_and_a_selection_crosses_between_maps(server, page, runs):
    visit(page, f"{server.url}/map?{runs}&projection=pca&arrows=man,king,woman&colour=disagreement")
    for panel in maps_at_rest(page, "maps")["panels"]:
        assert panel["arrows"] == [["man", "king"], ["woman", "queen"]] and panel["note"].endswith("is to queen.")
    visit(page, f"{server.url}/map?{runs}&projection=pca")
    first = maps_at_rest(page, "maps")["panels"][0]
    page.get_by_role("button", name="Select words").first.click()
    box = canvas(page, "maps").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for across, down in ((0.5, 0), (0.5, 1), (0, 1)):
        page.mouse.move(box["x"] + 2 + across * box["width"], box["y"] + 2 + down * (box["height"] - 4), steps=4)
    page.mouse.up()
    picked = until(page, lambda: maps_now(page, "maps")["panels"][1]["picked"])
    assert set(picked) == {
        w for w, (x, _) in zip(first["words"], first["spots"], strict=True) if x < 2 + box["width"] / 2
    }
    settle(page)
    page.reload()
    assert until(page, lambda: maps_now(page, "maps")["panels"][1]["picked"]) == picked


def test_one_play_moves_both_maps_and_pauses(server, page, runs):
    visit(page, f"{server.url}/map?{runs}&projection=play")
    last = maps_at_rest(page, "maps")
    press(page, "Play")
    press(page, "Pause")
    held = maps_at_rest(page, "maps")
    assert held["epoch"] < last["epoch"] and not held["playing"]
    assert all(now["spots"] != then["spots"] for now, then in zip(held["panels"], last["panels"], strict=True))


def test_zooming_shows_more_labels_and_3d_promises_no_arrows(server, page):
    run = brief(engine.load_corpus("sotu", max_vocab=2000), draws=500_000)
    visit(page, f"{server.url}/map?run={run.id}&projection=pca")

    def share_labelled():
        (panel,) = maps_at_rest(page, "maps")["panels"]
        width, height = panel["size"]
        return len(labelled(panel, "word")) / sum(0 < x < width and 0 < y < height for x, y in panel["spots"])

    before = share_labelled()
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").click()
    assert share_labelled() > 2 * before
    visit(page, f"{server.url}/map?run={run.id}&dims=3&arrows=war,peace,army")
    assert traces(page, "map-3d")[0]["type"] == "scatter3d" and "only on a still map in 2D" in text(page)


def test_only_these_words_names_one_that_is_unknown_and_shows_the_rest(tab, ice):
    brief(ice, dim=2)
    shown = tab("map", only="ice, steam, staem, gas")
    assert "“staem” is not in" in shown.text and "Click a word" in shown.text
    assert "cluster" not in shown.text and "the same cluster" in tab("map", projection="pca").text
