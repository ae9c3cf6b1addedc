import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["WORDLAB_WARM_UP"] = "off"  # it would cost each server ten seconds or more

import pytest
from hypothesis import HealthCheck, settings

from wordlab import engine
from wordlab.engine.cli import main
from wordlab.engine.corpus.cache import cached
from wordlab.engine.corpus.tokenise import Tokens
from wordlab.engine.service.queue import FairQueue, Ticket
from wordlab.engine.service.runtime import runtime
from wordlab.engine.training.loop import Trainer
from wordlab.engine.training.placement import place
from wordlab.engine.training.solvers import make_solver, weighted_pairs
from wordlab.engine.transformer import hub

from . import browser as browsing

DATA = Path(__file__).parent / "data"
WORDLAB = [sys.executable, "-m", "wordlab"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name: gzip and zip stamp theirs with the time, and all workers' names must agree."""
    return argname if isinstance(val, bytes) else None


def need(present, what):
    """A missing program skips a test on a laptop, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLAB_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("WORDLAB_STORAGE", raising=False)
    yield tmp_path / "home"
    shutil.rmtree(tmp_path / "home", ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
def _long_texts_are_read_once():
    """Every test has an empty home, and so an empty cache. The key holds the text's digest and how it is read."""
    kept = {}

    def cached_for_all(key, make, *rest):
        value = cached(key, lambda: kept.get(key) or make(), *rest)
        if isinstance(value, Tokens) and len(value.ids) > 300_000:
            kept[key] = value
        return value

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wordlab.engine.corpus.corpus.cached", cached_for_all)
        yield


@pytest.fixture
def ice():
    return engine.load_corpus("ice-steam")


@pytest.fixture
def tiny():
    """Eleven words, with counts both above and below the caps that the tests set."""
    text = "the cat sat on the mat\nthe dog sat on the log\nthe cat saw the dog and the dog saw a bird\n" * 3
    return engine.load_corpus(text=text, min_count=1, window=3, holdout=0)


@pytest.fixture(scope="session")
def minilm():
    """The real model's folder, downloaded if need be."""
    try:
        return hub.download(hub.MINILM)
    except engine.WordlabError as error:
        need(False, f"MiniLM ({error})")


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """No transformer is on disk, and none can be downloaded."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


def train(corpus, model="glove", **settings):
    return engine.train(corpus, model, progress=False, **settings)


def brief(corpus, model="glove", **settings):
    return train(corpus, model, **{"epochs": 4, "draws": 50_000, "device": "cpu", **settings})


def same_bits(first, second):
    one, other = first.vectors().pack(), second.vectors().pack()
    return one.keys() == other.keys() and all(one[name].tobytes() == other[name].tobytes() for name in one)


def fit(corpus, model, on_epoch=lambda _: None, measured=True):
    """The bare epoch loop's last checkpoint, with no queue or cache. Raises Diverged."""
    return Trainer(corpus, place(model, corpus), on_epoch=on_epoch, measured=measured).run()


def solver_for(corpus, placed):
    return make_solver(placed, *weighted_pairs(placed, corpus))


@pytest.fixture
def busy(monkeypatch):
    """The queue has one slot, which is taken until this is called."""
    queue = FairQueue(1)
    monkeypatch.setattr(runtime, "machine", replace(runtime.machine, queue=queue))
    ticket = queue.join(Ticket("someone"))
    yield lambda: queue.leave(ticket)
    queue.leave(ticket)
    for run in runtime.runs()[0]:
        runtime.end(run)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process. Gives its JSON or its text; or, if it was meant to fail, its message."""

    def run(*arguments, status=0):
        capsys.readouterr()
        try:
            ended = main([str(each) for each in arguments])
        except SystemExit as exit:
            ended = exit.code
        out, err = capsys.readouterr()
        assert ended == status, err
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def in_process(*arguments, **options):
    done = subprocess.run([*WORDLAB, *map(str, arguments), "--json"], capture_output=True, cwd=browsing.ROOT, **options)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found


@pytest.fixture(scope="session")
def browser():
    need(browsing.FOR_TESTS, "Chromium")
    with browsing.chromium(*browsing.THRIFTY, program=browsing.FOR_TESTS) as started:
        yield started


@pytest.fixture(scope="session")
def _pages(browser):
    """Two visitors' tabs serve all tests, since a new one takes seconds longer to load the app."""
    return [browsing.new_page(browser) for _ in range(2)]


def _lend(page):
    yield page
    page.goto("about:blank")
    page.context.clear_cookies()


@pytest.fixture
def page(_pages):
    yield from _lend(_pages[0])


@pytest.fixture
def other_page(_pages):
    yield from _lend(_pages[1])
