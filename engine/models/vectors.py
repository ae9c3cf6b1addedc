"""What a model has learned, as plain arrays."""

from dataclasses import dataclass, fields

import numpy as np

from ..arrays import Array
from ..errors import WordlabError
from ..phrases import with_commas

KINDS = ("sum", "word", "context")
READABLE = 1e15  # the bound on a number read from a file, whose square still fits a float32


@dataclass(frozen=True, eq=False)
class Vectors:
    word: Array  # (words, dim) float32: u
    context: Array | None = None  # (words, dim): v, for models that have contexts
    word_bias: Array | None = None  # (words,): b
    context_bias: Array | None = None  # (words,): b̃

    def pick(self, kind: str = "sum") -> Array:
        """u + v, u or v. A model without contexts has only u, which stands for the sum too."""
        if kind not in KINDS:
            raise WordlabError("Vectors are one of {kinds}, not {kind!r}.", kinds=with_commas(KINDS), kind=kind)
        if kind == "word" or (kind == "sum" and self.context is None):
            return self.word
        return self.word + self._contexts() if kind == "sum" else self._contexts()

    def scores(self, words: Array, out: Array | None = None) -> Array:
        """(len(words), contexts): the full score of every context, biases included."""
        scores: Array = np.matmul(self.word[words], self._contexts().T, out=out)
        if self.context_bias is not None:
            scores += self.context_bias
        if self.word_bias is not None:
            scores += self.word_bias[words, None]
        return scores

    def _contexts(self) -> Array:
        if self.context is None:
            raise WordlabError("This model has word vectors only, and no context vectors or scores. Use word vectors.")
        return self.context

    def largest(self) -> float:
        """The greatest magnitude of any number; NaN if there is one."""
        return float(np.max([max(array.max(), -array.min()) for array in self.pack().values()]))

    def pack(self) -> dict[str, Array]:
        return {each.name: array for each in fields(self) if (array := getattr(self, each.name)) is not None}
