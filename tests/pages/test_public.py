"""The public demo."""

import re
import signal
import socket
import sys
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.reading.source import Source
from wordlab.engine.service.classroom.quotas import Quotas
from wordlab.engine.service.public import demo as demos
from wordlab.engine.service.public.demo import PRESENT, Demo, Full
from wordlab.engine.service.public.limits import LONGEST_PASTE, PublicLimits
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.visitors import workspace_for
from wordlab.engine.storage.pins import Pin

from ..browser import PATIENCE, Server, go, press, table, text, visit
from ..conftest import brief

SHORT = make_model("glove", epochs=1, draws=100, device="cpu")


@pytest.fixture
def demo(monkeypatch, home):
    """Opens one with these limits. Its clock is its `now`."""

    def open_demo(**limits):
        opened = Demo(Quotas(), PublicLimits(**{"total_memory_mb": 10**6, **limits}), runtime, lambda: opened.now)
        opened.now = 0
        monkeypatch.setattr(runtime, "demo", opened)
        return opened

    return open_demo


def test_a_full_demo_says_so_and_keeps_those_who_have_a_place(demo):
    opened = demo(visitors=2)
    for name in ("ann", "bob", "ann"):
        workspace_for(name)
    with pytest.raises(Full, match="the demo is full"):
        workspace_for("cat")
    opened.now += PRESENT
    workspace_for("cat")


def test_total_memory_and_disk_are_capped(demo, ice, monkeypatch):
    opened = demo(total_disk_mb=1, total_memory_mb=1000)
    ann, bob = workspace_for("ann"), workspace_for("bob")
    with pytest.raises(Full, match="no room to save"):
        ann.start(ice, [SHORT.with_values({"dim": 1000, "epochs": 9})])
    for _ in range(2):
        ann.pins.add(Pin("large", rows=[["x" * 600_000]]))
    with pytest.raises(Full, match="no room to save"):
        bob.pins.add(Pin("small", rows=[["x"]]))
    ann.pins.delete_all()
    monkeypatch.setattr(demos, "memory_in_use", lambda: 950e6)
    monkeypatch.setattr(demos.memo, "forget_all", lambda: None)  # other tests are quicker for what is remembered
    opened.clear_up()
    for act in (lambda: workspace_for("cat"), lambda: bob.start(ice, [SHORT])):
        with pytest.raises(Full):
            act()
    monkeypatch.setattr(demos, "memory_in_use", lambda: 500e6)
    opened.clear_up()
    assert runtime.wait(workspace_for("cat").start(ice, [SHORT])[0])


def test_a_visitor_brings_only_a_short_pasted_text(demo, tab, offline):
    demo()
    ann = workspace_for("ann")
    for source in (Source("a.txt", (("a.txt", b"a b"),)), Source.from_text("a" * (LONGEST_PASTE + 1))):
        with pytest.raises(WordlabError, match="This demo takes"):
            ann.admit(source)
    corpus = tab("corpus", workspace=ann, corpus="ice-steam")
    assert "non-zero pairs" in corpus.text and not corpus.app.file_uploader
    assert not re.search("Upload|path|text8", " ".join(corpus.control("Text").options))
    runs = tab("runs", workspace=ann)
    assert not runs.app.file_uploader and not runs.app.text_input
    assert "downloads nothing" in tab("words", workspace=ann, recipe="text8 glove").press("Train them").text
    lesson = tab("learn", workspace=ann, lesson=16)
    assert "this demo does not have" in lesson.text and not [each for each in lesson.buttons if "MiniLM" in each]


class PlainServer(Server):
    """As hosts start it, here with no more file descriptors than macOS gives."""

    def __init__(self, home, **variables):
        launch = 'ulimit -n 256; exec "$0" -m streamlit run app.py --server.headless true --server.port "$4"'
        super().__init__(home, command=("bash", "-c", launch, sys.executable), **variables)

    def reload(self, host):
        """Opens a tab at this name of the server, and closes it once the page is drawn."""
        with socket.create_connection(("127.0.0.1", self.port)) as line:
            address = f"ws://{host}:{self.port}/_stcore/stream"
            with connect(address, sock=line, open_timeout=PATIENCE) as tab:
                request = BackMsg()
                request.rerun_script.page_name = "report"
                tab.send(request.SerializeToString())
                while not ForwardMsg.FromString(tab.recv(PATIENCE)).HasField("script_finished"):
                    pass


def test_a_plain_server_answers_only_to_its_own_names_and_outlasts_quick_reloads(home):
    with PlainServer(home) as server:
        with pytest.raises(InvalidStatus):
            server.reload("demo.example")
        for _ in range(100):
            server.reload("localhost")
        assert "Traceback" not in server.log.read_text()
        server.process.send_signal(signal.SIGINT)
        server.process.wait(PATIENCE)


def test_visitors_see_nothing_of_each_others_or_the_owners(home, page, other_page, ice):
    owners = brief(ice)
    with PlainServer(home, WORDLAB_PUBLIC="1") as server:
        ann, bob = page, other_page
        visit(ann, f"{server.url}/?corpus=ice-steam&wordrank=off")
        press(ann, "Train in full")
        expect(ann.get_by_text("Train longer")).to_be_visible()
        press(ann, "Pin")
        link = ann.url
        press(ann, "Demo")
        expect(ann.get_by_test_id("stPopoverBody")).to_contain_text("deleted 60 min after")
        visit(ann, f"{server.url}/runs")
        assert len(table(ann, "runs")) == 1 and "Share" not in text(ann) and str(home) not in text(ann)
        go(ann, "Report")
        assert "Only you can see them" in text(ann)

        visit(bob, link)
        assert not bob.get_by_text("Train longer").count() and not bob.get_by_text("Tune").count()
        visit(bob, f"{server.url}/runs?open={owners.id}")
        assert "There are none yet" in text(bob)
        go(bob, "Report")
        assert "Only you can see them" not in text(bob)

        door = HTTPConnection("127.0.0.1", server.port)
        door.request("PUT", "/_stcore/upload_file/a/b", b"text")
        assert door.getresponse().read() == b"This demo takes no files."
        server.reload("demo.example")
        server.process.terminate()
        server.process.wait(60)
        assert "Traceback" not in server.log.read_text()
    assert [run.id for run in runtime.runs()[0]] == [owners.id] and not (home / "public").exists()
