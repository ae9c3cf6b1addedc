"""X as it fills, and one probe across many words."""

from dataclasses import dataclass

import numpy as np

from ..analysis.ratios import rows
from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.counts import window_weights
from ..corpus.tokenise import tokenise
from ..errors import WordlabError
from ..reading.reading import Reading
from ..reading.segment import segmented

MOST_TOKENS = 16


@dataclass(frozen=True, eq=False)
class Sliding:
    tokens: list[str]
    words: list[str]  # in the order of first appearance
    added: Array  # (tokens, tokens): what each context adds while the window is centred on each token

    def counts(self, centres: int) -> Array:
        """X once the window has visited this many tokens."""
        is_word = np.array([[token == word for word in self.words] for token in self.tokens], float)
        return is_word[:centres].T @ self.added[:centres] @ is_word


def slide(sentence: str, window: int, weighting: str) -> Sliding:
    spaced = segmented([sentence], "auto", Reading("", "utf-8", "lines"))
    found = tokenise(spaced, "auto")
    tokens = [found.words[number] for number in found.ids]
    if not 2 <= len(tokens) <= MOST_TOKENS:
        raise WordlabError(
            "Type from 2 to {most} words, so that X fits on the screen. This has {count}.",
            most=MOST_TOKENS,
            count=len(tokens),
        )
    by_gap = np.concatenate([[0], window_weights(window, weighting), np.zeros(len(tokens))])
    places = np.arange(len(tokens))
    return Sliding(tokens, list(dict.fromkeys(tokens)), by_gap[np.abs(places[:, None] - places)])


def across_words(corpus: Corpus, words: list[str], j: str, probe: str) -> dict[str, float]:
    """P_ik / P_jk for one probe k and many words i, highest first."""
    k = corpus.find(probe)
    found = {}
    for word in words:
        first, second = rows(corpus, word, j)
        if not second.shares[k]:
            raise WordlabError(
                "“{probe}” never occurs with “{word}”, so there is nothing to divide by. Try another probe.",
                probe=probe,
                word=j,
            )
        found[word] = float(first.shares[k] / second.shares[k])
    return dict(sorted(found.items(), key=lambda item: -item[1]))
