"""GloVe's published solver: shuffled passes over Ω, every pair once, with AdaGrad."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Array
from ...corpus.counts import Counts
from ...models.glove import GloVe
from ...models.gradient import targets_of
from ...models.vectors import Vectors
from ...native import in_threads, kernel
from ...native.lanes import padded
from ..parameters import CONTEXT, DECAYS, WORD
from ..schedule import Epoch
from ..solver import Solver

_SLICE = 2e7  # numbers updated by a thread between two chances to pause


class AdaGradSolver(Solver):
    scales_bias_lr = False  # AdaGrad finds each number's rate by itself

    def __init__(self, model: GloVe, counts: Counts, weights: Array, start: Vectors) -> None:
        super().__init__(model, counts, weights, start)
        self.pair_words = counts.pair_words()
        self.targets = targets_of(model, counts.values)
        self.weights = weights / max(np.float32(1), weights.max())  # word totals as weights run to millions
        width = padded(self.parameters.dim + 2, 8)  # it is stored, so it cannot follow this machine's lanes
        self.state = {"squares": np.ones((2, counts.size, width), np.float32)}

    def run(self, epoch: Epoch) -> Iterator[float]:
        """AdaGrad slows itself down, so the rate stays as set."""
        random = self.random(epoch)
        p = self.parameters
        done = 0
        numbers = np.array([self.model.rate, self.max_slope, self.decay], np.float32)
        self.state = {"squares": self.state["squares"].copy()}  # the last epoch's may still be being saved

        def work(chosen: Array, thread: int) -> None:
            mine = np.array_split(chosen, self.threads)[thread]
            pairs = self.pair_words[mine], self.counts.contexts[mine], self.targets[mine], self.weights[mine]
            adagrad_steps(p.words, p.contexts, p.lr_scale, self.state["squares"], pairs, numbers)

        size = int(_SLICE / p.words.shape[1]) * self.threads
        while done < self.draws:
            order = random.permutation(self.counts.n_pairs)[: self.draws - done]
            for first in range(0, len(order), size):
                in_threads(partial(work, order[first : first + size]), self.threads)
                yield (done + min(first + size, len(order))) / self.draws
            done += len(order)


@kernel(fastmath={"reassoc", "contract", "arcp", "afn"})
def adagrad_steps(
    words: Array,
    contexts: Array,
    lr_scale: Array,
    squares: Array,
    pairs: tuple[Array, Array, Array, Array],
    numbers: Array,
) -> None:
    """Steps on f/2 · error². Each number's step is divided by the root of 1 + its earlier squared steps."""
    rate = numbers[0]
    max_slope = numbers[1]
    decay = numbers[2]
    word, context, target, weight = pairs
    for pair in range(len(word)):
        i = np.uint32(word[pair])
        j = np.uint32(context[pair])
        score = np.float32(0)
        for t in range(squares.shape[2]):
            score += words[i, t] * contexts[j, t]
        slope = max(min(weight[pair] * (score - target[pair]), max_slope), -max_slope) * rate
        shrink = weight[pair] * decay * rate
        for t in range(squares.shape[2]):
            u = words[i, t]
            v = contexts[j, t]
            u_step = slope * v * lr_scale[WORD, t] + shrink * u * lr_scale[DECAYS, t]
            v_step = slope * u * lr_scale[CONTEXT, t] + shrink * v * lr_scale[DECAYS, t]
            words[i, t] = u - u_step / np.sqrt(squares[0, i, t])
            contexts[j, t] = v - v_step / np.sqrt(squares[1, j, t])
            squares[0, i, t] += u_step * u_step
            squares[1, j, t] += v_step * v_step
