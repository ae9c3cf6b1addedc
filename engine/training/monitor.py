"""What is measured after every epoch, on one panel of words and one table of their scores."""

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..measures.baselines import baseline_ranks
from ..measures.fit import Fit
from ..measures.panel import choose_panel, thin
from ..measures.ranks import Ranks, pair_weights
from ..models.base import Model
from ..models.gradient import GradientModel
from ..models.scored import Scored
from ..models.vectors import Vectors
from ..models.wordrank import WordRank
from ..native.buckets import Buckets
from .solver import Ranked

_SCORES = 2.25e6  # so everything is exact up to 1,500 words
_PAIRS = 25_000  # of a larger vocabulary's panel: the choice of words is by then the larger error


class Monitor:
    def __init__(self, corpus: Corpus, model: Model, weights: Array | None) -> None:
        counts, self.corpus, self.model = corpus.counts, corpus, model
        self.panel = panel = choose_panel(corpus.tokens.frequency[: counts.size], _SCORES)
        rows = counts.rows(panel.words)
        self.fit = Fit(panel, rows, counts.size)
        ranked = corpus.held_out.rows(panel.words) if corpus.options.holdout else None
        self.is_held_out = ranked is not None and ranked.n_pairs > 0
        ranked = ranked if ranked is not None and self.is_held_out else rows
        self.ranked, _, self.rank_weights = self._sample(ranked, pair_weights(panel, ranked))
        if weights is not None:
            places = counts.places(panel.words)
            self.rows, kept, self.loss_weights = self._sample(rows, weights[places] * rows.per_pair(panel.stands_for))
            self.places = places[kept]
        self._scores = np.empty((len(panel.words), counts.size), np.float32)  # kept: fresh pages cost time
        self._buckets = Buckets.room_for(self._scores)

    def _sample(self, rows: Counts, weights: Array) -> tuple[Counts, Array, Array]:
        """Pairs taken at even gaps along their weights, their places in `rows`, and what each stands for."""
        kept, weights = thin(weights, rows.n_pairs if self.panel.is_exact else _PAIRS)
        return Counts(np.searchsorted(kept, rows.starts), rows.contexts[kept], rows.values[kept]), kept, weights

    def basis(self) -> dict[str, object]:
        """What the history's figures rest on, and the baselines beside which they are read."""
        found = baseline_ranks(self.corpus.counts.rows(self.panel.words), self.corpus.training_frequency, self.ranked)
        return {
            "exact": self.panel.is_exact,
            "words": len(self.panel.words),
            "held_out": self.is_held_out,
            "pairs": self.ranked.n_pairs,
            "baselines": {name: Ranks(ranks, self.rank_weights).summary() for name, ranks in found.items()},
        }

    def measure(
        self, vectors: Vectors, xis: dict[str, Array] | None = None, known: Ranked | None = None
    ) -> dict[str, float]:
        """One record of the history. Each table of ξ in `xis` adds J̄ under that name. `known` is the panel's
        scores and ranks, if a device has found them."""
        model = self.model
        if not model.has_contexts:
            return {}
        if known:
            scored = Scored(known.scores)
        else:
            scores = vectors.scores(self.panel.words, self._scores)
            scored = Scored.with_buckets(scores, self._buckets.fill(scores))
        ranks = Ranks(known.ranks if known else scored.ranks(self.ranked), self.rank_weights)
        record = {**ranks.summary(), **self.fit.measure(scored.scores)}
        if isinstance(model, GradientModel):
            with np.errstate(over="ignore", invalid="ignore"):  # the trainer reads a non-finite loss as divergence
                record["loss"] = float(np.sum(self.loss_weights * model.exact_loss(scored, self.rows)))
        if xis and isinstance(model, WordRank):
            true_xi = model.xi(model.rank_bounds(scored, self.rows))
            for name, xi in xis.items():
                record[name] = float(np.sum(self.loss_weights * model.tangent(xi[self.places].astype(float), true_xi)))
        return record
