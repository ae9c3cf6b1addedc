"""One fixed test for vectors that were trained with different vocabularies or windows."""

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..errors import WordlabError
from ..models.vectors import Vectors
from .panel import CLOSE_LOOK, choose_panel
from .ranks import Ranks, rank_pairs


class Yardstick:
    """The pairs, window and candidate contexts are `corpus`'s. A word or context that the vectors lack takes the
    worst rank, so that leaving words out never helps. All vocabularies of one text are prefixes of one list."""

    def __init__(self, corpus: Corpus, share: Share = Share.HELD_OUT, scores: float = CLOSE_LOOK) -> None:
        self.counts = corpus.counts_of(share)
        self.panel = choose_panel(corpus.tokens.frequency[: self.counts.size], scores)
        if not self.counts.rows(self.panel.words).n_pairs:
            raise WordlabError(
                f"No pairs of {corpus.name} are held out. Raise the held-out share, or use a longer text."
            )

    def ranks(self, vectors: Vectors) -> Ranks:
        size = self.counts.size
        known = min(size, len(vectors.word))

        def scorer(words: Array) -> Array:
            scores = np.full((len(words), size), -np.inf, np.float32)  # ties count against a context
            scores[words < known, :known] = vectors.scores(words[words < known])[:, :known]
            return scores

        return rank_pairs(scorer, self.panel, self.counts)
