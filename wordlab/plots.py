"""The app's charts as plotly figures, for notebooks and scripts. Each takes a run, or a list of runs."""

import warnings
from collections.abc import Sequence
from typing import TypeAlias

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from wordlab.engine.analysis import distribution, figures, maps
from wordlab.engine.analysis.against import lines_against, measure_title
from wordlab.engine.analysis.listing import distinct_names
from wordlab.engine.analysis.ratios import suggest_probes
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.api.measures import ranks as check_ranks
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.rank_test import Words
from wordlab.engine.service.runtime import runtime
from wordlab.engine.storage.manifest import Status
from wordlab.engine.storage.run import Run
from wordlab.pages.charts.against import against_chart
from wordlab.pages.charts.look import BASELINES, Pen, literal, pens
from wordlab.pages.charts.ranks import cumulative
from wordlab.pages.charts.ratios import ratio_chart
from wordlab.pages.charts.training import loss_chart, measure_chart
from wordlab.pages.charts.word_map import WordMap, map_figure

__all__ = ["against", "curves", "loss", "map", "ranks", "ratios"]
Runs: TypeAlias = Run | Sequence[Run]


def drawn(runs: Runs) -> list[tuple[Pen, Run]]:
    """Each run with its name and colour."""
    listed = [runs] if isinstance(runs, Run) else list(runs)
    if not listed or not all(isinstance(run, Run) for run in listed):
        raise WordlabError("Give a run, or a list of runs, as engine.train and engine.open_run return them.")
    return list(zip(pens([run.model.name for run in listed], distinct_names(listed)), listed, strict=True))


def loss(runs: Runs) -> go.Figure:
    """Each run's loss by epoch, in a panel of its own, since models' losses are in different units."""
    if not (chosen := [(pen, run) for pen, run in drawn(runs) if run.manifest.legs]):
        raise WordlabError("None of these runs has a loss curve. Give one that was trained by gradient descent.")
    figure = make_subplots(cols=len(chosen), subplot_titles=[literal(pen.label) for pen, _ in chosen])
    for column, (pen, run) in enumerate(chosen, 1):
        own = loss_chart(pen, run.history, run.manifest.legs[-1].last).to_dict()
        figure.add_traces(own["data"], rows=1, cols=column)
        figure.update_yaxes(type=own["layout"]["yaxis"].get("type", "linear"), col=column)
    figure.update_xaxes(title="Epoch").update_yaxes(title="Loss J", col=1)
    return figure.update_layout(showlegend=False, height=320, margin={"t": 40, "r": 16})


def curves(runs: Runs, measure: str = "content_median") -> go.Figure:
    """A measure by epoch, beside its baselines: content_median, content_unseen_median, relatedness, median, …."""
    if measure not in figures.LABELS:
        known = ", ".join(figures.LABELS)
        raise WordlabError("measure must be one of {known}, not {measure!r}.", known=known, measure=measure)
    chosen = drawn(runs)
    panels = []
    for test in figures.shared_tests([run for _, run in chosen]):
        histories = [(pen, test.curve(run)) for pen, run in chosen if run in test.runs]
        chart = measure_chart(histories, measure, figures.LABELS[measure], test.basis()["baselines"], height=340)
        panels.append((test.title, chart))
    return side_by_side(panels)


def ranks(runs: Runs, pairs: str = "held-out", words: Words = "content") -> go.Figure:
    """The share of pairs at each rank or better, beside the baselines. The arguments are as in `engine.ranks`, but
    as in the app, content words are the default, and the pairs are the text's, whatever a run's window."""
    chosen = drawn(runs)
    training = pairs == "training"
    for _, run in chosen:
        check_ranks(run, pairs, words=words)
    panels = []
    for test in figures.shared_tests([run for _, run in chosen]):
        takers = [(pen, Snapshot.of(run)) for pen, run in chosen if run in test.runs]
        found = [(pen, distribution.ranks_of(snapshot, test.corpus, training)) for pen, snapshot in takers]
        baselines = distribution.rank_test(test.corpus, training).baselines
        found += [(BASELINES[name], each) for name, each in baselines.items()]
        series = [(pen, distribution.part(each[words], pairs)) for pen, each in found]
        panels.append((test.title, cumulative(series, len(test.corpus.words))))
    return side_by_side(panels)


def against(runs: Runs, setting: str, measure: str = "content rank") -> go.Figure:
    """A measure against a setting: one line a model, with bars from its lowest seed to its highest.

    Args:
        runs: Such as those of `engine.sweep`, for one model or several. All answer the same questions. Runs that
            differ in another setting get a line of their own.
        setting: Of the models or of counting, such as "dim" or "fraction".
        measure: A column of `engine.table`, such as "content rank", "relatedness" or "WS-353", or as in `curves`.
    """
    chosen = [run for _, run in drawn(runs)]
    for run in chosen:
        if run.status is not Status.FINISHED:
            warnings.warn(f"The run {run.id} is {run.status}, so its {setting} has no point.", stacklevel=2)
    panels = []
    for test in figures.shared_tests(chosen):
        lines = [line for line in lines_against(test, setting, measure) if line.samples]
        if not lines:
            raise WordlabError(
                "No finished run on {text} has a figure for {measure}. Choose another measure.",
                text=test.title,
                measure=measure,
            )
        own_pens = pens([line.model for line in lines], [line.label for line in lines])
        series = [(pen, line.samples) for pen, line in zip(own_pens, lines, strict=True)]
        values = list(dict.fromkeys(value for line in lines for value in line.samples))
        panels.append((test.title, against_chart(series, values, setting, measure_title(measure))))
    return side_by_side(panels)


def side_by_side(panels: Sequence[tuple[str, go.Figure]]) -> go.Figure:
    """Each test's chart under its title, on axes of its own."""
    if not panels:
        raise WordlabError("Imported vectors come with no text to rank. Give a run that was trained here.")
    if len(panels) == 1:
        return panels[0][1]
    figure = make_subplots(cols=len(panels), subplot_titles=[literal(title) for title, _ in panels])
    for column, (_, panel) in enumerate(panels, 1):
        own = panel.to_dict()
        figure.add_traces(own["data"], rows=1, cols=column)
        figure.update_xaxes(own["layout"]["xaxis"], col=column)
        figure.update_yaxes(own["layout"]["yaxis"], col=column)
    return figure.update_layout(height=360, margin={"t": 40, "r": 16})


def ratios(runs: Runs, i: str, j: str, probes: Sequence[str] | None = None) -> go.Figure:
    """P_ik / P_jk for each probe, counted in the first run's text, beside what each model that fits counts implies.
    Without probes, some are suggested."""
    chosen = drawn(runs)
    if not chosen[0][1].has_text:
        raise WordlabError("Imported vectors come with no text to count. Give a run that was trained here.")
    corpus = chosen[0][1].corpus
    if probes is None:
        probes = [word for words in suggest_probes(corpus.whole, i, j).values() for word in words]
    same = [(pen, Snapshot.of(run)) for pen, run in chosen if run.corpus.whole.key == corpus.whole.key]
    return ratio_chart(corpus, same, i, j, [probes] if isinstance(probes, str) else probes)


def map(runs: Runs, words: Sequence[str] = (), find: str = "", most: int = 500) -> go.Figure:
    """Maps of the runs side by side, by t-SNE, in shared clusters: of the `most` topical words, or of only `words`.
    `find` marks a word and its neighbours."""
    chosen = drawn(runs)
    snapshots = [Snapshot.of(run) for _, run in chosen]
    sheet = maps.sheet(snapshots, most, only=[snapshots[0].run.words[snapshots[0].corpus.find(word)] for word in words])
    near = [[v.run.words[v.corpus.find(find)], *dict(neighbours(v, find, 8))] if find else [] for v in snapshots]
    laid = maps.lay_out(snapshots, sheet, 2, [word for each in near for word in each], runtime.call(maps.t_sne, sheet))
    panels = [
        WordMap(pen.label, pen.colour, own.words, own.points, found)
        for (pen, _), own, found in zip(chosen, laid, near, strict=True)
    ]
    return map_figure(panels, sheet.clusters)
