"""What stays the same from one try to the next on a text: the test, and the words on the map with their clusters.

It all comes from the counts, so no model and no try is favoured, and everyone in a class gets the same.
"""

from dataclasses import dataclass

import numpy as np

from ..analysis.layout import place, shared_layout
from ..analysis.topics import Clusters, named_clusters, telling, topical_words
from ..arrays import Array, unit_rows
from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..memo import memo
from ..service.task import Task
from .size import Size, preview_corpus

MAP_WORDS, CLUSTERS = 280, 7


@dataclass(frozen=True, eq=False)
class Canvas:
    test: Corpus  # counted with the usual window: a narrower one has easier pairs, and would only seem better
    numbers: Array  # of the words on the map
    clusters: Clusters
    start: Array  # (words, 2): every picture starts from this one, and is lined up with it

    def points(self, matrix: Array) -> Array:
        return place(matrix[self.numbers], self.start, 40)


def canvas(task: Task, corpus: Corpus, size: Size) -> Canvas:
    return _canvas(task, corpus.with_options(window=CorpusOptions.window, weighting=CorpusOptions.weighting), size)


@memo(8)
def _canvas(task: Task, corpus: Corpus, size: Size) -> Canvas:
    with task.turn():
        test = preview_corpus(corpus, size)
        counts = test.counts
        numbers = topical_words(counts, MAP_WORDS, among=np.flatnonzero(telling(test)))
        rows, totals = counts.rows(numbers).dense(counts.size), counts.totals + 1e-9
        ppmi = unit_rows(np.log(np.maximum(rows * totals.sum() / totals[numbers, None] / totals, 1)))
        values, axes = np.linalg.eigh(ppmi @ ppmi.T)
        reduced = unit_rows(axes[:, -30:] * np.sqrt(np.abs(values[-30:])))
        clusters = named_clusters([test.words[number] for number in numbers], [reduced], CLUSTERS)
        return Canvas(test, numbers, clusters, shared_layout([reduced]))
