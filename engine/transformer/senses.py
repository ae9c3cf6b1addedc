"""One word in many passages: its vector in each, at every layer, and the groups that those fall into."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..analysis.projection import pca
from ..analysis.topics import k_means
from ..arrays import Array, unit_rows
from ..corpus.corpus import Corpus
from ..corpus.stop_words import stop_list
from ..errors import WordlabError
from ..phrases import phrase
from ..reading.spelling import as_written, is_han
from ..service.task import Task
from .network import Transformer

REACH = 15  # tokens on each side of the word
GROUPED_AT = -2  # the last layer is bent towards the model's own task, so senses are clearest just before it
_GROUPS = 3
_BATCH = 20  # passages


class Occurrence(NamedTuple):
    before: str
    word: str
    after: str

    def __str__(self) -> str:
        return " ".join(self).strip()


@dataclass(frozen=True, eq=False)
class Uses:
    passages: list[Occurrence]
    layers: Array  # (layers + 1, passages, dim); layer 0 is the input table's row, marked with its position

    def mean_cosine(self, layer: int) -> float:
        """Between two different uses."""
        unit = unit_rows(self.layers[layer])
        return float((unit @ unit.T)[np.triu_indices(len(unit), 1)].mean())

    @cached_property
    def groups(self) -> Array:
        """(passages,): each one's cluster at a late layer, found from the vectors alone. The largest is 0."""
        found = k_means(self._centred(GROUPED_AT), min(_GROUPS, len(self.passages) // 4))
        by_size = np.argsort(-np.bincount(found), kind="stable")
        return np.argsort(by_size)[found]

    def name(self, group: int) -> str:
        """The phrase and the two nearby words that most set this group apart, as in "interest on (debt, rate)"."""
        phrases: Counter[str] = Counter()
        nearby: Counter[str] = Counter()
        stop_words = stop_list("chinese" if is_han(self.passages[0].word) else "english")
        for (before, word, after), own in zip(self.passages, self.groups, strict=True):
            vote = 1 if own == group else -1
            for pair in ([*before.split()[-1:], word], [word, *after.split()[:1]]):
                phrases[" ".join(pair)] += vote
            for other in sorted({*before.split(), *after.split()} - stop_words - {word}):
                nearby[other] += vote
        commonest = phrases.most_common(1)[0][0]
        others = [other for other, _ in nearby.most_common(3) if other not in commonest.split()]
        return f"{as_written(commonest)} ({', '.join(others[:2])})"

    def typical(self, group: int) -> int:
        """The passage that is nearest to the group's centre."""
        members = np.flatnonzero(self.groups == group)
        unit = self._centred(GROUPED_AT)[members]
        return int(members[np.argmax(unit @ unit.mean(0))])

    @cached_property
    def points(self) -> Array:
        """(layers + 1, passages, 2): every layer, centred, on the two principal axes of the one that is grouped."""
        units = unit_rows(self.layers)
        return (units - units.mean(1, keepdims=True)) @ pca(units[GROUPED_AT], 2).basis

    def _centred(self, layer: int) -> Array:
        """Without what all of the uses have in common, which in GPT-2 is nearly everything."""
        return unit_rows(self.layers[layer] - self.layers[layer].mean(0))


def passages_of(corpus: Corpus, word: str, most: int) -> list[Occurrence]:
    """Evenly spread over the word's occurrences. None crosses the end of a document, and one that is cut short
    by it is taken only if there are too few others."""
    tokens = corpus.tokens
    number = corpus.find(word)
    places = np.flatnonzero(tokens.ids == number)
    documents = np.searchsorted(tokens.starts, places, side="right")
    starts = np.maximum(tokens.starts[documents - 1], places - REACH)
    ends = np.minimum(tokens.starts[documents], places + 1 + REACH)
    whole = np.flatnonzero(ends - starts == 2 * REACH + 1)
    usable = whole if len(whole) >= most else np.arange(len(places))
    chosen = usable[np.linspace(0, len(usable) - 1, min(most, len(usable))).astype(int)]

    def text(start: int, end: int) -> str:
        return " ".join(tokens.words[each] for each in tokens.ids[start:end])

    return [
        Occurrence(text(starts[at], places[at]), corpus.words[number], text(places[at] + 1, ends[at])) for at in chosen
    ]


def uses_of(task: Task, folder: Path, corpus: Corpus, word: str, most: int = 120) -> Uses:
    if not isinstance(most, int) or most < 1:
        raise WordlabError("The number of passages must be a whole number from 1 up, not {value}.", value=repr(most))
    passages = passages_of(corpus, word, most)
    batches = []
    with task.turn(title=phrase("A transformer")):
        transformer = Transformer.load(folder)
        for start in range(0, len(passages), _BATCH):
            task.check()
            task.progress = start / len(passages)
            batches.append(transformer.in_passages(passages[start : start + _BATCH]))
    return Uses(passages, np.concatenate(batches, 1))
