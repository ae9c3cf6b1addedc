"""Runs side by side."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict
from math import nan
from typing import Any

import pandas as pd

from ..analysis import verdict
from ..analysis.compare import scores
from ..analysis.drift import drift as measure_drift
from ..analysis.figures import shared_tests
from ..analysis.listing import distinct_names
from ..analysis.snapshot import Snapshot
from ..errors import WordlabError
from ..measures.questions import Questions, standard_questions
from ..service.runtime import runtime
from ..storage.manifest import Status
from ..storage.recipe import settings_of
from ..storage.run import Run
from ..storage.trained import Trained


def as_list(runs: Run | Sequence[Run]) -> list[Run]:
    listed = list(runs) if isinstance(runs, Sequence) else [runs]
    if not listed or not all(isinstance(run, Run) for run in listed):
        raise WordlabError("Give a run, or a list of runs, as engine.train and engine.open_run return them.")
    return listed


def standard_sets() -> list[Questions]:
    """The standard test sets, or a warning and none if they cannot be had."""
    try:
        return list(standard_questions().values())
    except WordlabError as error:
        warnings.warn(str(error), stacklevel=3)
        return []


def table(runs: Run | Sequence[Run]) -> pd.DataFrame:
    """Settings and scores, one row a run, indexed by its id.

    The columns are `name`, `model`, `corpus`, every setting (with `seed`), `status`, `seconds`, `loss`, `content rank`,
    `unseen content rank`, `median`, `relatedness` and each standard test set. All of a column's figures are on the same
    questions. So with several texts, each gets held-out columns of its own, such as `content rank on sotu`. A figure
    that a run lacks is NaN: it failed, held nothing out, or cannot take that measure.

    Args:
        runs: A run, or a list of runs, such as `sweep` returns.
    """
    listed = as_list(runs)
    sets = standard_sets()
    fields = {**verdict.FIELDS, "median": "median"}
    columns = ["seconds", "loss", *fields, *(questions.name for questions in sets)]
    found: dict[Trained, dict[str, Any]] = {run: dict.fromkeys(columns, nan) for run in listed}
    for run in listed:
        found[run] |= {name: last[name] for last in run.history[-1:] for name in ("seconds", "loss") if name in last}

    tests = [test for test in shared_tests(listed) if test.is_held_out]
    if len(tests) > 1:
        warnings.warn("These runs are of several texts, so each text has its own held-out columns.", stacklevel=2)
    texts = [test.corpus.name for test in tests]
    for number, (test, text) in enumerate(zip(tests, texts, strict=True), 1):
        text = text if texts.count(text) == 1 else f"{text} ({number})"
        suffix = f" on {text}" if len(tests) > 1 else ""
        for taker in test.runs:
            record = test.final(taker)
            found[taker] |= {column + suffix: record.get(field, nan) for column, field in fields.items()}

    snapshots = [Snapshot.of(run) for run in listed if run.history]
    for questions in sets if snapshots else ():
        for snapshot, result in zip(snapshots, scores(snapshots, questions), strict=True):
            if result.value is not None and not snapshot.run.failure:
                found[snapshot.run][questions.name] = result.value

    rows = []
    for run, name in zip(listed, distinct_names(listed), strict=True):
        settings = {f"{key} setting" if key in columns else key: value for key, value in settings_of(run).items()}
        rows.append({"name": name, **settings, "model": run.model.name, "status": str(run.status), **found[run]})
    return pd.DataFrame(rows, pd.Index([run.id for run in listed], name="run"))


def compare(a: Run | Sequence[Run], b: Run | Sequence[Run], kind: str = "sum") -> pd.DataFrame:
    """Two models on the same questions, with intervals for their differences that all hold together at 95%.

    Args:
        a: A run, or a list of the seeds of one model.
        b: The same, for the other side.
        kind: "sum" for u + v, "word" or "context".

    Returns:
        A row for each measure that both sides can take: `content rank`, `unseen content rank`, `relatedness` and the
        standard test sets. The columns are the means `a` and `b`, their `difference` a − b, its interval from `low`
        to `high`, and the `verdict`: "a" or "b" for the better side, or "unclear". Lower is better only for ranks.
        A run that diverged or failed has no result: its side's figures are NaN, and no verdict is given.
    """
    sides = [[Snapshot.of(run, kind=kind) for run in as_list(side)] for side in (a, b)]
    columns = ["a", "b", "difference", "low", "high", "verdict"]
    rows = verdict.verdict(sides[0], sides[1], standard_sets())
    for run in [snapshot.run for side in sides for snapshot in side if snapshot.run.status is not Status.FINISHED]:
        warnings.warn(f"The run {run.id} has not finished: its status is {run.status}.", stacklevel=2)
    cells = [[getattr(row.difference, column) for column in columns] for row in rows.values()]
    return pd.DataFrame(cells, pd.Index(list(rows), name="measure"), columns)


def drift(a: Run, b: Run, kind: str = "sum") -> pd.DataFrame:
    """How far each word moves between two runs' texts. It trains both models again, on random halves of the pooled
    text, so it takes about as long as they did.

    Args:
        a: A run on one text.
        b: A run on another, best of the same model.
        kind: "sum" for u + v, "word" or "context".

    Returns:
        A row for each word that both texts have at least 20 times, the clearest changes first: the `word`, its
        `drift` (1 − cosine), and the `noise` within which 99% of words of its frequency stay by chance.
    """
    found = runtime.call(measure_drift, Snapshot.of(a, kind=kind), Snapshot.of(b, kind=kind))
    return pd.DataFrame(list(map(asdict, found)))
