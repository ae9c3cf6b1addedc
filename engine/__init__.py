"""Wordlab's engine. The names below are its documented API (docs/api.md); the modules under it may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.comparing import compare, drift, table
    from .api.measures import ranks, relatedness, scores
    from .api.texts import counts, load_corpus, ratios
    from .api.training import resume, sweep, train
    from .api.transformers import in_context
    from .api.vectors import analogy, biases, neighbours, similarity, to_gensim, vectors, weat
    from .errors import WordlabError
    from .models.glove import GloVe
    from .models.gradient import GradientModel, RivalModel
    from .models.wordrank import WordRank
    from .settings import setting
    from .storage.export import export
    from .storage.importing import import_file
    from .storage.store import open_run

__all__ = [
    "GloVe", "GradientModel", "RivalModel", "WordRank", "WordlabError", "analogy", "biases", "compare", "counts",
    "drift", "export", "import_file", "in_context", "load_corpus", "neighbours", "open_run", "ranks", "ratios",
    "relatedness", "resume", "scores", "setting", "similarity", "sweep", "table", "to_gensim", "train", "vectors",
    "weat",
]  # fmt: skip

# Imported on first use, so that `wordlab --help` and the app's launcher need not wait for numba.
_HOMES = {
    "errors": ["WordlabError"],
    "models.gradient": ["GradientModel", "RivalModel"],
    "models.glove": ["GloVe"],
    "models.wordrank": ["WordRank"],
    "settings": ["setting"],
    "api.comparing": ["compare", "drift", "table"],
    "api.measures": ["ranks", "relatedness", "scores"],
    "api.texts": ["counts", "load_corpus", "ratios"],
    "api.training": ["resume", "sweep", "train"],
    "api.vectors": ["analogy", "biases", "neighbours", "similarity", "to_gensim", "vectors", "weat"],
    "api.transformers": ["in_context"],
    "storage.store": ["open_run"],
    "storage.export": ["export"],
    "storage.importing": ["import_file"],
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = next(module for module, names in _HOMES.items() if name in names)
    return getattr(import_module(f".{home}", __name__), name)


def __dir__() -> list[str]:
    return __all__
