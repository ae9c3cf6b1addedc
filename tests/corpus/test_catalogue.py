import hashlib
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from sample_corpora import generate
from wordlab import engine
from wordlab.engine.corpus.catalogue import SAMPLES, catalogue
from wordlab.engine.corpus.profile import preview
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures import questions

TEXT = b"to be or not\n" * 60_000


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


def test_the_early_and_the_modern_addresses():
    whole, early, modern = (catalogue()[name].source().files for name in ("sotu", "sotu-early", "sotu-modern"))
    assert list(early) == [file for file in whole if int(file[0][:4]) <= 1900]
    assert list(modern) == [file for file in whole if int(file[0][:4]) >= 1946]


def test_the_chinese_preview_has_no_slips():
    lines = generate.text_of("synthetic-chinese.txt").split()
    for tokens in preview(engine.load_corpus("chinese")):
        clause = next(line for line in lines if line.replace("，", "")[:-1] == "".join(tokens)).partition("，")[0]
        sound = [frame.format(word) for words, frames in generate.CHINESE.items() for frame in frames for word in words]
        assert clause in sound


def test_ice_and_steam_have_the_papers_pattern(ice):
    solid, gas, water, fashion = engine.ratios(ice, "ice", "steam", ["solid", "gas", "water", "fashion"])
    assert [r.ratio for r in (solid, gas, water, fashion)] == pytest.approx([8.9, 0.085, 1.36, 0.96], rel=0.2)
    assert water.p_ik > 10 * fashion.p_ik


@pytest.fixture
def served(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404 if self.path == "/gone" else 200)
            self.send_header("Content-Length", "many" if self.path == "/odd" else str(len(TEXT)))
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(TEXT[:1000] if self.path == "/cut" else TEXT)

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


def test_a_download_of_several_files_goes_on_where_it_stopped(served):
    novels = catalogue()["four-novels"]
    entry = replace(novels, url=f"{served[0].url}/", parts=dict.fromkeys(novels.parts, served[0].sha256))
    with pytest.raises(WordlabError, match="checksum"):
        replace(entry, parts=entry.parts | {"红楼梦.txt": "0" * 64}).source()
    assert not entry.at_hand and len(list(entry.path.iterdir())) == 2
    (entry.path / "tmp-left-by-a-killed-download").write_text("no")
    assert entry.source().files == tuple((name, TEXT) for name in sorted(novels.parts)) and entry.at_hand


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


@pytest.mark.parametrize("fault", ["gone", "cut", "odd"])
def test_a_failed_download_does_not_blame_the_checksum(served, fault):
    entry = replace(served[0], url=served[0].url.replace("text", fault))
    with pytest.raises(WordlabError, match="Could not download") as error:
        entry.source()
    assert "checksum" not in str(error.value) and ("404" in str(error.value).partition("(")[2][:4]) == (fault == "gone")
    assert not entry.at_hand


def test_without_gensim_the_standard_sets_are_downloaded_once(served, monkeypatch):
    entry, server = served
    monkeypatch.setattr(questions, "find_spec", lambda _: None)
    monkeypatch.setattr(questions, "STANDARD_URL", f"{entry.url}/")
    monkeypatch.setattr(questions, "STANDARD", {"Google analogies": "questions-words.txt"})
    uncached = questions.standard_questions.__wrapped__
    with pytest.raises(WordlabError, match="checksum"):
        uncached()
    monkeypatch.setitem(questions.STANDARD_SHA256, "questions-words.txt", entry.sha256)
    with pytest.raises(WordlabError, match="checksum"):  # a failure is remembered for a while
        uncached()
    questions._failed.clear()
    assert uncached()["Google analogies"].words[0] == ("to", "be", "or", "not")
    server.shutdown()
    server.server_close()
    assert questions._standard_file("questions-words.txt").read_bytes() == TEXT


def test_the_standard_sets_checksums_are_those_of_gensims_files():
    folder = Path(pytest.importorskip("gensim").__file__).parent / "test" / "test_data"
    found = {file: hashlib.sha256((folder / file).read_bytes()).hexdigest() for file in questions.STANDARD.values()}
    assert found == questions.STANDARD_SHA256
