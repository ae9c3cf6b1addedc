"""GloVe against WordRank as the text shrinks and as its counts get noisy."""

from copy import deepcopy
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..measures.battery import battery
from ..measures.questions import Questions
from ..measures.scores import Embedding, score
from ..memo import memo
from ..models import make_model
from ..service.task import Task
from ..storage.request import Request
from .samples import check_testable, finished, too_small

MODELS = ("glove", "wordrank")
NOISE = (0.0, 0.5, 0.8, 0.95)


def has_planted_analogies(corpus: Corpus) -> bool:
    """If so, they are its test. Any other text's is relatedness."""
    return corpus.origin in catalogue() and bool(catalogue()[corpus.origin].planted)


def shares(corpus: Corpus) -> tuple[float, ...]:
    return (1.0, 0.2, 0.05, 0.02) if has_planted_analogies(corpus) else (1.0, 0.3, 0.1, 0.03)


def noisy(corpus: Corpus, noise: float, random: np.random.Generator) -> Counts:
    """(1 − noise) · X + noise · the counts of the same words in random order."""
    real = corpus.counts
    junk = corpus.shuffled_counts(random)
    return Counts.of(real.matrix(real.values * np.float32(1 - noise)) + junk.matrix(junk.values * np.float32(noise)))


def planted_analogies(name: str) -> Questions:
    asked = [
        (relation, (*one, *other))
        for relation, pairs in catalogue()[name].planted.items()
        for one, other in permutations(pairs, 2)
    ]
    return Questions("Planted analogies", [words for _, words in asked], [], [relation for relation, _ in asked])


Curves = dict[tuple[str, str], dict[float, list[float]]]  # for a kind of damage and a model: each level's scores


def experiment(task: Task, corpus: Corpus, seeds: int) -> Curves:
    """The task's result grows as each level's trainings end."""
    if not has_planted_analogies(corpus):
        check_testable(task, corpus)
    levels = [*product(["share"], shares(corpus)), *product(["noise"], NOISE)]
    curves: Curves = {key: {} for key in product(("share", "noise"), MODELS)}
    for done, (seed, (kind, level)) in enumerate(product(range(seeds), levels), 1):
        share = level if kind == "share" else 1.0
        noise = level if kind == "noise" else 0.0
        curves = deepcopy(curves)
        for model, found in zip(MODELS, _scores(task, corpus, share, noise, seed), strict=True):
            curves[kind, model].setdefault(level, []).append(found)
        task.result = curves
        task.progress = done / (seeds * len(levels))
    return curves


@memo(128)
def _scores(task: Task, text: Corpus, share: float, noise: float, seed: int) -> list[float]:
    """Both models get the same number of draws at every level, so that only the data changes."""
    is_planted = has_planted_analogies(text)
    whole = text.with_options(holdout=0) if is_planted else text.with_options(max_vocab=5000)
    work = {"epochs": 2, "draws": 10**5 if is_planted else 4 * 10**6, "dim": 16 if is_planted else 30}
    corpus = whole.with_options(fraction=share)
    if noise:
        with task.turn():
            corpus = replace(whole, altered_counts=noisy(whole, noise, np.random.default_rng(seed)))
    found = []
    for model in MODELS:
        chosen = make_model(model, seed=seed, preset="quick", device="cpu", threads=1, **work)
        matrix = finished(task, Request(corpus, chosen, watched=False)).vectors().pick()
        if is_planted:
            (result,) = score([Embedding(whole.words, matrix)], planted_analogies(text.origin), intervals=False)
        else:
            result = battery(whole).relatedness.score(matrix)
        if result.value is None:
            raise too_small(text)
        found.append(100 * result.value)
    return found


def leads(curves: Curves) -> dict[str, int]:
    """At how many levels each model's worst seed beats the other's best."""
    found = dict.fromkeys((*MODELS, "neither"), 0)
    for kind in ("share", "noise"):
        first, second = (curves[kind, model] for model in MODELS)
        for level in first:
            ahead = (min(first[level]) > max(second[level]), min(second[level]) > max(first[level]), True)
            found[list(found)[ahead.index(True)]] += 1
    return found
