"""Words worth a first look, so that no page opens empty."""

from collections.abc import Sequence

from ..reading.spelling import is_han
from .catalogue import catalogue
from .corpus import Corpus

_USUAL = {"watch": ["music"], "pair": ["war", "peace"], "analogy": ["man", "king", "woman"], "probes": []}


def is_chinese(corpus: Corpus) -> bool:
    """Whether most of its commonest words are in Chinese characters. Those of Japanese are mostly kana."""
    commonest = corpus.words[:100]
    return sum(map(is_han, commonest)) > len(commonest) / 2


def examples(corpus: Corpus, kind: str, others: Sequence[Corpus] = ()) -> list[str]:
    """One word to watch, a pair, three words of an analogy, or probes: the catalogue's, if the vocabulary has
    them, and else words from just below the most frequent. If it can, it gives words that `others` have too.
    Three words that are picked blindly make no analogy, so that may be empty."""
    listed = catalogue()[corpus.origin].examples if corpus.origin in catalogue() else {}
    for words in (listed.get(kind), _USUAL[kind]):
        if words is not None and all(word in each.index for word in words for each in (corpus, *others)):
            return words
    if kind == "analogy":
        return []
    shared = [word for word in corpus.words[:2000] if all(word in each.index for each in others)]
    if len(shared) < 3:
        shared = corpus.words
    first = min(100, len(shared) // 4)
    return [shared[(first + at) % len(shared)] for at in range(len(_USUAL[kind]))]
