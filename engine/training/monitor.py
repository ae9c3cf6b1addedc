"""What is measured after every epoch: the measures that all models share, then the model's own loss and fit."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..measures.battery import battery
from ..measures.fit import Fit
from ..measures.panel import choose_panel, thin
from ..measures.rank_bounds import rank_bounds
from ..measures.scored import Scored
from ..models.base import Model
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from ..models.wordrank import WordRank
from ..native import at_once, cores
from .exact import exact_loss
from .twins import mirrored

_SCORES = 2.25e6  # so the loss is exact up to 1,500 words
_PAIRS = 25_000  # of a larger vocabulary's panel: the choice of words is by then the larger error
_COMPARISONS = 10**7
_MOST_THREADS = 8


class Monitor:
    def __init__(self, corpus: Corpus, model: Model, weights: Array | None, test: Corpus | None = None) -> None:
        """`weights` are the model's, one a pair. The shared measures are taken on `test`, or else on `corpus`."""
        counts, self.model = corpus.counts, model
        self.battery = battery(test or corpus)
        # Training on a device leaves the cores idle, and its epochs are too short for one thread to keep up.
        on_device = isinstance(model, GradientModel) and model.device not in (None, "cpu")
        self.threads = min(cores(), _MOST_THREADS) if on_device else 1
        self.panel = panel = choose_panel(corpus.tokens.frequency[: counts.size], _SCORES)
        rows = counts.rows(panel.words)
        self.fit = Fit(panel, rows, counts.size)
        if weights is not None and isinstance(model, GradientModel):
            self.pairs = model.pairs(corpus)
            rows, places = self.pairs.rows(panel.words), self.pairs.places(panel.words)
            pair_weights = weights[places] * rows.per_pair(panel.stands_for)
            most = rows.n_pairs if panel.is_exact else _PAIRS
            if model.has_rivals and not mirrored(model):  # each pair then meets every context in torch
                most = min(most, _COMPARISONS // counts.size)
            kept, self.loss_weights = thin(pair_weights, most)
            self.rows, self.places = rows.only(kept), places[kept]
        self._scores = np.empty((len(panel.words), counts.size), np.float32)  # kept: fresh pages cost time

    def basis(self) -> dict[str, Any]:
        return self.battery.basis()

    def measure(self, vectors: Vectors, xis: dict[str, Array] | None = None) -> dict[str, float]:
        """One record of the history. Each table of ξ in `xis` adds J̄ under that name."""
        tasks = (lambda: self.battery.measure(vectors, self.threads), lambda: self._own_measures(vectors, xis))
        shared, own = at_once(*tasks) if self.threads > 1 else [task() for task in tasks]
        return {**shared, **own}

    def _own_measures(self, vectors: Vectors, xis: dict[str, Array] | None) -> dict[str, float]:
        model = self.model
        if not model.has_contexts:
            return {}
        scored = Scored(vectors.scores(self.panel.words, self._scores))
        record = self.fit.measure(scored.scores)
        if isinstance(model, GradientModel):
            with np.errstate(over="ignore", invalid="ignore"):  # the trainer reads a non-finite loss as divergence
                losses = exact_loss(model, scored, self.pairs, self.panel.words, self.rows)
                record["loss"] = float(np.sum(self.loss_weights * losses))
        if xis and isinstance(model, WordRank):
            true_xi = model.xi(rank_bounds(model.bound, scored, self.rows))
            for name, xi in xis.items():
                record[name] = float(np.sum(self.loss_weights * model.tangent(xi[self.places].astype(float), true_xi)))
        return record
