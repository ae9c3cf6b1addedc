"""An analogy as a picture, as a list, and on more and more text."""

from collections.abc import Sequence

import numpy as np

from ..analysis.snapshot import Snapshot
from ..analysis.words import nearest
from ..arrays import Array
from ..corpus.corpus import Corpus
from ..models import make_model
from ..service.task import Task
from ..storage.request import Request
from .samples import finished

FRACTIONS = (0.03, 0.1, 0.3, 1.0)
WORK = {"dim": 50, "preset": "quick", "device": "cpu", "threads": 1}


def _units(snapshot: Snapshot, words: Sequence[str]) -> Array:
    return snapshot.embedding.unit[[snapshot.corpus.find(word) for word in words]]


def answers(snapshot: Snapshot, question: Sequence[str], most: int, leave_out: bool = True) -> list[tuple[str, float]]:
    """The words nearest to b − a + c, with or without those three."""
    a, b, c = _units(snapshot, question)
    own = [snapshot.corpus.find(word) for word in question]
    return nearest(snapshot.embedding, b - a + c, most, own if leave_out else [])


def place_of(snapshot: Snapshot, question: Sequence[str], expected: str) -> int:
    """1 if the analogy is answered right."""
    return 1 + [word for word, _ in answers(snapshot, question, len(snapshot.corpus.words))].index(expected)


def parallelogram(snapshot: Snapshot, words: Sequence[str]) -> Array:
    """(words, 2): in the plane of the first three, with the first at the origin and the second straight across."""
    offsets = _units(snapshot, words) - _units(snapshot, words[:1])
    axes, triangle = np.linalg.qr(offsets[1:3].T)
    return offsets @ (axes * np.sign(np.diag(triangle)))


def on_more_text(task: Task, corpus: Corpus, fractions: Sequence[float] = FRACTIONS) -> list[Snapshot]:
    """One for each fraction."""
    model = make_model("wordrank", **WORK)
    found = []
    for fraction in fractions:
        request = Request(corpus.with_options(holdout=0, fraction=fraction), model, watched=False)
        found.append(Snapshot.of(finished(task, request)))
        task.progress = len(found) / len(fractions)
    return found
