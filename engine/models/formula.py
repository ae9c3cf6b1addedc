"""A model whose loss and weights are typed as formulas, such as (s - log(x))**2.

s: the pair's score    x, xi, xj, n: X_ij, X_i, X_j and ΣX    rivals(E): the sum of E over all other contexts
r: inside rivals(…), each of those contexts' scores
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Tensor
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..phrases import phrase
from ..settings import setting
from .formula_parser import Node, parse, tidy
from .formula_tree import evaluate, factor
from .gradient import Group, RivalModel, fitted_biases

STARTERS = {
    "GloVe": {"loss": "(s - log(x))**2", "weight": "min(1, (x/10)**0.75)"},
    "WordRank": {"loss": "log2(1 + (rivals(relu(1 - s + r)) + 99)/100)", "weight": "min(1, (x/100)**0.75)"},
    "Skip-gram": {"loss": "log(exp(s) + rivals(exp(r))) - s", "weight": "x"},
}
_STEP = 1e-6  # in a score, for a slope by finite differences


class Loss(str):
    """The setting `loss` is text, and it is also the model's `loss` method."""

    @cached_property
    def tree(self) -> Node:
        return parse("loss", self)

    def __call__(self, group: Group) -> Tensor:
        scores = {"s": group.score, "r": group.rival, "importance": group.importance}
        return evaluate(self.tree, {**scores, "x": group.target, **dict(zip(("xi", "xj", "n"), group.totals))})  # noqa: B905


@dataclass(frozen=True, kw_only=True)
class Formula(RivalModel):
    name = "formula"
    title = phrase("Your formula")
    formula = r"J=\sum_{\Omega}\text{weight}\cdot\text{loss}"
    about = phrase("Type a loss and a weight, and train them on the same counts.")
    overflow = phrase(
        "A formula can do that if it has no minimum, or has a division by zero, or the log or root of a "
        "negative number."
    )

    loss: Loss = setting(STARTERS["GloVe"]["loss"], "Loss", "Of the score s, the counts, and rivals(…).")  # noqa: RUF009
    weight: str = setting(STARTERS["GloVe"]["weight"], "Weight", "How much each pair counts, from x, xi, xj and n.")
    bias: bool = setting(
        True, "Biases", "For each context, and without rivals for each word too.", symbol="b", search=(True, False)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "loss", Loss(tidy(self.loss)))
        object.__setattr__(self, "weight", tidy(self.weight))
        self.latex()  # raises if either cannot be read

    @property
    def has_rivals(self) -> bool:  # type: ignore[override]
        return self.loss.tree.uses("rivals")

    @property
    def needs_totals(self) -> bool:  # type: ignore[override]
        return self.loss.tree.uses("xi", "xj", "n")

    def latex(self) -> str:
        return rf"J=\sum_{{\Omega}}{factor(parse('weight', self.weight))}\cdot {factor(self.loss.tree)}"

    @np.errstate(all="ignore")  # the trainer explains weights that are not numbers
    def weights(self, counts: Counts) -> Array:
        tree = parse("weight", self.weight)
        totals = counts.totals.astype(np.float32)
        values = {"x": counts.values, "n": totals.sum()}
        if tree.uses("xi", "xj"):
            values |= {"xi": counts.per_pair(totals), "xj": totals[counts.contexts]}
        return np.full(counts.n_pairs, evaluate(tree, values), np.float32)

    def targets(self, values: Array) -> Array | None:
        return values if self.loss.tree.uses("x") else None

    @np.errstate(all="ignore")
    def scale(self, counts: Counts) -> float:
        """From the loss's own slopes, at scores and counts like those early in a training."""
        noise = np.random.default_rng(0).normal(size=(2, 64, 32))
        x = np.tile(np.logspace(0, 1, 32), (64, 1))
        score = noise[0] + (1 if self.has_rivals else np.log(x))
        others = {"x": x, "r": noise[1, :, None], "importance": np.full((64, 32, 32), counts.size / 32)}
        others |= {"xi": counts.totals.mean(), "xj": counts.totals.mean(), "n": counts.totals.sum()}
        below, above = (evaluate(self.loss.tree, {**others, "s": score + step}) for step in (-_STEP, _STEP))
        if not np.isfinite([below, above]).all():
            raise WordlabError(
                "This loss is not a number for some ordinary scores and counts. Look for a division by zero, or the "
                "log or root of a negative number."
            )
        slope = np.abs(above - below).mean() / (2 * _STEP)
        return 1 / (float(slope) or 1)

    def start_biases(self, counts: Counts, weights: Array) -> tuple[Array | None, Array | None]:
        if not self.bias:
            return None, None
        if self.has_rivals:
            return None, 0.7 * np.log(counts.row_sums(weights) / weights.max() + 1e-3)
        return fitted_biases(counts, weights, np.log(counts.values))
