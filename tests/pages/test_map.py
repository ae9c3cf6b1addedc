"""The Map page."""

from playwright.sync_api import expect

import engine
from pages.charts.look import COLOURS

from ..browser import points, press, settle, traces, until, visit
from ..conftest import train


def test_a_selection_crosses_between_maps_and_training_plays(server, page):
    corpus = engine.load_corpus("analogies")
    runs = "&".join(f"run={train(corpus, name).id}" for name in ("glove", "wordrank"))
    visit(page, f"{server.url}/map?{runs}&projection=pca&arrows=man,king,woman&colour=disagreement")
    assert points(page, "map-2")
    expect(page.locator(".st-key-map-2 .annotation")).to_have_count(2)
    box = page.locator(".st-key-map-1 .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] - 5, steps=8)
    page.mouse.up()
    picked = until(page, lambda: traces(page, "map-2")[1]["words"])
    settle(page)
    cloud, chosen, *_ = traces(page, "map-1")
    assert 5 < len(picked) < len(cloud["x"]) and set(picked) == {
        w for w, x in zip(cloud["words"], cloud["x"], strict=True) if x <= max(chosen["x"])
    }

    press(page, "Play training")
    last = traces(page, "film-1")[0]["x"]
    page.locator(".st-key-film-1 .updatemenu-button").click()
    until(page, lambda: traces(page, "film-1")[0]["x"] != last)
    visit(page, f"{server.url}/map?{runs}&projection=pca&dims=3")
    assert traces(page, "map-1")[0]["type"] == "scatter3d"
    cloud = page.locator(".st-key-map-1 .js-plotly-plot").evaluate("chart => chart._fullData[0].marker")
    assert cloud["color"] == COLOURS[0] and cloud["opacity"] < 1  # a faded colour would come out as another
