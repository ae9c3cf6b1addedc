"""One-time work that the app starts early, so that the first click on Train need not wait for it."""

import threading
from contextlib import suppress
from functools import cache

from ..analysis.umap_client import projector
from ..corpus.corpus import Corpus, load_corpus
from ..errors import WordlabError
from ..models import make_model
from ..native import is_compiling
from ..training.loop import fit
from .runtime import runtime


class WarmUp:
    def __init__(self, corpus: str, models: tuple[str, ...]) -> None:
        runtime.serve_pages()
        self._task, self._compiled = "the counts", False
        self.corpus: Corpus | None = None  # held, so that its counts stay in memory
        threading.Thread(target=self._main, args=(corpus, models), daemon=True).start()

    @property
    def doing(self) -> str:
        """Empty once all is ready for training."""
        self._compiled |= is_compiling()
        if not (task := self._task):
            return ""
        return f"Compiling kernels for {task} (first time only)" if self._compiled else f"Preparing {task}"

    def _main(self, name: str, models: tuple[str, ...]) -> None:
        with suppress(WordlabError):  # the same error meets the user on the page, where it can be shown
            try:
                self.corpus = load_corpus(name)
                _ = self.corpus.counts, self.corpus.held_out, self.corpus.training_frequency
                for model in (make_model(each, epochs=1, draws=1000) for each in models):
                    self._task = model.title
                    fit(load_corpus("ice-steam"), model)
            finally:
                self._task = ""
                projector.warm_up()


@cache
def warm_up(corpus: str, models: tuple[str, ...]) -> WarmUp:
    return WarmUp(corpus, models)
