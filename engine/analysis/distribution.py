"""Distributions of true ranks, cut by kind of pair and by word frequency; and each model's own diagnostics."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, largest
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..corpus.split import Share
from ..errors import WordlabError
from ..measures.battery import battery
from ..measures.panel import choose_panel
from ..measures.rank_bounds import rank_bounds
from ..measures.rank_test import RankTest, Words
from ..measures.ranks import Ranks
from ..measures.scored import Scored
from ..memo import memo
from ..models.glove import GloVe
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from ..models.wordrank import WordRank
from ..phrases import phrase
from .snapshot import Snapshot

PAIRS = ("held-out", "seen", "unseen", "training")  # seen and unseen split the held-out pairs
BAND_TITLES = {"frequent": phrase("Frequent"), "middling": phrase("Middling"), "rare": phrase("Rare")}
BANDS = tuple(BAND_TITLES)
_POINTS = 2500  # in a scatter


def band_edges(size: int, skip: int = 0) -> list[int]:
    """Where each band of a vocabulary starts, and the end. Frequency falls as a power, so the edges do too."""
    return [skip, skip + round((size - skip) ** 0.5), skip + round((size - skip) ** 0.75), size]


def bands_of(words: Array, size: int, skip: int = 0) -> Array:
    return np.searchsorted(band_edges(size, skip)[1:3], words, side="right")


def rank_test(corpus: Corpus, training: bool = False) -> RankTest:
    """For held-out pairs, the very test that the live curves use."""
    shared = battery(corpus)
    if shared.is_held_out != training:
        return shared.ranks
    return _rank_test(corpus, Share.TRAINING if training else Share.HELD_OUT)


@memo(4)
def _rank_test(corpus: Corpus, share: Share) -> RankTest:
    return RankTest(corpus, share)


@memo(8_000_000, lambda found: 20_000 + len(found["all"]))
def ranks_of(snapshot: Snapshot, test: Corpus, training: bool = False) -> dict[Words, Ranks]:
    """The snapshot's ranks of the pairs of `test`, which is its own corpus or another count of the same text."""
    return rank_test(test, training).ranks(snapshot.vectors)


def part(ranks: Ranks, pairs: str, band: str | None = None, size: int = 0, skip: int = 0) -> Ranks:
    """One kind of pair, of the words in one band of a vocabulary of `size`, less its `skip` commonest."""
    if pairs in ("seen", "unseen"):
        ranks = ranks.where(ranks.seen == (pairs == "seen"))
    return ranks.where(bands_of(ranks.words, size, skip) == BANDS.index(band)) if band else ranks


def log_places(size: int, most: int) -> Array:
    """Whole numbers from 1 to `size`, about evenly spread on a log axis."""
    return np.unique(np.geomspace(1, size, most).round().astype(int))


def doubling_shares(ranks: Ranks, size: int) -> tuple[Array, Array]:
    """Bins of rank + 1 that double in width (1, 2–3, 4–7, …): their edges, and each one's share of the weight."""
    edges = 2 ** np.arange(size.bit_length() + 1)
    return edges, np.diff(ranks.shares_up_to(edges - 1))


def top_contexts(snapshot: Snapshot, word: str, most: int = 10, skip: int = 0) -> list[tuple[str, float]]:
    """The contexts that the model scores highest, each with its training count, less the `skip` commonest."""
    corpus = snapshot.corpus
    number = np.array([corpus.find(word)])
    counts = corpus.counts.rows(number).dense(len(corpus.words))[0]
    return [
        (corpus.words[c], float(counts[c])) for c in skip + largest(snapshot.vectors.scores(number)[0, skip:], most)
    ]


def real_contexts(test: Corpus, word: str, skip: int = 0, training: bool = False, most: int = 20) -> list[str]:
    """Those that stood near the word in the held-out text, the commonest there first, less the `skip` commonest."""
    number = test.find(word)
    row = (test.counts if training else test.held_out).rows(np.array([number]))
    row = row.only(np.flatnonzero((row.contexts >= skip) & (row.contexts != number)))
    return [test.words[row.contexts[at]] for at in np.argsort(-row.values, kind="stable")[:most]]


def ordering(snapshot: Snapshot, test: Corpus, word: str, skip: int = 0) -> list[str]:
    """The test's contexts, less the `skip` commonest, as the model orders them. A context's index is its rank."""
    scores = snapshot.vectors.scores(np.array([test.find(word)]))[0, skip : len(test.words)]
    return [test.words[skip + at] for at in np.argsort(-scores, kind="stable")]


def top_counts(corpus: Corpus, word: str, most: int = 10, skip: int = 0) -> list[tuple[str, float]]:
    row = corpus.counts.rows(np.array([corpus.find(word)]))
    row = row.only(np.flatnonzero(row.contexts >= skip))
    return [(corpus.words[row.contexts[at]], float(row.values[at])) for at in largest(row.values, most)]


def _scored(corpus: Corpus, model: GradientModel, vectors: Vectors) -> tuple[Scored, Counts, Array]:
    """A panel's scores and training pairs, and each pair's weight in the model's own J."""
    counts = corpus.counts
    panel = choose_panel(corpus.tokens.frequency[: counts.size], 2e6)
    rows = counts.rows(panel.words)
    weights = model.weights(rows.with_own_values())
    return Scored(vectors.scores(panel.words)), rows, weights * rows.per_pair(panel.stands_for)


def _by_weight(weights: Array) -> Array:
    """Places of a sample of pairs, drawn evenly along their weights."""
    ends = np.cumsum(weights)
    return np.unique(np.searchsorted(ends, (np.arange(_POINTS) + 0.5) / _POINTS * ends[-1]))


@dataclass(frozen=True, eq=False)
class Bounds:
    ranks: Array  # a sample of training pairs
    bounds: Array
    places: Array  # rank + 1, in bins
    pulls: Array  # the mean ρ′(ξ) in each bin, as a share of ρ′ at the best bin
    whole_pulls: Array  # the same, times how many rivals each pair is pulling against
    pairs: int


@memo(16)
def bounds_of(snapshot: Snapshot) -> Bounds:
    model = snapshot.run.model
    if not isinstance(model, WordRank):
        raise WordlabError("{model} has no bound on ranks. Choose a WordRank run.", model=model.title)
    scored, rows, weights = _scored(snapshot.corpus, model, snapshot.vectors)
    ranks = scored.ranks(rows)
    bounds = rank_bounds(model.bound, scored, rows)
    bins = np.log2(ranks + 1).astype(int)
    mass = np.bincount(bins, weights)
    slopes = model.transform_slope(np.maximum(model.xi(bounds), 1e-6))
    whole = slopes * _rivals_pulling(model, scored, rows)
    places, pulls, wholes = (
        np.bincount(bins, weights * each)[mass > 0] / mass[mass > 0] for each in (ranks + 1, slopes, whole)
    )
    shown = _by_weight(weights)
    return Bounds(ranks[shown], bounds[shown], places, pulls / pulls[0], wholes / max(wholes[0], 1e-30), rows.n_pairs)


def _rivals_pulling(model: WordRank, scored: Scored, pairs: Counts) -> Array:
    """Σ −ℓ′ over a pair's rivals. The logistic's −ℓ′ is a soft step at a tie, and is taken as a sharp one."""
    return scored.reaching(pairs, scored.at(pairs).astype(np.float64) - (model.bound == "hinge"))[0] - 1


@memo(16)
def fitted_counts(snapshot: Snapshot) -> tuple[Array, Array]:
    """What the model aims at and what it gives, on a log scale, for a sample of training pairs drawn by weight."""
    model = snapshot.run.model
    if not isinstance(model, GradientModel) or not model.predicts_counts:
        raise WordlabError("{model} does not predict counts. Choose a GloVe run.", model=model.title)
    scored, rows, weights = _scored(snapshot.corpus, model, snapshot.vectors)
    shown = _by_weight(weights)
    logs = model.targets if isinstance(model, GloVe) else np.log
    return logs(rows.values[shown]), scored.at(rows)[shown]
