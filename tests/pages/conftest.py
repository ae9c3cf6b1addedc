"""Pages are tested in two ways: quickly in a `tab`, which needs no browser, and in Chromium against a `server`."""

import shutil
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from streamlit import config
from streamlit.components.v2.component_manager import BidiComponentManager

from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.engine.tuning.background import studies_at
from wordlab.pages.shell import visitor

from ..browser import PATIENCE, Server
from .tab import Tab

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture
def tab(monkeypatch):
    """`tab("words", run=[a.id, b.id], word="ice")` opens that address. `workspace=` opens it as someone in a class."""
    # Or each tab would search all installed packages for components, which takes longer than most pages.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
    studies_at.cache_clear()  # it may hold another test's home
    config.set_option("client.showErrorDetails", "full")

    def open_tab(name, /, workspace=None, **query):
        someone = workspace or Workspace()
        return Tab(name, query, lambda: monkeypatch.setattr(visitor, "workspace_for", lambda _: someone))

    yield open_tab
    for run in runtime.runs()[0]:
        runtime.end(run)


def assert_no_fault(log):
    assert "Traceback" not in log, log


@pytest.fixture
def cold_server(home):
    """One of the test's own, which nobody has visited."""
    with Server(home) as started:
        yield started
        assert_no_fault(started.log.read_text())


@pytest.fixture(scope="session")
def _shared(tmp_path_factory):
    with ExitStack() as stack:
        yield SimpleNamespace(home=tmp_path_factory.mktemp("server"), stack=stack, server=None)


@pytest.fixture
def server(_shared, home, monkeypatch):
    """One for all tests. Its home becomes the test's, and starts with no runs or studies."""
    monkeypatch.setenv("WORDLAB_HOME", str(_shared.home))
    _shared.server = _shared.server or _shared.stack.enter_context(Server(_shared.home))
    logged = len(_shared.server.log.read_text())
    yield _shared.server
    log, studies = _shared.server.log.read_text()[logged:], list(_shared.home.glob("stud*"))
    is_busy = any(run.status in ACTIVE for run in runtime.runs()[0])
    if studies or is_busy or _shared.server.process.poll() is not None:  # only a new server would forget these
        _shared.stack.close()
        _shared.server = None
    for path in (_shared.home / "runs", _shared.home / "bin", _shared.home / "pins", *studies):
        if path.is_file():
            path.unlink()
        else:
            shutil.rmtree(path, ignore_errors=True)
    assert_no_fault(log)
