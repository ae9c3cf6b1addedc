"""Which words are worth drawing, and the named clusters that they fall into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.cluster.vq import vq

from ..arrays import Array, largest, unit_rows
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..corpus.examples import is_chinese
from ..corpus.stop_words import stop_list
from ..measures.content import MOST_COMMON, n_common
from ..memo import memo
from .projection import joined

_CANDIDATES = 4  # for each word that is wanted
_SMALLEST = 5  # words in an average cluster


@dataclass(frozen=True, eq=False)
class Clusters:
    words: list[str]
    of: Array  # (words,): each word's cluster; the largest is 0
    names: list[str]

    def members(self, cluster: int) -> list[str]:
        return [self.words[at] for at in np.flatnonzero(self.of == cluster)]


@memo(8)
def telling(corpus: Corpus) -> Array:
    """Whether each word can stand for a topic. In a large text, the commonest cannot; nor can numbers, initials,
    contractions or English and Chinese stop words. Other languages lose only their commonest."""
    if len(corpus.words) < 1000:
        return np.ones(len(corpus.words), bool)
    stop_words = stop_list("english, chinese" if is_chinese(corpus) else "english")
    is_word = [not word.isascii() or (len(word) > 2 and word.isalpha()) for word in corpus.words]
    is_telling = np.array(is_word) & [word not in stop_words for word in corpus.words]
    is_telling[:MOST_COMMON] = False
    return is_telling if is_telling.sum() >= 100 else np.ones(len(corpus.words), bool)


def topicality(counts: Counts, words: Array, skip: int) -> Array:
    """How far each word's contexts are from the average word's: their KL divergence, less its trend with frequency,
    since a rare word's few contexts look unusual by chance. The `skip` commonest contexts are left out."""
    rows = counts.rows(words)
    values = np.where(rows.contexts >= skip, rows.values, 0).astype(np.float32)  # as the kernel is compiled for
    totals = np.maximum(rows.row_sums(values), 1e-9)
    shares = values / rows.per_pair(totals)
    usual = counts.totals[rows.contexts] / max(counts.totals[skip:].sum(), 1e-9)
    divergence = rows.row_sums((shares * np.log(np.maximum(shares, 1e-30) / usual)).astype(np.float32))
    trend = np.vander(np.log1p(totals), 3)
    return divergence - trend @ np.linalg.lstsq(trend, divergence, rcond=None)[0]


def topical_words(counts: Counts, most: int, skip: int | None = None, among: Array | None = None) -> Array:
    """The numbers of `most` words that are both frequent and topical, most frequent first. Only the counts decide,
    so no model is favoured. `among` holds the numbers to choose from, in rising order; by default, all."""
    words = np.arange(counts.size) if among is None else among
    if len(words) <= most:
        return words
    skip = n_common(counts.size) if skip is None else skip
    first = min(int(np.searchsorted(words, skip)), len(words) - most)
    candidates = words[first : first + _CANDIDATES * most]
    return np.sort(candidates[largest(topicality(counts, candidates, skip), most)])


def named_clusters(words: Sequence[str], units: Sequence[Array], most: int = 10) -> Clusters:
    """k-means on all the models' unit vectors, joined end to end with equal weight. `words` are most frequent first."""
    together = joined(units)
    of = k_means(unit_rows(together), min(most, len(words) // _SMALLEST))
    by_size = np.argsort(-np.bincount(of), kind="stable")
    of = np.argsort(by_size)[of]
    names = [_name(words, together, np.flatnonzero(of == cluster)) for cluster in range(of.max() + 1)]
    return Clusters(list(words), of, names)


def k_means(points: Array, k: int) -> Array:
    """Started from Ward's clustering, so that there is no seed and the order of the models does not matter."""
    if k < 2:
        return np.zeros(len(points), np.int64)
    of = fcluster(ward(points), k, "maxclust")
    for _ in range(20):
        centres = np.array([points[of == cluster].mean(0) for cluster in np.unique(of)])
        of = vq(points, centres)[0]
    return np.unique(of, return_inverse=True)[1]


def _name(words: Sequence[str], vectors: Array, members: Array) -> str:
    """Two members that are central and frequent, and are not two forms of one word."""
    unit = unit_rows(vectors[members])
    merit = unit @ unit_rows(unit.mean(0)) - 0.08 * np.log(members + 20)
    ranked = sorted((words[at] for at in members[np.argsort(-merit, kind="stable")]), key=str.isdigit)
    others = [word for word in ranked[1:] if word[:4] != ranked[0][:4]]
    return " · ".join([ranked[0], *others[:1]])
