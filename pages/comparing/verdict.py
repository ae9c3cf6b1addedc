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
from wordlab.engine.storage.pins import Cell

from ..charts.compare import difference_chart
from ..controls.run_picker import Shown, credit
from ..controls.seeds import finished_seeds, offer_seeds
from ..display import tasks
from ..display.figure import draw
from ..display.progress import duration
from ..display.tables import table
from ..display.text import caption, friendly, heading, lead
from .choices import all_test_sets, own_test_sets, two_of

_OWN_RANKING = "WordRank's own objective"
_OWN_FIT = "GloVe's own objective"
_TUNED = "our presets were chosen on it"
_FIELDS = {
    verdict.CONTENT: ("content_median", ",.0f", _OWN_RANKING),
    verdict.UNSEEN: ("content_unseen_median", ",.0f", _OWN_RANKING),
    "rank over all pairs": ("median", ",.0f", _OWN_RANKING),
    "all pairs in the top 10": ("hits", ".1%", _OWN_RANKING),
    verdict.RELATEDNESS: ("relatedness", ".1%", "chance is 50%"),
    "fit of log counts": ("count_fit", ".2f", _OWN_FIT),
    "fit of log ratios": ("ratio_fit", ".2f", _OWN_FIT),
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
            simple = tasks.meanwhile("simple", "Factorising for PPMI-SVD", verdict.simple_method, *asked) or {}
    with opening, friendly():
        if len(runs) > 1:
            _verdict(runs, snapshots, sets, simple)
        else:
            caption("Choose a second run above, to get a verdict.")
    credit(runs)
    _scoreboard(runs, snapshots, sets, simple)
    own_test_sets()


def _verdict(
    runs: Sequence[Shown], snapshots: Sequence[Snapshot], sets: Sequence[Questions], simple: Mapping[str, float]
) -> None:
    one, other = two_of(runs)
    pair = runs[one], runs[other]
    names = pair[0].label, pair[1].label
    if failures := verdict.failures(names, [each.run for each in pair]):
        raise WordlabError(" ".join(failures))
    sides = seeds = finished_seeds(pair)
    if len(seeds_of(pair[0].run, [pair[1].run])) > 1 or pair[1].run in seeds[0]:  # two seeds of one model
        seeds = [[each.run] for each in pair]
        credit(pair)
    if failures := verdict.failures(
        [f"A seed of {name}" for name, side in zip(names, seeds, strict=True) for _ in side], [*seeds[0], *seeds[1]]
    ):
        raise WordlabError(failures[0])
    a, b = (
        [Snapshot.of(run, kind=snapshots[at].kind) for run in side]
        for at, side in zip((one, other), seeds, strict=True)
    )
    if not (rows := tasks.result_of("verdict", "Comparing", verdict.verdict_in_turn, a, b, sets, snapshots)):
        raise WordlabError("These runs share too few questions for a verdict. Train on a longer text.")
    words, picture = st.columns([2, 3], gap="large")
    with words:
        told = " ".join(verdict.sentences(names, rows))
        lead(told)
        fits = [snapshot.run.history[snapshot.epoch].get("count_fit") for snapshot in (a[0], b[0])]
        if fits[0] is not None and fits[1] is not None and a[0].corpus.key == b[0].corpus.key:
            ranks = "The ranks are WordRank's own objective. " if verdict.CONTENT in rows else ""
            caption(
                f"{ranks}On GloVe's own objective, the fit of log counts, {names[0]} has {fits[0]:.2f} "
                f"and {names[1]} {fits[1]:.2f}."
            )
        if simple:
            caption(verdict.against_simple_method(names, rows, simple))
        basis = _basis(names, len(a), len(b))
        caption(basis)
        offer_seeds(pair, sides)
    with picture:
        heading(f"{names[0]} against {names[1]}, on the same questions")
        draw(difference_chart((pair[0].pen, pair[1].pen), rows), "differences", about=f"{told}\n{basis}")
    if len(a) > 1 or len(b) > 1:
        heading("Each model's mean, and its range over seeds")
        table("seeds", ["", *names], [[name, *_over_seeds(name, row)] for name, row in rows.items()], basis)


def _basis(names: Sequence[str], first: int, second: int) -> str:
    """What the figures rest on, given each run's number of seeds."""
    if first == second == 1:
        return "With one seed of each, the intervals allow for the choice of questions and for usual seed noise."
    if min(first, second) > 1:
        return f"These are means over {first} and {second} seeds, whose spread is in the intervals."
    alone, several = names if first == 1 else names[::-1]
    return (
        f"{alone} has one seed. For {several} these are means over {max(first, second)}, with their spread allowed for."
    )


def _over_seeds(measure: str, row: verdict.Row) -> list[Cell]:
    means = row.difference.a, row.difference.b
    return [
        Cell(verdict.figure(measure, mean), " to ".join(verdict.figure(measure, end(each)) for end in (min, max)))
        for mean, each in zip(means, row.seeds, strict=True)
    ]


def _scoreboard(
    runs: Sequence[Shown], snapshots: Sequence[Snapshot], sets: Sequence[Questions], simple: Mapping[str, float]
) -> None:
    def row(name: str, remark: str, cells: Sequence[object], form: str = "") -> list[object]:
        last = "–"
        if name in simple:
            last = format(simple[name], form) if form else verdict.figure(name, simple[name])
        return [Cell(name[0].upper() + name[1:], remark), *cells, *([last] if simple else [])]

    def cells(found: Sequence[Score]) -> list[object]:
        return ["–" if each.run.failure else Cell(*score.parts()) for each, score in zip(runs, found, strict=True)]

    heading("Each run's own figures, from its one seed")
    rows = []
    try:
        test = held_out_test([each.run for each in runs])
        records = [{} if snapshot.run.failure else test.record(snapshot) for snapshot in snapshots]
        for name, (field, form, remark) in _FIELDS.items():
            if any(field in record for record in records):
                rows.append(row(name, remark, [format(r[field], form) if field in r else "–" for r in records], form))
    except WordlabError as error:
        caption(str(error))
    scored = {questions.name: compare.scores(snapshots, questions) for questions in sets}
    for name, found in scored.items():
        rows.append(row(name, _TUNED if name in STANDARD else "", cells(found)))
    records = [snapshot.run.history[snapshot.epoch] for snapshot in snapshots]
    times = [duration(r["seconds"]) if each.run.has_text else "unknown" for r, each in zip(records, runs, strict=True)]
    labels = [each.label for each in runs]
    table("scoreboard", ["", *labels, *([PpmiSvd.title] if simple else [])], [*rows, row("training time", "", times)])
    caption(
        "Lower is better only for ranks. Similarity is Spearman's correlation with people's ratings, × 100, and "
        "analogies are the % answered, each with its 95% interval. Relatedness is how often a word's vector is nearer "
        "to a word that stood beside it in held-out text than to a decoy of the same frequency. It needs no ratings, "
        "but it rewards a shared topic and not likeness, so it flatters LSA and very few dimensions."
    )
    sections = [
        [f"{name}: {part}", *cells([each.sections[part] for each in found])]
        for name, found in scored.items()
        for part in found[0].sections
    ]
    if sections:
        with st.expander("Analogies by section"):
            table("analogies", ["", *labels], sections)
