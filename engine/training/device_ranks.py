"""The live measures' heavy part on a torch device: scoring every context, sorting, and looking ranks up."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..arrays import Array, rounded_up, runs_of
from ..corpus.counts import Counts
from ..models.scored import Scored


@dataclass(frozen=True, eq=False)
class DeviceScored(Scored):
    """The host gets the panel's scores too, for the loss and the fit of counts."""

    sorted_there: Tensor  # each row of scores in rising order, on the device

    @classmethod
    def of(cls, word_rows: Tensor, context_rows: Tensor) -> "DeviceScored":
        """Rows as in Parameters, so one product gives the full scores."""
        scores = word_rows @ context_rows.T
        return cls(scores.cpu().numpy(), scores.sort(1).values)

    def above(self, pairs: Counts, levels: Array) -> Array:
        lengths = np.diff(pairs.starts)
        places = pairs.pair_words(), runs_of(np.zeros_like(lengths), lengths)
        table = np.zeros((pairs.size, lengths.max(initial=1)), np.float32)  # one row of levels a word
        table[places] = rounded_up(levels, np.float32)  # MPS has no float64
        below = torch.searchsorted(self.sorted_there, torch.from_numpy(table).to(self.sorted_there.device))
        return self.scores.shape[1] - below.cpu().numpy()[places].astype(np.int32)
