"""Who leads on what: every measure that two models share, with the interval of their difference."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures import paired
from ..measures.battery import battery
from ..measures.paired import Difference
from ..measures.questions import Questions
from ..measures.scores import FEWEST, Embedding, answer, score
from ..memo import memo
from ..models.ppmi_svd import PpmiSvd
from ..service.task import Task
from .compare import shared_test
from .distribution import ranks_of
from .snapshot import Snapshot

CONTENT, UNSEEN, RELATEDNESS = "content rank", "unseen content rank", "relatedness"
RANKS = (CONTENT, UNSEEN)
FIELDS = {CONTENT: "content_median", UNSEEN: "content_unseen_median", RELATEDNESS: "relatedness"}  # in a history
MOST_BASELINE_PAIRS = 20_000_000  # beyond this, the factorisation takes minutes


@dataclass(frozen=True)
class Row:
    difference: Difference
    seeds: tuple[list[float], list[float]]  # each side's own figures


def figure(measure: str, value: float) -> str:
    return f"{value:,.0f}" if measure in RANKS else f"{100 * value:.1f}"


@memo(32)
def verdict(a: Sequence[Snapshot], b: Sequence[Snapshot], sets: Sequence[Questions]) -> dict[str, Row]:
    """Each side is the seeds of one model. A measure that either cannot take is left out."""
    snapshots, found = [*a, *b], dict[str, list[Array]]()
    with suppress(WordlabError):
        found |= _on_held_out_text(snapshots)
    for questions in sets:
        answers = answer([snapshot.embedding for snapshot in snapshots], questions)
        if len(answers[0].values) < FEWEST:
            continue
        if questions.ratings:
            found[questions.name] = [paired.resampled_correlation(each.values, each.ratings) for each in answers]
        else:
            found[questions.name] = [paired.resampled_mean(each.values, each.targets) for each in answers]
    rows = {}
    for name, figures in found.items():
        sides = figures[: len(a)], figures[len(a) :]
        if np.isfinite([each[0] for each in figures]).all():
            first, second = ([float(each[0]) for each in side] for side in sides)
            rows[name] = Row(paired.difference(*sides, name in RANKS), (first, second))
    return rows


def _on_held_out_text(snapshots: Sequence[Snapshot]) -> dict[str, list[Array]]:
    test, found = shared_test([snapshot.run for snapshot in snapshots]), {}
    if battery(test).is_held_out and all(snapshot.run.model.has_contexts for snapshot in snapshots):
        content = [ranks_of(snapshot, test)["content"] for snapshot in snapshots]
        for name, ranks in ((CONTENT, content), (UNSEEN, [each.unseen for each in content])):
            if len(ranks[0]) >= FEWEST:
                found[name] = [paired.resampled_median(each) for each in ranks]
    related = battery(test).relatedness
    answers = np.array([related.answers(snapshot.embedding.matrix) for snapshot in snapshots])
    if (covered := ~np.isnan(answers).any(0)).sum() >= FEWEST:
        found[RELATEDNESS] = [paired.resampled_mean(each[covered], related.questions[covered, 0]) for each in answers]
    return found


def sentences(names: tuple[str, str], rows: Mapping[str, Row]) -> list[str]:
    told = []
    for side, name in zip("ab", names, strict=True):
        if won := [measure for measure, row in rows.items() if row.difference.verdict == side]:
            told.append(f"{name} leads on {_listed(won)}.")
    if unclear := [measure for measure, row in rows.items() if row.difference.verdict == "unclear"]:
        told.append(f"On {_listed(unclear)}, the gap is within chance." if told else "Every gap here is within chance.")
    return told


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


@memo(16)
def simple_method(task: Task, test: Corpus, dim: int, sets: Sequence[Questions]) -> dict[str, float]:
    """PPMI-SVD's figures on the same counts and questions: the simple method to beat."""
    with task.turn():
        vectors = task.fit(test, PpmiSvd(dim=dim), measured=False).vectors
        record, embedding = battery(test).measure(vectors), Embedding(test.words, vectors.pick())
        found = {name: record.get(field) for name, field in FIELDS.items()}
        found |= {questions.name: score([embedding], questions, intervals=False)[0].value for questions in sets}
    return {name: value for name, value in found.items() if value is not None}


def against_simple_method(names: tuple[str, str], rows: Mapping[str, Row], simple: Mapping[str, float]) -> str:
    shared = {measure: row.difference for measure, row in rows.items() if measure in simple}
    wins = [
        sum(
            (getattr(each, side) - simple[measure]) * (-1 if each.lower_is_better else 1) > 0
            for measure, each in shared.items()
        )
        for side in "ab"
    ]
    return (
        f"The simple method to beat is PPMI-SVD, which needs no gradient descent: {names[0]} beats its figure on "
        f"{wins[0]} of these {len(shared)} measures, and {names[1]} on {wins[1]}."
    )
