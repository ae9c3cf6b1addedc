"""Work that the app starts with its server: first what the first picture needs, and then what other pages do."""

from functools import cache

from ..analysis.umap_client import projector
from ..corpus.corpus import load_corpus
from ..models import make_model
from ..native import at_once
from ..workbench.results import preview
from ..workbench.size import preview_size
from .runtime import runtime
from .task import Task


@cache
def warm_up(name: str, models: tuple[str, ...]) -> Task:
    """A visitor who asks for the same previews meanwhile shares them. Any error meets them on the page."""

    def work(task: Task) -> None:
        try:
            corpus, size = load_corpus(name), preview_size(runtime.machine)
            at_once(*(lambda model=model: preview(task, corpus, make_model(model), size) for model in models))
        finally:
            projector.warm_up()

    runtime.serve_pages()
    return runtime.task(work)
