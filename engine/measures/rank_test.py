"""The one sample of pairs on which every page and function ranks a run, over all words and over content words."""

from typing import Literal

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..corpus.split import Share
from ..models.vectors import Vectors
from ..native import in_threads, kernel
from .baselines import baseline_ranks
from .content import n_common
from .panel import WordSample, panel_by_weight, thin
from .ranks import Ranks, pair_weights

Words = Literal["content", "all"]
WORDS: tuple[Words, ...] = ("content", "all")
# Up to these, every pair is ranked.
EXACT_WORDS = 3000
EXACT_PAIRS = 1_000_000
SAMPLED_WORDS = 800
# With more, the choice of words is the larger error.
_CONTENT_PAIRS_A_WORD = 32
_OTHER_PAIRS_A_WORD = 12
_BLOCK = 2**21  # scores held at once


class RankTest:
    """The pairs, the window and the rivals are `corpus`'s. Vectors may have a longer or shorter vocabulary, as all
    vocabularies of one text are prefixes of one list. A word or context that they lack takes the worst rank, so
    that leaving words out never helps."""

    def __init__(
        self, corpus: Corpus, share: Share = Share.HELD_OUT, skip: int | None = None, n_words: int = SAMPLED_WORDS
    ) -> None:
        """`skip` is how many of the commonest words are not content words: by default, `n_common`."""
        self.size = len(corpus.words)
        self.skip = n_common(self.size) if skip is None else skip
        counts = _counts_of(corpus, share)
        self.is_exact = self.size <= EXACT_WORDS and counts.n_pairs <= EXACT_PAIRS
        panel = panel_by_weight(counts.totals, self.size if self.is_exact else n_words)
        self.words = panel.words
        self.pairs, self._weights = self._sample(counts.rows(panel.words), panel)
        self._pair_words = self.pairs.per_pair(self.words.astype(np.int32))
        self._is_content = (self._pair_words >= self.skip) & (self.pairs.contexts >= self.skip)
        training = corpus.counts.rows(self.words)
        self._seen = _is_in(self.pairs, training, self.size)
        self.baselines = self._baselines(training, corpus.training_frequency)

    def _sample(self, rows: Counts, panel: WordSample) -> tuple[Counts, Array]:
        """Content pairs have only a fifth of the weight, so they get a quota of their own."""
        weights = pair_weights(panel, rows)
        if self.is_exact:
            return rows, weights
        is_content = rows.per_pair(panel.words >= self.skip) & (rows.contexts >= self.skip)
        stands_for = np.zeros(rows.n_pairs)
        for kind, quota in ((is_content, _CONTENT_PAIRS_A_WORD), (~is_content, _OTHER_PAIRS_A_WORD)):
            places = np.flatnonzero(kind)
            kept, kept_weights = thin(weights[places], quota * rows.size)
            stands_for[places[kept]] = kept_weights
        return rows.only(np.flatnonzero(stands_for)), stands_for[stands_for > 0]

    def _baselines(self, training: Counts, frequency: Array) -> dict[str, dict[Words, Ranks]]:
        def from_first_content_word(counts: Counts) -> Counts:
            return Counts(counts.starts, counts.contexts - self.skip, counts.values)

        among_all = baseline_ranks(training, frequency, self.pairs)
        among_content = baseline_ranks(
            from_first_content_word(training.only(np.flatnonzero(training.contexts >= self.skip))),
            frequency[self.skip :],
            from_first_content_word(self.pairs.only(np.flatnonzero(self._is_content))),
        )
        return {name: self._both(among_content[name], among_all[name]) for name in among_all}

    def ranks(self, vectors: Vectors, threads: int = 1) -> dict[Words, Ranks]:
        """The result does not depend on `threads`. A word's own bias moves all its scores alike, so it is left out."""
        contexts = vectors.pick("context")[: self.size]
        bias = np.zeros(len(contexts), np.float32) if vectors.context_bias is None else vectors.context_bias
        words = self.words[self.words < len(vectors.word)]
        # For each pair, the common and the content contexts that score at least as high. It starts at the worst.
        reaching = np.tile(np.array([self.skip, self.size - self.skip], np.int32), (self.pairs.n_pairs, 1))
        step = max(128, _BLOCK // self.size)

        def rank_blocks(thread: int) -> None:
            room = np.empty((min(step, len(words)), len(contexts)), np.float32)  # reused, as fresh pages cost time
            for first in range(thread * step, len(words), threads * step):
                block = words[first : first + step]
                products = np.matmul(vectors.word[block], contexts.T, out=room[: len(block)])
                _count_reaching(products, bias, self.pairs.starts[first:], self.pairs.contexts, self.skip, reaching)

        in_threads(rank_blocks, threads)
        common, content = reaching.T
        return self._both(content[self._is_content] - 1, common + content - 1)

    def _both(self, among_content: Array, among_all: Array) -> dict[Words, Ranks]:
        about = self._weights, self._pair_words, self._seen
        return {
            "content": Ranks(among_content, *(each[self._is_content] for each in about)),
            "all": Ranks(among_all, *about),
        }


def _counts_of(corpus: Corpus, share: Share) -> Counts:
    if share is Share.TRAINING:
        return corpus.counts
    return corpus.held_out if share is Share.HELD_OUT else corpus.counts_of(share)


def _is_in(pairs: Counts, others: Counts, size: int) -> Array:
    """Whether each pair is in `others`, which has the same rows."""
    wanted, there = (each.per_pair(np.arange(each.size) * size) + each.contexts for each in (pairs, others))
    return np.searchsorted(there, wanted, "right") > np.searchsorted(there, wanted)


@kernel(inline="always")
def _reaching_four(scores: Array, levels: Array, counts: Array) -> None:
    """Four levels share each pass, since reading the scores is what takes the time. The sums are in 32 bits, so
    that they vectorise as widely as the scores."""
    first = levels[0]
    second = levels[1]
    third = levels[2]
    fourth = levels[3]
    a = b = c = d = np.int32(0)
    for at in range(len(scores)):
        a = np.int32(a + (scores[at] >= first))
        b = np.int32(b + (scores[at] >= second))
        c = np.int32(c + (scores[at] >= third))
        d = np.int32(d + (scores[at] >= fourth))
    counts[0] = a
    counts[1] = b
    counts[2] = c
    counts[3] = d


@kernel
def _count_reaching(products: Array, bias: Array, starts: Array, contexts: Array, skip: int, reaching: Array) -> None:
    """For a few dozen pairs a row, counting is several times as fast as sorting the row."""
    scores = np.empty(products.shape[1], np.float32)
    levels = np.zeros(4, np.float32)
    common = np.empty(4, np.int32)
    content = np.empty(4, np.int32)
    for row in range(len(products)):
        for at in range(len(scores)):
            scores[at] = products[row, at] + bias[at]
        known = starts[row + 1]
        while known > starts[row] and contexts[known - 1] >= len(scores):
            known -= 1
        for first in range(starts[row], known, 4):
            n_levels = min(4, known - first)
            for at in range(n_levels):
                levels[at] = scores[contexts[first + at]]
            _reaching_four(scores[:skip], levels, common)
            _reaching_four(scores[skip:], levels, content)
            for at in range(n_levels):
                reaching[first + at, 0] = common[at]
                reaching[first + at, 1] = content[at]
