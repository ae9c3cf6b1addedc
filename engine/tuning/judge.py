"""The figure that a study pursues. It is fixed by the study's corpus, whatever a trial does to the vocabulary."""

import numpy as np

from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..errors import WordlabError
from ..measures.questions import standard_questions
from ..measures.rank_test import RankTest
from ..measures.scores import ANALOGY_WORDS, FEWEST, Embedding, score
from ..models.vectors import Vectors

GOALS = {
    "rank": "Typical held-out rank + 1",
    "WS-353": "WS-353 × 100",
    "SimLex-999": "SimLex-999 × 100",
    "analogies": "Analogies, % right",
}


class Judge:
    """The search is judged on Share.HELD_OUT and the winner on Share.FINAL. For a score, those are two fixed halves
    of the questions that the study's vocabulary covers."""

    def __init__(self, corpus: Corpus, goal: str, share: Share) -> None:
        self.words, self.goal = corpus.words, goal
        if goal == "rank":
            self.test = RankTest(corpus, share) if share is Share.HELD_OUT else RankTest(corpus, share, n_words=4000)
            if not self.test.pairs.n_pairs:
                raise WordlabError(
                    f"No pairs of {corpus.name} are held out. Raise the held-out share, or use a longer text."
                )
            return
        questions = standard_questions()["Google analogies" if goal == "analogies" else goal]
        questions = questions.within([set(self.words[: ANALOGY_WORDS if goal == "analogies" else None])])
        if len(questions.words) < 2 * FEWEST:
            raise WordlabError(
                f"{corpus.name} covers only {len(questions.words)} questions of {goal}, which is too few to tune on. "
                "Choose held-out rank as the goal, or a larger English corpus."
            )
        order = np.random.RandomState(2014).permutation(len(questions.words))  # a stream that NumPy never changes
        self.questions = questions.only(sorted(order[share is Share.FINAL :: 2]))

    def __call__(self, vectors: Vectors) -> float:
        if self.goal == "rank":
            return self.test.ranks(vectors)["all"].typical()
        matrix = vectors.pick()[: len(self.words)]
        missing = np.pad(matrix, ((0, len(self.words) - len(matrix)), (0, 0)))  # zeros, which are near to nothing
        return 100 * (score([Embedding(self.words, missing)], self.questions, intervals=False)[0].value or 0)
