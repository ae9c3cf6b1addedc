"""In Chromium: a pin is the figure on screen, its link gives it on a fresh server, and Back takes one press."""

import shutil
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from wordlab.engine.storage.pins import Pins

from ..browser import Server, choose, go, nudge, press, settle, table, text, traces, type_in, until, visit
from ..conftest import brief
from ..word_maps import canvas, maps_at_rest
from .test_report import open_offline


def pin(page, name):
    page.locator(f".st-key-pin-{name}").evaluate("pin => pin.querySelector('button').click()")
    expect(page.get_by_text("is pinned")).to_be_visible()
    settle(page)


def lines_of(page, name):
    return [(trace["x"], trace["y"]) for trace in traces(page, name)]


def map_of(page):
    state = maps_at_rest(page, "maps")
    return state["epoch"], state["groups"], state["panels"]


def change_ranks(page):
    nudge(page, "Epoch", -2)
    until(page, lambda: "epoch=2" in page.url)
    press(page, "All pairs")
    choose(page, "Pairs", "Training")
    choose(page, "Words, by frequency", "Rare")


def change_map(page):
    type_in(page, "Find a word", "steam")
    press(page, "Play training")
    press(page, "Options")
    for label, option in (("Colour by", "Frequency"), ("Words shown", "200"), ("Which", "Most"), ("Vectors", "Word")):
        if not page.get_by_role("combobox", name=label).is_visible():
            press(page, "Options")
        choose(page, label, option)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Zoom in").first.click()
    page.get_by_label("Epoch shown").fill("2")
    until(page, lambda: "epoch=2" in page.url and "zoom=" in page.url)
    settle(page)
    page.get_by_role("button", name="Select words").first.click()
    box = canvas(page, "maps").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for across, down in ((0.9, 0), (0.9, 0.9), (0, 0.9)):
        page.mouse.move(box["x"] + 2 + across * box["width"], box["y"] + 2 + down * box["height"], steps=3)
    page.mouse.up()
    until(page, lambda: "picked=" in page.url)
    settle(page)


def test_each_kind_of_figure_is_the_same_on_screen_in_the_report_and_on_a_fresh_server(
    server, page, browser, ice, tmp_path
):
    runs = "&".join(f"run={brief(ice, name).id}" for name in ("glove", "wordrank"))
    visit(page, f"{server.url}/ranks?{runs}")
    expect(page.get_by_text("→ rank").last).to_be_in_viewport()
    change_ranks(page)
    chart = lines_of(page, "rank-cumulative")
    rows = table(page, "ranks")
    pin(page, "rank-cumulative")
    pin(page, "ranks-table")

    go(page, "Ratios")
    for label, typed in (("Word i", "steam"), ("Word j", "stone"), ("Probes k", "gas, hot")):
        type_in(page, label, typed)
    choose(page, "Probe", "hot")
    passages = page.locator(".wl-passage").all_inner_texts()
    marks = page.locator(".wl-passage mark").all_inner_texts()
    pin(page, "passages")

    visit(page, f"{server.url}/map?{runs}&projection=pca&dims=3&word=ice&colour=model")
    cloud = lines_of(page, "map-3d")
    pin(page, "map-3d")
    visit(page, f"{server.url}/map?{runs}&projection=pca")
    change_map(page)
    epoch, groups, panels = map_of(page)
    pin(page, "maps")

    go(page, "Report")
    with page.expect_download() as download:
        press(page, "Download the report")
    report = open_offline(browser, shutil.copy(download.value.path(), tmp_path / "report.html"))
    drawn = report.locator(".chart").evaluate_all(
        "charts => charts.map(c => c._fullData.map(t => [Array.from(t.x ?? []), Array.from(t.y ?? [])]))"
    )
    assert [list(map(tuple, each)) for each in drawn[:2]] == [chart, cloud]
    assert table(report, "The figures") == rows and report.locator("mark").all_inner_texts() == marks
    told = report.locator("section").all_inner_texts()
    assert all(each in told[0] for each in ("Epoch: 2 of 4", "All pairs", "Pairs: Training", "frequency: Rare"))
    assert all(each in told[4] for each in ("epoch 2", "Find a word: steam", "Colour by: Frequency", "Word, u"))
    report.context.close()

    pins = Pins().read()[0]
    figure = pins[4].figure
    (left, right), (bottom, top) = (figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))
    first = [trace for trace in figure["data"] if trace["xaxis"] == "x" and "hovertext" in trace]
    pinned = {word: (x, y) for t in first for word, x, y in zip(t["hovertext"], t["x"], t["y"], strict=True)}
    width, height = panels[0]["size"]
    for word, spot in zip(panels[0]["words"], panels[0]["spots"], strict=True):
        x, y = pinned[word]
        assert spot == pytest.approx(
            [width * (x - left) / (right - left), height * (top - y) / (top - bottom)], 0.005, 1
        )
    assert first[-1]["hovertext"] == panels[0]["picked"] and figure["layout"]["xaxis2"]["mirror"]

    with Server(tmp_path / "fresh") as fresh:
        links = [f"{fresh.url}{urlsplit(each.link).path}?{urlsplit(each.link).query}" for each in pins]
        visit(page, links[0])
        page.get_by_role("button", name="Train them").dblclick()
        until(page, lambda: lines_of(page, "rank-cumulative") == chart and table(page, "ranks") == rows)
        assert len(list((tmp_path / "fresh" / "runs").glob("*/run.json"))) == 2
        visit(page, links[2])
        assert page.locator(".wl-passage").all_inner_texts() == passages
        visit(page, links[3])
        assert lines_of(page, "map-3d") == cloud
        visit(page, links[4])
        *same, again = map_of(page)
        assert same == [epoch, groups] and epoch == 2
        for one, other in zip(panels, again, strict=True):
            assert one["picked"] == other["picked"]
            np.testing.assert_allclose(other["spots"], one["spots"], rtol=0.005, atol=1)  # the link rounds the zoom


def test_one_press_of_back_leaves_a_page_or_returns_to_the_last_lesson(server, page, ice):
    visit(page, f"{server.url}/learn?lesson=1&run={brief(ice).id}")
    type_in(page, "Your sentence", "one two three")
    page.get_by_role("button", name="Next", exact=True).click()
    until(page, lambda: "lesson=13" in page.url)
    go(page, "Ranks")
    press(page, "All pairs")
    press(page, "Fit")
    page.go_back()
    expect(page.get_by_text("Dimensions kept")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Your sentence")).to_have_value("one two three")
    page.go_forward()
    expect(page.get_by_text("Dimensions kept")).to_be_visible()
    page.go_forward()
    until(page, lambda: "fitted against true" in text(page))
