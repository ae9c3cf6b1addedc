"""The Tune page."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from wordlab.engine.service.runtime import runtime
from wordlab.engine.tuning.plan import Plan
from wordlab.engine.tuning.report import report
from wordlab.engine.tuning.studies import Studies
from wordlab.engine.tuning.sweep import Sweep

from ..browser import go, press, settle, table, text, traces, until, visit
from ..tuning.test_outcomes import study_of_previews


def test_a_sweep_runs_live_and_a_trial_opens_as_a_run(server, page):
    visit(page, f"{server.url}/tune?corpus=ice-steam&sweep=search&budget=7")
    page.get_by_role("button", name="Start the sweep").dblclick()
    until(page, lambda: "Studies" in text(page))
    page.reload()
    expect(page.get_by_text("On the final share")).to_have_count(2)
    settle(page)
    assert len(table(page, "trials 1")) == len(table(page, "trials 2")) == 7 and len(traces(page, "parallel-1")) == 7
    press(page, "Open as a run")
    expect(page.get_by_text("Train longer")).to_be_visible()
    assert {"rate", "decay"} <= runtime.runs()[0][0].manifest.asked.keys()


def test_actions_follow_a_later_winner_and_delete_takes_the_study_on_screen(server, page, ice):
    studies, plan = (
        Studies(),
        Plan.make(ice, "glove", {"draws": 20_000}, {"rate": [1e-6, 0.05]}, "relatedness", seeds=1),
    )
    sweep = Sweep(studies.open("shown", plan, ice), ice)
    sweep.run(1)
    visit(page, f"{server.url}/tune")
    sweep.run(1)
    assert report(sweep.study).best.number == 1
    page.get_by_text("A new sweep").click()
    press(page, "Search")
    press(page, "Open as a run")
    expect(page.get_by_text("Train longer")).to_be_visible()
    assert runtime.runs()[0][0].model.rate == 0.05
    go(page, "Tune")
    press(page, "Delete…")
    studies.open("newer", plan, ice)
    press(page, "Delete this study for good")
    assert list(studies.plans()) == ["newer"]


def test_a_grid_says_what_won_and_what_diverged_and_two_winners_meet_on_train(tab, ice):
    for name, rates in (("glove", [0.05, 1000]), ("wordrank", [0.02, 0.03])):
        plan = Plan.make(ice, name, {"draws": 20_000, "max_slope": 0}, {"rate": rates}, "relatedness", seeds=1)
        Sweep(Studies().open(name, plan, ice), ice).run(2)
    shown = tab("tune", study=["glove", "wordrank"])
    assert "The best rate is 0.05. Training diverged at 1000." in shown.text
    for at in (0, 1):
        [each for each in shown.go("tune").app.button if each.label == "Send settings to Train"][at].click()
        shown.redraw()
    assert shown.control("GloVe").value and shown.control("WordRank").value and shown.address["glove.rate"] == "0.05"


def test_two_models_share_one_chart_which_saves_as_svg_and_csv(server, page):
    visit(page, f"{server.url}/tune?corpus=ice-steam&vary=fraction&values.fraction=1,0.05&trial_size=preview")
    press(page, "Start the sweep")
    expect(page.get_by_text("finished · 4 trials")).to_have_count(2)
    visit(page, f"{server.url}/tune")  # with no choice in the address, it opens on both
    (name,) = page.locator("[class*=st-key-figure-values]").evaluate("e => e.className.match(/values-\\d/)")
    glove, wordrank = traces(page, name)
    assert (glove["name"], wordrank["name"], glove["x"]) == ("GloVe", "WordRank", [0.05, 1])
    leads = [trace["y"][0] for trace in traces(page, name.replace("values", "lead"))]
    assert sorted(leads) == pytest.approx(sorted(np.subtract(glove["y"], wordrank["y"])), abs=1e-3)

    chart = page.locator(f".st-key-figure-{name}")
    with page.expect_download() as data:
        chart.get_by_role("button", name="CSV").click()
    saved = pd.read_csv(data.value.path())
    assert list(saved["series"]) == ["GloVe"] * 2 + ["WordRank"] * 2
    assert list(saved["Typical content rank + 1"]) == pytest.approx(glove["y"] + wordrank["y"])
    chart.locator(".js-plotly-plot").hover()
    with page.expect_download() as image:
        chart.locator(".modebar-btn").first.click()
    assert image.value.suggested_filename == f"{name}.svg" and "WordRank</text>" in image.value.path().read_text()


@pytest.mark.filterwarnings("ignore:Heartbeat of storage")
def test_a_study_of_previews_is_shown_but_cannot_be_resumed(tab):
    study_of_previews()
    shown = tab("tune")
    assert "More trials need a new study" in shown.text and "Resume" not in shown.buttons
    assert shown.table("trials 1")[0][:3] == ["0", "complete", "7.50"]
