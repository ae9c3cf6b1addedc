"""P_ik, P_jk and their ratio, counted straight from the text, and the passages behind them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, largest
from ..corpus.corpus import Corpus
from ..corpus.counts import window_weights
from ..corpus.split import Share, Stretches
from ..errors import WordlabError
from ..memo import memo
from ..models.base import Model
from ..models.vectors import Vectors
from ..phrases import phrase
from .topics import telling

FEW = 5  # occurrences; with fewer on either side, a ratio could easily be off by a factor of two


@dataclass(frozen=True, eq=False)
class CountRow:
    """One word's row of X, and how many times each context really occurred."""

    weighted: Array
    occurrences: Array

    @property
    def shares(self) -> Array:
        return self.weighted / (self.weighted.sum() or 1)


@dataclass(frozen=True)
class Ratio:
    probe: str
    x_ik: float
    x_jk: float
    p_ik: float
    p_jk: float
    ratio: float | None  # None where P_jk is 0
    n_ik: int  # whole-number occurrences
    n_jk: int

    @property
    def is_shaky(self) -> bool:
        return min(self.n_ik, self.n_jk) < FEW

    @property
    def extent(self) -> float | None:
        """The ratio, which is infinite for a probe that occurs only with i. None if it occurs with neither."""
        return math.inf if self.ratio is None and self.n_ik else self.ratio

    def reading(self, i: str) -> str:
        if self.ratio is None:
            return phrase("only with {word}", word=i) if self.n_ik else phrase("neither")
        return rounded(self.ratio)


def rounded(ratio: float) -> str:
    return f"{ratio:,.0f}" if 1000 <= ratio < 1e6 else f"{ratio:.3g}"


@memo(2)
def _text(corpus: Corpus) -> Stretches:
    return corpus.text(Share.TRAINING)


def _windows(corpus: Corpus, word: int) -> Iterator[tuple[int, Array, Array]]:
    """For each signed distance: which of the word's occurrences have a context there, and those contexts."""
    text = _text(corpus)
    places = np.flatnonzero(text.ids == word)
    stretch = np.searchsorted(text.starts, places, side="right")
    before = places - text.starts[stretch - 1]
    after = text.starts[stretch] - places - 1
    for gap in range(1, corpus.options.window + 1):
        for offset, room in ((gap, after), (-gap, before)):
            which = np.flatnonzero(room >= gap)
            yield offset, which, text.ids[places[which] + offset]


@memo(64)
def row(corpus: Corpus, word: int) -> CountRow:
    """Over the corpus's training share: pass `corpus.whole` for all of the text."""
    size = len(corpus.words)
    weights = window_weights(corpus.options.window, corpus.options.weighting)
    weighted = np.zeros(size)
    occurrences = np.zeros(size, np.int64)
    for offset, _, contexts in _windows(corpus, word):
        met = np.bincount(contexts, minlength=size)
        weighted += weights[abs(offset) - 1] * met
        occurrences += met
    return CountRow(weighted, occurrences)


def rows(corpus: Corpus, i: str, j: str) -> tuple[CountRow, CountRow]:
    first = row(corpus, corpus.find(i))
    second = row(corpus, corpus.find(j))
    for word, found in ((i, first), (j, second)):
        if not found.occurrences.any():
            raise WordlabError("“{word}” has no contexts: it only ever stands alone. Choose another word.", word=word)
    return first, second


def ratios(corpus: Corpus, i: str, j: str, probes: Sequence[str] | None = None) -> list[Ratio]:
    """Without probes, some are suggested."""
    first, second = rows(corpus, i, j)
    if probes is None:
        probes = [word for words in suggest_probes(corpus, i, j).values() for word in words]
    found = []
    p_i = first.shares
    p_j = second.shares
    for k in map(corpus.find, probes):
        counts = float(first.weighted[k]), float(second.weighted[k]), float(p_i[k]), float(p_j[k])
        ratio = float(p_i[k] / p_j[k]) if p_j[k] else None
        found.append(Ratio(corpus.words[k], *counts, ratio, int(first.occurrences[k]), int(second.occurrences[k])))
    return found


def _log_lift(corpus: Corpus, of: CountRow) -> Array:
    """PMI: how much likelier each context is beside this word than anywhere."""
    frequency = corpus.tokens.frequency[: len(corpus.words)]
    return np.log((of.weighted + 0.1) / of.weighted.sum() / frequency * frequency.sum())


def suggest_probes(corpus: Corpus, i: str, j: str, each: int = 2) -> dict[str, list[str]]:
    """Probes that go with i, with j, with both and with neither. Each is judged by its log ratio less two standard
    errors, so that a count of 1 against 0 does not beat 200 against 20."""
    first, second = rows(corpus, i, j)
    lifts = [_log_lift(corpus, first), _log_lift(corpus, second)]
    is_telling = telling(corpus)
    gap = lifts[0] - lifts[1]
    error = np.sqrt(1 / (first.occurrences + 0.5) + 1 / (second.occurrences + 0.5))
    alike = (np.abs(gap) < np.log(1.5)) & (first.occurrences > 0) & (second.occurrences > 0)
    error = error + 0.5 * (np.minimum(first.occurrences, second.occurrences) < FEW)  # prefer what can be trusted
    kinds = {
        "with i": (gap - 2 * error, (gap > np.log(2)) & (first.occurrences > 0)),
        "with j": (-gap - 2 * error, (gap < -np.log(2)) & (second.occurrences > 0)),
        "both": (np.minimum(*lifts) - 2 * error, alike & (np.minimum(*lifts) > 0)),
        "neither": (-np.maximum(*lifts) - 2 * error, alike & (np.minimum(*lifts) <= 0)),
    }
    suggested = {}
    for kind, (merit, fits) in kinds.items():
        fits[[corpus.find(i), corpus.find(j)]] = False
        fitting = np.flatnonzero(fits & is_telling)
        suggested[kind] = [corpus.words[k] for k in fitting[largest(merit[fitting], each)]]
    return suggested


@dataclass(frozen=True)
class SharedContext:
    context: str
    share: float  # of all that the two words have in common
    n_ik: int
    n_jk: int


def shared_contexts(corpus: Corpus, i: str, j: str, most: int = 8) -> list[SharedContext]:
    """Why two words are close: the contexts that both meet more often than chance would have it. Each weighs by the
    product of its two positive PMIs, and by how well it is counted on its rarer side."""
    first, second = rows(corpus, i, j)
    sightings = np.minimum(first.occurrences, second.occurrences)
    weights = np.maximum(_log_lift(corpus, first), 0) * np.maximum(_log_lift(corpus, second), 0) * np.log1p(sightings)
    weights[[corpus.find(i), corpus.find(j)]] = 0
    found = [k for k in largest(weights, most) if weights[k]]
    return [
        SharedContext(
            corpus.words[k], float(weights[k] / weights.sum()), int(first.occurrences[k]), int(second.occurrences[k])
        )
        for k in found
    ]


def top_company(corpus: Corpus, word: str) -> str:
    """The context that says most about how a text uses a word: one that is both frequent and unusual beside it."""
    found = row(corpus.whole, corpus.find(word))
    return corpus.words[int(np.argmax(found.weighted * _log_lift(corpus, found) * (1e-3 + telling(corpus))))]


def all_probes(
    corpus: Corpus, i: str, j: str, most: int = 500, keep: Sequence[str] = ()
) -> tuple[list[str], Array, Array]:
    """The best-counted probes that occur with both words, with their P_ik and P_jk."""
    first, second = rows(corpus, i, j)
    shared = np.flatnonzero(np.minimum(first.occurrences, second.occurrences))
    merit = (first.occurrences + second.occurrences).astype(float)
    merit[[corpus.find(word) for word in keep]] = np.inf
    chosen = shared[largest(merit[shared], most)]
    return [corpus.words[k] for k in chosen], first.shares[chosen], second.shares[chosen]


def implied_ratios(
    corpus: Corpus, model: Model, vectors: Vectors, i: str, j: str, probes: Sequence[str]
) -> list[float | None]:
    """P̂_ik / P̂_jk. None where a fitted count is zero or less, which the smoothed target allows."""
    pair = np.array([corpus.find(i), corpus.find(j)])
    with np.errstate(over="ignore"):
        fitted = model.counts_from_scores(vectors.scores(pair)[:, [corpus.find(k) for k in probes]].astype(float))
    totals = [row(corpus, int(word)).weighted.sum() for word in pair]
    sound = ((fitted > 1e-100) & (fitted < 1e100)).all(0) & (min(totals) > 0)
    return [float(a / totals[0] / (b / totals[1])) if ok else None for a, b, ok in zip(*fitted, sound, strict=True)]


def probe_ranks(corpus: Corpus, vectors: Vectors, word: str, probes: Sequence[str]) -> list[int]:
    """rank(word, k) for each probe k; 0 is best."""
    scores = vectors.scores(np.array([corpus.find(word)]))[0]
    return [int((scores >= scores[corpus.find(k)]).sum()) - 1 for k in probes]


@dataclass(frozen=True)
class Passage:
    tokens: list[str]
    word: int  # places in `tokens`
    context: int
    distance: int  # in vocabulary words, which is what the window counts
    dropped: list[int]  # the places of tokens that are too rare for the vocabulary


@memo(64)
def passages(corpus: Corpus, word: str, context: str, most: int = 8) -> tuple[list[Passage], int]:
    """The closest co-occurrences of two words in the whole text, and how many there are in all."""
    corpus = corpus.whole
    tokens = corpus.tokens
    common, rare = sorted((corpus.find(word), corpus.find(context)))  # search from the rarer
    met = [(offset, which[contexts == common]) for offset, which, contexts in _windows(corpus, rare)]
    chosen = [(offset, int(occurrence)) for offset, which in met for occurrence in which[:most]][:most]
    places = np.flatnonzero(tokens.ids == rare)
    found = []
    for offset, occurrence in chosen:
        here = there = int(places[occurrence])
        for _ in range(abs(offset)):
            there += 1 if offset > 0 else -1
            while tokens.ids[there] >= len(corpus.words):
                there += 1 if offset > 0 else -1
        document = np.searchsorted(tokens.starts, here, side="right")
        first = max(int(tokens.starts[document - 1]), min(here, there) - 7)
        shown = [tokens.words[each] for each in tokens.ids[first : min(tokens.starts[document], max(here, there) + 8)]]
        ends = (here, there) if rare == corpus.find(word) else (there, here)
        dropped = [at for at, token in enumerate(shown) if token not in corpus.index]
        found.append(Passage(shown, ends[0] - first, ends[1] - first, abs(offset), dropped))
    return found, sum(len(which) for _, which in met)
