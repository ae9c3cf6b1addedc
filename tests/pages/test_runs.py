"""The Runs page."""

from playwright.sync_api import expect

from wordlab import engine
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace

from ..browser import choose, go, points, press, settle, table, text, type_in, until, visit
from ..conftest import DATA, brief


def test_an_upload_is_read_trained_and_managed(server, page):
    visit(page, f"{server.url}/corpus?corpus=upload&min_count=1")
    page.locator("input[type=file]").first.set_input_files(
        [DATA / "cases" / "windows-1252.txt", DATA / "cases" / "hard-wrapped.txt"]
    )
    expect(page.get_by_text("Read 2 files as utf-8, cp1252")).to_be_visible()
    settle(page)
    assert "176" in text(page) and points(page, "zipf") and "GloVe about" in text(page)
    press(page, "Use on the Train page")
    press(page, "Train in full")
    expect(page.get_by_text("Train longer")).to_be_visible()

    go(page, "Runs")
    page.get_by_label("Name", exact=True).fill("Monday")
    press(page, "Rename")
    assert table(page, "runs")[0][0].startswith("Monday")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text().startswith("59 16\n")
    page.locator("input[type=file]").first.set_input_files(download.value.path())
    press(page, "Import")
    assert len(table(page, "other runs")) == 1
    settle(page)
    press(page, "Delete…")
    assert len(runtime.runs()[0]) == 3
    press(page, "Delete it")
    assert len(table(page, "runs")) == 2 and "no text to rank" not in text(page)
    press(page, "Clone settings")
    assert "corpus=upload" in page.url and "min_count=1" in page.url and "glove=off" in page.url


def test_a_row_filter_outlasts_another_file_and_the_upload_a_reload(server, page, tmp_path):
    (tmp_path / "a.csv").write_text("text,kind\n" + "the cat sat on the mat,cat\nthe dog sat on the log,dog\n" * 9)
    (tmp_path / "b.txt").write_text("the bird sat on the log")
    visit(page, f"{server.url}/corpus?corpus=upload&min_count=1")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "a.csv")
    type_in(page, "Only rows where", "kind=cat")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "b.txt")
    expect(page.get_by_text("Read 2 files")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("Using a.csv and 1 more")).to_be_visible()
    expect(page.get_by_text("Kept the 9 of 18 rows")).to_be_visible()


def stored():
    return {run.id for run in runtime.runs()[0]}


def test_a_click_on_a_row_chooses_its_run_though_a_newer_one_has_arrived(server, page, ice):
    clicked, other = brief(ice, dim=3), brief(ice)
    visit(page, f"{server.url}/runs")
    newest = brief(ice, dim=5)
    page.get_by_role("row").filter(has_text="dim 3").click()
    until(page, lambda: clicked.id in page.url)
    settle(page)
    press(page, "Delete…")
    press(page, "Delete it")
    assert stored() == {other.id, newest.id}


def test_each_action_takes_the_run_on_screen_after_a_rename_and_newer_arrivals(server, page, ice):
    chosen = brief(ice, dim=3)
    brief(ice)
    visit(page, f"{server.url}/runs")
    choose(page, "Run", "dim 3")
    page.get_by_label("Name", exact=True).fill("Monday")
    brief(ice)
    press(page, "Rename")
    brief(ice)
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text().startswith(f"{len(ice.words)} 3\n")
    for action, wanted in (("Open", f"run={chosen.id}"), ("Clone settings", "dim=3")):
        brief(ice)
        press(page, action)
        until(page, lambda: wanted in page.url)  # noqa: B023
        go(page, "Runs")
    press(page, "Delete…")
    brief(ice)
    others = stored() - {chosen.id}
    press(page, "Delete it")
    assert stored() == others and "Monday" in text(page)


def test_an_untouched_picker_stays_put_and_a_run_that_has_gone_takes_no_other_with_it(server, page, ice):
    older, shown = brief(ice), brief(ice, dim=3)
    visit(page, f"{server.url}/runs")
    newer = brief(ice, dim=4)
    Workspace().delete(shown)
    press(page, "Delete…")
    assert not page.get_by_role("dialog").count() and stored() == {older.id, newer.id}


def test_resume_restore_and_emptying_take_what_was_shown(server, page, ice):
    first, second, third = (brief(ice) for _ in range(3))
    (stopped,) = Workspace().start(ice, [make_model("glove", epochs=3, draws=1000)], paused=True)
    runtime.end(stopped)
    for run in (first, second):
        Workspace().delete(run)
    visit(page, f"{server.url}/runs")
    later = brief(ice)
    press(page, "Resume")
    until(page, lambda: engine.open_run(stopped.id).status == "finished")
    go(page, "Runs")
    Workspace().delete(third)
    press(page, "Restore")
    assert stored() == {stopped.id, later.id, second.id}
    press(page, "Empty the bin…")
    Workspace().delete(later)
    press(page, "Empty it")
    assert [each.run.id for each in Workspace().deleted()] == [later.id]
