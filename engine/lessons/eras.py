"""The early and the modern State of the Union addresses, and the words that moved between them."""

from dataclasses import dataclass

from ..analysis.drift import Drift, Trained, drift
from ..analysis.words import nearest
from ..measures.scores import Embedding
from ..memo import memo
from ..models import make_model
from ..service.task import Task
from .ladder import WORK
from .samples import text

ERAS = {"sotu-early": "To 1900", "sotu-modern": "From 1946"}


@dataclass(frozen=True, eq=False)
class Eras:
    sides: list[Trained]
    drifts: list[Drift]

    def neighbours(self, word: str, most: int = 6) -> list[list[str]]:
        found = []
        for side in self.sides:
            embedding, number = Embedding(side.corpus.words, side.matrix), side.corpus.find(word)
            found.append([near for near, _ in nearest(embedding, embedding.unit[number], most, [number])])
        return found


@memo(1)
def eras(task: Task) -> Eras:
    sides = []
    for name in ERAS:
        with task.turn():
            fitted = task.fit(text(name), make_model("wordrank", **WORK), measured=False)
            sides.append(Trained(text(name), fitted.model, fitted.vectors.pick()))
    return Eras(sides, drift(task, sides[0], sides[1]))
