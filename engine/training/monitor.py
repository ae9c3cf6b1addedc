"""What is measured after every epoch, on one panel of words and one table of their scores."""

from functools import partial

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..measures.fit import Fit
from ..measures.panel import choose_panel
from ..measures.ranks import Ranks, baselines, pair_weights, ranks_by
from ..models.base import Model
from ..models.gradient import GradientModel
from ..models.scored import Scored
from ..models.vectors import Vectors
from ..models.wordrank import WordRank
from ..native import at_once, in_threads
from ..native.sorting import sort_rows

_SCORES = 2.25e6  # so everything is exact up to 1,500 words
_PAIRS = 80_000  # of a larger vocabulary's panel: the choice of words is by then the larger error
_BASELINE_BLOCK = 2**18  # scores: so few that each block reuses the last one's memory


class Monitor:
    def __init__(self, corpus: Corpus, model: Model, weights: Array | None) -> None:
        counts, self.corpus, self.model = corpus.counts, corpus, model
        self.panel = panel = choose_panel(corpus.tokens.frequency[: counts.size], _SCORES)
        rows = counts.rows(panel.words)
        self.fit = Fit.of(rows, counts.size)
        ranked = corpus.held_out.rows(panel.words) if corpus.options.holdout else None
        self.is_held_out = ranked is not None and ranked.pairs > 0
        ranked = ranked if ranked is not None and self.is_held_out else rows
        self.ranked, _, self.rank_weights = self._sample(ranked, pair_weights(panel, ranked))
        if weights is not None:
            places = counts.places(panel.words)
            self.rows, kept, self.loss_weights = self._sample(rows, weights[places] * rows.per_pair(panel.stands_for))
            self.places = places[kept]
        self._tables = np.empty((2, len(panel.words), counts.size), np.float32)  # kept: fresh pages cost time

    def _sample(self, rows: Counts, weights: Array) -> tuple[Counts, Array, Array]:
        """Pairs taken at even gaps along their weights, their places in `rows`, and what each stands for."""
        if self.panel.is_exact or rows.pairs <= _PAIRS:
            return rows, np.arange(rows.pairs), weights
        gap = weights.sum() / _PAIRS
        kept = np.flatnonzero(np.diff(np.floor(np.cumsum(np.minimum(1, weights / gap)) + 0.5), prepend=0))
        fewer = Counts(np.searchsorted(kept, rows.starts), rows.contexts[kept], rows.values[kept])
        return fewer, kept, np.maximum(weights[kept], gap)

    def basis(self) -> dict[str, object]:
        """What the history's figures rest on, and the baselines beside which they are read."""
        scorers = baselines(self.corpus.counts, self.corpus.training_frequency)

        def summary(name: str) -> dict[str, float]:
            ranks = ranks_by(scorers[name], self.panel.words, self.ranked, self.corpus.counts.size, _BASELINE_BLOCK)
            return Ranks(ranks, self.rank_weights).summary()

        return {
            "exact": self.panel.is_exact,
            "words": len(self.panel.words),
            "held_out": self.is_held_out,
            "pairs": self.ranked.pairs,
            "baselines": dict(zip(scorers, at_once(*(partial(summary, name) for name in scorers)), strict=True)),
        }

    def measure(
        self, vectors: Vectors, xis: dict[str, Array] | None = None, scored: Scored | None = None
    ) -> dict[str, float]:
        """One record of the history. Each table of ξ in `xis` adds J̄ under that name. `scored` is the panel's
        scores, if they are already known."""
        model = self.model
        if not model.has_contexts:
            return {}
        scored = scored or self._scored(vectors)
        ranks = Ranks(scored.ranks(self.ranked), self.rank_weights)
        record = {**ranks.summary(), **self.fit.measure(scored.scores)}
        if isinstance(model, GradientModel):
            with np.errstate(over="ignore", invalid="ignore"):  # the trainer reads a non-finite loss as divergence
                record["loss"] = float(np.sum(self.loss_weights * model.exact_loss(scored, self.rows)))
        if xis and isinstance(model, WordRank):
            true_xi = model.xi(model.rank_bounds(scored, self.rows))
            for name, xi in xis.items():
                record[name] = float(np.sum(self.loss_weights * model.tangent(xi[self.places].astype(float), true_xi)))
        return record

    def _scored(self, vectors: Vectors) -> Scored:
        (scores, ordered), words, threads = self._tables, self.panel.words, getattr(self.model, "threads", None) or 1

        def fill(share: int) -> None:
            part = slice(share * len(words) // threads, (share + 1) * len(words) // threads)
            sort_rows(vectors.scores(words[part], scores[part]), ordered[part])

        in_threads(fill, threads)
        return Scored.already_sorted(scores, ordered)
