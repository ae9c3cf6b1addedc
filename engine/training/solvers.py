"""Choosing a placed model's solver, and its starting vectors."""

import math

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from . import devices
from .fused.solver import FusedSolver
from .lending import pairs_of, writes_explained
from .published.adagrad import AdaGradSolver
from .published.two_stage import TwoStageSolver
from .solver import Solver


def weighted_pairs(model: GradientModel, corpus: Corpus) -> tuple[Counts, Array]:
    """Ω and its weights, which may come from a user's code or formula, and so are checked before a kernel sees them."""
    if model.step == "torch" and (fault := devices.torch_fault()):
        raise WordlabError("{model} needs torch here, but {fault}", model=model.title, fault=fault)
    counts = pairs_of(model, corpus)
    weights = np.require(model.weights(counts.with_own_values()), np.float32, ["C", "W"])
    if weights.shape != counts.values.shape:
        raise WordlabError(
            "{model}'s weights must be one number for each pair, in the shape of counts.values.", model=model.title
        )
    if not (weights.min() >= 0 and 0 < weights.max() < np.inf):
        raise WordlabError(
            "{model}'s weights run from {lowest:.3g} to {highest:.3g}. Each must be a number of 0 or more, and "
            "some above 0. Change the weight; the smallest count here is {count:.2g}.",
            model=model.title,
            lowest=weights.min(),
            highest=weights.max(),
            count=counts.values.min(),
        )
    return counts, weights


def make_solver(model: GradientModel, counts: Counts, weights: Array, start: Vectors | None = None) -> Solver:
    with writes_explained(model):
        return _solver_class(model)(model, counts, weights, start or start_from_seed(model, counts, weights))


def start_from_seed(model: GradientModel, counts: Counts, weights: Array) -> Vectors:
    noise = np.random.default_rng([model.seed, 0]).standard_normal((2, counts.size, model.dim), np.float32)
    noise *= model.start_size() / math.sqrt(model.dim)
    return Vectors(noise[0], noise[1], *model.start_biases(counts, weights))


def _solver_class(model: GradientModel) -> type[Solver]:
    if model.solver == "two-stage":
        return TwoStageSolver
    if model.solver == "adagrad":
        return AdaGradSolver
    if model.solver == "reference":
        from .reference import ReferenceSolver  # this and the rest import torch, which takes seconds

        return ReferenceSolver
    if model.step == "fused":
        return FusedSolver
    from .torch.solver import BatchedSolver

    return BatchedSolver
