"""What the trainer asks of a solver."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from .parameters import Parameters
from .schedule import Epoch

LARGEST = 1e3  # healthy vectors and biases stay below about 20


class Diverged(Exception):
    """The numbers have left the range in which they mean anything."""


class Ranked(NamedTuple):
    scores: Array  # some words' scores for every context
    ranks: Array  # of some of their pairs


class Solver(ABC):
    """All randomness comes from the seed and the epoch's number, so a checkpoint needs no generator state."""

    scales_bias_lr = True  # by the model's bias_pace

    def __init__(self, model: GradientModel, counts: Counts, weights: Array, start: Vectors) -> None:
        self.model, self.counts, self.weights = model, counts, weights
        self.parameters = Parameters.of(start, model.bias_lr_scale() if self.scales_bias_lr else 1.0)
        self.draws, self.threads, self.decay = model.draws or 1, model.threads or 1, model.decay or 0.0
        self.max_slope = model.max_slope or np.inf
        self.state: dict[str, Array] = {}  # what a checkpoint needs beside the vectors; replaced, never changed
        self.doing = ""  # for the progress line, when it is not plain training

    @abstractmethod
    def run(self, epoch: Epoch) -> Iterator[float]:
        """Yields the share of the epoch done, many times a second. To pause, stop asking."""

    def random(self, epoch: Epoch) -> np.random.Generator:
        return np.random.default_rng([self.model.seed, 1, epoch.number])

    def ranked(self, words: Array, pairs: Counts) -> Ranked | None:
        """From a solver that has a better place than the host to get them. `pairs` has one row for each word."""
        return None

    def vectors(self) -> Vectors:
        vectors = self.parameters.vectors(self.threads)
        if not vectors.largest() < LARGEST:
            raise Diverged
        return vectors
