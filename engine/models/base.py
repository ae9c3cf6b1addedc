"""What every model declares. A model is a frozen record of its settings, with its mathematics as methods."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from types import FunctionType
from typing import Any, ClassVar

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..settings import Settings, setting
from .source import read_source
from .vectors import Vectors


@dataclass(frozen=True, kw_only=True)
class Model(Settings, ABC):
    name: ClassVar[str]  # on the command line and in saved runs
    title: ClassVar[str]
    about: ClassVar[str]  # one sentence for the app; by default, the class's docstring
    formula: ClassVar[str]  # LaTeX
    published: ClassVar[dict[str, Any]]  # the settings of the paper's recipe, if there is one
    departures: ClassVar[str] = ""  # how that recipe, as we run it, still differs from its authors' own
    overflow: ClassVar[str] = ""  # why this objective is prone to diverge, if it is
    has_contexts: ClassVar[bool] = True

    dim: int = setting(
        None,
        "Dimensions",
        "Numbers in a vector; auto grows with the vocabulary.",
        symbol="d",
        kind=int,
        low=1,
        high=1000,
        search=(10, 200),
        stops=(2, 3, 5, 8, 12, 20, 30, 50, 100, 200),
    )
    seed: int = setting(0, "Seed", "Fixes the random start and draws.", low=0, high=2**32 - 1, rare=True)

    def __init_subclass__(cls) -> None:
        """A subclass is a model in its own right, so it does not inherit its parent's name or its paper's recipe."""
        usual = {
            "name": re.sub(r"(?<=[a-z])(?=[A-Z])", "-", cls.__name__).lower(),
            "title": cls.__name__,
            "about": " ".join((cls.__doc__ or "").split("\n\n")[0].split()),
            "formula": "",
            "published": {},
        }
        for name, value in usual.items():
            if name not in vars(cls):
                setattr(cls, name, value)
        for filename in {each.__code__.co_filename for each in vars(cls).values() if isinstance(each, FunctionType)}:
            read_source(filename)  # now, before anyone edits it

    def latex(self) -> str:
        return self.formula

    def sketch(self) -> tuple[str, str, Array] | None:
        """The curve that its sliders shape, for a small plot beside them: a symbol, what it shows, and its heights."""
        return None

    def counts_from_scores(self, scores: Any) -> Any:
        """The counts X that these scores stand for, in a model that predicts counts."""
        raise WordlabError("{model} does not predict counts. Choose a GloVe run.", model=self.title)

    @property
    def predicts_counts(self) -> bool:
        return type(self).counts_from_scores is not Model.counts_from_scores


@dataclass(frozen=True, kw_only=True)
class DirectModel(Model):
    """A model that is solved in one go, and so has no epochs."""

    @abstractmethod
    def fit(self, corpus: Corpus) -> Vectors: ...
