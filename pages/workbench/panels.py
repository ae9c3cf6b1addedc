"""The workbench's panels: maps with neighbours, the rank chart and the losses. Previews and saved runs share them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st
from wordlab.engine.analysis.figures import LABELS
from wordlab.engine.analysis.words import known
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.workbench.canvas import Canvas
from wordlab.engine.workbench.results import Result
from wordlab.engine.workbench.tries import RANK

from ..charts.look import Pen, compact
from ..charts.training import loss_chart, measure_chart
from ..charts.word_map import Panel
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.text import caption, dot, heading, note
from ..widgets.word_maps import word_maps

MEASURES = {RANK: "Content", "content_unseen_median": "Unseen", "relatedness": "Related", "median": "All pairs"}
_HEADINGS = {
    RANK: "Held-out rank by epoch: lower is better",
    "content_unseen_median": "Pairs unseen in training: lower is better",
    "relatedness": "Relatedness by epoch: higher is better",
    "median": "Rank over all pairs: lower is better",
}
_NEAR = 5


@dataclass(frozen=True, eq=False)
class Entry:
    pen: Pen
    result: Result
    last_epoch: int
    ghost: Result | None = None
    has_ghost_loss: bool = False  # a loss of another objective would be in another unit


def panels(entries: Sequence[Entry], corpus: Corpus, on: Canvas, word: str, ghost_name: str, is_preview: bool) -> None:
    maps, charts = st.columns([11, 7], gap="medium")
    with maps:
        _maps(entries, corpus, on, word, is_preview)
    with charts, st.container(gap=None, key="curves"):
        _rank(entries, ghost_name)
        _losses(entries)


def _maps(entries: Sequence[Entry], corpus: Corpus, on: Canvas, typed: str, is_preview: bool) -> None:
    words, problems = known(corpus, [typed])
    drawn = []
    for each in entries:
        near = each.result.neighbours(words[0], _NEAR) if words else []
        found = [*words, *near] if near else []
        lacking = f"“{words[0]}” is not among its words." if words and each.result.embedding else ""
        told = f"{words[0]} → {', '.join(near)}" if near else lacking
        shown, frames = each.result.map_with(on, found)
        title = f"{each.pen.label}: {each.result.failure}" if each.result.failure else each.pen.label
        points, is_flat = frames[max(frames)], each.result.model.dim == 2
        film = frames if is_preview else {}
        drawn.append(Panel(title, each.pen.colour, shown, points, found, told or " ", (), film, is_flat))
    word_maps("bench", drawn, on.clusters, 316, False, lambda word: link.kept().update(word=word), is_compact=True)
    for problem in problems:
        note(problem, "warning")


def _rank(entries: Sequence[Entry], ghost_name: str) -> None:
    offered: dict[str, str] = dict(MEASURES)
    if any(each.result.untrained for each in entries):
        del offered["median"]
    elif (wanted := link.value_of("measure", RANK, lambda texts: texts[-1])) in ("mrr", "hits"):
        offered[wanted] = wanted
    measure = link.switch("Measure", "measure", offered, label_visibility="collapsed")
    basis = next((each.result.basis for each in entries if each.result.basis), {})
    title = _HEADINGS.get(measure, f"{LABELS[measure]}: higher is better")
    heading(title if basis.get("held_out", True) else title.replace("Held-out", "Training"), small=True)
    histories = [(each.pen, each.result.history) for each in entries]
    ghosts = [(Pen(ghost_name, each.pen.colour), each.ghost.history) for each in entries if each.ghost]
    figure = measure_chart(histories, measure, LABELS[measure], basis.get("baselines"), height=218, ghosts=ghosts)
    draw(compact(figure, legend=True), "rank", tools=False)


def _losses(entries: Sequence[Entry]) -> None:
    losses = [each for each in entries if each.last_epoch]
    for first in range(0, len(losses), 2):
        with st.container(horizontal=True, gap="small"):
            for at, each in enumerate(losses[first : first + 2], first + 1):
                with st.container(gap=None):
                    heading(f"{each.pen.label}'s loss", each.pen.colour, small=True)
                    ghost = each.ghost.history if each.ghost and each.has_ghost_loss else ()
                    figure = loss_chart(each.pen, each.result.history, each.last_epoch, 112, ghost)
                    draw(compact(figure), f"loss-{at}", tools=False)


def problems(entries: Sequence[Entry]) -> None:
    for each in entries:
        if each.result.problem:
            note(each.result.problem, "warning" if each.result.failure else "info")


def glance(entries: Sequence[Entry], sentence: str) -> None:
    """On a phone the panels are below the controls, so this stays at the foot of the screen."""
    ranks = [
        f"{dot(each.pen.colour)}{escape(each.pen.label)} <b>{rank:,.0f}</b>"
        for each in entries
        if (rank := each.result.last(RANK)) is not None
    ]
    st.html(f'<div class="wl-glance">Rank: {" &ensp; ".join(ranks)}<br><small>{escape(sentence)}</small></div>')


def standing(entries: Sequence[Entry]) -> str:
    """What the rank chart ends on."""
    ranks = [f"{each.pen.label} {rank:,.0f}" for each in entries if (rank := each.result.last(RANK)) is not None]
    basis: Mapping[str, dict] = next((each.result.basis for each in entries if each.result.basis), {})
    if not ranks or RANK not in (counts := basis["baselines"]["counts"]):
        return ""
    told = f"Median rank of a word's real contexts: {', '.join(ranks)}, and plain counting {counts[RANK]:,.0f}."
    glove = [each.result.last(RANK) or 0 for each in entries if each.result.model.name == "glove"]
    if glove and min(glove) > basis["baselines"]["frequency"][RANK]:
        told += " GloVe trails plain frequency: it learns only from pairs that met, so nothing holds the others down."
    return told


def method(entries: Sequence[Entry]) -> None:
    basis = next((each.result.basis for each in entries if each.result.basis), None)
    if basis:
        sample = "every word" if basis["exact"] else f"a fixed sample of {basis['words']:,} words"
        caption(
            f"Content rank leaves out the {basis['common']} commonest words. It is taken on {sample}, and the shade "
            "is its 95% interval. Ranking is WordRank's own objective. Each loss has its own unit. The maps show "
            "topical words, in clusters found from the counts alone; their axes mean nothing."
        )
