"""The verdict: who leads on what, and then every figure behind it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import streamlit as st

from wordlab.engine.analysis import compare, verdict
from wordlab.engine.analysis.figures import held_out_test
from wordlab.engine.analysis.seeds import seeds_of
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import STANDARD, Questions
from wordlab.engine.measures.scores import Score
from wordlab.engine.models.ppmi_svd import PpmiSvd
from wordlab.engine.phrases import phrase, sentences
from wordlab.engine.storage.pins import Cell

from ..charts.compare import difference_chart
from ..controls.run_picker import Shown, credit
from ..controls.seeds import finished_seeds, offer_seeds
from ..display import tasks
from ..display.figure import draw
from ..display.progress import duration
from ..display.tables import table
from ..display.text import caption, friendly, heading, lead
from ..language import recognised, tr, translated
from .choices import all_test_sets, covered_sets, own_test_sets, two_of

_OWN_RANKING = phrase("WordRank's own objective")
_OWN_FIT = phrase("GloVe's own objective")
_TUNED = phrase("our presets were chosen on it")
_FIELDS = {  # of a run's history: the title, the format and a remark
    "content_median": (phrase("Content rank"), ",.0f", _OWN_RANKING),
    "content_unseen_median": (phrase("Unseen content rank"), ",.0f", _OWN_RANKING),
    "median": (phrase("Rank over all pairs"), ",.0f", _OWN_RANKING),
    "hits": (phrase("All pairs in the top 10"), ".1%", _OWN_RANKING),
    "relatedness": (phrase("Relatedness"), ".1%", phrase("chance is 50%")),
    "count_fit": (phrase("Fit of log counts"), ".2f", _OWN_FIT),
    "ratio_fit": (phrase("Fit of log ratios"), ".2f", _OWN_FIT),
}


def scores(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    sets = all_test_sets()
    simple: dict[str, float] = {}
    opening = st.container()
    waiting = st.container()
    with waiting, suppress(WordlabError):
        test = held_out_test([each.run for each in runs]).corpus
        if test.counts.n_pairs <= verdict.MOST_BASELINE_PAIRS and PpmiSvd.name not in {e.run.model.name for e in runs}:
            asked = test, runs[0].run.model.dim, sets
            simple = tasks.meanwhile("simple", phrase("Factorising for PPMI-SVD"), verdict.simple_method, *asked) or {}
    with opening, friendly():
        if len(runs) > 1:
            _verdict(runs, snapshots, sets, simple)
        else:
            caption(tr("Choose a second run above, to get a verdict."))
    credit(runs)
    _scoreboard(runs, snapshots, sets, simple)
    own_test_sets()


def _verdict(
    runs: Sequence[Shown], snapshots: Sequence[Snapshot], sets: Sequence[Questions], simple: Mapping[str, float]
) -> None:
    one, other = two_of(runs)
    pair = runs[one], runs[other]
    names = pair[0].label, pair[1].label
    if failures := verdict.failures(names, [each.run for each in pair], recognised):
        raise WordlabError(sentences(*failures))
    sides = seeds = finished_seeds(pair)
    if len(seeds_of(pair[0].run, [pair[1].run])) > 1 or pair[1].run in seeds[0]:  # two seeds of one model
        seeds = [[each.run] for each in pair]
        credit(pair)
    seed_names = [phrase("A seed of {run}", run=name) for name, side in zip(names, seeds, strict=True) for _ in side]
    if failures := verdict.failures(seed_names, [*seeds[0], *seeds[1]], recognised):
        raise WordlabError(failures[0])
    a, b = (
        [Snapshot.of(run, kind=snapshots[at].kind) for run in side]
        for at, side in zip((one, other), seeds, strict=True)
    )
    if not (rows := tasks.result_of("verdict", phrase("Comparing"), verdict.verdict_in_turn, a, b, sets, snapshots)):
        raise WordlabError("These runs share too few questions for a verdict. Train on a longer text.")
    words, picture = st.columns([2, 3], gap="large")
    with words:
        told = translated(sentences(*verdict.sentences(names, rows)))
        lead(told)
        fits = [snapshot.run.history[snapshot.epoch].get("count_fit") for snapshot in (a[0], b[0])]
        if fits[0] is not None and fits[1] is not None and a[0].corpus.key == b[0].corpus.key:
            ranks = tr("The ranks are WordRank's own objective.") if verdict.CONTENT in rows else ""
            fit = tr(
                "On GloVe's own objective, the fit of log counts, {first} has {first_fit:.2f} "
                "and {second} {second_fit:.2f}.",
                first=names[0],
                first_fit=fits[0],
                second=names[1],
                second_fit=fits[1],
            )
            caption(sentences(ranks, fit))
        if simple:
            caption(verdict.against_simple_method(names, rows, simple))
        basis = _basis(names, len(a), len(b))
        caption(basis)
        offer_seeds(pair, sides)
    with picture:
        heading(tr("{first} against {second}, on the same questions", first=names[0], second=names[1]))
        draw(difference_chart((pair[0].pen, pair[1].pen), rows), "differences", about=f"{told}\n{basis}")
    if len(a) > 1 or len(b) > 1:
        heading(tr("Each model's mean, and its range over seeds"))
        means = [[verdict.title(name), *_over_seeds(name, row)] for name, row in rows.items()]
        table("seeds", ["", *names], means, basis)


def _basis(names: Sequence[str], first: int, second: int) -> str:
    """What the figures rest on, given each run's number of seeds."""
    if first == second == 1:
        return tr("With one seed of each, the intervals allow for the choice of questions and for usual seed noise.")
    if min(first, second) > 1:
        return tr(
            "These are means over {first} and {second} seeds, whose spread is in the intervals.",
            first=first,
            second=second,
        )
    alone, several = names if first == 1 else names[::-1]
    return tr(
        "{alone} has one seed. For {several} these are means over {n}, with their spread allowed for.",
        alone=alone,
        several=several,
        n=max(first, second),
    )


def _over_seeds(measure: str, row: verdict.Row) -> list[Cell]:
    cells = []
    for mean, seeds in zip((row.difference.a, row.difference.b), row.seeds, strict=True):
        low, high = (verdict.figure(measure, end(seeds)) for end in (min, max))
        cells.append(Cell(verdict.figure(measure, mean), tr("{low} to {high}", low=low, high=high)))
    return cells


def _scoreboard(
    runs: Sequence[Shown], snapshots: Sequence[Snapshot], sets: Sequence[Questions], simple: Mapping[str, float]
) -> None:
    simple_figures = {name: verdict.figure(name, value) for name, value in simple.items()}
    simple_fields = {field: simple[name] for name, field in verdict.FIELDS.items() if name in simple}

    def row(title: str, remark: str, cells: Sequence[object], of_simple: str = "–") -> list[object]:
        return [Cell(title, remark), *cells, *([of_simple] if simple else [])]

    def cells(found: Sequence[Score]) -> list[object]:
        return ["–" if each.run.failure else Cell(*score.parts()) for each, score in zip(runs, found, strict=True)]

    heading(tr("Each run's own figures, from its one seed"))
    rows = []
    try:
        test = held_out_test([each.run for each in runs])
        records = [{} if snapshot.run.failure else test.record(snapshot) for snapshot in snapshots]
        for field, (title, form, remark) in _FIELDS.items():
            if any(field in record for record in records):
                figures = [format(each[field], form) if field in each else "–" for each in (*records, simple_fields)]
                rows.append(row(title, remark, figures[:-1], figures[-1]))
    except WordlabError as error:
        caption(str(error))
    scored = {questions.name: compare.scores(snapshots, questions) for questions in covered_sets(sets, snapshots)}
    for name, found in scored.items():
        remark = _TUNED if name in STANDARD else ""
        rows.append(row(verdict.title(name), remark, cells(found), simple_figures.get(name, "–")))
    records = [snapshot.run.history[snapshot.epoch] for snapshot in snapshots]
    times = [
        duration(r["seconds"]) if each.run.has_text else tr("unknown") for r, each in zip(records, runs, strict=True)
    ]
    labels = [each.label for each in runs]
    rows.append(row(tr("Training time"), "", times))
    table("scoreboard", ["", *labels, *([PpmiSvd.title] if simple else [])], rows)
    about_sets = tr(
        "Similarity is Spearman's correlation with people's ratings, × 100, and analogies are the % answered, each "
        "with its 95% interval."
    )
    about_relatedness = tr(
        "Relatedness is how often a word's vector is nearer to a word that stood beside it in held-out text than to a "
        "decoy of the same frequency. It needs no ratings, but it rewards a shared topic and not likeness, so it "
        "flatters LSA and very few dimensions."
    )
    caption(sentences(tr("Lower is better only for ranks."), about_sets if scored else "", about_relatedness))
    sections = [
        [tr("{label}: {value}", label=verdict.title(name), value=part), *cells([each.sections[part] for each in found])]
        for name, found in scored.items()
        for part, score in found[0].sections.items()
        if score.covered
    ]
    if sections:
        with st.expander(tr("Analogies by section")):
            table("analogies", ["", *labels], sections)
