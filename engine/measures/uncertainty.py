"""The uncertainty of one run's figure. A word's pairs or questions go well or badly together, so words are the unit."""

import numpy as np

from ..arrays import Array

Z_95 = 1.959964


def margin_of_mean(values: Array, weights: Array, words: Array) -> float:
    """Half the width of a weighted mean's 95% interval. It is what a bootstrap over words tends to, in one pass."""
    total = weights.sum()
    residuals = np.bincount(words, weights * (values - (weights * values).sum() / total))
    return float(Z_95 * np.sqrt((residuals**2).sum()) / total)
