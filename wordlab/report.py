"""`wordlab report`: a standard comparison of some runs, as one HTML file."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isnan
from typing import Any
from urllib.parse import urlencode

import plotly.graph_objects as go

from wordlab import plots
from wordlab.engine.analysis import verdict
from wordlab.engine.analysis.compare import caveats
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.api.comparing import standard_sets, table
from wordlab.engine.corpus.examples import examples
from wordlab.engine.errors import WordlabError
from wordlab.engine.storage.pins import Credit, Pin
from wordlab.engine.storage.recipe import Recipe
from wordlab.engine.storage.run import Run
from wordlab.pages.charts.compare import difference_chart
from wordlab.pages.charts.document import document
from wordlab.pages.charts.look import as_json

_APP = "http://localhost:8501"  # where `wordlab` opens by default


def report(runs: Sequence[Run]) -> str:
    names = [pen.label for pen, _ in plots.drawn(runs)]
    return document(f"{', '.join(names)}: a comparison" if len(runs) > 1 else names[0], "", list(_pins(runs)))


def _pins(runs: Sequence[Run]) -> Iterator[Pin]:
    """A figure that these runs cannot give is left out."""
    pens = [pen for pen, _ in plots.drawn(runs)]
    snapshots = [Snapshot.of(run) for run in runs]
    sources = [Credit.of(run, pen.label) for pen, run in zip(pens, runs, strict=True)]
    recipes = [str(recipe) if recipe.corpus else "" for recipe in map(Recipe.of, runs)]
    query = urlencode({"run": [run.id for run in runs], "recipe": recipes}, doseq=True)

    def pin(title: str, page: str, figure: go.Figure | None = None, **parts: Any) -> Pin:
        return Pin(
            title, None if figure is None else as_json(figure), link=f"{_APP}/{page}?{query}", sources=sources, **parts
        )

    names = [pen.label for pen in pens]
    if failures := verdict.failures(names[:2], runs[:2]):
        yield pin("The verdict", "compare", rows=[["No verdict"], *([each] for each in failures)])
    elif len(runs) > 1 and (rows := verdict.verdict(snapshots[:1], snapshots[1:2], standard_sets(), snapshots)):
        told = [*verdict.sentences((names[0], names[1]), rows), *caveats(runs)]
        note = " ".join([*told, "The ranks are WordRank's own objective."])
        yield pin("The verdict", "compare", difference_chart((pens[0], pens[1]), rows), note=note)
    with warnings.catch_warnings(action="ignore"):  # the rows' names say which text each is of
        scores = table(runs).dropna(axis="columns", how="all")
    measures = (*verdict.FIELDS, *(questions.name for questions in standard_sets()))
    scores = scores[[name for name in scores if name.startswith(measures)]]
    cells = [
        [name, *("–" if isnan(value) else verdict.figure(name, value) for value in scores[name])] for name in scores
    ]
    yield pin(
        "Scores", "compare", rows=[["", *(pen.label for pen in pens)], *cells], note="Lower is better only for ranks."
    )
    ranked = [run for run in runs if run.model.has_contexts and not run.failure]
    corpus = runs[0].corpus
    for title, page, chart in (
        ("Ranks of held-out content pairs", "ranks", lambda: plots.ranks(ranked)),
        ("Loss", "", lambda: plots.loss(runs)),
        ("Ratios", "ratios", lambda: plots.ratios(runs, *examples(corpus, "pair"))),
        ("Maps of topical words", "map", lambda: plots.map(runs)),
    ):
        with suppress(WordlabError):
            yield pin(title, page, chart())
    with suppress(WordlabError):
        word = examples(corpus, "watch")[0]
        near = [
            [pen.label, ", ".join(dict(neighbours(snapshot, word, 8)))]
            for pen, snapshot in zip(pens, snapshots, strict=True)
        ]
        yield pin(f"Neighbours of “{word}”", "words", rows=[["Run", "Nearest words"], *near])
