"""Ranks, their bounds, and single updates of the two-stage solver."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..measures.rank_bounds import hinge_bounds, logistic_bounds
from ..measures.scored import Scored
from ..models.vectors import Vectors
from ..models.wordrank import WordRank
from ..training.parameters import Parameters
from ..training.published.two_stage import triple_steps

RATE = 0.4
STAGES = {"solver": "two-stage", "epochs": 10, "period": 2, "draws": 6000, "tolerance": 0, "rate": 0.05}


def periods_that_fell(history: Sequence[Mapping[str, float]]) -> list[bool]:
    """For each period after the first: whether its stage 1 lowered J̄."""
    ends = [record for record in history if "bound_before" in record]
    return [after["bound_before"] < before["bound"] for before, after in pairwise(ends)]


def rank_and_bounds(rivals: Array, scores: Array) -> dict[str, Array]:
    """If a context with each of these scores stood among these rivals."""
    scored = Scored(np.column_stack([scores, np.tile(rivals, (len(scores), 1))]).astype(np.float32))
    pairs = Counts(np.arange(len(scores) + 1), np.zeros(len(scores), np.int32), np.ones(len(scores), np.float32))
    return {
        "rank": scored.ranks(pairs),
        "hinge": hinge_bounds(scored, pairs),
        "logistic": logistic_bounds(scored, pairs),
    }


def transform_curves(model: WordRank, touch: float, most: float = 60) -> tuple[Array, Array, Array]:
    """Rank bounds from 0 to `most`, ρ at each, and the tangent that touches ρ at the bound `touch`."""
    bounds = np.linspace(0, most, 121)
    return bounds, model.transform(model.xi(bounds)), model.tangent(model.xi(np.array([touch])), model.xi(bounds))


@dataclass(frozen=True, eq=False)
class Update:
    before: Array  # (3, 2): u_w, v_c and v_c′
    after: Array
    margin: float  # u_w · (v_c − v_c′), before
    loss_slope: float  # ℓ′ at the margin
    pull: float  # ρ′(ξ)

    @property
    def g(self) -> float:
        return RATE * self.pull * self.loss_slope


def updates(model: WordRank, rank_bound: float, steps: int) -> list[Update]:
    """Stage 1 on one triple, by the solver's own kernel, for a pair of weight 1 whose ξ was set at `rank_bound`."""
    start = np.array([[[0.9, 0.3], [0, 0]], [[-0.5, 0.8], [0.7, -0.5]]], np.float32)
    rows = Parameters.of(Vectors(*start), 0)
    pull = float(model.transform_slope(model.xi(np.array([rank_bound])))[0])
    triple = tuple(np.array([row], np.int32) for row in (0, 0, 1))
    made = []
    for _ in range(steps):
        before = np.vstack([rows.words[:1, :2], rows.contexts[:, :2]])
        sizes = np.array([RATE * pull, 0], np.float32)
        triple_steps(rows.words, rows.contexts, rows.lr_scale, triple, sizes[:1], sizes[1:], model.bound == "logistic")
        margin = float(before[0] @ (before[1] - before[2]))
        slope = -1 / (1 + 2**margin) if model.bound == "logistic" else -float(margin < 1)
        made.append(Update(before, np.vstack([rows.words[:1, :2], rows.contexts[:, :2]]), margin, slope, pull))
    return made
