"""Gradient descent on a dozen words in two dimensions, one pair a step, by each model's own `loss`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..analysis.ratios import row
from ..arrays import Array, Tensor
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..memo import memo
from ..models import make_model
from ..models.gradient import GradientModel, Group
from ..service.task import Task
from .samples import too_small

STEPS = 600
EPOCH = 30  # steps
RATES = {"glove": 0.05, "skipgram": 0.2, "wordrank": 0.3}
_PLAINEST: dict[str, dict[str, Any]] = {
    "glove": {"bias": False},
    "skipgram": {},
    "wordrank": {"bias": False, "alpha": 1, "beta": 0},
}


@dataclass(frozen=True, eq=False)
class Descent:
    words: list[str]
    counts: Array  # (words, contexts)
    pairs: Array  # (steps, 2): each step's word and context
    u: Array  # (steps + 1, words, 2): before each step, and after the last
    v: Array
    losses: Array  # (steps + 1, words, contexts): every pair's loss
    mean_losses: Array  # (steps + 1,): their weighted mean

    def scores(self, step: int) -> Array:
        """Of every context, for this step's word, before it moves."""
        return self.v[step] @ self.u[step, self.pairs[step, 0]]

    def chance(self, step: int) -> float:
        """The softmax's share for this step's context."""
        powers = np.exp(self.scores(step))
        return float(powers[self.pairs[step, 1]] / powers.sum())

    def rank(self, step: int) -> int:
        scores = self.scores(step)
        return int((scores >= scores[self.pairs[step, 1]]).sum()) - 1


def counts_among(corpus: Corpus, words: Sequence[str]) -> Array:
    numbers = [corpus.find(word) for word in words]
    return np.array([row(corpus, number).weighted[numbers] for number in numbers], np.float32)


@memo(len(RATES))
def descend(task: Task, corpus: Corpus, words: tuple[str, ...], name: str) -> Descent:
    """Every model starts from the same vectors, and with the first two words as its pair."""
    with task.turn():
        import torch

        model = make_model(name, **_PLAINEST[name])
        assert isinstance(model, GradientModel)
        table = counts_among(corpus, words)
        if not table[0, 1]:
            raise too_small(corpus)
        counts = Counts.of(csr_array(table))
        weights = counts.matrix(model.weights(counts)).toarray().astype(float)
        weights /= weights.sum()
        random = np.random.default_rng(0)
        start = random.uniform(-1, 1, (2, len(words), 2)).round(1)
        drawn = random.choice(weights.size, STEPS, p=weights.ravel())
        pairs = np.column_stack(np.unravel_index(drawn, weights.shape))
        pairs[0] = 0, 1

        vectors = torch.tensor(start)  # u and v
        path = [start]
        for step, (word, context) in enumerate(pairs):
            vectors.requires_grad_()
            (gradient,) = torch.autograd.grad(_losses(model, table, vectors)[word, context], vectors)
            vectors = vectors.detach() - learning_rate(name, step) * gradient
            path.append(vectors.numpy())
        losses = np.array([_losses(model, table, torch.tensor(each)).numpy() for each in path])
    if not np.isfinite(losses).all():
        raise WordlabError("On this text's counts, the steps grew too large for the computer. Choose another model.")
    u, v = np.stack(path, axis=1)
    return Descent(list(words), table, pairs, u, v, losses, (losses * weights).sum((1, 2)))


def learning_rate(name: str, step: int) -> float:
    """It falls to 0, so that the vectors come to rest."""
    return RATES[name] * (1 - step / STEPS)


def _losses(model: GradientModel, counts: Array, vectors: Tensor) -> Tensor:
    """(words, contexts), with every other context as a rival."""
    u, v = vectors
    score = u @ v.T
    seen = np.where(counts > 0, counts, 1)  # a pair that never occurred is never drawn, and log 0 would not do
    targets = model.targets(seen)
    target = score.new_tensor(seen if targets is None else targets)
    return model.loss(Group(score, target, score[:, None, :], score.new_tensor(1 - np.eye(len(counts)))))
