"""Wordlab's engine. The names below are its documented API (docs/api.md); the modules under it may change."""

from importlib import import_module
from typing import Any

if __name__ == "engine":
    from wordlab.alias import install

    install()

# Imported on first use, so that `wordlab --help` and the app's launcher need not wait for numba.
_HOMES = {
    "WordlabError": "errors",
    "GradientModel": "models.gradient",
    "RivalModel": "models.gradient",
    "GloVe": "models.glove",
    "WordRank": "models.wordrank",
    "setting": "settings",
    "load_corpus": "api",
    "train": "api",
    "resume": "api",
    "vectors": "api",
    "neighbours": "api",
    "analogy": "api",
    "ranks": "api",
    "relatedness": "api",
    "ratios": "api",
    "scores": "api",
    "open_run": "storage.store",
    "export": "storage.export",
    "import_file": "storage.importing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
