"""The sampled solver on the CPU, by the fused step.

Threads never share a row. Each round splits the vocabulary into as many parts as there are threads, afresh
and evenly by frequency. In turn s, thread t takes the words of part t against the contexts, and rivals, of part
t + s. Letting threads race on all rows, as word2vec does, was slower on two cores than using one, as every row
kept crossing between their caches. It also means that a seed and a thread count repeat to the bit.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Array
from ...corpus.counts import Counts
from ...models.gradient import GradientModel
from ...models.vectors import Vectors
from ...native import in_threads, kernel
from ...native.lanes import WIDTH, padded
from ..parameters import aligned
from ..sampled import SampledSolver
from ..sampling import Marks, draw_rivals, shuffled_groups
from .slopes import fused
from .step import SHARING, TOTALS, compiled_steps

_SLICE = 6e8  # multiply-adds a thread between two chances to pause: a twentieth of a second or so
_LEAST_PART = 500  # words
_BLOCK = 2**16  # counts turned into targets at once, so that NumPy's temporary arrays stay in the cache


class FusedSolver(SampledSolver):
    def __init__(self, model: GradientModel, counts: Counts, weights: Array, start: Vectors) -> None:
        super().__init__(model, counts, weights, start)
        twin = fused(model)
        assert twin, "place() picks the torch step for a model without fused slopes"
        self.slopes = twin.slopes
        self.constants = np.array(twin.constants, np.float32)
        self.scratch_rows = twin.scratch_rows
        self.totals = counts.totals.astype(np.float32) if model.needs_totals else np.empty(0, np.float32)
        self.kernel = compiled_steps()  # here, or each thread would build its own
        self.has_targets = model.targets(np.ones(1, np.float32)) is not None
        self.parts = parts = max(1, min(self.threads, counts.size // max(_LEAST_PART, model.rival_count())))
        # Each block of `parts` neighbouring words gives one to every part, so context c is row c // parts of its
        # part, and one table of rivals serves all parts and rounds.
        block_mass = np.bincount(np.arange(counts.size) // parts, self.mass)
        self.rivals = draw_rivals(block_mass, model.rival_count(), np.random.default_rng([model.seed, 2]))
        block_weights = np.bincount(np.arange(counts.size) // parts, model.rival_weights(counts))
        if counts.size % parts:
            block_weights[-1] *= parts / (counts.size % parts)
        self.importance = self.rivals.importance * block_weights.astype(np.float32)[self.rivals.sets]
        has_row = self.rivals.sets < len(block_mass) - 1  # in a part that lacks the last row
        self.importance_if_short = self.importance * has_row
        self.own_importance = (
            self.rivals.own_importance(parts) if model.needs_own_importance else np.empty(0, np.float32)
        )
        self.part_rows = [aligned(len(block_mass), self.parameters.contexts.shape[1]) for _ in range(parts)]
        self._room: tuple[Array, Array] = np.empty(0), np.empty(0)  # for a round's pairs; kept: fresh pages cost time

    def steps(self, marks: Marks, rates: tuple[float, float], random: np.random.Generator) -> Iterator[float]:
        parts = self.parts
        contexts = self.parameters.contexts
        word = np.arange(self.counts.size)
        part_of = ((word + random.integers(parts, size=len(word))[word // parts]) % parts).astype(np.uint8)
        members = [np.flatnonzero(part_of == part) for part in range(parts)]
        drawn, targets, piles = self.deal(marks, part_of)
        begins = np.cumsum(piles).reshape(piles.shape) - piles

        def groups_of(thread: int, turn: int) -> Array:
            words = members[thread]
            part = (thread + turn) % parts
            pile, nth_group, n_groups = shuffled_groups(piles[words, part], self.group, random)
            size, larger = np.divmod(piles[words, part][pile], n_groups)
            first = begins[words, part][pile] + nth_group * size + np.minimum(nth_group, larger)
            sets = self.rivals.next_sets(len(pile), random, SHARING)
            return np.stack([words[pile], first, size + (nth_group < larger), sets], 1)

        def work(groups: list[Array], turn: int, span: tuple[float, float], thread: int) -> None:
            part = (thread + turn) % parts
            mine = groups[thread][round(span[0] * len(groups[thread])) : round(span[1] * len(groups[thread]))]
            ends = np.interp(span, (0, 1), rates)
            importance = (
                self.importance if len(members[part]) == len(self.part_rows[part]) else self.importance_if_short
            )
            self.step(
                self.part_rows[part],
                members[part],
                mine,
                drawn,
                targets,
                importance,
                np.linspace(ends[0], ends[1], len(mine), dtype=np.float32),
            )

        def take_out(part: int) -> None:
            np.take(contexts, members[part], 0, self.part_rows[part][: len(members[part])], mode="clip")
            self.part_rows[part][len(members[part]) :] = 0

        def put_back(part: int) -> None:
            contexts[members[part]] = self.part_rows[part][: len(members[part])]

        k = self.rivals.sets.shape[1]
        cost = (self.group + k) * (contexts.shape[1] + 64) + 4 * self.group * k
        cost += 8 * (self.scratch_rows - TOTALS) * self.group * max(k, 1)  # a row is one operation of a typed formula
        in_threads(take_out, parts)
        groups = [[groups_of(thread, turn) for thread in range(parts)] for turn in range(parts)]
        slices = 1 + int(max(map(len, groups[0])) * cost / _SLICE)
        for number in range(slices):
            for turn in range(parts):
                in_threads(partial(work, groups[turn], turn, (number / slices, (number + 1) / slices)), parts)
                yield (number + (turn + 1) / parts) / slices
        in_threads(put_back, parts)

    def deal(self, marks: Marks, part_of: Array) -> tuple[Array, Array, Array]:
        """The drawn pairs' context rows and targets, by word, part and group; and the (words, parts) pile sizes.
        The next deal writes over the first two."""
        counts = self.counts
        firsts = np.concatenate([[0], np.cumsum(marks.counts)])
        if len(self._room[0]) <= firsts[-1]:
            size = firsts[-1] + counts.size  # rounds differ by at most a mark a word
            self._room = np.empty(size, np.int32), np.empty(size if self.has_targets else 0, np.float32)
        drawn, values = (each[: firsts[-1]] for each in self._room)
        piles = np.zeros((counts.size, self.parts), np.int64)
        matrix = (counts.starts, counts.contexts, counts.values, self.weights)
        plan = (marks.gap, marks.offsets, firsts)
        in_threads(partial(_deal, matrix, plan, part_of, self.group, drawn, values, piles), self.parts)

        def to_targets(thread: int) -> None:
            for first in range(thread * _BLOCK, len(values), self.parts * _BLOCK):
                block = values[first : first + _BLOCK]
                block[:] = self.model.targets(block)

        if self.has_targets:
            in_threads(to_targets, self.parts)
        return drawn, values, piles

    def step(
        self,
        contexts: Array,
        members: Array,
        groups: Array,
        drawn: Array,
        targets: Array,
        importance: Array,
        rates: Array,
    ) -> None:
        """`contexts` holds the rows of one part, and `members` says which contexts they are."""
        rows = (self.parameters.words, contexts, self.parameters.lr_scale)
        numbers = np.array([self.scale, self.max_slope, self.decay], np.float32)
        pairs = (groups, drawn, targets, self.own_importance)
        rivals = (self.rivals.sets, importance)
        context_totals = self.totals[members] if self.model.needs_totals else self.totals
        totals = self.totals, context_totals, float(self.totals.sum())
        # A row holds the longest of all that is put there: a formula's table of WIDTH pairs by all the rivals.
        scratch = aligned(self.scratch_rows, WIDTH * importance.shape[1] + padded(self.group) + WIDTH)
        scratch[:TOTALS] = 1  # lanes past the last pair are computed too, and should hold harmless numbers
        self.kernel(self.slopes, self.constants, *rows, *pairs, *rivals, rates, numbers, totals, scratch)


@kernel
def _deal(
    matrix: tuple[Array, Array, Array, Array],
    plan: tuple[float, Array, Array],
    part_of: Array,
    group: int,
    drawn: Array,
    values: Array,
    piles: Array,
    thread: int,
) -> None:
    starts, all_contexts, all_values, all_weights = matrix
    gap, offsets, firsts = plan
    parts = piles.shape[1]
    most = 1
    for word in range(len(piles)):  # NumPy's diff and max would take seconds to compile
        most = max(most, firsts[word + 1] - firsts[word] + 1)
    owners = np.empty(most, np.uint32)
    sorted_out = np.empty((parts, most), np.uint32)
    sizes = np.zeros(parts, np.uint64)
    for word in range(thread, len(piles), parts):
        marks = firsts[word + 1] - firsts[word]
        row = slice(starts[word], starts[word + 1])
        weights = all_weights[row]
        contexts = all_contexts[row]
        counts = all_values[row]
        # Write each pair's index at its first mark, where a later pair may overwrite it. This needs no branch.
        owners[:marks] = 0
        passed = 1 - offsets[word] - 1e-12
        per_weight = 1 / gap
        for pair in range(len(weights) if marks else 0):
            owners[np.uint64(min(np.int64(passed), marks))] = pair
            passed += weights[pair] * per_weight
        owner = np.uint32(0)
        sizes[:] = 0
        for mark in range(marks):
            owner = max(owner, owners[mark])  # a running maximum fills the marks after a heavy pair's first
            part = part_of[np.uint32(contexts[owner])]
            sorted_out[part, sizes[part]] = owner
            sizes[part] += np.uint64(1)
        out = np.uint64(firsts[word])
        for part in range(parts):
            piles[word, part] = sizes[part]
            n_groups = np.uint64(-(-piles[word, part] // group))
            for nth_group in range(n_groups):
                for mark in range(nth_group, sizes[part], n_groups):
                    drawn[out] = np.uint32(contexts[sorted_out[part, mark]]) // np.uint32(parts)
                    if len(values):
                        values[out] = counts[sorted_out[part, mark]]
                    out += np.uint64(1)
