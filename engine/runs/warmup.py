"""One-time work that the app starts early, so that the first click on Train need not wait for it."""

import threading
from contextlib import suppress
from functools import cache

from ..corpus.corpus import Corpus, load_corpus
from ..errors import WordlabError
from ..models import make_model
from ..models.gradient import GradientModel
from ..native import is_compiling
from ..training.placement import place
from ..training.solver import Epoch
from ..training.trainer import Trainer


class WarmUp:
    def __init__(self, corpus: str, models: tuple[str, ...]) -> None:
        self._task, self._compiled = "", False
        self.corpus: Corpus | None = None  # held, so that its counts stay in memory
        self._thread = threading.Thread(target=self._main, args=(corpus, models), daemon=True)
        self._thread.start()

    @property
    def doing(self) -> str:
        """Empty once all is ready."""
        if not self._thread.is_alive():
            return ""
        self._compiled |= is_compiling()
        return f"Compiling kernels for {self._task} (first time only)" if self._compiled else f"Preparing {self._task}"

    def _main(self, name: str, models: tuple[str, ...]) -> None:
        with suppress(WordlabError):  # the same error meets the user at Train, where it can be shown
            self._task = "the counts"
            self.corpus = load_corpus(name)
            _ = self.corpus.counts, self.corpus.held_out, self.corpus.training_frequency
            tiny = load_corpus("ice-steam")
            for each in models:
                model = place(make_model(each, draws=1000), tiny)
                self._task = model.title
                assert isinstance(model, GradientModel)
                trainer = Trainer(tiny, model)
                trainer.monitor.basis()
                list(trainer.solver.run(Epoch(1, 0.01, 0.01)))
                trainer.measure()


@cache
def warm_up(corpus: str, models: tuple[str, ...]) -> WarmUp:
    return WarmUp(corpus, models)
