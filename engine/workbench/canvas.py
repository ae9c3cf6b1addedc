"""What stays the same from one try to the next on a text: the words on the map, and their clusters.

It all comes from the counts, so no model and no try is favoured, and everyone in a class gets the same.
"""

from dataclasses import dataclass

import numpy as np

from ..analysis.figures import as_test
from ..analysis.layout import place, shared_layout
from ..analysis.projection import place_beside
from ..analysis.snapshot import Snapshot
from ..analysis.topics import Clusters, named_clusters, telling, topical_words
from ..arrays import Array, unit_rows
from ..corpus.corpus import Corpus
from ..memo import memo
from ..service.task import Task

MAP_WORDS = 280
CLUSTERS = 7


@dataclass(frozen=True, eq=False)
class Canvas:
    fingerprint: str  # of its text
    numbers: Array  # of the words on the map
    clusters: Clusters
    start: Array  # (words, 2): every picture starts from this one, and is lined up with it

    def film(self, snapshot: Snapshot, extra: list[str]) -> tuple[list[str], dict[int, Array]]:
        """The canvas's words and these others, and their points at each kept epoch. A run of another text has none."""
        run = snapshot.run
        if run.manifest.fingerprint != self.fingerprint or self.numbers.max() >= len(run.words):
            return [], {0: np.zeros((0, 2))}
        others = [word for word in extra if word not in self.clusters.words]
        numbers = [run.corpus.index[word] for word in others]
        embedding = snapshot.embedding
        frames = {}
        for epoch in [epoch for epoch in run.manifest.snapshots if epoch <= snapshot.epoch]:
            points = _points(Snapshot(run, epoch, snapshot.kind), self)
            if run.model.dim == 2:  # such vectors are their own picture
                added = embedding.matrix[numbers]
            else:
                added = place_beside(embedding.unit[numbers], embedding.unit[self.numbers], points)
            frames[epoch] = np.vstack([points, added])
        return self.clusters.words + others, frames


@memo(512)
def _points(snapshot: Snapshot, canvas: Canvas) -> Array:
    matrix = snapshot.run.vectors(snapshot.epoch).pick(snapshot.kind)
    return place(matrix[canvas.numbers], canvas.start, 40)


def canvas_for(task: Task, corpus: Corpus) -> Canvas:
    return _canvas(task, as_test(corpus, corpus.options.holdout))


@memo(8)
def _canvas(task: Task, test: Corpus) -> Canvas:
    with task.turn():
        counts = test.counts
        numbers = topical_words(counts, MAP_WORDS, among=np.flatnonzero(telling(test)))
        rows = counts.rows(numbers).dense(counts.size)
        totals = counts.totals + 1e-9
        ppmi = unit_rows(np.log(np.maximum(rows * totals.sum() / totals[numbers, None] / totals, 1)))
        values, axes = np.linalg.eigh(ppmi @ ppmi.T)
        reduced = unit_rows(axes[:, -30:] * np.sqrt(np.abs(values[-30:])))
        clusters = named_clusters([test.words[number] for number in numbers], [reduced], CLUSTERS)
        return Canvas(test.tokens.fingerprint, numbers, clusters, shared_layout([reduced]))
