"""The two matrices that every solver updates in place.

Biases ride in the rows, so that one dot product gives the full score and one update moves everything:

    word row       u₁ … u_d   b   1   0 …
    context row    v₁ … v_d   1   b̃   0 …    (padded with zeros to whole lanes)

`lr_scale` scales each column's learning rate: 0 for the constants and for a bias that is off.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, aligned_bytes
from ..models.vectors import Vectors
from ..native import in_threads
from ..native.lanes import padded

WORD, CONTEXT, DECAYS = range(3)  # the rows of Parameters.lr_scale


@dataclass(frozen=True, eq=False)
class Parameters:
    words: Array  # (words, width) float32
    contexts: Array  # (words, width) float32
    lr_scale: Array  # (3, width) float32: for word rows, for context rows, and 1 where a column decays
    dim: int

    @classmethod
    def of(cls, vectors: Vectors, bias_lr_scale: float) -> "Parameters":
        size, dim = vectors.word.shape
        width = padded(dim + 2)
        words = aligned(size, width)
        contexts = aligned(size, width)
        lr_scale = aligned(3, width)
        words[:, :dim] = vectors.word
        contexts[:, :dim] = vectors.pick("context")
        lr_scale[:, :dim] = 1
        if vectors.word_bias is not None:
            words[:, dim] = vectors.word_bias
            contexts[:, dim] = 1
            lr_scale[WORD, dim] = bias_lr_scale
        if vectors.context_bias is not None:
            contexts[:, dim + 1] = vectors.context_bias
            words[:, dim + 1] = 1
            lr_scale[CONTEXT, dim + 1] = bias_lr_scale
        return cls(words, contexts, lr_scale, dim)

    def vectors(self, threads: int = 1) -> Vectors:
        """A copy, which later steps leave alone."""
        dim = self.dim
        both = np.empty((2, len(self.words), self.dim), np.float32)

        def copy(share: int) -> None:
            for side in range(share, 2, threads):
                both[side] = (self.words, self.contexts)[side][:, :dim]

        in_threads(copy, min(2, threads))
        return self.with_biases(both[0], both[1], self.words[:, dim].copy(), self.contexts[:, dim + 1].copy())

    def with_biases(self, word: Array, context: Array, word_bias: Array, context_bias: Array) -> Vectors:
        """A bias that is off is left out."""
        return Vectors(
            word,
            context,
            word_bias if self.lr_scale[WORD, self.dim] else None,
            context_bias if self.lr_scale[CONTEXT, self.dim + 1] else None,
        )


def aligned(rows: int, width: int) -> Array:
    """Zeros that start on a cache line, so that no lane straddles two."""
    return aligned_bytes(4 * rows * width, 64).view(np.float32).reshape(rows, width)
