"""Who leads on what: every measure that two models share, with the interval of their difference."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from .. import phrases
from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures import paired
from ..measures.battery import battery
from ..measures.paired import Difference
from ..measures.questions import STANDARD, Questions
from ..measures.scores import FEWEST, answer
from ..memo import memo
from ..models.ppmi_svd import PpmiSvd
from ..phrases import listed, phrase, plural
from ..service.task import Task
from ..service.training import train
from ..storage.request import Request
from ..storage.trained import Trained
from .compare import scores
from .distribution import ranks_of
from .figures import SharedTest, held_out_test, shared_tests
from .snapshot import Snapshot

CONTENT = "content rank"
UNSEEN = "unseen content rank"
RELATEDNESS = "relatedness"
RANKS = (CONTENT, UNSEEN)
FIELDS = {CONTENT: "content_median", UNSEEN: "content_unseen_median", RELATEDNESS: "relatedness"}  # in a history
_TITLES = {
    CONTENT: phrase("content rank"),
    UNSEEN: phrase("unseen content rank"),
    RELATEDNESS: phrase("relatedness"),
    "Google analogies": phrase("Google analogies"),
}
# The standard deviation from seed to seed that is allowed for, where there are too few seeds to measure it.
RANK_NOISE = 0.02  # as a share of the rank
SCORE_NOISE = {RELATEDNESS: 0.002}
OTHER_SCORE_NOISE = 0.005
MOST_BASELINE_PAIRS = 20_000_000  # beyond this, the factorisation takes minutes


@dataclass(frozen=True)
class Row:
    difference: Difference
    seeds: tuple[list[float], list[float]]  # each side's own figures


def title(measure: str) -> str:
    """What a reader calls a measure or a test set. A user's own set keeps its name."""
    return _TITLES.get(measure, measure)


def figure(measure: str, value: float) -> str:
    return f"{value:,.0f}" if measure.startswith(RANKS) else f"{100 * value:.1f}"


def verdict(
    a: Sequence[Snapshot], b: Sequence[Snapshot], sets: Sequence[Questions], others: Sequence[Snapshot] = ()
) -> dict[str, Row]:
    """Each side is the seeds of one model. The questions are those that they share with the `others` on show. A
    measure that either side cannot take is left out."""
    rows = _verdict(a, b, sets, others)
    has_failed = [any(each.run.failure for each in side) for side in (a, b)]
    return {name: _without_failures(row, has_failed) for name, row in rows.items()} if any(has_failed) else rows


@memo(32)
def verdict_in_turn(
    task: Task, a: Sequence[Snapshot], b: Sequence[Snapshot], sets: Sequence[Questions], others: Sequence[Snapshot]
) -> dict[str, Row]:
    with task.turn(title=phrase("A verdict")):
        return verdict(a, b, sets, others)


def _without_failures(row: Row, has_failed: Sequence[bool]) -> Row:
    """What a run held before it failed is no result, so it has no figure, and there is no gap."""
    found = row.difference
    a, b = (nan if failed else mean for failed, mean in zip(has_failed, (found.a, found.b), strict=True))
    return Row(replace(found, a=a, b=b, low=nan, high=nan), ([], []))


@memo(32)
def _verdict(
    a: Sequence[Snapshot], b: Sequence[Snapshot], sets: Sequence[Questions], others: Sequence[Snapshot]
) -> dict[str, Row]:
    found = resampled_figures([*a, *b], sets, others)
    rows = {}
    for name, figures in found.items():
        sides = figures[: len(a)], figures[len(a) :]
        first, second = ([float(each[0]) for each in side] for side in sides)
        rows[name] = Row(difference(name, *sides, len(found)), (first, second))
    return rows


def difference(measure: str, a: Sequence[Array], b: Sequence[Array], measures: int = 1) -> Difference:
    """Of two models' resampled figures, allowing for the least training noise that this measure has."""
    noise = SCORE_NOISE.get(measure, OTHER_SCORE_NOISE)
    if measure in RANKS:
        noise = max(0.5, RANK_NOISE * max(each[0] for each in (*a, *b)))  # a median moves by whole ranks
    return paired.difference(a, b, measure in RANKS, noise, measures)


def resampled_figures(
    snapshots: Sequence[Snapshot], sets: Sequence[Questions], others: Sequence[Snapshot] = ()
) -> dict[str, list[Array]]:
    """For each measure that all of the snapshots can take, each one's figure as in measures/paired.py."""
    found: dict[str, list[Array]] = {}
    with suppress(WordlabError):
        found |= _on_held_out_text(snapshots, _test_among(snapshots, others))
    for questions in sets:
        answers = answer([each.embedding for each in (*snapshots, *others)], questions)[: len(snapshots)]
        if len(answers[0].values) < FEWEST:
            continue
        if questions.ratings:
            found[questions.name] = [paired.resampled_correlation(each.values, each.ratings) for each in answers]
        else:
            found[questions.name] = [paired.resampled_mean(each.values, each.targets) for each in answers]
    return {name: figures for name, figures in found.items() if np.isfinite([each[0] for each in figures]).all()}


def _test_among(snapshots: Sequence[Snapshot], others: Sequence[Snapshot]) -> Corpus:
    runs = [each.run for each in snapshots]
    held_out_test(runs)
    return shared_tests([*runs, *(each.run for each in others)])[0].corpus


def _on_held_out_text(snapshots: Sequence[Snapshot], test: Corpus) -> dict[str, list[Array]]:
    found = {}
    if all(snapshot.run.model.has_contexts for snapshot in snapshots):
        content = [ranks_of(snapshot, test)["content"] for snapshot in snapshots]
        for name, ranks in ((CONTENT, content), (UNSEEN, [each.unseen for each in content])):
            if len(ranks[0]) >= FEWEST:
                found[name] = [paired.resampled_median(each) for each in ranks]
    related = battery(test).relatedness
    answers = np.array([related.answers(snapshot.embedding.matrix[: len(test.words)]) for snapshot in snapshots])
    covered = ~np.isnan(answers[0])
    if covered.sum() >= FEWEST:
        found[RELATEDNESS] = [paired.resampled_mean(each[covered], related.questions[covered, 0]) for each in answers]
    return found


def failures(names: Sequence[str], runs: Sequence[Trained], translate: Callable[[str], str] = str) -> list[str]:
    """A sentence for each run that stands in the way of a verdict. `translate` is for the message stored with it."""
    failed = [(name, translate(run.message)) for name, run in zip(names, runs, strict=True) if run.failure]
    return [phrase("{run} has no result, so there is no verdict. {why}", run=name, why=why) for name, why in failed]


def sentences(names: tuple[str, str], rows: Mapping[str, Row]) -> list[str]:
    def measures(outcome: str) -> str:
        return listed(title(measure) for measure, row in rows.items() if row.difference.verdict == outcome)

    told = []
    for side, name in zip("ab", names, strict=True):
        if won := measures(side):
            told.append(phrase("{run} leads on {measures}.", run=name, measures=won))
    if not (unclear := measures("unclear")):
        return told
    if not told:
        return [phrase("Every gap here is within chance.")]
    return [*told, phrase("On {measures}, the gap is within chance.", measures=unclear)]


def why_left_out(sets: Sequence[str]) -> str:
    """For the names of test sets of which no question can be asked."""
    told = plural(
        "{sets} is left out, since the vocabulary covers none of its questions.",
        "{sets} are left out, since the vocabulary covers none of their questions.",
        len(sets),
        sets=listed(map(title, sets)),
    )
    if any(name in STANDARD for name in sets):
        return phrases.sentences(told, phrase("The standard test sets ask about everyday English words."))
    return told


def simple_method(task: Task, test: Corpus, dim: int, sets: Sequence[Questions]) -> dict[str, float]:
    """PPMI-SVD's figures on the test's own counts and questions: the simple method to beat."""
    snapshot = Snapshot.of(train(task, Request(test, PpmiSvd(dim=dim), watched=False)))
    record = SharedTest(test, [snapshot.run]).final(snapshot.run)
    found = {name: record.get(field) for name, field in FIELDS.items()}
    found |= {questions.name: scores([snapshot], questions)[0].value for questions in sets}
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
    return phrase(
        "The simple method to beat is PPMI-SVD, which needs no gradient descent: {first} beats its figure on "
        "{first_wins} of these {measures} measures, and {second} on {second_wins}.",
        first=names[0],
        first_wins=wins[0],
        second=names[1],
        second_wins=wins[1],
        measures=len(shared),
    )
