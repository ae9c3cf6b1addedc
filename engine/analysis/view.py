"""A run at one epoch. Views are cheap handles; what they load is remembered for all visitors."""

from dataclasses import dataclass

from ..corpus.corpus import Corpus
from ..measures.scores import Embedding
from ..memo import memo
from ..models.vectors import Vectors
from ..storage.run import Run


@dataclass(frozen=True, eq=False)
class View:
    run: Run
    epoch: int
    kind: str  # sum, word or context

    @classmethod
    def of(cls, run: Run, epoch: int | None = None, kind: str = "sum") -> "View":
        """The snapshot at or before `epoch`. A model without contexts shows its word vectors for every kind."""
        return cls(run, run.snapshot_at(epoch), kind if run.model.has_contexts else "word")

    @property
    def key(self) -> tuple[object, ...]:
        return self.run.folder, self.run.manifest.created, self.epoch, self.kind

    @property
    def corpus(self) -> Corpus:
        return self.run.corpus

    @property
    def vectors(self) -> Vectors:
        return _vectors(View(self.run, self.epoch, "sum"))

    @property
    def embedding(self) -> Embedding:
        return _embedding(self)


@memo(300_000_000, lambda vectors: min(vectors.word.nbytes * 2, 100_000_000))
def _vectors(view: View) -> Vectors:
    return view.run.vectors(view.epoch)


@memo(300_000_000, lambda embedding: min(embedding.matrix.nbytes * 2 + 100_000, 100_000_000))
def _embedding(view: View) -> Embedding:
    return Embedding(view.run.words, view.vectors.pick(view.kind), view.corpus.tokens.is_case_folded)
