"""The Learn page."""

import pytest
from playwright.sync_api import expect

from wordlab.engine.lessons import ladder

from ..browser import press, visit


@pytest.mark.parametrize(
    ("number", "label", "value", "chart"),
    [
        (12, "Your guess", "navy", "lesson"),
        (1, "The window is on token", 6, "lesson"),
        (13, "Dimensions kept", 20, "rebuilt"),
        (14, "Model", "wordrank", "lesson"),
        (15, "A question for real text", "man king woman queen", "places"),
        (2, "Probe k", "gas", "lesson"),
        (3, "Dimensions", 1, "lesson"),
        (4, "Power a", 1.0, "errors"),
        (5, "Loss", "glove", "lesson"),
        (6, "The context's score", 2.0, "lesson"),
        (7, "Scale α", 10, "pulls"),
    ],
)
def test_each_lessons_control_changes_its_figure(tab, number, label, value, chart):
    learn = tab("learn", lesson=number)
    before = learn.chart(chart)
    assert learn.set(label, value).chart(chart) != before


def test_the_course_opens_on_the_basics_and_goes_on_in_its_own_order(tab):
    learn = tab("learn")
    assert "How could a computer know" in learn.text and "Back" not in learn.buttons
    assert learn.press("Next").address["lesson"] == "1"
    assert learn.press("Next lesson").address["lesson"] == "13"
    assert learn.press("Back").address["lesson"] == "1"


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

    press(page, "Next lesson")
    expect(page.get_by_role("combobox", name="Lesson")).to_be_in_viewport()
    assert page.locator(".katex").count() and not page.locator(".katex-error").count()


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
