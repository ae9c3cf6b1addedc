"""Choosing a placed model's solver, and its starting vectors."""

import math

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from .fused.solver import FusedSolver
from .published.adagrad import AdaGradSolver
from .published.two_stage import TwoStageSolver
from .solver import Solver


def make_solver(model: GradientModel, counts: Counts, weights: Array, start: Vectors | None = None) -> Solver:
    return _solver_class(model)(model, counts, weights, start or _from_seed(model, counts, weights))


def _from_seed(model: GradientModel, counts: Counts, weights: Array) -> Vectors:
    dim = model.dim or 1
    noise = np.random.default_rng([model.seed, 0]).standard_normal((2, counts.size, dim), np.float32)
    noise *= model.start_size() / math.sqrt(dim)
    return Vectors(noise[0], noise[1], *model.start_biases(counts, weights))


def _solver_class(model: GradientModel) -> type[Solver]:
    if model.solver == "two-stage":
        return TwoStageSolver
    if model.solver == "adagrad":
        return AdaGradSolver
    if model.step == "fused":
        return FusedSolver
    from .torch.solver import BatchedSolver  # imports torch

    return BatchedSolver
