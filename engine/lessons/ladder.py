"""From GloVe to WordRank on real text, one change a rung."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from ..analysis.figures import held_out_test
from ..analysis.snapshot import Snapshot
from ..arrays import Array, largest
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures.content import MOST_COMMON
from ..measures.questions import standard_questions
from ..measures.scores import score
from ..memo import memo
from ..models import make_model
from ..models.glove_zeros import GloVeZeros
from ..service.task import Task
from ..service.training import train
from ..storage.request import Request
from ..storage.trained import Trained

SEEDS = 3
WORK = {"dim": 50, "device": "cpu"}


@dataclass(frozen=True)
class Rung:
    title: str
    model: str
    rho: str = ""

    @property
    def settings(self) -> dict[str, Any]:
        return {"rho": self.rho} if self.rho else {}


RUNGS = (
    Rung("GloVe", "glove"),
    Rung("With zeros", "glove-zeros"),
    Rung("Ranking", "wordrank", "identity"),
    Rung("WordRank", "wordrank"),
)


Ladder = dict[Rung, list[Trained]]  # a seed each


def climb(task: Task, corpus: Corpus, rungs: Sequence[Rung] = RUNGS, seeds: int = SEEDS) -> Ladder:
    """Every rung's first seed comes before any second. The task's result grows as each one ends."""
    found: Ladder = {}
    for done, (seed, rung) in enumerate(product(range(seeds), rungs), 1):
        task.result = found = {**found, rung: [*found.get(rung, []), trained(task, corpus, rung, seed)]}
        task.progress = done / (seeds * len(rungs))
    return found


def trained(task: Task, corpus: Corpus, rung: Rung, seed: int) -> Trained:
    model = make_model(rung.model, seed=seed, **WORK, **rung.settings)
    return train(task, Request(corpus, model, watched=False), on_disk=True)


@memo(len(RUNGS) * SEEDS)
def scores(run: Trained) -> dict[str, float]:
    """Relatedness, content_median and, if the test sets are here, similarity."""
    record = held_out_test([run]).final(run)
    found = {name: record[name] for name in ("relatedness", "content_median")}
    with suppress(WordlabError):
        embedding = Snapshot.of(run).embedding
        sets = [questions for questions in standard_questions().values() if questions.ratings]
        found["similarity"] = fmean(score([embedding], each, intervals=False)[0].value or 0 for each in sets)
    return found


def shares_of_gain(ladder: Ladder, measure: str) -> list[float]:
    """Of the whole way from the first rung to the last, the share that each step makes."""
    means = [fmean(scores(each)[measure] for each in ladder[rung]) for rung in RUNGS]
    return (np.diff(means) / (means[-1] - means[0])).tolist()


@dataclass(frozen=True)
class Kind:
    """Some of a word's contexts."""

    size: int
    examples: list[str]


def kinds_of_pairs(task: Task, corpus: Corpus, word: str) -> tuple[Kind, Kind, Kind]:
    """A word's contexts that occurred; that did not, but do in shuffled text; and all the rest."""
    with task.turn():
        row = GloVeZeros().pairs(corpus).rows(np.array([corpus.find(word)])).dense(len(corpus.words))[0]
    by_frequency = 1 / np.arange(1, len(row) + 1)

    def kind(is_of_it: Array, merit: Array) -> Kind:
        members = MOST_COMMON + np.flatnonzero(is_of_it[MOST_COMMON:])
        return Kind(int(is_of_it.sum()), [corpus.words[k] for k in members[largest(merit[members], 2)]])

    return kind(row > 0, row), kind(row < 0, -row), kind(row == 0, by_frequency)
