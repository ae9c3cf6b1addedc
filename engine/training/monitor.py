"""What is measured after every epoch: the measures that all models share, then the model's own loss and fit."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..measures.battery import battery
from ..measures.fit import FitMeasure
from ..measures.panel import choose_panel, thin
from ..measures.scored import Scored
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from ..native import at_once, cores
from .exact import exact_loss, tangent_loss
from .lending import pairs_of
from .twins import mirrored

_SCORES = 2.25e6  # so the loss is exact up to 1,500 words
_PAIRS = 25_000  # of a larger vocabulary's panel: the choice of words is by then the larger error
_COMPARISONS = 10**7
_MOST_THREADS = 8


class Monitor:
    """For any model."""

    threads = 1

    def __init__(self, corpus: Corpus) -> None:
        self.battery = battery(corpus)
        size = corpus.counts.size
        self.panel = panel = choose_panel(corpus.tokens.frequency[:size], _SCORES)
        self.fit = FitMeasure(panel, corpus.counts.rows(panel.words), size)
        self._scores = np.empty((len(panel.words), size), np.float32)  # kept: fresh pages cost time

    def basis(self) -> dict[str, Any]:
        return self.battery.basis

    def measure(self, vectors: Vectors, xis: dict[str, Array] | None = None) -> dict[str, float]:
        """One record of the history. Each table of ξ in `xis` adds J̄ under that name."""

        def own() -> dict[str, float]:
            if vectors.context is None:
                return {}
            scored = Scored(vectors.scores(self.panel.words, self._scores))
            return self.fit.measure(scored.scores) | self.losses(scored, xis or {})

        tasks = (lambda: self.battery.measure(vectors, self.threads), own)
        shared, found = at_once(*tasks) if self.threads > 1 else [task() for task in tasks]
        return {**shared, **found}

    def losses(self, scored: Scored, xis: dict[str, Array]) -> dict[str, float]:
        return {}


class LossMonitor(Monitor):
    """For a model that has a loss. `weights` are its own, one a pair."""

    def __init__(self, corpus: Corpus, model: GradientModel, weights: Array) -> None:
        super().__init__(corpus)
        self.model = model
        self.pairs = pairs_of(model, corpus)
        panel = self.panel
        if model.device not in (None, "cpu"):  # the cores are idle, and epochs too short for one thread to keep up
            self.threads = min(cores(), _MOST_THREADS)
        rows = self.pairs.rows(panel.words)
        places = self.pairs.places(panel.words)
        most = rows.n_pairs if panel.is_exact else _PAIRS
        if model.has_rivals and not mirrored(model):  # each pair then meets every context in torch
            most = min(most, _COMPARISONS // self.pairs.size)
        kept, self.loss_weights = thin(weights[places] * rows.per_pair(panel.stands_for), most)
        self.rows = rows.only(kept)
        self.places = places[kept]

    def losses(self, scored: Scored, xis: dict[str, Array]) -> dict[str, float]:
        with np.errstate(over="ignore", invalid="ignore"):  # the trainer reads a non-finite loss as divergence
            by_pair = {"loss": exact_loss(self.model, scored, self.pairs, self.panel.words, self.rows)}
            by_pair |= {name: tangent_loss(self.model, scored, self.rows, xi[self.places]) for name, xi in xis.items()}
            return {name: float(np.sum(self.loss_weights * each)) for name, each in by_pair.items()}
