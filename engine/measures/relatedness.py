"""Relatedness: is a word's vector nearer to a word that stood beside it in held-out text than to a decoy?

The decoy is about as frequent as the true neighbour, so frequency tells nothing and chance is 50%. It needs no
ratings, so it serves any language. It rewards a shared topic, and not likeness.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.split import Share, Stretches, stretches
from ..native import kernel
from .content import n_common
from .scores import FEWEST, Score
from .uncertainty import margin_of_mean

CHANCE = 0.5
REACH = 10  # tokens from a word to its neighbour
DECOYS = 50  # on either side of the neighbour, in order of frequency
_MOST_QUESTIONS = 40_000
_QUESTIONS_AN_OCCURRENCE = 10
_MIN_COUNT = 5
_FEWEST_WORDS = 50  # rarer words are asked about only in a text that has fewer others than this
_SEED = 2016  # of a RandomState, whose stream NumPy never changes: stored figures rest on these very questions


class Relatedness:
    """The questions follow from the text and its split, whatever the window and the vocabulary."""

    def __init__(self, corpus: Corpus, share: Share = Share.HELD_OUT, skip: int | None = None) -> None:
        """`skip` is how many of the commonest words are not content words: by default, `n_common`."""
        tokens = corpus.tokens
        size = max(int((tokens.frequency >= _MIN_COUNT).sum()), min(_FEWEST_WORDS, len(tokens.words)))
        self.words = tokens.words[:size]
        text = stretches(tokens, len(tokens.words), corpus.options.holdout, share)
        # (questions, 3): a word, its neighbour and a decoy
        self.questions = draw_questions(text, tokens.frequency, n_common(size) if skip is None else skip, size)

    def answers(self, matrix: Array, words: Sequence[str] | None = None) -> Array:
        """1 for each question that the vectors get right, 0 for wrong, ½ for a tie, and NaN if they lack a word.
        `words` names the rows, unless they are the text's own from the most frequent on."""
        if words is None:
            rows = np.where(self.questions < len(matrix), self.questions, -1)
        else:
            index = {word: row for row, word in enumerate(words)}
            rows = np.array([index.get(word, -1) for word in self.words])[self.questions]
        return _answers(np.ascontiguousarray(matrix, np.float32), rows.astype(np.int32))

    def score(self, matrix: Array, words: Sequence[str] | None = None, count_missing: bool = False) -> Score:
        """On the questions that the vectors cover. With `count_missing`, the others count too, as guesses."""
        answers = self.answers(matrix, words)
        covered = ~np.isnan(answers)
        n_covered = int(covered.sum())
        if n_covered < FEWEST:
            return Score(None, n_covered, len(answers))
        counted = covered | count_missing
        right = np.nan_to_num(answers[counted], nan=CHANCE)
        value = float(right.mean())
        margin = margin_of_mean(right, np.ones(len(right)), self.questions[counted, 0])
        return Score(value, n_covered, len(answers), (max(0.0, value - margin), min(1.0, value + margin)))


def draw_questions(text: Stretches, frequency: Array, skip: int, size: int) -> Array:
    """Content words are those numbered from `skip` up to `size`."""
    is_content = (text.ids >= skip) & (text.ids < size)
    occurrences = np.flatnonzero(is_content)
    if size - skip < 3 or not len(occurrences):
        return np.empty((0, 3), np.int32)
    random = np.random.RandomState(_SEED)
    chance = frequency[text.ids[occurrences]] ** -0.5
    wanted = min(_MOST_QUESTIONS, _QUESTIONS_AN_OCCURRENCE * len(occurrences))
    places = np.sort(random.choice(occurrences, wanted, p=chance / chance.sum()))

    stretch = np.searchsorted(text.starts, places, "right")
    around = places[:, None] + np.arange(-REACH, REACH + 1)  # (questions, 2 · REACH + 1)
    inside = (around >= text.starts[stretch - 1, None]) & (around < text.starts[stretch, None])
    around = np.where(inside, around, places[:, None])
    may_be_neighbour = is_content[around] & (text.ids[around] != text.ids[places, None])
    chosen = np.argmax(may_be_neighbour * (1 + random.random_sample(around.shape)), axis=1)
    asked = np.flatnonzero(may_be_neighbour.any(axis=1))
    word = text.ids[places[asked]]
    neighbour = text.ids[around[asked, chosen[asked]]]

    low, high = np.maximum(skip, neighbour - DECOYS), np.minimum(size, neighbour + DECOYS + 1)
    decoy = neighbour.copy()
    while (again := (decoy == neighbour) | (decoy == word)).any():
        decoy[again] = low[again] + (random.random_sample(again.sum()) * (high - low)[again]).astype(np.int32)
    return np.stack([word, neighbour, decoy], axis=1)[np.argsort(word, kind="stable")]


@kernel(fastmath={"reassoc", "contract"})
def _dot(first: Array, second: Array) -> np.float32:
    total = np.float32(0)
    for at in range(len(first)):
        total += first[at] * second[at]
    return total


@kernel
def _answers(matrix: Array, rows: Array) -> Array:
    """The word's own length is the same in both cosines, and so is left out."""
    answers = np.empty(len(rows))
    lengths = np.empty(len(matrix))
    for word in range(len(matrix)):
        lengths[word] = max(np.sqrt(_dot(matrix[word], matrix[word])), 1e-30)
    for question in range(len(rows)):
        word = rows[question, 0]
        neighbour = rows[question, 1]
        decoy = rows[question, 2]
        answers[question] = np.nan
        if min(word, neighbour, decoy) >= 0:
            near = _dot(matrix[word], matrix[neighbour]) / lengths[neighbour]
            far = _dot(matrix[word], matrix[decoy]) / lengths[decoy]
            answers[question] = (1 + np.sign(near - far)) / 2
    return answers
