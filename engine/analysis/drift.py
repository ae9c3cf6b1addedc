"""Which words are used differently in two texts, beyond what chance would give.

One run is turned onto the other by orthogonal Procrustes, and a word's drift is 1 − cos. Rare words drift by chance,
so the same models are also trained on two random halves of the pooled text, where all drift is chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import orthogonal_procrustes

from ..arrays import Array, runs_of
from ..corpus.corpus import Corpus
from ..corpus.tokenise import Tokens
from ..errors import WordlabError
from ..memo import memo
from ..phrases import phrase
from ..service.task import Task
from ..service.training import train
from ..storage.manifest import Status
from ..storage.request import Request
from ..training.placement import moved_here
from .listing import STATUS_TITLES
from .snapshot import Snapshot
from .topics import telling

FEWEST_SIGHTINGS = 20  # in each text
LEVEL = 0.99  # of words that drift by chance stay within their noise
_FEWEST_DOCUMENTS = 20  # of each text
_ANCHORS = 2000  # the frequent words that set the rotation
_PEERS = 300  # with fewer words than this, noise has no trend with frequency


@dataclass(frozen=True)
class Drift:
    word: str
    drift: float
    noise: float


@memo(8)
def drift(task: Task, a: Snapshot, b: Snapshot) -> list[Drift]:
    """The clearest changes first: those furthest beyond their noise."""
    for run in (a.run, b.run):
        if not run.has_text:
            raise WordlabError(
                "{run} was imported, and drift needs the text. Choose a trained run.", run=run.manifest.name
            )
        if run.status is not Status.FINISHED:
            status = STATUS_TITLES[run.status]
            raise WordlabError(
                "{run} has not finished ({status}). Choose a run that has.", run=run.manifest.name, status=status
            )
        run.check_trainable()
    words, frequency, moved = raw_drift(a, b)
    halves = []
    for side, tokens in zip((a, b), random_halves(a.corpus.tokens, b.corpus.tokens), strict=True):
        corpus = replace(side.corpus, tokens=tokens, origin="").checked()  # with no origin, it leaves nothing on disk
        model = moved_here(side.run.manifest.settled_model)
        half = train(task, Request(corpus, model, side.run.manifest.longer, watched=False))
        if half.failure:
            raise WordlabError(
                "{model} has no result on a half of the pooled text ({status}). Choose other runs.",
                model=model.title,
                status=STATUS_TITLES[half.status],
            )
        halves.append(Snapshot.of(half, kind=side.kind))
        task.progress += 0.5
    _, peer_frequency, by_chance = raw_drift(*halves)
    usual, noise = _chance_levels(frequency, peer_frequency, by_chance)
    clarity = (moved - usual) / np.maximum(noise - usual, 1e-6)
    return [Drift(words[at], float(moved[at]), float(noise[at])) for at in np.argsort(-clarity, kind="stable")]


def of_content_words(drifts: Sequence[Drift], corpus: Corpus) -> list[Drift]:
    """For showing: the commonest words drift with style, which says little of meaning."""
    return [each for each in drifts if telling(corpus)[corpus.index[each.word]]] or list(drifts)


def headline(drifts: Sequence[Drift], first: str, second: str) -> str:
    moved = sum(each.drift > each.noise for each in drifts)
    by_chance = round((1 - LEVEL) * len(drifts))
    return phrase(
        "{words:,} words are frequent in both {first} and {second}. Of these, {moved:,} moved beyond "
        "chance. Between two random halves, about {by_chance:,} would.",
        first=first,
        second=second,
        moved=moved,
        words=len(drifts),
        by_chance=by_chance,
    )


def raw_drift(a: Snapshot, b: Snapshot) -> tuple[list[str], Array, Array]:
    """The words that both texts have often enough, the harmonic mean of their two frequencies, and their drift."""
    frequent = [set(each.corpus.words[: (each.corpus.tokens.frequency >= FEWEST_SIGHTINGS).sum()]) for each in (a, b)]
    words = [word for word in a.corpus.words if word in frequent[0] and word in frequent[1]]
    if len(words) < 20:
        raise WordlabError(
            "Only {words} words occur {times} times in both texts, too few to line them up. "
            "Use longer texts, in one language.",
            words=len(words),
            times=FEWEST_SIGHTINGS,
        )
    rows = [[each.corpus.index[word] for word in words] for each in (a, b)]
    dim = max(a.run.model.dim, b.run.model.dim)
    frequency = 2 / (1 / a.corpus.tokens.frequency[rows[0]] + 1 / b.corpus.tokens.frequency[rows[1]])
    one, other = (
        np.pad(each.embedding.unit[own], ((0, 0), (0, dim - each.run.model.dim)))
        for each, own in zip((a, b), rows, strict=True)
    )
    anchors = np.argsort(-frequency, kind="stable")[:_ANCHORS]
    return words, frequency, 1 - (one @ orthogonal_procrustes(one[anchors], other[anchors])[0] * other).sum(1)


def _chance_levels(frequency: Array, peer_frequency: Array, by_chance: Array) -> tuple[Array, Array]:
    """At each frequency: the usual drift by chance, and its upper limit. Both follow a smooth trend, since the
    highest of one band's few hundred words would itself be noisy."""
    ends = np.log([peer_frequency.min(), peer_frequency.max()])
    x = np.log(peer_frequency)
    logs = np.log(np.maximum(by_chance, 1e-6))
    trend = np.polynomial.Polynomial.fit(
        x, logs, 2 if len(x) > _PEERS and np.ptp(x) > 1 else 0, domain=ends + np.array([0, 1])
    )
    spread = np.polynomial.Polynomial.fit(x, np.abs(logs - trend(x)), min(1, trend.degree()), domain=trend.domain)
    least = max(float(np.abs(logs - trend(x)).mean()) / 3, 1e-6)
    limit = np.quantile((logs - trend(x)) / np.maximum(spread(x), least), LEVEL, method="higher")
    at = np.clip(np.log(frequency), *ends)
    return np.exp(trend(at)), np.exp(trend(at) + limit * np.maximum(spread(at), least))


def random_halves(first: Tokens, second: Tokens, seed: int = 0) -> Sequence[Tokens]:
    """The two texts' documents, pooled and dealt out afresh into two parts of their sizes.

    Documents stay whole, since a word's uses in one document are alike: halves that shared documents would drift
    less than any two real texts do.
    """
    words = list(dict.fromkeys([*first.words, *second.words]))
    index = {word: number for number, word in enumerate(words)}
    ids = np.concatenate([np.array([index[word] for word in each.words])[each.ids] for each in (first, second)])
    starts = np.concatenate([_document_starts(first), len(first.ids) + _document_starts(second)])
    order = np.random.default_rng(seed).permutation(len(starts))
    lengths = np.diff(starts, append=len(ids))[order]
    starts = starts[order]
    cut = int(np.clip(np.searchsorted(np.cumsum(lengths), len(first.ids)), 1, len(starts) - 1))
    return [
        _tokens(words, ids[runs_of(starts[part], lengths[part])], lengths[part])
        for part in np.split(np.arange(len(starts)), [cut])
    ]


def _document_starts(tokens: Tokens) -> Array:
    """A document that is much of its text, such as a whole book, is cut up, or there would be nothing to deal."""
    longest = max(1, len(tokens.ids) // _FEWEST_DOCUMENTS)
    pieces = -(-np.diff(tokens.starts) // longest)
    return np.repeat(tokens.starts[:-1], pieces) + longest * runs_of(np.zeros_like(pieces), pieces)


def _tokens(words: list[str], ids: Array, lengths: Array) -> Tokens:
    frequency = np.bincount(ids, minlength=len(words))
    order = np.argsort(-frequency, kind="stable")
    listed = [words[number] for number in order[: np.count_nonzero(frequency)]]
    return Tokens(listed, np.argsort(order).astype(np.int32)[ids], np.concatenate([[0], np.cumsum(lengths)]))
