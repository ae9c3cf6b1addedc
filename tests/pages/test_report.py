"""Pins, and the report that they make."""

import json
import shutil
from urllib.parse import quote

import pytest

from wordlab import engine
from wordlab.engine.storage.pins import Cell, Cover, Pins

from ..browser import go, new_page, press, settle, text, until, visit
from ..conftest import DATA, brief

MARKUP = "</script><img/src=x>"


def open_offline(browser, path):
    page, requests = new_page(browser, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function(
        "[...document.querySelectorAll('.chart')].every(chart => chart.querySelector('.trace, canvas'))"
    )
    assert requests == [path.as_uri()] and not page.locator("img").count()
    return page


@pytest.fixture
def runs(server):
    lines = f"{MARKUP} cat dog bird\nfish {MARKUP} tree cat\ndog fish tree bird\n" * 60
    corpus = engine.load_corpus(text=lines, tokenizer="whitespace", holdout=0.2)
    return [brief(corpus, name) for name in ("glove", "wordrank")]


def test_pins_survive_a_reload_and_their_report_opens_offline_with_markup_as_text(
    server, page, browser, runs, tmp_path
):
    query = "&".join(f"run={run.id}" for run in runs)
    visit(page, f"{server.url}/words?{query}&word=cat")
    press(page, "Pin")
    visit(page, f"{server.url}/map?{query}&projection=pca&word={quote(MARKUP)}")
    press(page, "Pin")
    go(page, "Report")
    page.get_by_label("Note").first.press_sequentially("Mine: ")
    until(page, lambda: Pins().read()[0][0].note == "Mine: ")  # with the cursor still in the box
    page.keyboard.type(MARKUP, delay=30)
    until(page, lambda: Pins().read()[0][0].note == f"Mine: {MARKUP}")
    page.reload()
    settle(page)
    page.get_by_label("Note").last.fill("Typed just before the click")
    with page.expect_download() as download:
        press(page, "Download the report")
    report = open_offline(browser, shutil.copy(download.value.path(), tmp_path / "report.html"))
    assert report.locator(".note").all_inner_texts() == [f"Mine: {MARKUP}", "Typed just before the click"]
    assert MARKUP in report.locator("table").inner_text() and MARKUP in report.locator(".chart").text_content()
    cosines, _, nearest, _ = report.locator(".about").all_inner_texts()
    assert "cosine" in cosines and f"Nearest to {MARKUP}, by cosine" in nearest
    assert "wordlab train" in report.inner_text("body") and "seed 0" in report.inner_text("body")
    assert "word=cat" in report.locator("section a").first.get_attribute("href") and report.pdf().startswith(b"%PDF")
    report.context.close()

    press(page, "Remove")
    press(page, "Put back")
    assert "2 so far" in text(page) and page.get_by_label("Note").first.input_value() == f"Mine: {MARKUP}"
    press(page, "Remove")
    press(page, "Discard these…")
    Pins().change(Pins().read()[0][1].id, removed=1e12)
    press(page, "Discard them for good")
    assert [pin.note for pin in Pins().read()[0]] == ["Typed just before the click"]


def test_the_command_writes_a_standard_comparison(cli, browser, ice, tmp_path):
    cli("report", *(brief(ice, name).id for name in ("glove", "wordrank")), "--out", tmp_path / "both.html")
    report = open_offline(browser, tmp_path / "both.html")
    assert report.locator(".chart").count() == 5 and "The verdict" in report.inner_text("body")
    report.context.close()
    imported = engine.import_file(DATA / "format-1" / "imported.wordlab.zip")
    cli("report", imported.id, engine.train(ice, "lsa", progress=False).id, "--out", tmp_path / "odd.html")
    assert "Scores" in (tmp_path / "odd.html").read_text(encoding="utf-8")


def test_stored_pins_and_their_cover_open_and_a_damaged_pin_hides_no_other(home):
    folder = home / "pins" / "local"
    (folder / "cover").mkdir(parents=True)
    first = shutil.copy(DATA / "format-1" / "pin.json", folder / "a.json")
    shutil.copy(DATA / "format-2" / "pin.json", folder / "c.json")
    shutil.copy(DATA / "format-1" / "cover.json", folder / "cover")
    (folder / "b.json").write_text("{")
    pins, (problem,) = Pins().read()
    chart, table = sorted(pins, key=lambda pin: pin.id)
    assert chart.figure == json.loads(first.read_text())["figure"] and chart.sources[0].command and "b.json" in problem
    assert table.rows[1] == ["GloVe", Cell("687", "634–751"), Cell("ice is so solid", marked=(0, 3), struck=(2,))]
    assert table.choices == {"Epoch": "2 of 4"} and Pins().cover() == Cover("Ice", "A student")
