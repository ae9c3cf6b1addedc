"""The ways in which a training can end other than well, and what to tell the user about each."""

from collections.abc import Sequence

import numpy as np

from ..models.base import Model
from ..models.gradient import GradientModel
from ..models.vectors import Vectors
from ..phrases import phrase, sentences


def has_converged(model: Model, history: Sequence[dict[str, float]]) -> bool:
    """Whether the epoch just ended was a stage 2 that found J much as the one before did."""
    if "bound_before" not in history[-1]:
        return False
    ends = [record["loss"] for record in history if "bound_before" in record]
    return len(ends) > 1 and abs(ends[-1] - ends[-2]) < model.values()["tolerance"] * abs(ends[-2])


def failure(model: Model, vectors: Vectors | None, epoch: int) -> tuple[str, str]:
    """Whether it diverged or collapsed, and advice. `vectors` are the last epoch's, or None if it overflowed."""
    if not isinstance(model, GradientModel):
        if vectors is None:
            return "diverged", phrase("{model}'s numbers overflowed. Try fewer dimensions.", model=model.title)
        return "", ""
    if vectors is None:
        return "diverged", _divergence_advice(model, epoch)
    advice = _collapse_advice(model, vectors)
    return "collapsed" if advice else "", advice


def _divergence_advice(model: GradientModel, epoch: int) -> str:
    rate = model.rate
    decay = model.decay
    if rate < 1 < rate * decay * model.group:  # the shrinking itself overshoots zero
        fix = phrase("Lower the weight decay (decay, now {decay:g}).", decay=decay)
    else:
        lower = min(rate / 4, 0.03)
        fix = phrase("Lower the learning rate (rate, now {rate:g}), say to {lower:.2g}.", rate=rate, lower=lower)
    if not 0 < model.max_slope <= 100:
        fix = sentences(fix, phrase("Or leave the slope bound (max_slope) on auto."))
    kept = epoch - 1
    told = phrase(
        "{model} diverged in epoch {epoch}: its numbers overflowed. Epoch {kept} is kept.",
        model=model.title,
        epoch=epoch,
        kept=kept,
    )
    return sentences(told, model.overflow, fix)


def _collapse_advice(model: GradientModel, vectors: Vectors) -> str:
    """Empty unless every vector has shrunk to a small part of its random start."""
    largest = float(np.abs(vectors.word).max())
    if largest >= model.start_size() / 100:
        return ""
    told = phrase(
        "{model}'s vectors collapsed: no number in them is above {largest:.1g}.", model=model.title, largest=largest
    )
    if not model.decay:
        return sentences(told, phrase("Its loss is lowest when they are zero. Change the loss."))
    cause = phrase(
        "Weight decay shrank them faster than the counts could grow them. Lower the weight decay (decay, "
        "now {decay:g}), or use a longer text.",
        decay=model.decay,
    )
    return sentences(told, cause)
