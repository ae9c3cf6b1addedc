"""The arithmetic of the lesson on transformers."""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from ..corpus.corpus import Corpus
from ..measures.scores import Embedding
from ..memo import memo
from ..service.task import Task
from ..transformer.network import Transformer
from ..transformer.senses import Uses, uses_of

NEXT_WORDS = {"interest": (1, 1), "growth": (2, 0), "ice": (-2, 1)}  # the worked example's output vectors


def next_word(summary: tuple[float, float]) -> list[tuple[str, float, float]]:
    """Each word with its score and its chance, given the vector that sums up the text so far."""
    scores = np.array(list(NEXT_WORDS.values()), float) @ summary
    return list(zip(NEXT_WORDS, scores.tolist(), softmax(scores).tolist(), strict=True))


@memo(1)
def opened(task: Task, folder: Path) -> tuple[Transformer, Embedding]:
    """The model and its input table."""
    with task.turn():
        transformer = Transformer.load(folder)
        return transformer, Embedding(*transformer.input_table())


@memo(32)
def senses(task: Task, folder: Path, corpus: Corpus, word: str) -> Uses:
    return uses_of(task, folder, corpus, word)
