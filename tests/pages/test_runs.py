"""The Runs page."""

from playwright.sync_api import expect

from engine.service.runtime import runtime

from ..browser import go, points, press, settle, table, text, visit
from ..conftest import DATA


def test_an_upload_is_read_trained_and_managed(server, page):
    visit(page, f"{server.url}/corpus?corpus=upload&min_count=1")
    page.locator("input[type=file]").set_input_files(
        [DATA / "cases" / "windows-1252.txt", DATA / "cases" / "hard-wrapped.txt"]
    )
    expect(page.get_by_text("Read 2 files as utf-8, cp1252")).to_be_visible()
    settle(page)
    assert "176" in text(page) and points(page, "zipf") and "GloVe about" in text(page)
    press(page, "Use on the Train page")
    press(page, "Train")
    expect(page.get_by_text("Train longer")).to_be_visible()

    go(page, "Runs")
    page.get_by_label("Name", exact=True).fill("Monday")
    press(page, "Rename")
    assert table(page, "runs")[0][0].startswith("Monday")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text().startswith("59 16\n")
    page.locator("input[type=file]").set_input_files(download.value.path())
    press(page, "Import")
    assert len(table(page, "runs")) == 3
    press(page, "Delete…")
    assert len(runtime.runs()[0]) == 3
    press(page, "Delete it")
    assert len(table(page, "runs")) == 2
    press(page, "Clone settings")
    press(page, "Train")
    newest, original, _ = runtime.runs()[0]
    assert (newest.model.name, newest.manifest.options, newest.manifest.fingerprint) == (
        "wordrank",
        original.manifest.options,
        original.manifest.fingerprint,
    )
