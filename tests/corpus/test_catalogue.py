import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import engine
from engine.corpus.catalogue import SAMPLES, catalogue
from engine.errors import WordlabError
from sample_corpora import generate

TEXT = b"to be or not to be\n" * 40_000


@pytest.mark.parametrize("name", generate.TEXTS)
def test_samples_are_what_the_generator_writes_and_are_labelled(name):
    assert (SAMPLES / name).read_text(encoding="utf-8") == generate.text_of(name)
    (entry,) = [entry for entry in catalogue().values() if entry.file == name]
    assert "synthetic" in entry.title


@pytest.mark.parametrize("name", [name for name, entry in catalogue().items() if not entry.url])
def test_example_words_are_in_the_vocabulary(name):
    assert {word for words in catalogue()[name].examples.values() for word in words} <= set(
        engine.load_corpus(name).words
    )


def test_ice_and_steam_have_the_papers_pattern(ice):
    solid, gas, water, fashion = engine.ratios(ice, "ice", "steam", ["solid", "gas", "water", "fashion"])
    assert [r.ratio for r in (solid, gas, water, fashion)] == pytest.approx([8.9, 0.085, 1.36, 0.96], rel=0.2)
    assert water.p_ik > 10 * fashion.p_ik


@pytest.fixture
def served(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(TEXT)))
            self.end_headers()
            self.wfile.write(TEXT)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/text"
    yield replace(catalogue()["tiny-shakespeare"], url=url, sha256=hashlib.sha256(TEXT).hexdigest()), server
    server.shutdown()
    server.server_close()


def test_a_download_reports_progress_and_is_kept(served):
    (entry, server), seen = served, []
    assert entry.source(lambda *progress: seen.append(progress)).files[0][1] == TEXT
    assert seen[0][0] < len(TEXT) and seen[-1] == (len(TEXT), len(TEXT))
    server.shutdown()
    server.server_close()
    assert entry.source().files[0][1] == TEXT


def test_a_wrong_checksum_keeps_nothing(served):
    entry = replace(served[0], sha256="0" * 64)
    with pytest.raises(WordlabError, match="checksum"):
        entry.source()
    assert not list(entry.path.parent.iterdir())


def test_offline(served):
    entry, server = served
    server.shutdown()
    server.server_close()
    with pytest.raises(WordlabError, match="need no network"):
        entry.source()
