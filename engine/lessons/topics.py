"""Words to show for a text that the lessons have no lists for."""

import numpy as np

from ..arrays import largest, unit_rows
from ..corpus.corpus import Corpus
from ..corpus.examples import examples
from ..measures.content import n_common
from ..memo import memo
from .meaning import ppmi_table

TOPICS = 3
SIZE = 4  # words in a topic
_LEADERS = 200  # a topic starts from one of this many of the commonest content words


@memo(4)
def topics(corpus: Corpus) -> list[list[str]]:
    """Each is a word and those most like it, by PPMI. The first starts from the text's example word, and each later
    one from the word that is least like the earlier topics."""
    unit = unit_rows(ppmi_table(corpus))
    common = n_common(len(corpus.words))
    free = np.arange(common, len(corpus.words))
    leader = corpus.find(examples(corpus, "watch")[0])
    chosen: list[int] = []
    for _ in range(TOPICS):
        free = free[free != leader]
        stands_near = corpus.counts.rows(np.array([leader])).dense(len(corpus.words))[0] > 0
        merit = unit[free] @ unit[leader] + stands_near[free]  # a step of training needs a pair that occurred
        chosen += [leader, *free[largest(merit, SIZE - 1)]]
        free = np.setdiff1d(free, chosen)
        likeness = (unit[free[:_LEADERS]] @ unit[chosen].T).max(axis=1)
        leader = int(free[np.argmin(likeness)])
    return [[corpus.words[number] for number in group] for group in np.reshape(chosen, (TOPICS, SIZE))]


def contrasting_contexts(corpus: Corpus, word: str, like: str, unlike: str) -> list[str]:
    """Three contexts that the first two words share, and two of the third word's."""
    numbers = [corpus.find(each) for each in (word, like, unlike)]
    first, second, third = ppmi_table(corpus)[numbers]
    others = np.setdiff1d(np.arange(len(corpus.words)), numbers)
    shared = others[largest(np.minimum(first, second)[others], 3)]
    others = np.setdiff1d(others, shared)
    own = others[largest((third - first - second)[others], 2)]
    return [corpus.words[number] for number in (*shared, *own)]
