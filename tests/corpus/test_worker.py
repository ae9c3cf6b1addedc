"""Documents are parsed in another process, which is stopped if they cost more than their size warrants."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from wordlab.engine.errors import WordlabError
from wordlab.engine.reading import worker

from ..browser import ROOT
from .files import LINES, WANTED, read, word, zipped

SLOW = "1\n00:00:01,000 --> 00:00:02,000\nhello" + "\n" * 60_000 + "there"
HUNGRY = "<html>" + "".join(f"<p><b id={n}>ab cd</p>" for n in range(3200))


def workers():
    return [child for child in psutil.Process().children() if worker.__name__ in child.cmdline()]


@pytest.mark.parametrize(
    ("name", "text", "seconds", "limit"),
    [("a.srt", SLOW, 0.3, "seconds"), ("a.html", HUNGRY, 60, "MB")],
    ids=["time", "memory"],
)
def test_a_costly_file_is_stopped_and_the_next_is_read(name, text, seconds, limit, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(WordlabError, match=f"{name} takes over .* {limit}.*plain text"):
        patch.setattr(worker, "FREE_SECONDS", seconds)
        read(text, name)
    assert not workers()
    assert read(word(LINES), "a.docx") == WANTED


def test_one_worker_reads_many_files_and_one_that_has_died_is_replaced():
    read("<html>first", "a.html")
    [first] = workers()
    assert len(read(zipped({f"{n}.html": f"<p>page {n}" for n in range(50)}))) == 50
    assert workers() == [first]
    first.kill()
    worker._idle[os.getpid()].child.wait()
    assert read("<html>second", "a.html") == [["second"]]


def test_visitors_who_read_at_once_get_their_own_words():
    with ThreadPoolExecutor(3) as threads:
        found = list(threads.map(lambda n: read(f"<html>page {n}", "a.html"), range(9)))
    assert found == [[["page", str(n)]] for n in range(9)]
    assert len(workers()) == 1


def test_a_script_needs_no_main_guard_and_its_folder_cannot_replace_a_library(tmp_path):
    (tmp_path / "a.docx").write_bytes(word(LINES))
    (tmp_path / "lxml.py").write_text("raise SystemExit")
    script = tmp_path / "scripts" / "count.py"
    script.parent.mkdir()
    script.write_text(
        f"import multiprocessing, sys; sys.path.insert(0, {str(ROOT)!r}); multiprocessing.set_start_method('spawn')\n"
        "from wordlab import engine\nprint(engine.load_corpus('a.docx', min_count=1).documents)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert (done.stdout, done.stderr) == ("3\n", "")
