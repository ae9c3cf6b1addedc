"""The Learn page."""

import pytest
from playwright.sync_api import expect
from wordlab.engine.lessons import ladder

from ..browser import choose, nudge, press, type_in, until, visit


def test_each_lessons_control_changes_its_figure(server, page):
    changes = [
        lambda: press(page, "navy"),
        lambda: nudge(page, "The window is on token"),
        lambda: type_in(page, "Word", "tax"),
        lambda: press(page, "Next step"),
        lambda: choose(page, "A planted analogy", "france is to paris"),
        lambda: press(page, "gas"),
        lambda: nudge(page, "Dimensions"),
        lambda: nudge(page, "Count cap xₘₐₓ"),
        lambda: choose(page, "Loss", "GloVe"),
        lambda: nudge(page, "The context's score"),
        lambda: nudge(page, "Scale α"),
    ]

    def figure():
        """Waits and reads in one call, since a redraw may take the chart away between two."""
        read = """() => {
            const chart = document.querySelector('.st-key-lesson .js-plotly-plot');
            return chart?._fullData && JSON.stringify([chart.data, chart.layout.shapes, chart.layout.yaxis.ticktext]);
        }"""
        return page.wait_for_function(read).json_value()

    visit(page, f"{server.url}/learn")
    for number, change in enumerate(changes, 1):
        expect(page.locator("details[open]")).to_have_count(0)
        before = figure()
        assert page.locator(".katex").count() and not page.locator(".katex-error, .wl-warning").count()
        change()
        until(page, lambda: figure() != before)  # noqa: B023
        page.get_by_text("Show the answer").click()
        if number < len(changes):
            press(page, "Next lesson")
            expect(page.get_by_role("combobox", name="Lesson")).to_be_in_viewport()


def test_the_arrows_give_their_cosine_and_a_term_gives_its_meaning(server, page):
    visit(page, f"{server.url}/learn")
    result = page.locator(".arrows output")
    expect(result).to_have_text("Cosine: 0.96")
    tip = page.locator(".arrows .b circle")
    plane = page.locator(".arrows svg")
    unit = plane.bounding_box()["width"] / 12
    tip.drag_to(plane, target_position={"x": 2 * unit, "y": 3 * unit})  # (−4, 3)
    expect(result).to_have_text("Cosine: 0.00")
    page.keyboard.press("ArrowDown")
    expect(result).to_have_text("Cosine: −0.18")

    card = page.locator("#wl-gloss")
    term = page.locator(".wl-term[data-term=cosine][tabindex]")
    expect(term).to_have_count(1)
    for point_at in (term.focus, term.hover):
        point_at()
        expect(card).to_be_visible()
        expect(card).to_contain_text("1 for the same")
        expect(card.locator("a")).to_have_attribute("href", "learn?lesson=12")
        page.keyboard.press("Escape")
        expect(card).to_be_hidden()


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ({"lesson": 8, "text": "analogies", "seeds": 2}, "Over all seeds"),
        ({"lesson": 9}, "The possible contexts of “cancer”"),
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
