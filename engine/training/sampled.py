"""The sampled solver, less its step: an epoch is one or more rounds of groups."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from .sampling import Marks, set_marks
from .schedule import Epoch
from .solver import Solver

ROUND = 2**24  # draws planned at once, which bounds the memory that a long epoch needs


class SampledSolver(Solver):
    def __init__(self, model: GradientModel, counts: Counts, weights: Array, start: Vectors) -> None:
        super().__init__(model, counts, weights, start)
        self.mass = counts.row_sums(weights)
        self.group = model.group
        self.scale = model.scale(counts)

    def run(self, epoch: Epoch) -> Iterator[float]:
        random = self.random(epoch)
        rounds = -(-self.draws // min(ROUND, self.group << 20))
        for number in range(rounds):
            marks = set_marks(self.mass, self.draws / rounds, random)
            for done in self.steps(marks, (epoch.rate(number / rounds), epoch.rate((number + 1) / rounds)), random):
                yield (number + done) / rounds

    @abstractmethod
    def steps(self, marks: Marks, rates: tuple[float, float], random: np.random.Generator) -> Iterator[float]:
        """Group the marked pairs and step once a group, from the first rate to the last. Yields the share done."""
