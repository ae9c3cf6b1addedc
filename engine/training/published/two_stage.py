"""WordRank's published solver. It minimises J̄, the bound on J that one tangent of ρ a pair gives:

    J̄ = Σ_Ω r [ρ(ξ) + ρ′(ξ) ((rank̄ + β)/α − ξ)]

Stage 1 holds ξ and takes steps on uniformly drawn triples (w, c, c′). Stage 2 holds the vectors and sets every
ξ to (rank̄ + β)/α, which makes J̄ = J. An epoch is a stretch of stage 1; every `period`-th ends with a stage 2.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Array
from ...corpus.counts import Counts
from ...measures.rank_bounds import rank_bounds
from ...measures.scored import Scored
from ...models.vectors import Vectors
from ...models.wordrank import WordRank
from ...native import in_threads, kernel
from ...native.lanes import WIDTH, load, prefetch, spread, store, total
from ...phrases import phrase
from ..parameters import CONTEXT, DECAYS, WORD
from ..schedule import Epoch
from ..solver import Solver

_SLICE = 2e7  # numbers updated by a thread between two chances to pause
_BLOCK = 2**22  # scores that a thread holds at once in stage 2


class TwoStageSolver(Solver):
    model: WordRank

    def __init__(self, model: WordRank, counts: Counts, weights: Array, start: Vectors) -> None:
        super().__init__(model, counts, weights, start)
        self.pair_words = counts.pair_words()
        self.state = {"xi": np.ones(counts.n_pairs, np.float32)}

    def ends_period(self, epoch: Epoch) -> bool:
        return epoch.is_last or epoch.number % self.model.period == 0

    def run(self, epoch: Epoch) -> Iterator[float]:
        self.doing = phrase("stage 1")
        yield from self.stage_one(epoch)
        if self.ends_period(epoch):
            self.doing = phrase("stage 2")
            yield from self.stage_two()

    def stage_one(self, epoch: Epoch) -> Iterator[float]:
        counts = self.counts
        p = self.parameters
        weights = self.weights
        # η absorbs 1/α, the weights' scale and ρ′'s mean, which moves a hundredfold between objectives and stages.
        pull = weights * self.model.transform_slope(np.maximum(self.state["xi"], np.float32(1e-6)))
        pull *= np.float32(weights.sum(dtype=np.float64) / pull.sum(dtype=np.float64) / weights.max())
        streams = self.random(epoch).spawn(self.threads)
        logistic = self.model.bound == "logistic"

        def work(draws: int, rate: float, thread: int) -> None:
            pair = streams[thread].integers(counts.n_pairs, size=(draws + thread) // self.threads)
            context = counts.contexts[pair]
            rival = streams[thread].integers(counts.size - 1, size=len(pair), dtype=np.int32)
            triples = self.pair_words[pair], context, rival + (rival >= context)
            # No step may carry a margin far past the hinge: ρ′ can differ 10⁴-fold from pair to pair.
            sizes = rate * np.minimum(pull[pair], np.float32(self.max_slope / 8))
            shrinks = np.float32(rate * self.decay) * weights[pair]
            triple_steps(p.words, p.contexts, p.lr_scale, triples, sizes, shrinks, logistic)

        size = int(_SLICE / p.words.shape[1]) * self.threads
        for done in range(0, self.draws, size):
            draws = min(size, self.draws - done)
            in_threads(partial(work, draws, epoch.rate((done + draws / 2) / self.draws)), self.threads)
            yield (done + draws) / self.draws

    def stage_two(self) -> Iterator[float]:
        vectors = self.vectors()
        counts = self.counts
        block = max(1, _BLOCK // counts.size)
        xi = np.empty(counts.n_pairs, np.float32)

        def work(first: int, thread: int) -> None:
            words = np.arange(first + thread * block, min(first + (thread + 1) * block, counts.size))
            if len(words):
                bounds = rank_bounds(self.model.bound, Scored(vectors.scores(words)), counts.rows(words))
                xi[counts.starts[words[0]] : counts.starts[words[-1] + 1]] = self.model.xi(bounds)

        for first in range(0, counts.size, block * self.threads):
            in_threads(partial(work, first), self.threads)
            yield 1.0
        self.state = {"xi": xi}


@kernel
def triple_steps(
    words: Array,
    contexts: Array,
    lr_scale: Array,
    triples: tuple[Array, Array, Array],
    sizes: Array,
    shrinks: Array,
    logistic: bool,
) -> None:
    """One step a triple, with g = size · ℓ′(u·(v − v′)), where size is η r ρ′(ξ)."""
    word, context, rival = triples
    for at in range(len(word)):
        w = word[at]
        c = context[at]
        other = rival[at]
        ahead = min(at + 4, len(word) - 1)
        products = spread(0)
        for t in range(0, words.shape[1], WIDTH):
            prefetch(words, (word[ahead], t))
            prefetch(contexts, (context[ahead], t))
            prefetch(contexts, (rival[ahead], t))
            products += load(words, (w, t)) * (load(contexts, (c, t)) - load(contexts, (other, t)))
        margin = total(products)
        g = -sizes[at] * (1 / (1 + np.exp2(margin)) if logistic else np.float64(margin < 1))
        if g == 0 and shrinks[at] == 0:
            continue
        for t in range(0, words.shape[1], WIDTH):
            u = load(words, (w, t))
            v = load(contexts, (c, t))
            v_other = load(contexts, (other, t))
            keep = 1 - shrinks[at] * load(lr_scale, (DECAYS, t))
            move = g * u * load(lr_scale, (CONTEXT, t))
            store(words, (w, t), u * keep - g * (v - v_other) * load(lr_scale, (WORD, t)))
            store(contexts, (c, t), v * keep - move)
            store(contexts, (other, t), v_other + move)
