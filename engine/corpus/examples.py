"""Words worth a first look, so that no page opens empty."""

from .catalogue import catalogue
from .corpus import Corpus

_USUAL = {"watch": ["music"], "pair": ["war", "peace"], "analogy": ["man", "king", "woman"], "probes": []}


def examples(corpus: Corpus, kind: str) -> list[str]:
    """One word to watch, a pair, three words of an analogy, or probes: the catalogue's, if the vocabulary has
    them, and else words from just below the most frequent."""
    listed = catalogue()[corpus.origin].examples if corpus.origin in catalogue() else {}
    for words in (listed.get(kind), _USUAL[kind]):
        if words is not None and all(word in corpus.index for word in words):
            return words
    first = min(100, len(corpus.words) // 4)
    return [corpus.words[(first + at) % len(corpus.words)] for at in range(len(_USUAL[kind]))]
