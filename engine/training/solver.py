"""What the trainer asks of a solver."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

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


class Solver(ABC):
    """All randomness comes from the seed and the epoch's number, so a checkpoint needs no generator state."""

    scales_bias_lr = True  # by the model's bias_lr_scale

    def __init__(self, model: GradientModel, counts: Counts, weights: Array, start: Vectors) -> None:
        self.model = model
        self.counts = counts
        self.weights = weights
        self.parameters = Parameters.of(start, model.bias_lr_scale() if self.scales_bias_lr else 1.0)
        self.draws = model.draws
        self.threads = model.threads
        self.decay = model.decay
        self.max_slope = model.max_slope or np.inf
        self.state: dict[str, Array] = {}  # what a checkpoint needs beside the vectors; replaced, never changed
        self.doing = ""  # for the progress line, when it is not plain training

    @abstractmethod
    def run(self, epoch: Epoch) -> Iterator[float]:
        """Yields the share of the epoch done, many times a second. To pause, stop asking."""

    def random(self, epoch: Epoch) -> np.random.Generator:
        return np.random.default_rng([self.model.seed, 1, epoch.number])

    def vectors(self) -> Vectors:
        return checked(self.parameters.vectors(self.threads))


def checked(vectors: Vectors) -> Vectors:
    if not vectors.largest() < LARGEST:
        raise Diverged
    return vectors
