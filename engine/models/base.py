"""What every model declares. A model is a frozen record of its settings, with its mathematics as methods."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..settings import Settings, setting
from .vectors import Vectors


@dataclass(frozen=True, kw_only=True)
class Model(Settings, ABC):
    name: ClassVar[str]  # on the command line and in saved runs
    title: ClassVar[str]
    about: ClassVar[str]  # one sentence for the app
    formula: ClassVar[str]  # LaTeX
    published: ClassVar[dict[str, Any]] = {}  # the settings of the paper's recipe, if there is one
    has_contexts: ClassVar[bool] = True

    dim: int | None = setting(
        None,
        "Dimensions",
        "Numbers in a vector; auto grows with the vocabulary.",
        symbol="d",
        kind=int,
        low=1,
        high=1000,
        search=(10, 200),
    )
    seed: int = setting(0, "Seed", "Fixes the random start and draws.", low=0, high=2**32 - 1, rare=True)

    def automatic(self, corpus: Corpus) -> dict[str, Any]:
        """A value for each setting that may be left on auto."""
        words = len(corpus.words)
        return {"dim": min(words, 16) if words < 1000 else 50 if words < 5000 else 100}

    def resolved(self, corpus: Corpus) -> Self:
        """This model with nothing left on auto."""
        if len(corpus.words) < 2:
            raise WordlabError(
                f"The vocabulary of {corpus.name} has only one word, and there is nothing to learn from it. "
                "Lower the minimum count, or use a longer text."
            )
        if self.has_contexts and not corpus.counts.n_pairs:
            raise WordlabError(
                f"No two words of {corpus.name} share a document, so there are no pairs to learn from. "
                "Put several words on a line, lower the minimum count, or count paragraphs as documents."
            )
        return replace(self, **{k: v for k, v in self.automatic(corpus).items() if getattr(self, k) is None})

    def counts_from_scores(self, scores: Any) -> Any:
        """The counts X that these scores stand for, in a model that predicts counts."""
        raise WordlabError(f"{self.title} does not predict counts. Choose a GloVe run.")

    @property
    def predicts_counts(self) -> bool:
        return type(self).counts_from_scores is not Model.counts_from_scores


@dataclass(frozen=True, kw_only=True)
class DirectModel(Model):
    """A model that is solved in one go, and so has no epochs."""

    @abstractmethod
    def fit(self, corpus: Corpus) -> Vectors: ...
