"""The measures that all models share, as the fields of one record of a run's history."""

from functools import cached_property
from typing import Any

from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..memo import memo
from ..models.vectors import Vectors
from .rank_test import RankTest, Words
from .ranks import Ranks
from .relatedness import Relatedness


class Battery:
    """Where no pair is held out, the training pairs are ranked instead, and there is no relatedness."""

    def __init__(self, corpus: Corpus) -> None:
        self.is_held_out = bool(corpus.options.holdout) and corpus.held_out.n_pairs > 0
        self.ranks = RankTest(corpus, Share.HELD_OUT if self.is_held_out else Share.TRAINING)
        self.relatedness = Relatedness(corpus, Share.HELD_OUT)

    def measure(self, vectors: Vectors, threads: int = 1, kind: str = "sum") -> dict[str, float]:
        """Among the corpus's words, however many more the vectors have. A measure that cannot be taken is left out."""
        record = rank_fields(self.ranks.ranks(vectors, threads)) if vectors.context is not None else {}
        score = self.relatedness.score(vectors.pick(kind)[: self.ranks.size])
        if score.value is not None and score.interval:
            record |= _with_interval("relatedness", score.value, score.interval)
        return record

    @cached_property
    def basis(self) -> dict[str, Any]:
        """What the figures rest on, and the baselines beside which they are read."""
        test = self.ranks
        return {
            "exact": test.is_exact,
            "words": len(test.words),
            "held_out": self.is_held_out,
            "pairs": test.pairs.n_pairs,
            "common": test.skip,
            "content_pairs": len(test.baselines["counts"]["content"]),
            "questions": len(self.relatedness.questions),
            "baselines": {name: rank_fields(ranks) for name, ranks in test.baselines.items()},
        }


@memo(16)  # a class tries every window, with two vocabulary caps
def battery(corpus: Corpus) -> Battery:
    """One for all the runs on a corpus."""
    return Battery(corpus)


def rank_fields(found: dict[Words, Ranks]) -> dict[str, float]:
    record: dict[str, float] = {}
    for prefix, ranks in (("", found["all"]), ("content_", found["content"])):
        if len(ranks):
            record |= {prefix + name: value for name, value in ranks.summary().items()}
            record |= _with_interval(f"{prefix}median", ranks.median, ranks.interval())
    if len(unseen := found["content"].unseen):
        record |= _with_interval("content_unseen_median", unseen.median, unseen.interval())
    return record


def _with_interval(name: str, value: float, interval: tuple[float, float]) -> dict[str, float]:
    return {name: value, f"{name}_low": interval[0], f"{name}_high": interval[1]}
