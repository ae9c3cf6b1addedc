"""The figure that a study pursues. It is fixed by the study's corpus, whatever a trial does to the vocabulary."""

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..errors import WordlabError
from ..measures import paired
from ..measures.questions import standard_questions
from ..measures.rank_test import RankTest, Words
from ..measures.relatedness import CHANCE, Relatedness
from ..measures.scores import ANALOGY_WORDS, FEWEST, Embedding, answer, score
from ..models.vectors import Vectors
from ..phrases import phrase

GOALS = {
    "content-rank": phrase("Typical content rank + 1"),
    "relatedness": phrase("Relatedness, %"),
    "rank": phrase("Typical held-out rank + 1"),
    "WS-353": "WS-353 × 100",
    "SimLex-999": "SimLex-999 × 100",
    "analogies": phrase("Analogies, % right"),
}

RANKED: dict[str, Words] = {"content-rank": "content", "rank": "all"}  # the goals for which lower is better


class Judge:
    """The search is judged on Share.HELD_OUT and the winner on Share.FINAL. For a score, those are two fixed halves
    of the questions that the study's vocabulary covers."""

    def __init__(self, corpus: Corpus, goal: str, share: Share) -> None:
        self.words = corpus.words
        self.goal = goal
        if goal in RANKED:
            self.test = RankTest(corpus, share) if share is Share.HELD_OUT else RankTest(corpus, share, n_words=4000)
            _check_held_out(corpus, len(self.test.baselines["counts"][RANKED[goal]]) > 0)
            return
        if goal == "relatedness":
            self.relatedness = Relatedness(corpus, share)
            _check_held_out(corpus, self.relatedness.score(np.ones((len(self.words), 1))).value is not None)
            return
        questions = standard_questions()["Google analogies" if goal == "analogies" else goal]
        questions = questions.within([set(self.words[: ANALOGY_WORDS if goal == "analogies" else None])])
        if len(questions.words) < 2 * FEWEST:
            raise WordlabError(
                "{corpus} covers only {count} questions of {goal}, which is too few to tune on. Choose content "
                "rank as the goal, or a larger English corpus.",
                corpus=corpus.name,
                count=len(questions.words),
                goal=goal,
            )
        order = np.random.RandomState(2014).permutation(len(questions.words))  # a stream that NumPy never changes
        self.questions = questions.only(sorted(order[share is Share.FINAL :: 2]))

    def __call__(self, vectors: Vectors) -> float:
        if self.goal in RANKED:
            return self.test.ranks(vectors)[RANKED[self.goal]].typical()
        matrix = vectors.pick()[: len(self.words)]
        if self.goal == "relatedness":
            return 100 * (self.relatedness.score(matrix, count_missing=True).value or CHANCE)
        return 100 * (score([self._embedding(matrix)], self.questions, intervals=False)[0].value or 0)

    def resampled(self, vectors: Vectors) -> Array:
        """The same figure, and then one on each resample of the questions, as in measures/paired.py."""
        if self.goal in RANKED:
            ranks = self.test.ranks(vectors)[RANKED[self.goal]]
            logs = paired.resampled_mean(ranks.weights * np.log1p(ranks.ranks), ranks.words)
            return np.exp(logs / paired.resampled_mean(ranks.weights, ranks.words))
        matrix = vectors.pick()[: len(self.words)]
        if self.goal == "relatedness":
            right = np.nan_to_num(self.relatedness.answers(matrix), nan=CHANCE)
            return 100 * paired.resampled_mean(right, self.relatedness.questions[:, 0])
        (answers,) = answer([self._embedding(matrix)], self.questions)
        if self.questions.ratings:
            return 100 * np.nan_to_num(paired.resampled_correlation(answers.values, answers.ratings))
        return 100 * paired.resampled_mean(answers.values, answers.targets)

    def _embedding(self, matrix: Array) -> Embedding:
        """A word that the trial lacks gets zeros, which are near to nothing."""
        return Embedding(self.words, np.pad(matrix, ((0, len(self.words) - len(matrix)), (0, 0))))


def _check_held_out(corpus: Corpus, is_enough: bool) -> None:
    if not is_enough:
        raise WordlabError(
            "Too few pairs of {corpus} are held out. Raise the held-out share, or use a longer text.",
            corpus=corpus.name,
        )
