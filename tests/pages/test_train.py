"""The workbench."""

import gc
import re
import weakref

import pytest
from playwright.sync_api import expect

from wordlab import engine
from wordlab.engine.service import training
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace

from ..browser import (
    curves,
    go,
    is_drawn_in_one_pass,
    new_page,
    nudge,
    points,
    press,
    sentence,
    settle,
    text,
    type_in,
    until,
    visit,
)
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
    assert first["WordRank"][-1] < first["GloVe"][-1] < first["By frequency"][0]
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
    type_in(page, "Neighbours of", "war")
    assert all(panel["note"].count(",") == 4 for panel in maps_at_rest(page, "bench")["panels"])
    for name in ("Ratios", "Words", "Compare", "Ranks"):
        go(page, name)
        assert "GloVe" in text(page) and "WordRank" in text(page) and not page.locator(".wl-warning").count()
    assert is_drawn_in_one_pass(page, "rank-cumulative")
    go(page, "Map")
    assert [panel["title"].split(":")[0] for panel in maps_at_rest(page, "maps")["panels"]] == ["GloVe", "WordRank"]
    go(page, "Train")
    page.get_by_role("button", name="Zoom in").first.click()
    before = maps_at_rest(page, "bench")["panels"]

    nudge(page, "Rank transform", -1)
    expect(page.locator(".wl-changed")).to_contain_text("seed noise")
    settle(page)
    second, after = curves(page, "rank"), maps_at_rest(page, "bench")["panels"]
    assert second["GloVe"] == first["GloVe"] and second["Try 1"] == first["WordRank"] != second["WordRank"]
    old, new = first["WordRank"][-1], second["WordRank"][-1]
    assert new > old and sentence(page).startswith(
        f"Rank transform ρ: log → identity. WordRank's content rank {old:.0f} → {new:.0f}. Over 3 seeds"
    )
    assert after[0]["spots"] == before[0]["spots"] and after[1]["spots"] != before[1]["spots"]
    assert after[1]["zoom"] == before[1]["zoom"] > 1 and not runtime.runs()[0]

    word = labelled(after[0], "word")[0]
    click_word(page, "bench", word)
    until(page, lambda: maps_now(page, "bench")["panels"][1]["note"].startswith(f"{word} → "))
    press(page, "1")
    until(page, lambda: curves(page, "rank").get("Try 2") == second["WordRank"])
    assert curves(page, "rank")["WordRank"] == first["WordRank"] and "rho=" not in page.url


def test_many_quick_changes_end_on_the_last(server, page, other_page):
    opened(page, server, SMALL)
    for label, steps in [("Window", -1)] * 3 + [("Count cap", 1)] * 4 + [("Rank transform", 1)] * 2:
        nudge(page, label, steps)
        page.wait_for_timeout(230)  # Streamlit sends a change after 200 ms
    until(page, lambda: "wordrank.rho=power" in page.url)
    settle(page)
    opened(other_page, server, f"{SMALL}&window=3&glove.x_max=1000&wordrank.rho=power")
    until(page, lambda: all(curves(page, f"loss-{n}")["J"] == curves(other_page, f"loss-{n}")["J"] for n in (1, 2)))


def test_a_typed_formula_trains_and_a_bad_one_is_explained(server, page):
    opened(page, server, f"{SMALL}&wordrank=off")
    page.get_by_text("More settings and models").click()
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
    page.get_by_label("Neighbours of", exact=True).first.fill("steam")
    page.keyboard.press("Enter")
    expect(page.locator(".wl-progress").last).to_contain_text("paused")
    settle(page)
    assert len(runtime.runs()[0]) == 2 and points(page, "loss-2") == 1 and curves(page, "rank")["WordRank (unfinished)"]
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
    nudge(page, "Count cap", -1)
    expect(page.locator(".wl-glance")).to_contain_text("10 → 3")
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
    assert train.app.session_state["visit"].tasks["canvas"][1].wait(120)
    return train.redraw()


def test_training_in_full_again_keeps_the_unchanged_run_and_the_other_as_a_ghost(tab):
    train = finish(tab("train", corpus="ice-steam", dim=5).press("Train in full"))
    glove, before = (Workspace().run(id) for id in train.address["run"])
    assert glove.model.dim == before.model.dim == 5
    train.set("Rank transform ρ", "identity")
    assert train.control("Show").value == train.address["run"] == "try"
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
    train = tab("train", corpus="ice-steam").press("Pin this try").set("Count cap xₘₐₓ", 3.0).set("Window", 3)
    assert "Against try 1. Window: 10 → 3. Count cap xₘₐₓ: 10 → 3." in train.text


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
        ({"holdout": 0, "more": ["lsa", "ppmi-svd"]}, "Training rank as they learn"),
    ],
    ids=str,
)
def test_what_goes_wrong_is_explained(tab, query, told):
    assert told in tab("train", **{"corpus": "ice-steam", **query}).text


def test_the_watched_word_gives_way_on_a_text_that_lacks_it(tab):
    train = tab("train", corpus="ice-steam", word="steam").set("Text", "analogies")
    assert train.control("Neighbours of").value == "king"


def test_beside_saved_runs_auto_shows_their_value_and_other_settings_are_owned_up_to(tab, ice):
    run = engine.train(ice, "glove", progress=False)
    shown = tab("train", corpus="ice-steam", run=run.id)
    assert f"auto {run.model.rate:.3g}" in shown.control("Learning rate η").options and "not at these" not in shown.text
    assert "The controls are not at these runs'" in tab("train", corpus="ice-steam", run=run.id, window=2).text


def test_other_pages_follow_the_try_and_its_link_rebuilds_it(tab, ice):
    saved = engine.train(ice, "lsa", progress=False)
    visitor = tab("train", corpus="ice-steam").set("Window", 2).set("Effort", "standard")
    ranks = [f"{line['y'][-1]:,.0f}" for line in visitor.chart("rank")["data"][:2]]
    assert [row[1].split()[0] for row in visitor.go("ranks").table("ranks")[:2]] == ranks
    assert visitor.view.query() == "corpus=ice-steam&window=2&effort=standard&run=try"
    assert list(tab("ranks", **visitor.address).go("train").view.setups) == [1, 2, 3]
    assert tab("ranks", **visitor.address).table("ranks") == visitor.table("ranks")
    assert "LSA" in visitor.go("words").set("Runs", [saved.id]).text and "WordRank" not in visitor.text
    assert "WordRank" in visitor.go("train").set("Window", 3).go("words").text


def test_an_old_link_to_a_preview_opens_the_try(tab, ice):
    train = tab("train", corpus="ice-steam", showing="preview", run=brief(ice).id)
    assert train.control("Show").value == "try" and len(train.chart("loss-2")["data"][0]["y"]) == 11
    assert len(train.set("Show", "runs").address["run"]) > 3 and train.set("Show", "try").address["run"] == "try"


def test_save_keeps_the_try_and_a_formula_that_cannot_train_is_not_saved(tab):
    train = tab("train", corpus="ice-steam", more="formula", **{"formula.loss": "log(0 - x - s*s)"})
    assert "Save" not in train.buttons and "nothing was saved" in train.press("Train in full").text
    assert "Your formula" in train.set("Loss", "abs(s - log(x))").text.partition("Typical rank")[2].partition("\n")[0]
    assert not runtime.runs()[0] and "Runs page: GloVe, WordRank, Your formula" in train.press("Save").text
    assert [run.model.preset for run in runtime.runs()[0]] == ["quick"] * 3


def test_a_tab_lets_go_of_the_vectors_of_its_old_tries(tab):
    train = tab("train", corpus="ice-steam", dim=8, seed=4021)
    (first,) = train.app.session_state["tries_at_hand"].values()
    vectors = weakref.ref(first.results["glove"])
    del first
    for window in (1, 2, 3):
        train.set("Window", window)
    training._forget()
    gc.collect()
    assert vectors() is None


def test_a_crowded_server_starts_with_a_visible_cap_that_a_link_to_a_try_does_not_get(tab, monkeypatch):
    monkeypatch.setattr("wordlab.pages.workbench.setup.starting_limits", lambda *_: {"max_vocab": 40})
    train = tab("train", corpus="ice-steam")
    assert train.control("Vocabulary cap").value == 40 and train.address["max_vocab"] == "40"
    assert "all 40 words" in train.text and "all 40 words" not in train.set("Vocabulary cap", 0).text
    assert "all 40 words" not in tab("train", corpus="ice-steam", run="try").text


def test_a_room_that_fills_up_lowers_only_a_newcomers_cap(tab, monkeypatch):
    def cap(_corpus, _is_crowded, is_packed):
        return {"max_vocab": 30 if is_packed else 40}

    monkeypatch.setattr("wordlab.pages.workbench.setup.starting_limits", cap)
    early = tab("train", corpus="ice-steam")
    monkeypatch.setattr(Workspace, "is_packed", True)
    assert early.set("Window", 3).address["max_vocab"] == "40"
    assert "all 30 words" in tab("train", corpus="ice-steam").text


def test_runs_from_the_command_line_open_together(tab, ice):
    runs = [brief(ice, name).id for name in ("glove", "wordrank")]
    assert tab("ranks").address["run"] == runs
