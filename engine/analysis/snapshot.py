"""One epoch's vectors of a run. A snapshot is a cheap handle; what it loads is remembered for everyone."""

from dataclasses import dataclass

from ..corpus.corpus import Corpus
from ..measures.scores import Embedding
from ..memo import memo
from ..models.vectors import Vectors
from ..storage.trained import Trained


@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Trained
    epoch: int
    kind: str  # sum, word or context

    @classmethod
    def of(cls, run: Trained, epoch: int | None = None, kind: str = "sum") -> "Snapshot":
        """The snapshot at or before `epoch`. A model without contexts shows its word vectors for every kind."""
        return cls(run, run.snapshot_at(epoch), kind if run.model.has_contexts else "word")

    @property
    def key(self) -> tuple[object, ...]:
        return self.run.key, self.epoch, self.kind

    @property
    def corpus(self) -> Corpus:
        return self.run.corpus

    @property
    def vectors(self) -> Vectors:
        return _vectors(Snapshot(self.run, self.epoch, "sum"))

    @property
    def embedding(self) -> Embedding:
        return _embedding(self)


@memo(300_000_000, lambda vectors: min(vectors.word.nbytes * 2, 100_000_000))
def _vectors(snapshot: Snapshot) -> Vectors:
    return snapshot.run.vectors(snapshot.epoch)


@memo(300_000_000, lambda embedding: min(embedding.matrix.nbytes * 2 + 100_000, 100_000_000))
def _embedding(snapshot: Snapshot) -> Embedding:
    return Embedding(snapshot.run.words, snapshot.vectors.pick(snapshot.kind), snapshot.corpus.tokens.is_case_folded)
