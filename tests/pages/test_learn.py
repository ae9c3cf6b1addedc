"""The Learn page."""

from playwright.sync_api import expect

from ..browser import choose, press, until, visit


def test_each_lessons_control_changes_its_figure(server, page):
    def nudge(label):
        page.get_by_test_id("stSlider").filter(has_text=label).locator("input").press("ArrowRight")

    changes = [
        lambda: nudge("The window is on token"),
        lambda: press(page, "gas"),
        lambda: nudge("Dimensions"),
        lambda: nudge("Count cap xₘₐₓ"),
        lambda: choose(page, "Objective", "GloVe"),
        lambda: nudge("The context's score"),
        lambda: nudge("Scale α"),
        lambda: press(page, "2"),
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
        if number == 8:
            expect(page.get_by_text("Over all seeds")).to_be_visible()
        assert page.locator(".katex").count() and not page.locator(".katex-error, .wl-warning").count()
        before = figure()
        change()
        until(page, lambda: figure() != before)  # noqa: B023
        if number < 8:
            press(page, "Next")
