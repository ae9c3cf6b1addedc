"""Reading a text, and what is counted in it."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from scipy.sparse import csr_array

from ..analysis import ratios as counted
from ..corpus import corpus as corpora
from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..corpus.stop_words import with_stop_files
from ..errors import WordlabError
from ..reading.given import given_text
from ..reading.source import Source


def load_corpus(
    source: str | Path | Source | None = None, *, text: str | Iterable[Any] | None = None, **options: Any
) -> Corpus:
    """Read and tokenise a text. Counting waits until the counts are needed.

    Args:
        source: A file, a folder, or a catalogue name such as "sotu".
        text: Instead of a source: a string, or documents that are each a string or a list of tokens, in a list, a
            pandas Series or a generator. Missing values are skipped, with a warning.
        **options: The corpus settings, such as `window`, `min_count`, `max_vocab` or `holdout`.
    """
    if (source is None) == (text is None):
        raise WordlabError("Give either a path or catalogue name, or text=…, and not both.")
    if source is None:
        source, defaults, missing = given_text(text)
        options = defaults | options
        if missing:
            warnings.warn(f"Missing values were skipped: {missing:,}.", stacklevel=2)
    corpus = corpora.load_corpus(source, CorpusOptions.of(with_stop_files(options)))
    for warning in corpus.warnings:
        warnings.warn(warning, stacklevel=2)
    return corpus


def as_corpus(corpus: Corpus | str | Path) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else load_corpus(corpus)


def counts(corpus: Corpus | str | Path) -> csr_array:
    """The co-occurrence matrix X, as models train on it.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name. Its held-out share is not counted; load it with
            `holdout=0` for the whole text.

    Returns:
        A SciPy sparse array of its own, with rows and columns in the order of `corpus.words`.
    """
    found = as_corpus(corpus).counts
    return found.matrix(found.values).copy()


def ratios(corpus: Corpus | str | Path, i: str, j: str, probes: Sequence[str] | None = None) -> list[counted.Ratio]:
    """P_ik, P_jk and their ratio, counted over the whole text.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name.
        i: One word.
        j: The word to set it against.
        probes: The contexts k. By default some are suggested: with i, with j, with both and with neither.

    Returns:
        A record a probe: `probe`, `x_ik`, `x_jk`, `p_ik`, `p_jk`, `ratio`, and the occurrences `n_ik` and `n_jk`.
    """
    return counted.ratios(as_corpus(corpus).whole, i, j, [probes] if isinstance(probes, str) else probes)
