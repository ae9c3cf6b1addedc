"""GloVe against WordRank as the text shrinks and as its counts get noisy."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import permutations, product

import numpy as np

from ..arrays import runs_of
from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..corpus.counts import Counts, count, window_weights
from ..corpus.split import Share, Stretches
from ..measures.questions import Questions, standard_questions
from ..measures.scores import Embedding, score
from ..models import make_model
from ..service.runtime import runtime
from ..service.task import Task

MODELS = ("glove", "wordrank")
NOISE = (0.0, 0.5, 0.8, 0.95)
SHARES = {"analogies": (1.0, 0.2, 0.05, 0.02), "sotu": (1.0, 0.3, 0.1, 0.03)}


def _count(corpus: Corpus, text: Stretches) -> Counts:
    return count(text, len(corpus.words), window_weights(corpus.options.window, corpus.options.weighting))


def shrunk(corpus: Corpus, share: float, random: np.random.Generator) -> Counts:
    """The counts of a random share of the documents. The vocabulary stays whole, so the test does too."""
    text = corpus.text(Share.TRAINING)
    lengths = np.diff(text.starts)
    kept = np.sort(random.permutation(len(lengths))[: max(1, round(share * len(lengths)))])
    starts = np.concatenate([[0], np.cumsum(lengths[kept])])
    return _count(corpus, Stretches(text.ids[runs_of(text.starts[kept], lengths[kept])], starts))


def noisy(corpus: Corpus, noise: float, random: np.random.Generator) -> Counts:
    """(1 − noise) · X + noise · the counts of the same words in random order."""
    text, real = corpus.text(Share.TRAINING), corpus.counts
    junk = _count(corpus, Stretches(random.permutation(text.ids), text.starts))
    mixed = real.matrix(real.values * np.float32(1 - noise)) + junk.matrix(junk.values * np.float32(noise))
    return Counts(mixed.indptr.astype(np.int64), mixed.indices.astype(np.int32), mixed.data)


def planted_analogies(name: str) -> Questions:
    asked = [
        (relation, (*one, *other))
        for relation, pairs in catalogue()[name].planted.items()
        for one, other in permutations(pairs, 2)
    ]
    return Questions("Planted analogies", [words for _, words in asked], [], [relation for relation, _ in asked])


class Experiment:
    """`results[kind, model][level]` gains a score as each seed's training ends."""

    def __init__(self, name: str, seeds: int, owner: str = "") -> None:
        self.questions = planted_analogies(name) if catalogue()[name].planted else standard_questions()["WS-353"]
        self.results: dict[tuple[str, str], dict[float, list[float]]] = {
            key: defaultdict(list) for key in product(("share", "noise"), MODELS)
        }
        self.task = runtime.task(lambda task: self._run(task, name, seeds), owner)

    def _run(self, task: Task, name: str, seeds: int) -> None:
        corpus = load_corpus(catalogue()[name].source()).with_options(holdout=0, max_vocab=5000)
        # The same number of draws for both models at every level, so that only the data changes.
        work = {
            "epochs": 2,
            "draws": 10**7 if name == "sotu" else 10**5,
            "dim": 50 if name == "sotu" else 16,
            "device": "cpu",
        }
        plan = list(product(range(seeds), [*product(["share"], SHARES[name]), *product(["noise"], NOISE)]))
        for done, (seed, (kind, level)) in enumerate(plan, 1):
            with task.turn():
                alter = shrunk if kind == "share" else noisy
                altered = replace(corpus, altered_counts=alter(corpus, level, np.random.default_rng(seed)))
                for model in MODELS:
                    vectors = task.fit(altered, make_model(model, seed=seed, **work), measured=False).vectors
                    (found,) = score([Embedding(corpus.words, vectors.pick())], self.questions, intervals=False)
                    self.results[kind, model][level].append(100 * (found.value or 0))
            task.progress = done / len(plan)

    def curve(self, kind: str, model: str) -> dict[float, list[float]]:
        return {level: list(scores) for level, scores in sorted(self.results[kind, model].copy().items()) if scores}

    def leads(self) -> dict[str, int]:
        """At how many levels each model's worst seed beats the other's best."""
        leads = dict.fromkeys((*MODELS, "neither"), 0)
        for kind in ("share", "noise"):
            first, second = (self.curve(kind, model) for model in MODELS)
            for level in first.keys() & second.keys():
                ahead = (min(first[level]) > max(second[level]), min(second[level]) > max(first[level]), True)
                leads[list(leads)[ahead.index(True)]] += 1
        return leads


@lru_cache(16)
def experiment(name: str, seeds: int) -> Experiment:
    """One for everyone: a class that opens the lesson together waits for it once."""
    return Experiment(name, seeds, "lessons")
