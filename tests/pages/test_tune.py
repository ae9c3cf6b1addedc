"""The Tune page."""

from playwright.sync_api import expect

from engine.service.runtime import runtime

from ..browser import press, settle, table, traces, visit


def test_a_sweep_runs_live_and_a_trial_opens_as_a_run(server, page):
    visit(page, f"{server.url}/tune?corpus=ice-steam&sweep=search&budget=7")
    press(page, "Start the sweep")
    page.reload()
    expect(page.get_by_text("On the final share")).to_have_count(2)
    settle(page)
    assert len(table(page, "trials 1")) == len(table(page, "trials 2")) == 7 and len(traces(page, "parallel-1")) == 7
    press(page, "Open as a run")
    expect(page.get_by_text("Train longer")).to_be_visible()
    assert {"rate", "decay"} <= runtime.runs()[0][0].manifest.asked.keys()
