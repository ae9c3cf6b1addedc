"""Wordlab's engine. The names below are its documented API (docs/api.md); the modules under it may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import analogy, load_corpus, neighbours, ranks, ratios, relatedness, resume, scores, train, vectors
    from .errors import WordlabError
    from .models.glove import GloVe
    from .models.gradient import GradientModel, RivalModel
    from .models.wordrank import WordRank
    from .notebook import biases, compare, counts, drift, sweep, table, to_gensim, weat
    from .settings import setting
    from .storage.export import export
    from .storage.importing import import_file
    from .storage.store import open_run

__all__ = [
    "GloVe", "GradientModel", "RivalModel", "WordRank", "WordlabError", "analogy", "biases", "compare", "counts",
    "drift", "export", "import_file", "load_corpus", "neighbours", "open_run", "ranks", "ratios", "relatedness",
    "resume", "scores", "setting", "sweep", "table", "to_gensim", "train", "vectors", "weat",
]  # fmt: skip

# Imported on first use, so that `wordlab --help` and the app's launcher need not wait for numba.
_HOMES = {
    "errors": ["WordlabError"],
    "models.gradient": ["GradientModel", "RivalModel"],
    "models.glove": ["GloVe"],
    "models.wordrank": ["WordRank"],
    "settings": ["setting"],
    "notebook": ["biases", "compare", "counts", "drift", "sweep", "table", "to_gensim", "weat"],
    "storage.store": ["open_run"],
    "storage.export": ["export"],
    "storage.importing": ["import_file"],
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), "api")
    return getattr(import_module(f".{home}", __name__), name)


def __dir__() -> list[str]:
    return __all__
