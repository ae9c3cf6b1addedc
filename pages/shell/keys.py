"""Which keys follow the visitor from page to page. Every other key belongs to one page.

A page lists the keys that it puts in its address as `LINK_KEYS`. A key and its spelling there are a promise to
everyone who has saved a link. `*` stands for any text.
"""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.models import MODELS

_RUNS = ("run", "recipe", "vectors", "epoch", "word", "repeated")
_TEXT = ("corpus", "text_of", "own_text", "draft", *CorpusOptions.specs())
_MODELS = ("glove", "wordrank", "more", "dim", "effort", *(f"{model.name}.*" for model in MODELS))

SHARED_LINK_KEYS = (*_RUNS, *_TEXT, *_MODELS)
_IN_NO_LINK = (
    "missing",
    "started",
    "limits",
    "saved_before",
    "word_in",
    "options_of",
    "pasted",
    "upload",
    "given",
    "path",
)
SETUP_KEYS = (*_TEXT, *_MODELS, "pasted", "upload", "given", "path")  # all that choose a training
SHARED_KEYS = (*SHARED_LINK_KEYS, *_IN_NO_LINK)


class UndeclaredKey(UserWarning):
    """A page has put a key in its address that is not among its LINK_KEYS. The tests make this an error."""


def is_among(key: str, patterns: Iterable[str]) -> bool:
    return any(key == each or ("*" in each and fnmatchcase(key, each)) for each in patterns)
