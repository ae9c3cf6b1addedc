"""What is measured after every epoch, on one panel of words and one table of their scores."""

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..measures.fit import Fit
from ..measures.panel import choose_panel
from ..measures.ranks import Ranks, baselines, pair_weights, rank_pairs
from ..models.base import Model
from ..models.gradient import GradientModel
from ..models.scored import Scored
from ..models.vectors import Vectors
from ..models.wordrank import WordRank

_SCORES = 2.25e6  # so everything is exact up to 1,500 words


class Monitor:
    def __init__(self, corpus: Corpus, model: Model, weights: Array | None) -> None:
        counts, self.corpus, self.model = corpus.counts, corpus, model
        self.panel = choose_panel(corpus.tokens.frequency[: counts.size], _SCORES)
        self.rows, self.places = counts.rows(self.panel.words), counts.places(self.panel.words)
        self.fit = Fit.of(self.rows, counts.size)
        held_out = corpus.options.holdout > 0 and corpus.held_out.rows(self.panel.words).pairs > 0
        self.ranked_counts = corpus.held_out if held_out else counts
        self.ranked = self.ranked_counts.rows(self.panel.words) if held_out else self.rows
        self.rank_weights = pair_weights(self.panel, self.ranked)
        if weights is not None:
            self.loss_weights = weights[self.places] * self.rows.per_pair(self.panel.stands_for)

    def basis(self) -> dict[str, object]:
        """What the history's figures rest on, and the baselines beside which they are read."""
        scorers = baselines(self.corpus.counts, self.corpus.training_frequency)
        return {
            "exact": self.panel.is_exact,
            "words": len(self.panel.words),
            "held_out": self.ranked is not self.rows,
            "pairs": self.ranked.pairs,
            "baselines": {name: rank_pairs(s, self.panel, self.ranked_counts).summary() for name, s in scorers.items()},
        }

    def measure(self, vectors: Vectors, xis: dict[str, Array] | None = None) -> dict[str, float]:
        """One record of the history. Each table of ξ in `xis` adds J̄ under that name."""
        model = self.model
        if not model.has_contexts:
            return {}
        scored = Scored(vectors.scores(self.panel.words))
        record = {**Ranks(scored.ranks(self.ranked), self.rank_weights).summary(), **self.fit.measure(scored.scores)}
        if isinstance(model, GradientModel):
            with np.errstate(over="ignore", invalid="ignore"):  # the trainer reads a non-finite loss as divergence
                record["loss"] = float(np.sum(self.loss_weights * model.exact_loss(scored, self.rows)))
        if xis and isinstance(model, WordRank):
            true_xi = model.xi(model.rank_bounds(scored, self.rows))
            for name, xi in xis.items():
                record[name] = float(np.sum(self.loss_weights * model.tangent(xi[self.places].astype(float), true_xi)))
        return record
