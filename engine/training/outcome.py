"""The ways in which a training can end other than well, and what to tell the user about each."""

from collections.abc import Sequence

import numpy as np

from ..models.base import Model
from ..models.gradient import GradientModel
from ..models.vectors import Vectors


def has_converged(model: Model, history: Sequence[dict[str, float]]) -> bool:
    """Whether the epoch just ended was a stage 2 that found J much as the one before did."""
    if "bound_before" not in history[-1]:
        return False
    ends = [record["loss"] for record in history if "bound_before" in record]
    return len(ends) > 1 and abs(ends[-1] - ends[-2]) < model.values()["tolerance"] * abs(ends[-2])


def failure(model: Model, vectors: Vectors | None, epoch: int) -> tuple[str, str]:
    """Whether it diverged or collapsed, and advice. `vectors` are the last epoch's, or None if it overflowed."""
    if not isinstance(model, GradientModel):
        return (
            ("diverged", f"{model.title}'s numbers overflowed. Try fewer dimensions.") if vectors is None else ("", "")
        )
    if vectors is None:
        return "diverged", _divergence_advice(model, epoch)
    advice = _collapse_advice(model, vectors)
    return "collapsed" if advice else "", advice


def _divergence_advice(model: GradientModel, epoch: int) -> str:
    rate = model.rate
    decay = model.decay
    fix = f"Lower the learning rate (rate, now {rate:g}), say to {min(rate / 4, 0.03):.2g}"
    if rate < 1 < rate * decay * model.group:  # the shrinking itself overshoots zero
        fix = f"Lower the weight decay (decay, now {decay:g})"
    if not 0 < model.max_slope <= 100:
        fix += ", or leave the slope bound (max_slope) on auto"
    told = f"{model.title} diverged in epoch {epoch}: its numbers overflowed. Epoch {epoch - 1} is kept."
    return " ".join(filter(None, [told, model.overflow, f"{fix}."]))


def _collapse_advice(model: GradientModel, vectors: Vectors) -> str:
    """Empty unless every vector has shrunk to a small part of its random start."""
    largest = float(np.abs(vectors.word).max())
    if largest >= model.start_size() / 100:
        return ""
    told = f"{model.title}'s vectors collapsed: no number in them is above {largest:.1g}."
    if not model.decay:
        return f"{told} Its loss is lowest when they are zero. Change the loss."
    return (
        f"{told} Weight decay shrank them faster than the counts could grow them. "
        f"Lower the weight decay (decay, now {model.decay:g}), or leave it on auto."
    )
