"""Work that the app starts with its server: first what the first picture needs, and then what other pages do."""

import os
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
from ..service.runtime import runtime
from ..service.task import Task
from ..service.workspace import Workspace
from ..storage.request import Request
from .canvas import canvas_for
from .limits import starting_limits
from .tries import EFFORT


@cache
def warm_up(name: str, models: tuple[str, ...]) -> Task:
    """A visitor who asks for the same try meanwhile shares them. Any error meets them on the page."""

    def work(task: Task) -> None:
        try:
            _prepare(task, name, models)
        finally:
            if not runtime.demo:  # which has little memory, and so starts UMAP only for someone who asks
                later = threading.Timer(4, projector.warm_up)  # the browser needs the cores for the first picture
                later.daemon = True
                later.start()

    runtime.serve_pages()
    return runtime.task(work if os.environ.get("WORDLAB_WARM_UP") != "off" else lambda _: None)


def _prepare(task: Task, name: str, models: tuple[str, ...]) -> None:
    """In an order that leaves the fused step, which another process may be compiling, until last."""
    helper = _compile_beside()
    workspace = Workspace()
    corpus = load_corpus(name)
    corpus = corpus.with_options(**starting_limits(corpus, workspace.is_crowded))
    task.progress = 0.2
    canvas_for(task, corpus)
    task.progress = 0.45
    battery(corpus).measure(Vectors(*np.ones((2, 2, 1), np.float32)))
    task.progress = 0.8
    if helper:
        helper.wait()
    requests = [Request(corpus, make_model(each, preset=EFFORT)) for each in models]
    for each in [runtime.task(partial(workspace.train, request=request)) for request in requests]:
        each.wait()


def _compile_beside() -> subprocess.Popen[bytes] | None:
    if cores() < 2 or is_cached("step._steps"):
        return None
    command = [sys.executable, "-m", "wordlab.engine.training.fused.precompile"]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
