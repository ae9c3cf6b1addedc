"""The workbench."""

import re

import pytest
from playwright.sync_api import expect
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace

from wordlab import engine

from ..browser import curves, new_page, nudge, points, press, sentence, settle, text, type_in, until, visit
from ..conftest import brief
from ..word_maps import click_word, labelled, maps_at_rest, maps_now

SMALL = "corpus=ice-steam"


def opened(page, server, query=""):
    visit(page, f"{server.url}/?{query}")
    page.locator(".wl-changed").wait_for()
    settle(page)


def test_a_result_with_no_click_and_then_a_slider_changes_only_its_own_model(server, page):
    opened(page, server)
    first = curves(page, "rank")
    assert first["WordRank"][-1] < first["GloVe"][-1] < first["By frequency"][0] and "Preview, on" in text(page)
    assert all(re.match("tax → .*taxes", panel["note"]) for panel in maps_at_rest(page, "bench")["panels"])
    for part in (
        ".st-key-bench .maps",
        ".st-key-rank",
        ".st-key-loss-1",
        ".st-key-loss-2",
        ".wl-changed",
        ".st-key-tries",
    ):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="Train in full").first).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Zoom in").first.click()
    before = maps_at_rest(page, "bench")["panels"]

    nudge(page, "Rank transform", -1)
    expect(page.locator(".wl-changed")).to_contain_text("seed noise")
    settle(page)
    second, after = curves(page, "rank"), maps_at_rest(page, "bench")["panels"]
    assert second["GloVe"] == first["GloVe"] and second["Try 1"] == first["WordRank"] != second["WordRank"]
    old, new = first["WordRank"][-1], second["WordRank"][-1]
    assert new > old and sentence(page).startswith(
        f"Rank transform ρ: log → identity. WordRank's content rank {old:.0f} → {new:.0f}: "
    )
    assert after[0]["spots"] == before[0]["spots"] and after[1]["spots"] != before[1]["spots"]
    assert after[1]["zoom"] == before[1]["zoom"] > 1 and not runtime.runs()[0]

    word = labelled(after[0], "word")[0]
    click_word(page, "bench", word)
    until(page, lambda: maps_now(page, "bench")["panels"][1]["note"].startswith(f"{word} → "))
    press(page, "1")
    until(page, lambda: curves(page, "rank").get("Try 2") == second["WordRank"])
    assert curves(page, "rank")["WordRank"] == first["WordRank"] and "rho" not in page.url


def test_ten_quick_changes_end_on_the_last(server, page, browser):
    opened(page, server, SMALL)
    for label, steps in [("Weight power", -1)] * 3 + [("Count cap", 1)] * 4 + [("Rank offset", -1)] * 3:
        nudge(page, label, steps)
        page.wait_for_timeout(230)  # Streamlit sends a change after 200 ms
    until(page, lambda: "wordrank.beta=3" in page.url)
    settle(page)
    fresh = new_page(browser)
    opened(fresh, server, f"{SMALL}&glove.power=0&glove.x_max=1000&wordrank.beta=3")
    until(page, lambda: all(curves(page, f"loss-{n}")["J"] == curves(fresh, f"loss-{n}")["J"] for n in (1, 2)))
    fresh.context.close()


def test_a_typed_formula_trains_and_a_bad_one_is_explained(server, page):
    opened(page, server, f"{SMALL}&wordrank=off")
    press(page, "Your own objective")
    type_in(page, "Loss", "abs(s - log(x))")
    expect(page.locator(".wl-changed")).to_contain_text("Loss: (s - log(x))**2 → abs(s - log(x))")
    settle(page)
    losses = curves(page, "loss-2")["J"]
    assert losses[-1] < losses[0] and page.locator(".st-key-formula .katex").count()
    type_in(page, "Loss", "(s - lg(x))**2")
    assert "There is no lg here" in text(page) and "     ^^" in page.locator(".st-key-formula code").inner_text()
    assert curves(page, "loss-2")["J"] == losses
    type_in(page, "Loss", "abs(s - log(x))")
    press(page, "Train in full")
    expect(page.get_by_text("Train longer")).to_be_visible()
    assert runtime.runs()[0][0].model.loss == "abs(s - log(x))" and "formula" in page.url


def test_two_presses_and_a_touched_control_start_one_batch_which_shows(server, page):
    opened(page, server, f"{SMALL}&paused=on")
    page.get_by_role("button", name="Train in full").first.dblclick()
    page.get_by_label("Neighbours of").first.fill("steam")
    page.keyboard.press("Enter")
    expect(page.locator(".wl-progress").last).to_contain_text("paused")
    settle(page)
    assert len(runtime.runs()[0]) == 2 and points(page, "loss-2") == 1 and curves(page, "rank")["WordRank"]
    press(page, "Step")
    until(page, lambda: points(page, "loss-2") == 2)
    press(page, "Stop")
    expect(page.locator(".wl-progress").last).to_contain_text("stopped · epoch 1")


def test_train_longer_acts_on_the_runs_on_show_though_a_newer_one_arrives(server, page, ice):
    shown = brief(ice)
    visit(page, f"{server.url}/?showing=runs")
    newer = brief(ice, dim=3)
    press(page, "Train longer")
    until(page, lambda: points(page, "loss-1") == 15)
    assert {run.id: run.epoch for run in runtime.runs()[0]} == {shown.id: 14, newer.id: 4}


def test_on_a_phone_the_result_stays_by_the_control_and_a_chart_lets_a_swipe_through(server, browser):
    page = new_page(browser, 390, 780, has_touch=True, is_mobile=True)
    opened(page, server, SMALL)
    nudge(page, "Weight power", -1)
    expect(page.locator(".wl-glance")).to_contain_text("0.75 → 0.5")
    expect(page.locator(".wl-glance")).to_be_in_viewport()
    page.locator(".st-key-rank").evaluate("chart => chart.scrollIntoView({block: 'center'})")
    box = page.locator(".st-key-rank").bounding_box()
    touch = page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 0), *(("touchMove", 15 * n) for n in range(1, 11)), ("touchEnd", None)]:
        spots = [] if down is None else [{"x": 200, "y": box["y"] + 120 + down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": spots})
    until(page, lambda: page.locator(".st-key-rank").bounding_box()["y"] > box["y"] + 80)
    page.context.close()


def finish(train):
    assert all(runtime.wait(run, 120) for run in runtime.runs()[0])
    return train.redraw()


def test_training_in_full_again_keeps_the_unchanged_run_and_the_other_as_a_ghost(tab):
    train = finish(tab("train", corpus="ice-steam", dim=5).press("Train in full"))
    glove, before = (Workspace().run(id) for id in train.address["run"])
    assert glove.model.dim == before.model.dim == 5
    train.set("Rank offset β", 3.0)
    assert train.control("Show").value == "preview" and "run" not in train.address
    finish(train.press("Train in full"))
    assert len(runtime.runs()[0]) == 3 and train.address["run"][0] == glove.id
    lines = {trace["name"]: trace for trace in train.chart("rank")["data"]}
    assert lines["The run before"]["y"] == [record["content_median"] for record in before.history]
    assert lines["The run before"]["line"]["color"].startswith(lines["WordRank"]["line"]["color"])
    assert tab("words").address["run"] == train.address["run"]


def test_an_old_link_fills_in_its_settings(tab):
    query = {"glove.dim": 7, "glove.x_max": 12, "glove.target": "log1p", "wordrank": "off", "more": "lsa", "window": 4}
    train = tab("train", corpus="ice-steam", **query)
    assert train.address.items() >= {key: str(value) for key, value in query.items()}.items()
    finish(train.press("Train in full"))
    lsa, glove = runtime.runs()[0]
    assert glove.manifest.asked == {"dim": 7, "x_max": 12, "target": "log1p"} and lsa.manifest.options.window == 4


def test_a_pinned_try_stays_the_one_to_compare_with(tab):
    train = tab("train", corpus="ice-steam").press("Pin this try").set("Weight power a", 0.5).set("Window", 3)
    assert "Against try 1. Window: 10 → 3; Weight power a: 0.75 → 0.5." in train.text


def test_the_whole_range_is_drawn_by_its_slider(tab):
    train = tab("train", corpus="ice-steam", wordrank="off").press("The whole range of learning rate")
    assert train.app.session_state["visit"].tasks["range"][1].wait(120)
    ranks, failures = train.redraw().chart("range")["data"]
    assert len(ranks["y"]) == 12 and ranks["y"][5] and 11 in failures["x"]


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ({"glove.rate": 1e6}, "GloVe diverged in epoch 1"),
        ({"wordrank.rho": "power", "wordrank.beta": 0}, "needs β > 0"),
        ({"glove": "off", "wordrank": "off"}, "Tick a model"),
        ({"corpus": "paste"}, "There is no text yet"),
        ({"word": "staem"}, "Close spellings: steam"),
        ({"holdout": 0, "more": ["lsa", "ppmi-svd"]}, "Training rank by epoch"),
    ],
    ids=str,
)
def test_what_goes_wrong_is_explained(tab, query, told):
    assert told in tab("train", **{"corpus": "ice-steam", **query}).text


def test_the_watched_word_gives_way_on_a_text_that_lacks_it(tab):
    train = tab("train", corpus="ice-steam", word="steam").set("Corpus", "analogies")
    assert train.control("Neighbours of").value == "king"


def test_beside_saved_runs_auto_shows_their_value_and_other_settings_are_owned_up_to(tab, ice):
    run = engine.train(ice, "glove", progress=False)
    shown = tab("train", corpus="ice-steam", run=run.id)
    assert f"auto {run.model.rate:.3g}" in shown.control("Learning rate η").options and "not at these" not in shown.text
    assert "The sliders are not at these runs' settings" in tab("train", corpus="ice-steam", run=run.id, window=2).text
