"""The documented functions for research: tables, comparisons, sweeps, bias and drift, and ways out to other tools."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.sparse import csr_array
from tqdm.auto import tqdm

from . import api
from .analysis import bias, figures, verdict
from .analysis.drift import drift_of_runs
from .analysis.listing import distinct_names
from .analysis.snapshot import Snapshot
from .arrays import Array
from .corpus.corpus import Corpus
from .corpus.options import READING_OPTIONS, CorpusOptions
from .errors import WordlabError
from .measures.questions import Questions, standard_questions
from .measures.scores import score
from .models import make_model
from .models.base import Model
from .service.runtime import runtime
from .storage.recipe import settings_of
from .storage.run import Run


def _listed(runs: Run | Sequence[Run]) -> list[Run]:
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


def counts(corpus: Corpus | str | Path) -> csr_array:
    """The co-occurrence matrix X, as models train on it.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name. Its held-out share is not counted; load it with
            `holdout=0` for the whole text.

    Returns:
        A SciPy sparse array of its own, with rows and columns in the order of `corpus.words`.
    """
    found = api.as_corpus(corpus).counts
    return found.matrix(found.values).copy()


def biases(run: Run, epoch: int | None = None) -> tuple[Array | None, Array | None]:
    """The word biases b and the context biases b̃, in the order of `run.words`; None for one that the model lacks.

    Args:
        run: A trained run.
        epoch: Take the snapshot at or before this epoch; by default the latest.
    """
    found = run.vectors(epoch)
    return found.word_bias, found.context_bias


def to_gensim(run: Run, kind: str = "sum") -> Any:
    """The run's vectors as gensim's KeyedVectors, most frequent word first. gensim must be installed.

    Args:
        run: A trained or imported run.
        kind: "sum" for u + v, "word" or "context".
    """
    try:
        from gensim.models import KeyedVectors
    except ImportError:
        raise WordlabError("This needs gensim: pip install gensim. Or export the run in the word2vec format.") from None
    matrix = api.vectors(run, kind)
    keyed = KeyedVectors(matrix.shape[1])
    keyed.add_vectors(run.words, matrix)
    return keyed


def table(runs: Run | Sequence[Run]) -> pd.DataFrame:
    """Settings and scores, one row a run, indexed by its id.

    The columns are `name`, `model`, `corpus`, every setting (with `seed`), `status`, `seconds`, `loss`, `content rank`,
    `unseen content rank`, `median`, `relatedness` and each standard test set. A figure that a run lacks is NaN. Each
    run is scored on its own; `compare` puts two on the same questions.

    Args:
        runs: A run, or a list of runs, such as `sweep` returns.
    """
    listed, sets, rows = _listed(runs), standard_sets(), []
    measures = {"seconds": "seconds", "loss": "loss", **verdict.FIELDS, "median": "median"}
    for run, name in zip(listed, distinct_names(listed), strict=True):
        record = figures.latest(run)
        found = {column: record.get(field) for column, field in measures.items()}
        for questions in sets:
            found[questions.name] = score([Snapshot.of(run).embedding], questions, False)[0].value if record else None
        numbers = {column: float("nan") if value is None else value for column, value in found.items()}
        settings = {f"{key} setting" if key in numbers else key: value for key, value in settings_of(run).items()}
        rows.append({"name": name, **settings, "model": run.model.name, "status": str(run.status), **numbers})
    return pd.DataFrame(rows, pd.Index([run.id for run in listed], name="run"))


def sweep(
    corpus: Corpus | str | Path,
    model: str | type[Model] | Model,
    values: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int = 1,
    progress: bool = True,
    **settings: Any,
) -> list[Run]:
    """Train and save a run for every combination of some settings' values, from each of several seeds.

    Args:
        corpus: As in `train`.
        model: As in `train`.
        values: The values to try for each setting of the model or of counting, as in {"window": [2, 10]}.
        seeds: How many seeds, counted from `seed`, which is 0 unless given.
        progress: Whether to show a progress bar.
        **settings: The model's other settings, the same in every run.

    Returns:
        The runs, with each combination's seeds together. Pass them to `table`.
    """
    values, corpus, usual, plans = values or {}, api.as_corpus(corpus), make_model(model, **settings), []
    if reading := [name for name in values if name in READING_OPTIONS]:
        raise WordlabError(f"{reading[0]} changes how the text is read. Load a corpus for each of its values instead.")
    if (
        not isinstance(seeds, int)
        or seeds < 1
        or any(isinstance(v, str | int | float) or not len(v) for v in values.values())
    ):
        raise WordlabError('Give a list for each setting, as in {"window": [2, 10]}, and 1 or more seeds.')
    for *chosen, offset in product(*values.values(), range(seeds)):  # so that a mistake is found before any training
        tried = dict(zip(values, chosen, strict=True))
        counting = {name: tried.pop(name) for name in CorpusOptions.specs() if name in tried}
        varied = usual.with_values(tried)
        plans.append((corpus.with_options(**counting), varied.with_values({"seed": varied.seed + offset})))
    return [api.train(*plan, progress=False) for plan in tqdm(plans, usual.title, disable=not progress)]


def compare(a: Run | Sequence[Run], b: Run | Sequence[Run], kind: str = "sum") -> pd.DataFrame:
    """Two models on the same questions, with the 95% interval of each difference.

    Args:
        a: A run, or a list of the seeds of one model.
        b: The same, for the other side.
        kind: "sum" for u + v, "word" or "context".

    Returns:
        A row for each measure that both sides can take: `content rank`, `unseen content rank`, `relatedness` and the
        standard test sets. The columns are the means `a` and `b`, their `difference` a − b, its interval from `low`
        to `high`, and the `verdict`: "a" or "b" for the better side, or "unclear". Lower is better only for ranks.
    """
    first, second = ([Snapshot.of(run, kind=kind) for run in _listed(side)] for side in (a, b))
    rows, columns = verdict.verdict(first, second, standard_sets()), ["a", "b", "difference", "low", "high", "verdict"]
    cells = [[getattr(row.difference, column) for column in columns] for row in rows.values()]
    return pd.DataFrame(cells, pd.Index(list(rows), name="measure"), columns)


def weat(
    run: Run, x: Sequence[str], y: Sequence[str], a: Sequence[str], b: Sequence[str], kind: str = "sum"
) -> bias.Weat:
    """The word embedding association test: do the words x lean to a, against b, more than the words y do?

    Args:
        run: A trained or imported run.
        x: One list of target words.
        y: The other.
        a: One list of attribute words.
        b: The other.
        kind: "sum" for u + v, "word" or "context".

    Returns:
        A record of the `effect` in standard deviations, its one-sided `p`, and the `missing` words, which are left out.
    """
    lists = [words.replace(",", " ").split() if isinstance(words, str) else list(words) for words in (x, y, a, b)]
    return bias.weat(run.corpus, Snapshot.of(run, kind=kind).embedding, *lists)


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
    found = runtime.call(drift_of_runs, Snapshot.of(a, kind=kind), Snapshot.of(b, kind=kind))
    return pd.DataFrame(list(map(asdict, found)))
