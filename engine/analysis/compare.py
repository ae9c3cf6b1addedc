"""Comparing runs on what they share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ..arrays import Array, largest
from ..corpus.options import CorpusOptions
from ..errors import WordlabError
from ..measures.questions import Questions
from ..measures.scores import Embedding, Score, score
from ..memo import memo
from ..phrases import phrase
from ..solver_settings import RivalSettings, SolverSettings, WordRankSolverSettings
from ..storage.trained import Trained
from ..value_titles import value_title
from .distribution import band_edges, bands_of
from .snapshot import Snapshot

NEAR = 10  # neighbours compared
_A_BAND = 300  # words


def caveats(runs: Sequence[Trained]) -> list[str]:
    """How the runs' data differ, in plain words. Empty if they share one table of counts."""
    texts = [run.manifest for run in runs if run.has_text]
    corpora = {each.fingerprint: each.corpus_title for each in texts}
    sizes = [phrase("{n:,} words", n=run.manifest.vocabulary) for run in runs]
    facts = {
        phrase("corpus"): list(corpora.values()),
        phrase("vocabulary"): _distinct(sizes),
        phrase("held-out share"): _distinct(f"{each.options.holdout:g}" for each in texts),
        phrase("share of the text"): _distinct(f"{each.options.fraction:g}" for each in texts),
        phrase("window"): _distinct(_window(each.options) for each in texts),
    }
    told = [
        phrase("These runs differ in {setting} ({values}).", setting=setting, values=reduce(_against, values))
        for setting, values in facts.items()
        if len(values) > 1
    ]
    imported = [run.manifest.name for run in runs if not run.has_text]
    return told + [phrase("{run} was imported, so its text is unknown.", run=name) for name in imported]


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def _window(options: CorpusOptions) -> str:
    return phrase("{window} {weighting}", window=options.window, weighting=value_title(options.weighting))


def _against(first: str, second: str) -> str:
    return phrase("{first} against {second}", first=first, second=second)


def has_same_loss(one: Trained, other: Trained) -> bool:
    """Whether two runs' losses are in one unit: that takes the same counts and objective, however they were solved."""
    solving = {*SolverSettings.specs(), *RivalSettings.specs(), *WordRankSolverSettings.specs(), "dim", "seed"}
    first, second = ({k: v for k, v in run.model.values().items() if k not in solving} for run in (one, other))
    is_same_model = (one.model.name, one.manifest.code, first) == (other.model.name, other.manifest.code, second)
    return is_same_model and bool(one.manifest.legs) and one.corpus.key == other.corpus.key


@memo(64)
def scores(snapshots: Sequence[Snapshot], questions: Questions) -> list[Score]:
    return score([snapshot.embedding for snapshot in snapshots], questions)


@memo(32)
def score_curve(
    snapshot: Snapshot, others: Sequence[Snapshot], questions: Questions
) -> tuple[list[float], list[float]]:
    """Seconds and score at each kept epoch, on the questions that `others` cover too."""
    run = snapshot.run
    seconds = []
    values = []
    common = questions.within([other.embedding.index for other in (snapshot, *others)])
    numbers = np.array(sorted({snapshot.embedding.index[word] for words in common.words for word in words}), np.int64)
    words = [run.words[number] for number in numbers]
    for epoch in run.manifest.snapshots if common.words else ():
        (found,) = score([Embedding(words, run.vectors(epoch).pick(snapshot.kind)[numbers])], common, intervals=False)
        if found.value is not None:
            seconds.append(run.history[epoch]["seconds"])
            values.append(found.value)
    return seconds, values


def nearest_places(unit: Array, words: Array, most: int = NEAR) -> Array:
    """(words, most): each word's nearest rows of `unit`, itself aside."""
    found = []
    for block in np.array_split(words, 1 + len(words) * len(unit) // 2**22):
        cosines = unit[block] @ unit.T
        cosines[np.arange(len(block)), block] = -np.inf
        found.append(largest(cosines, min(most, len(unit) - 1)))
    return np.concatenate(found)


def overlap(first: Array, second: Array) -> Array:
    """For each row, the share of one list of neighbours that is in the other too."""
    return (first[:, :, None] == second[:, None, :]).any(2).mean(1)


@memo(8)
def shared_words(snapshots: Sequence[Snapshot]) -> list[str]:
    """In the first run's order of frequency."""
    words = snapshots[0].run.words
    for index in [snapshot.corpus.index for snapshot in snapshots[1:]]:
        words = [word for word in words if word in index]
    if len(words) < 3:
        raise WordlabError("These runs share fewer than three words. Choose runs on texts of one language.")
    return words


def rows_of(snapshot: Snapshot, words: Sequence[str]) -> Array:
    index = snapshot.corpus.index
    return snapshot.embedding.unit[[index[word] for word in words]]


@dataclass(frozen=True, eq=False)
class Disagreement:
    """For a sample of shared words, both runs' neighbours among all shared words."""

    shared: list[str]
    places: Array  # in `shared`
    bands: Array
    first: Array  # (words, NEAR) places in `shared`
    second: Array

    def least_agreed(self, band: int) -> list[int]:
        """Ties go to the rarer word, since the very commonest say little."""
        order = np.lexsort((-self.places, self.overlaps))
        return order[self.bands[order] == band].tolist()

    @cached_property
    def overlaps(self) -> Array:
        return overlap(self.first, self.second)

    def band_means(self) -> list[float | None]:
        return [float(self.overlaps[self.bands == b].mean()) if (self.bands == b).any() else None for b in range(3)]


@memo(16)
def disagreement(first: Snapshot, second: Snapshot, among: Sequence[Snapshot]) -> Disagreement:
    """`among` fixes the shared words, so that several comparisons can rest on the same ones."""
    shared = shared_words(among)
    edges = band_edges(len(shared))
    spans = [np.linspace(edges[b], edges[b + 1] - 1, min(_A_BAND, edges[b + 1] - edges[b])) for b in range(3)]
    places = np.unique(np.concatenate(spans).round().astype(np.int64))
    lists = [nearest_places(rows_of(snapshot, shared), places) for snapshot in (first, second)]
    return Disagreement(shared, places, bands_of(places, len(shared)), *lists)


def neighbours_in_each(word: str, snapshots: Sequence[Snapshot], among: Sequence[Snapshot]) -> list[list[str]]:
    """As `disagreement` finds them, but for any shared word."""
    shared = shared_words(among)
    spellings = [snapshot.run.words[snapshot.corpus.find(word)] for snapshot in among]
    if spellings[0] not in shared:
        raise WordlabError("These runs spell “{word}” in different ways, so it cannot be compared.", word=word)
    place = np.array([shared.index(spellings[0])])
    return [[shared[near] for near in nearest_places(rows_of(each, shared), place)[0]] for each in snapshots]
