"""One run's vectors, and what can be asked of them."""

from collections.abc import Sequence
from typing import Any

from ..analysis import bias, words
from ..analysis.snapshot import Snapshot
from ..arrays import Array
from ..errors import WordlabError
from ..reading.spelling import split_words
from ..storage.run import Run


def vectors(run: Run, kind: str = "sum", epoch: int | None = None) -> Array:
    """The vectors, as a (words, dim) float32 array in the order of `run.words`.

    Args:
        run: A trained or imported run.
        kind: "sum" for u + v, "word" or "context".
        epoch: Take the snapshot at or before this epoch; by default the latest. Early ones are rounded to a byte.
    """
    return run.vectors(epoch).pick(kind)


def biases(run: Run, epoch: int | None = None) -> tuple[Array | None, Array | None]:
    """The word biases b and the context biases b̃, in the order of `run.words`; None for one that the model lacks.

    Args:
        run: A trained run.
        epoch: Take the snapshot at or before this epoch; by default the latest.
    """
    found = run.vectors(epoch)
    return found.word_bias, found.context_bias


def to_gensim(run: Run, kind: str = "sum") -> Any:
    """The run's vectors as gensim's KeyedVectors, most frequent word first. gensim must be installed.

    Args:
        run: A trained or imported run.
        kind: "sum" for u + v, "word" or "context".
    """
    try:
        from gensim.models import KeyedVectors
    except ImportError:
        raise WordlabError("This needs gensim: pip install gensim. Or export the run in the word2vec format.") from None
    matrix = vectors(run, kind)
    keyed = KeyedVectors(matrix.shape[1])
    keyed.add_vectors(run.words, matrix)
    return keyed


def neighbours(run: Run, word: str, most: int = 10, kind: str = "sum") -> list[tuple[str, float]]:
    """The nearest words, best first, each with its cosine.

    Args:
        run: A trained or imported run.
        word: A word of its vocabulary, in any case.
        most: How many to give.
        kind: "sum" for u + v, "word" or "context".
    """
    return words.neighbours(Snapshot.of(run, kind=kind), word, most)


def similarity(run: Run, a: str, b: str, kind: str = "sum") -> float:
    """The cosine of two words, from −1 to 1.

    Args:
        run: A trained or imported run.
        a: A word of its vocabulary, in any case.
        b: Another.
        kind: "sum" for u + v, "word" or "context".
    """
    return words.similarity(Snapshot.of(run, kind=kind), a, b)


def analogy(run: Run, a: str, b: str, c: str, most: int = 10, kind: str = "sum") -> list[tuple[str, float]]:
    """a is to b as c is to which words? They come best first, each with its cosine to b − a + c.

    Args:
        run: A trained or imported run.
        a: As "man" in "man is to king as woman is to queen".
        b: As "king".
        c: As "woman". None of the three is among the answers.
        most: How many to give.
        kind: "sum" for u + v, "word" or "context".
    """
    return words.analogy(Snapshot.of(run, kind=kind), a, b, c, most)


def weat(
    run: Run, x: Sequence[str], y: Sequence[str], a: Sequence[str], b: Sequence[str], kind: str = "sum"
) -> bias.Weat:
    """The word embedding association test: do the words x lean to a, against b, more than the words y do?

    Args:
        run: A trained or imported run.
        x: One list of target words.
        y: The other.
        a: One list of attribute words.
        b: The other.
        kind: "sum" for u + v, "word" or "context".

    Returns:
        A record of the `effect` in standard deviations, its one-sided `p`, and the `missing` words, which are left out.
    """
    lists = [split_words(words) if isinstance(words, str) else list(words) for words in (x, y, a, b)]
    return bias.weat(run.corpus, Snapshot.of(run, kind=kind).embedding, *lists)
