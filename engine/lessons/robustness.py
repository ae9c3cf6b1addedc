"""GloVe against WordRank as the text shrinks and as its counts get noisy."""

from copy import deepcopy
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from ..arrays import Array, runs_of
from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..corpus.split import Share, Stretches
from ..measures.battery import battery
from ..measures.questions import Questions
from ..measures.scores import Embedding, score
from ..memo import memo
from ..models import make_model
from ..service.task import Task
from .samples import on_disk, text

MODELS = ("glove", "wordrank")
NOISE = (0.0, 0.5, 0.8, 0.95)
SHARES = {"analogies": (1.0, 0.2, 0.05, 0.02), "sotu": (1.0, 0.3, 0.1, 0.03)}


def shrunk(corpus: Corpus, share: float, random: np.random.Generator) -> Counts:
    """The counts of a random share of the documents. The vocabulary stays whole, so the test does too."""
    whole = corpus.text(Share.TRAINING)
    lengths = np.diff(whole.starts)
    kept = np.sort(random.permutation(len(lengths))[: max(1, round(share * len(lengths)))])
    starts = np.concatenate([[0], np.cumsum(lengths[kept])])
    return corpus.count(Stretches(whole.ids[runs_of(whole.starts[kept], lengths[kept])], starts))


def noisy(corpus: Corpus, noise: float, random: np.random.Generator) -> Counts:
    """(1 − noise) · X + noise · the counts of the same words in random order."""
    real, junk = corpus.counts, corpus.shuffled_counts(random)
    return Counts.of(real.matrix(real.values * np.float32(1 - noise)) + junk.matrix(junk.values * np.float32(noise)))


def planted_analogies(name: str) -> Questions:
    asked = [
        (relation, (*one, *other))
        for relation, pairs in catalogue()[name].planted.items()
        for one, other in permutations(pairs, 2)
    ]
    return Questions("Planted analogies", [words for _, words in asked], [], [relation for relation, _ in asked])


Curves = dict[tuple[str, str], dict[float, list[float]]]  # for a kind of damage and a model: each level's scores


def experiment(task: Task, name: str, seeds: int) -> Curves:
    """The task's result grows as each level's trainings end."""
    levels = [*product(["share"], SHARES[name]), *product(["noise"], NOISE)]
    curves: Curves = {key: {} for key in product(("share", "noise"), MODELS)}
    for done, (seed, (kind, level)) in enumerate(product(range(seeds), levels), 1):
        share, noise = (level, 0.0) if kind == "share" else (1.0, level)
        curves = deepcopy(curves)
        for model, found in zip(MODELS, _scores(task, name, share, noise, seed), strict=True):
            curves[kind, model].setdefault(level, []).append(found)
        task.result, task.progress = curves, done / (seeds * len(levels))
    return curves


@memo(128)
def _scores(task: Task, name: str, share: float, noise: float, seed: int) -> list[float]:
    """Both models get the same number of draws at every level, so that only the data changes."""
    is_planted = bool(catalogue()[name].planted)
    corpus = text(name).with_options(holdout=0) if is_planted else text(name).with_options(max_vocab=5000)
    work = {"epochs": 2, "draws": 10**5 if is_planted else 4 * 10**6, "dim": 16 if is_planted else 30}

    def train() -> dict[str, Array]:
        random, found = np.random.default_rng(seed), []
        counts = noisy(corpus, noise, random) if noise else shrunk(corpus, share, random)
        for model in MODELS:
            chosen = make_model(model, seed=seed, preset="quick", device="cpu", threads=1, **work)
            matrix = task.fit(replace(corpus, altered_counts=counts), chosen, measured=False).vectors.pick()
            if is_planted:
                (result,) = score([Embedding(corpus.words, matrix)], planted_analogies(name), intervals=False)
            else:
                result = battery(corpus).relatedness.score(matrix)
            found.append(100 * (result.value or 0))
        return {"scores": np.array(found)}

    return on_disk(task, (corpus.key, work, share, noise, seed), train)["scores"].tolist()


def leads(curves: Curves) -> dict[str, int]:
    """At how many levels each model's worst seed beats the other's best."""
    found = dict.fromkeys((*MODELS, "neither"), 0)
    for kind in ("share", "noise"):
        first, second = (curves[kind, model] for model in MODELS)
        for level in first:
            ahead = (min(first[level]) > max(second[level]), min(second[level]) > max(first[level]), True)
            found[list(found)[ahead.index(True)]] += 1
    return found
