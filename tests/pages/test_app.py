"""The app in Chromium, against a real server."""

import csv
import io
import re
import signal
from urllib.parse import quote, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import engine
from engine.service.runtime import runtime
from engine.service.workspace import Workspace
from pages.charts.look import COLOURS
from pages.shell.routes import PAGES

from ..browser import PATIENCE, Server, choose, go, new_page, press, settle, table, text, traces, type_in, visit
from ..conftest import DATA, brief, train, wait_until

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture
def server(home):
    with Server(home) as started:
        yield started
        assert "Traceback" not in started.log.read_text()


def points(page, chart):
    return len(traces(page, chart)[0]["x"])


def is_drawn_in_one_pass(page, chart):
    """plotly draws everything again if it has to widen a margin."""
    traces(page, chart)
    fits = "({_fullLayout: l}) => [...'lrtb'].every(side => l._size[side] === l.margin[side])"
    return page.locator(f".st-key-{chart} .js-plotly-plot").evaluate(fits)


def until(page, condition):
    return wait_until(lambda: page.wait_for_timeout(100) or condition(), PATIENCE)


def test_a_first_visit_trains_live_survives_a_refresh_and_fills_all_four_pages(server, page):
    visit(page, server.url)
    press(page, "Train")
    first = until(page, lambda: points(page, "loss-2"))
    until(page, lambda: points(page, "loss-2") > first)
    press(page, "Pause")
    expect(page.locator(".wl-progress").last).to_contain_text("paused")
    page.reload()
    settle(page)
    held = points(page, "loss-2")
    assert held < 22 and "paused" in text(page)
    press(page, "Step")
    until(page, lambda: points(page, "loss-2") == held + 1)
    press(page, "Resume")
    expect(page.get_by_text("Train longer")).to_be_visible()
    settle(page)
    for chart, epochs in (("loss-1", 12), ("loss-2", 21)):
        losses = traces(page, chart)[0]["y"]
        assert len(losses) == epochs + 1 and losses[-1] < losses[0]
    assert [trace["name"] for trace in traces(page, "rank")] == ["GloVe", "WordRank", "By frequency", "By counts"]
    assert all("taxes" in line or "income" in line for line in page.locator(".wl-words").all_inner_texts())

    go(page, "Ranks")
    medians = {row[0]: int(row[1]) for row in table(page, "ranks")}
    assert medians["WordRank"] < medians["By frequency"] and traces(page, "rank-cumulative")[1]["y"][
        -1
    ] == pytest.approx(1)
    assert is_drawn_in_one_pass(page, "rank-cumulative")
    choose(page, "Pairs", "never seen")
    assert int(table(page, "ranks")[1][1].replace(",", "")) > 10 * medians["WordRank"]
    for view, chart in (("Bound", "bound-1"), ("Fit", "fit-1")):
        press(page, view)
        assert points(page, chart) > 1000

    go(page, "Ratios")
    type_in(page, "Probes k", "civil, lasting, oops1")
    civil, lasting = table(page, "ratios")
    assert float(civil[3]) > 10 and float(civil[4]) > 1 > float(lasting[4]) and "“oops1” is not in sotu" in text(page)
    assert page.locator(".wl-passage mark").all_inner_texts()[:2] == ["civil", "war"]

    go(page, "Map")
    expect(page.get_by_text("WordRank: UMAP")).to_be_visible(timeout=600_000)
    settle(page)
    for chart in ("map-1", "map-2"):
        cloud, _, near, found, *_ = traces(page, chart)
        assert len(cloud["x"]) >= 500 and found["words"] == ["tax"] and "taxes" in near["words"]
        assert is_drawn_in_one_pass(page, chart)
        expect(page.locator(f".st-key-{chart} .point").first).to_have_css("fill-opacity", re.compile(r"^0\.45"))
    type_in(page, "Find a word", "taxx")
    assert "Close spellings: tax" in text(page)


@pytest.mark.parametrize("name", ["ranks", "learn"])
def test_a_deep_link_works_on_a_cold_server_and_every_page_has_an_empty_state(server, page, name):
    visit(page, f"{server.url}/{name}")
    assert ("There are no runs yet" in text(page)) == (name == "ranks")
    for each in PAGES if name == "ranks" else ():
        go(page, each.capitalize())
        assert len(text(page)) > 80 and urlsplit(page.url).path.strip("/") in (each, "")


def test_a_link_restores_its_view_on_a_cold_server_or_offers_to_train(ice, home, tmp_path, page):
    run = brief(ice.with_options(window=4), "wordrank", dim=5)
    brief(ice)
    with Server(home) as server:
        visit(page, f"{server.url}/ratios?run={run.id}")
        type_in(page, "Word j", "smoke")
        type_in(page, "Probes k", "cold, water")
        wanted, address = table(page, "ratios"), page.url.removeprefix(server.url)
    with Server(home) as server:
        visit(page, server.url + address)
        assert table(page, "ratios") == wanted and len(wanted[0]) == 5
    with Server(tmp_path / "empty") as server:
        visit(page, server.url + address)
        assert "not been trained here" in text(page)
        press(page, "Train them")
        until(page, lambda: table(page, "ratios") == wanted)


def test_a_selection_crosses_between_maps_and_training_plays(server, page):
    corpus = engine.load_corpus("analogies")
    runs = "&".join(f"run={train(corpus, name).id}" for name in ("glove", "wordrank"))
    visit(page, f"{server.url}/map?{runs}&projection=pca&arrows=man,king,woman&colour=disagreement")
    assert points(page, "map-2")
    expect(page.locator(".st-key-map-2 .annotation")).to_have_count(2)
    box = page.locator(".st-key-map-1 .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] - 5, steps=8)
    page.mouse.up()
    picked = until(page, lambda: traces(page, "map-2")[1]["words"])
    settle(page)
    cloud, chosen, *_ = traces(page, "map-1")
    assert 5 < len(picked) < len(cloud["x"]) and set(picked) == {
        w for w, x in zip(cloud["words"], cloud["x"], strict=True) if x <= max(chosen["x"])
    }

    press(page, "Play training")
    last = traces(page, "film-1")[0]["x"]
    page.locator(".st-key-film-1 .updatemenu-button").click()
    until(page, lambda: traces(page, "film-1")[0]["x"] != last)
    visit(page, f"{server.url}/map?{runs}&projection=pca&dims=3")
    assert traces(page, "map-1")[0]["type"] == "scatter3d"
    cloud = page.locator(".st-key-map-1 .js-plotly-plot").evaluate("chart => chart._fullData[0].marker")
    assert cloud["color"] == COLOURS[0] and cloud["opacity"] < 1  # a faded colour would come out as another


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


def test_compare_words_and_a_second_seed(server, page):
    corpus = engine.load_corpus("analogies")
    runs = "&".join(f"run={train(corpus, name).id}" for name in ("glove", "wordrank", "lsa"))
    visit(page, f"{server.url}/words?{runs}&sum={quote('paris - france + italy')}")
    assert [cell.split()[0] for cell in table(page, "analogy")[0] + table(page, "arithmetic")[0]] == ["queen"] * 3 + [
        "rome"
    ] * 3
    go(page, "Compare")
    assert "too few questions" in table(page, "scoreboard")[0][1] and "no context scores" in text(page)
    press(page, "Against time")
    assert len(traces(page, "rank-time")) == 2
    press(page, "Disagreement")
    press(page, "Train a second seed of GloVe")
    until(
        page,
        lambda: (
            [trace["name"] for trace in traces(page, "overlap")] == ["GloVe against WordRank", "Two seeds of GloVe"]
        ),
    )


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
        "compare?",
        "compare?compare=words",
        "runs?",
        "corpus?corpus=saved",
    ]
    for view in views:
        visit(page, f"{server.url}/{view or '?'}&{'&'.join(f'run={run.id}' for run in runs)}&{words}")
        page.wait_for_timeout(500)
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


def test_ctrl_c_ends_the_server_mid_training_and_keeps_the_run(server, page):
    visit(page, f"{server.url}/?corpus=ice-steam&glove=off&wordrank.draws=10000000000")
    press(page, "Train")
    until(page, lambda: points(page, "loss-1"))
    server.process.send_signal(signal.SIGINT)
    server.process.wait(30)
    assert runtime.runs()[0][0].status in ("stopped", "interrupted")


def enter(page, passphrase):
    page.get_by_label("Class passphrase").fill(passphrase)
    page.get_by_role("button", name="Enter").click()


def test_a_classroom_needs_its_passphrase_and_keeps_students_apart(home, browser):
    with Server(home, "--classroom", "--host", "127.0.0.1", WORDLAB_PASSPHRASE="open sesame") as server:
        ann, bob = new_page(browser), new_page(browser)
        for path in (*PAGES[::-1], "", "_stcore/host-config"):
            assert ann.goto(f"{server.url}/{path}").status == 401
            assert ann.inner_text("body").split() == ["Wordlab", "Class", "passphrase", "Enter"]
        socket = """url => new Promise(done =>
            Object.assign(new WebSocket(url), {onopen: () => done(true), onerror: () => done(false)}))"""
        assert not ann.evaluate(socket, f"ws://127.0.0.1:{server.port}/_stcore/stream")
        ann.goto(f"{server.url}/?corpus=ice-steam&wordrank=off&glove.dim=7")
        enter(ann, "guess")
        expect(ann.get_by_role("alert")).to_contain_text("not the passphrase")
        enter(ann, "open sesame")
        settle(ann)
        assert ann.evaluate(socket, f"ws://127.0.0.1:{server.port}/_stcore/stream")
        press(ann, "Train")
        expect(ann.get_by_text("Train longer")).to_be_visible()
        (run,) = runtime.runs()[0]
        (secret,) = [
            cookie["value"]
            for cookie in ann.context.cookies()
            if cookie["name"] == "wordlab_pass" and cookie["httpOnly"]
        ]
        assert run.model.dim == 7 and secret[:32] not in ann.url
        visit(ann, f"{server.url}/runs")
        assert len(table(ann, "runs")) == 1

        bob.goto(f"{server.url}/runs?open={run.id}")
        enter(bob, "open sesame")
        settle(bob)
        assert "There are none yet" in text(bob)
        visit(bob, f"{server.url}/words?run={run.id}")
        assert not bob.locator("table").count()
        visit(bob, f"{server.url}/corpus?corpus=path&path={quote(str(DATA / 'cases' / 'clean.txt'))}")
        assert "State of the Union" in text(bob) or "presidents" in text(bob)
        go(bob, "Tune")
        assert "shared database" not in text(bob)

        press(ann, "Share with the class")
        go(bob, "Runs")
        assert len(table(bob, "runs")) == 1 and bob.get_by_role("button", name="Delete…").is_disabled()
        for each in (ann, bob):
            each.context.close()
        assert "open sesame" not in server.log.read_text() and "Traceback" not in server.log.read_text()
