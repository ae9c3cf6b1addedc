import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from wordlab.engine.analysis import umap_client, umap_worker
from wordlab.engine.analysis.umap_client import Projector, UmapSettings
from wordlab.engine.arrays import unit_rows
from wordlab.engine.errors import WordlabError

from ..conftest import wait_until

RANDOM = np.random.default_rng(0)
IDLE_WORKER = [sys.executable, "-c", "print('{\"shape\": [0]}', flush=True); input()"]  # says that it is ready


def test_umap_answers_from_its_own_process_and_keeps_planted_clusters():
    projector, group = Projector(), np.arange(120) % 3
    unit = unit_rows(np.eye(8)[group] + RANDOM.normal(size=(120, 8)) * 0.1).astype(np.float32)
    with pytest.raises(WordlabError, match="at least 10 words"):
        projector.ask([unit[:5]], 2, UmapSettings())
    (request,) = projector.ask([unit], 3, UmapSettings())
    wait_until(lambda: request.has_ended, 600)
    distances = np.linalg.norm(request.points[:, None] - request.points, axis=2) + 1e9 * np.eye(120)
    assert request.points.shape == (120, 3) and (group[distances.argmin(1)] == group).all()
    assert projector.ask([unit], 3, UmapSettings()) == [request]
    projector._process.stdin.close()
    assert projector._process.wait(30) == 0


def test_a_stuck_worker_is_ended_with_a_message(monkeypatch):
    monkeypatch.setattr(umap_client, "WORKER", [sys.executable, "-c", "import time; time.sleep(600)"])
    monkeypatch.setattr(umap_client, "PATIENCE", 0.2)
    projector = Projector()
    (request,) = projector.ask([np.eye(12, dtype=np.float32)], 2, UmapSettings())
    wait_until(lambda: request.has_ended)
    assert "no answer" in request.error and "PCA" in request.error and projector._process.poll() is not None


def test_only_a_public_demo_ends_its_idle_worker_to_make_room(monkeypatch):
    monkeypatch.setattr(umap_client, "WORKER", IDLE_WORKER)
    projector = Projector()
    projector.warm_up().wait()
    projector.make_room()
    assert projector._process.poll() is None
    monkeypatch.setattr(umap_client.runtime, "demo", object())
    projector.make_room()
    assert projector._process.poll() is not None and not projector.is_ready


def test_the_worker_imports_everything_before_it_reads_its_input():
    """On Windows, an import hangs beside a read. Here the first read reports what is loaded."""
    script = f"""
import os, runpy, sys, types
def readline():
    print("umap" in sys.modules, "scipy.sparse" in sys.modules, file=sys.stderr, flush=True)
    os._exit(0)
sys.stdin = types.SimpleNamespace(buffer=types.SimpleNamespace(readline=readline))
runpy.run_path({umap_worker.__file__!r}, run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.split()[-2:] == ["True", "True"]


def test_on_windows_the_workers_priority_rises_once_someone_waits(monkeypatch):
    given = []
    monkeypatch.setattr(umap_client, "WORKER", IDLE_WORKER)
    monkeypatch.setattr(umap_client, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(psutil.Process, "nice", lambda _, value: given.append(value))
    for name in ("NORMAL_PRIORITY_CLASS", "BELOW_NORMAL_PRIORITY_CLASS"):
        monkeypatch.setattr(psutil, name, name, raising=False)
    projector = Projector()
    projector.warm_up().wait()
    projector.ask([np.eye(12, dtype=np.float32)], 2, UmapSettings())
    assert given[:2] == ["BELOW_NORMAL_PRIORITY_CLASS", "NORMAL_PRIORITY_CLASS"]
