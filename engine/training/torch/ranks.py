"""The live measures' true ranks, on a torch device."""

import numpy as np
import torch
from torch import Tensor

from ...arrays import Array, runs_of
from ...corpus.counts import Counts


def ranks_on_device(scores: Tensor, pairs: Counts) -> Array:
    """As Scored.ranks: `pairs` has one row for each row of `scores`, and ties count against a context."""
    lengths = np.diff(pairs.starts)
    words, slots, contexts = (
        torch.from_numpy(each.astype(np.int64)).to(scores.device)
        for each in (pairs.pair_words(), runs_of(np.zeros_like(lengths), lengths), pairs.contexts)
    )
    own = scores.new_zeros(pairs.size, int(lengths.max(initial=1)))  # one row of its pairs' scores a word
    own[words, slots] = scores[words, contexts]
    below = torch.searchsorted(scores.sort(1).values, own)[words, slots]
    return scores.shape[1] - 1 - below.cpu().numpy().astype(np.int32)
