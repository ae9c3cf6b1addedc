"""A class in Chromium."""

from urllib.parse import quote

from playwright.sync_api import expect

from engine.service.runtime import runtime
from pages.shell.routes import PAGES

from ..browser import Server, go, new_page, press, settle, table, text, visit
from ..conftest import DATA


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
