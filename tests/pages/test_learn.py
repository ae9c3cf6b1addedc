"""The Learn page."""

import pytest
from playwright.sync_api import expect
from wordlab.engine.lessons import ladder

from ..browser import choose, nudge, press, until, visit


def test_each_lessons_control_changes_its_figure(server, page):
    changes = [
        lambda: nudge(page, "The window is on token"),
        lambda: press(page, "gas"),
        lambda: nudge(page, "Dimensions"),
        lambda: nudge(page, "Count cap xₘₐₓ"),
        lambda: choose(page, "Objective", "GloVe"),
        lambda: nudge(page, "The context's score"),
        lambda: nudge(page, "Scale α"),
    ]

    def figure():
        """Waits and reads in one call, since a redraw may take the chart away between two."""
        read = """() => {
            const chart = document.querySelector('.st-key-lesson .js-plotly-plot');
            return chart?._fullData && JSON.stringify([chart.data, chart.layout.shapes]);
        }"""
        return page.wait_for_function(read).json_value()

    visit(page, f"{server.url}/learn")
    for number, change in enumerate(changes, 1):
        expect(page.locator("details[open]")).to_have_count(0)
        assert page.locator(".katex").count() and not page.locator(".katex-error, .wl-warning").count()
        before = figure()
        change()
        until(page, lambda: figure() != before)  # noqa: B023
        page.get_by_text("Show the answer").click()
        if number < len(changes):
            press(page, "Next")


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ({"lesson": 8, "text": "analogies", "seeds": 2}, "Over all seeds"),
        ({"lesson": 9}, "Which pairs of “cancer” get a say"),
        ({"lesson": 10}, "Effect, for each seed"),
        ({"lesson": 11}, "moved beyond chance"),
    ],
    ids=str,
)
def test_the_longer_lessons_draw(tab, monkeypatch, request, query, told):
    """With far less training than they really have. tests/lessons checks what they find."""
    for name, value in {"epochs": 1, "draws": 100_000, "dim": 8}.items():
        monkeypatch.setitem(ladder.WORK, name, value)
    for memo in (ladder.scores,):
        memo.cache_clear()
        request.addfinalizer(memo.cache_clear)
    learn = tab("learn", **query)
    assert learn.app.session_state["visit"].tasks["lesson"][1].wait(180)
    assert told in learn.redraw().text and learn.chart("lesson")["data"]
