"""Work that the app starts with its server: first what the first picture needs, and then what other pages do."""

import subprocess
import sys
import threading
from functools import cache, partial

import numpy as np

from ..analysis.umap_client import projector
from ..corpus.corpus import load_corpus
from ..measures.battery import battery
from ..models import make_model
from ..models.vectors import Vectors
from ..native import cores, is_cached
from ..workbench.canvas import canvas
from ..workbench.results import preview
from ..workbench.size import preview_size
from .runtime import runtime
from .task import Task


@cache
def warm_up(name: str, models: tuple[str, ...]) -> Task:
    """A visitor who asks for the same previews meanwhile shares them. Any error meets them on the page."""

    def work(task: Task) -> None:
        try:
            _prepare(task, name, models)
        finally:
            later = threading.Timer(4, projector.warm_up)  # the browser needs the cores for the first picture
            later.daemon = True
            later.start()

    runtime.serve_pages()
    return runtime.task(work)


def _prepare(task: Task, name: str, models: tuple[str, ...]) -> None:
    """In an order that leaves the fused step, which another process may be compiling, until last."""
    helper, corpus, size = _compile_beside(), load_corpus(name), preview_size(runtime.machine)
    task.progress = 0.2
    test = canvas(task, corpus, size).test
    task.progress = 0.45
    battery(test).measure(Vectors(*np.ones((2, 2, 1), np.float32)))
    task.progress = 0.8
    if helper:
        helper.wait()
    previews = [runtime.task(partial(preview, corpus=corpus, model=make_model(each), size=size)) for each in models]
    for each in previews:
        each.wait()


def _compile_beside() -> subprocess.Popen[bytes] | None:
    if cores() < 2 or is_cached("step._steps"):
        return None
    command = [sys.executable, "-m", "wordlab.engine.training.fused.precompile"]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
