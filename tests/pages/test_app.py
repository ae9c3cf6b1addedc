"""The app as a whole, in Chromium."""

import csv
import io
import re
import signal
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from wordlab import engine
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace

from ..browser import (
    curves,
    go,
    jump,
    points,
    press,
    press_without_waiting,
    settle,
    table,
    text,
    traces,
    type_in,
    until,
    visit,
)
from ..conftest import DATA, brief
from ..word_maps import labelled, maps_at_rest, maps_now


def test_a_run_is_drawn_as_it_trains_and_its_pause_outlasts_a_reload(server, page):
    endless = "wordrank.epochs=10000&wordrank.draws=2000000"  # however fast the machine
    page.goto(f"{server.url}/?corpus=ice-steam&glove=off&{endless}")
    press_without_waiting(page, "Train in full")
    expect(page.locator(".wl-progress").last).to_contain_text("training")
    for _ in range(2):
        drawn = points(page, "loss-1")
        until(page, lambda: points(page, "loss-1") > drawn)  # noqa: B023
    press(page, "Pause")
    expect(page.locator(".wl-progress").last).to_contain_text("paused")
    page.reload()
    settle(page)
    held = points(page, "loss-1")
    assert "paused" in text(page)
    press(page, "Step")
    until(page, lambda: points(page, "loss-1") == held + 1)
    press_without_waiting(page, "Resume")
    until(page, lambda: points(page, "loss-1") > held + 1)
    press(page, "Stop")
    expect(page.locator(".wl-progress").last).to_contain_text("stopped")


def test_a_full_training_on_real_text_fills_train_ranks_and_map(server, page):
    visit(page, f"{server.url}/?max_vocab=3000&dim=30")
    press(page, "Train in full")
    expect(page.get_by_text("Train longer")).to_be_visible()
    settle(page)
    for chart, run in zip(("loss-2", "loss-1"), runtime.runs()[0], strict=True):
        losses = traces(page, chart)[0]["y"]
        assert len(losses) == run.model.epochs + 1 and losses[-1] < losses[0]
    live = curves(page, "rank")
    assert live["WordRank"][-1] < live["By counts"][0] < live["GloVe"][-1]
    assert all("taxes" in panel["note"] or "income" in panel["note"] for panel in maps_now(page, "bench")["panels"])

    go(page, "Ranks")
    medians = {row[0]: int(row[1].split()[0].replace(",", "")) for row in table(page, "ranks")}
    assert medians == {name: live[name][-1] for name in medians} and len(medians) == 4
    assert traces(page, "rank-cumulative")[1]["y"][-1] == pytest.approx(1) and traces(page, "rank-unseen")

    go(page, "Map")
    expect(page.get_by_text("WordRank: UMAP")).to_be_visible()
    settle(page)
    whole = maps_at_rest(page, "maps")
    assert (
        whole["panels"][0]["groups"] == whole["panels"][1]["groups"]
        and len({g["shape"] for g in whole["groups"]}) == 10
    )
    assert all(len(labelled(panel, "cluster")) >= 8 and "the" not in panel["words"] for panel in whole["panels"])
    type_in(page, "Find a word", "tax")
    for panel in maps_at_rest(page, "maps")["panels"]:
        assert panel["zoom"] > 1 and labelled(panel, "found") == ["tax"] and "taxes" in panel["found"]
    type_in(page, "Find a word", "taxx")
    assert "Close spellings: tax" in text(page)


def test_real_text_fills_the_other_views_of_ranks_and_ratios(tab):
    ranks = tab("ranks", max_vocab=3000, dim=30)
    content = int(ranks.table("ranks")[1][1].split()[0])
    assert int(ranks.set("Words", "all").table("ranks")[1][1].split()[0]) < content / 4
    assert ranks.set("View", "bound").chart("bound-1")["data"] and ranks.set("View", "fit").chart("fit-1")["data"]
    ratios = ranks.go("ratios").set("Probes k", "civil, lasting, oops1")
    civil, lasting = ratios.table("ratios")
    assert float(civil[5]) > 10 and float(civil[6]) > 1 > float(lasting[6])
    assert "“oops1” is not in State of the Union" in ratios.text


@pytest.fixture
def warming_up(monkeypatch):
    monkeypatch.delenv("WORDLAB_WARM_UP")


def test_a_deep_link_works_on_a_cold_server_and_other_pages_open(warming_up, cold_server, page):
    visit(page, f"{cold_server.url}/ranks?corpus=ice-steam")
    assert len(table(page, "ranks")) == 4
    for each in ("learn", "train", "report"):
        go(page, each.capitalize())
        assert len(text(page)) > 80 and urlsplit(page.url).path.strip("/") == ("" if each == "train" else each)


def test_users_text_stays_text_on_every_page(server, page, tmp_path):
    image = f"{server.url}/pixel.png"
    tokens = [
        *(DATA / "cases" / "markup-and-unk.txt").read_text().lower().split(),
        f"![a]({image})",
        "<img/src=pixel.png>",
        "=1+1",
        "<b>bold</b>",
    ]
    path = tmp_path / "![a](pixel.png)<img src=pixel.png>.txt"
    path.write_text(f"{' '.join(tokens)}\n{' '.join(tokens[::-1])}\n" * 20)
    corpus = engine.load_corpus(path, tokenizer="whitespace", holdout=0.2)
    runs = [brief(corpus, name) for name in ("glove", "wordrank")]
    names = [f"![a]({image})", "=<i>x</i><img src=pixel.png>"]
    for run, name in zip(runs, names, strict=True):
        Workspace().rename(run, name)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    probes = f"![a]({image}),<b>bold</b>,<u>no</u>"
    words = urlencode({"word": "<b>bold</b>", "i": "<img/src=pixel.png>", "j": "=1+1", "probes": probes})
    views = [
        "",
        "ranks?ranks=all",
        "ranks?ranks=word",
        "ratios?",
        "map?projection=pca",
        "map?projection=play",
        "words?",
        "words?view=bias&bias.a=%3Cb%3Ebold%3C/b%3E&bias.b=%3D1%2B1",
        "compare?",
        "compare?compare=words",
        "runs?",
        "corpus?corpus=saved",
    ]
    for view in views:
        arrive = jump if view else visit
        arrive(page, f"{server.url}/{view or '?'}&{'&'.join(f'run={run.id}' for run in runs)}&{words}")
        page.wait_for_timeout(300)
        shown = page.get_by_test_id("stMain").text_content()
        assert "<b>bold</b>" in shown or names[1] in shown, view
        assert not page.get_by_test_id("stMain").locator("img, u, a[href*=pixel]").count(), view
        for button in page.get_by_role("button", name="CSV").locator("visible=true").all():
            with page.expect_download() as download:
                button.click()
            cells = [
                cell for row in csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig"))) for cell in row
            ]
            assert cells and not [cell for cell in cells if re.match(r"[=+@]|-[^\d]", cell)], view
    assert not [
        url
        for url in fetched
        if urlsplit(url).path.endswith("pixel.png") or urlsplit(url).hostname not in ("127.0.0.1", None)
    ]


def test_a_closed_tabs_try_stops(server, page):
    process = psutil.Process(server.process.pid)
    page.goto(f"{server.url}/?corpus=ice-steam&glove=off&wordrank.draws=10000000000")
    expect(page.locator(".wl-waiting")).to_contain_text("Training")
    until(page, lambda: process.cpu_percent(0.5) > 30)
    page.goto("about:blank")
    until(page, lambda: process.cpu_percent(0.5) < 10)


def test_ctrl_c_ends_the_server_mid_training_and_keeps_the_run(cold_server, page):
    server = cold_server
    page.goto(f"{server.url}/?corpus=ice-steam&glove=off&wordrank.draws=10000000000")  # so its try never ends
    press_without_waiting(page, "Train in full")
    expect(page.locator(".wl-progress").last).to_contain_text("training")
    server.process.send_signal(signal.SIGINT)
    server.process.wait(30)
    assert runtime.runs()[0][0].status in ("stopped", "interrupted")
