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
from ..measures.content import n_common
from ..measures.questions import standard_questions
from ..measures.scores import score
from ..memo import memo
from ..models import make_model
from ..models.base import Model
from ..models.glove_zeros import GloVeZeros
from ..phrases import phrase
from ..service.task import Task
from ..storage.request import Request
from ..storage.trained import Trained
from .samples import check_testable, finished, too_small

SEEDS = 3
WORK = {"dim": 50, "device": "cpu"}


@dataclass(frozen=True)
class Rung:
    title: str
    model: str
    rho: str = ""

    def made(self, seed: int = 0) -> Model:
        settings: dict[str, Any] = {"rho": self.rho} if self.rho else {}
        return make_model(self.model, seed=seed, **WORK, **settings)


RUNGS = (
    Rung("GloVe", "glove"),
    Rung(phrase("With zeros"), "glove-zeros"),
    Rung(phrase("Ranking"), "wordrank", "identity"),
    Rung("WordRank", "wordrank"),
)


Ladder = dict[Rung, list[Trained]]  # a seed each


def climb(task: Task, corpus: Corpus, rungs: Sequence[Rung] = RUNGS, seeds: int = SEEDS) -> Ladder:
    """Every rung's first seed comes before any second. The task's result grows as each one ends."""
    check_testable(task, corpus)
    found: Ladder = {}
    for done, (seed, rung) in enumerate(product(range(seeds), rungs), 1):
        task.result = found = {**found, rung: [*found.get(rung, []), trained(task, corpus, rung, seed)]}
        task.progress = done / (seeds * len(rungs))
    return found


def trained(task: Task, corpus: Corpus, rung: Rung, seed: int) -> Trained:
    return finished(task, Request(corpus, rung.made(seed), watched=False))


@memo(len(RUNGS) * SEEDS)
def scores(run: Trained) -> dict[str, float]:
    """Relatedness, content_median and, if the test sets are here and cover some of the text, similarity."""
    record = held_out_test([run]).final(run)
    if not {"relatedness", "content_median"} <= record.keys():
        raise too_small(run.corpus)
    found = {name: record[name] for name in ("relatedness", "content_median")}
    with suppress(WordlabError):
        embedding = Snapshot.of(run).embedding
        sets = [questions for questions in standard_questions().values() if questions.ratings]
        values = [score([embedding], each, intervals=False)[0].value for each in sets]
        if covered := [value for value in values if value is not None]:
            found["similarity"] = fmean(covered)
    return found


def shares_of_gain(ladder: Ladder, measure: str) -> list[float]:
    """Of the whole way from the first rung to the last, the share that each step makes. Empty if the last is no
    better than the first."""
    means = [fmean(scores(each)[measure] for each in ladder[rung]) for rung in RUNGS]
    gain = means[-1] - means[0]
    is_better = gain < 0 if measure == "content_median" else gain > 0
    return (np.diff(means) / gain).tolist() if is_better else []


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
    common = n_common(len(row))

    def kind(is_of_it: Array, merit: Array) -> Kind:
        members = common + np.flatnonzero(is_of_it[common:])
        return Kind(int(is_of_it.sum()), [corpus.words[k] for k in members[largest(merit[members], 2)]])

    return kind(row > 0, row), kind(row < 0, -row), kind(row == 0, by_frequency)
