"""Work that the app starts with its server: first what the first picture needs, and then what other pages do."""

import subprocess
import sys
import threading
from functools import cache

import numpy as np

from ..analysis.umap_client import projector
from ..corpus.corpus import load_corpus
from ..measures.battery import battery
from ..models import make_model
from ..models.vectors import Vectors
from ..native import at_once, cores, is_cached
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
            helper = _compile_beside()
            corpus, size = load_corpus(name), preview_size(runtime.machine)
            battery(canvas(task, corpus, size).test).measure(Vectors(*np.ones((2, 2, 1), np.float32)))  # compiles them
            if helper:
                helper.wait()
            at_once(*(lambda model=model: preview(task, corpus, make_model(model), size) for model in models))
        finally:
            later = threading.Timer(4, projector.warm_up)  # the browser needs the cores for the first picture
            later.daemon = True
            later.start()

    runtime.serve_pages()
    return runtime.task(work)


def _compile_beside() -> subprocess.Popen[bytes] | None:
    if cores() < 2 or is_cached("step._steps"):
        return None
    command = [sys.executable, "-m", "wordlab.engine.training.fused.precompile"]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
