"""A class in Chromium."""

import re
import threading
from urllib.parse import quote

from playwright.sync_api import expect

from wordlab.engine.service.runtime import runtime
from wordlab.pages.shell.routes import PAGES

from ..browser import Server, go, press, settle, table, text, visit
from ..conftest import DATA, brief, wait_until
from ..service.test_classroom import SHORT, workspace


def enter(page, passphrase, code=""):
    page.get_by_label("Personal code").fill(code)
    page.get_by_label("Class passphrase").fill(passphrase)
    page.get_by_role("button", name="Enter").click()


def test_a_classroom_needs_its_passphrase_and_keeps_students_apart(home, page, other_page):
    with Server(home, "--classroom", "--host", "127.0.0.1", WORDLAB_PASSPHRASE="open sesame") as server:
        ann, bob = page, other_page
        for path in (*PAGES[::-1], "", "_stcore/host-config"):
            assert ann.goto(f"{server.url}/{path}").status == 401
            assert ann.get_by_label("Class passphrase").is_visible() and not ann.locator("script").count()
        assert ann.goto(f"{server.url}/_stcore/health").status == 200
        socket = """url => new Promise(done =>
            Object.assign(new WebSocket(url), {onopen: () => done(true), onerror: () => done(false)}))"""
        assert not ann.evaluate(socket, f"ws://127.0.0.1:{server.port}/_stcore/stream")
        ann.goto(f"{server.url}/?corpus=ice-steam&wordrank=off&glove.dim=7")
        enter(ann, "guess")
        expect(ann.get_by_role("alert")).to_contain_text("not the passphrase")
        enter(ann, "open sesame")
        settle(ann)
        assert ann.evaluate(socket, f"ws://127.0.0.1:{server.port}/_stcore/stream")
        press(ann, "Train in full")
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
        assert "There are none yet" in text(bob) and not bob.get_by_text("QR code").count()
        visit(bob, f"{server.url}/words?corpus=ice-steam&run={run.id}")
        assert not bob.locator("table").count()
        visit(bob, f"{server.url}/corpus?corpus=path&path={quote(str(DATA / 'cases' / 'clean.txt'))}")
        assert bob.get_by_role("combobox", name="Text").first.input_value() == "State of the Union"
        assert "clean.txt" not in text(bob)
        go(bob, "Tune")
        assert "shared database" not in text(bob)

        press(ann, "Share with the class")
        assert not bob.get_by_test_id("stTopNavLink").filter(has_text="Room").count()
        go(bob, "Runs")
        assert len(table(bob, "runs")) == 1 and bob.get_by_role("button", name="Delete…").is_disabled()
        assert "open sesame" not in server.log.read_text() and "Traceback" not in server.log.read_text()


def test_the_teacher_deletes_only_what_she_sees_and_only_her_own_part_of_it(home, page, other_page, ice):
    phrases = {"WORDLAB_PASSPHRASE": "open sesame", "WORDLAB_TEACHER_PASSPHRASE": "chalk"}
    hers = brief(ice, dim=3)
    with Server(home, "--classroom", "--host", "127.0.0.1", **phrases) as server:
        teacher, ann, settings = page, other_page, "corpus=ice-steam&wordrank=off"
        for visitor, phrase, path in ((teacher, "chalk", "runs"), (ann, "open sesame", f"?{settings}")):
            visitor.goto(f"{server.url}/{path}")
            enter(visitor, phrase)
            settle(visitor)
        press(ann, "Train in full")
        expect(ann.get_by_text("Train longer")).to_be_visible()
        press(ann, "Pin")
        code = re.search(r"Your personal code is ([-\w]+)", text(ann))[1]
        assert code not in ann.url
        ann.context.clear_cookies()
        ann.goto(f"{server.url}/report")
        enter(ann, "open sesame", code[::-1])
        expect(ann.get_by_role("alert")).to_contain_text("not a personal code")
        enter(ann, "open sesame", code)
        settle(ann)
        assert "Only you can see them" in text(ann) and code not in ann.url + text(ann)
        go(ann, "Runs")
        press(ann, "Share with the class")
        press(teacher, "Delete…")
        press(teacher, "Delete it")
        (anns,) = runtime.runs()[0]
        assert anns.id != hers.id

        visit(teacher, f"{server.url}/?{settings}")
        press(teacher, "Train in full")
        go(teacher, "Runs")
        assert "joint with 1 student" in text(teacher)
        press(teacher, "QR code")
        assert teacher.get_by_role("dialog").locator("code").inner_text() == teacher.url
        assert teacher.get_by_role("dialog").locator("img").evaluate("image => image.naturalWidth") > 200
        teacher.keyboard.press("Escape")
        press(teacher, "Delete…")
        assert "stays with 1 student" in teacher.get_by_role("dialog").inner_text()
        press(teacher, "Delete it")
        assert [run.id for run in runtime.runs()[0]] == [anns.id]

        press(teacher, "Remove for everyone…")
        assert "taken from 1 student" in teacher.get_by_role("dialog").inner_text()
        newer = brief(ice, dim=4)
        press(teacher, "Remove it for everyone")
        assert [run.id for run in runtime.runs()[0]] == [newer.id]
        for visitor, has_pins in ((ann, True), (teacher, False)):
            go(visitor, "Report")
            assert ("Only you can see them" in text(visitor)) == has_pins
        assert "Traceback" not in server.log.read_text()


def test_the_teacher_sees_and_stops_a_students_private_run(tab, ice, busy):
    ann = workspace("ann")
    (run,) = ann.start(ice, [SHORT])
    ann.rename(run, "my secret")
    room = tab("room", workspace=workspace("teacher"))
    shown = [each.value for each in room.app.text]
    assert shown[-3:] == ["Student ANN", "A run of GloVe", "Number 1 in the queue"]
    assert not re.search("secret|steam", " ".join([room.text, *shown]))
    room.app.button[-1].click()
    room.redraw()
    assert "The teacher stopped this" in wait_until(lambda: run.message)


def test_a_students_controls_do_not_wait_in_the_queue_and_her_stop_says_what_it_did(tab, ice, busy):
    ann = workspace("ann")
    (run,) = ann.start(ice, [SHORT])
    bench = tab("train", workspace=ann, run=run.id, corpus="ice-steam").press("Pause")
    wait_until(lambda: ann.status(run) == "paused")
    bench.redraw().press("Resume")
    workspace("bob").start(ice, [SHORT])
    bench.redraw()
    threading.Timer(1, busy).start()  # without the run, the page shows a try, which needs the slot
    assert "You have left this run" in bench.press("Stop").text
