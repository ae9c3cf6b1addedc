"""The workbench's panels: maps with neighbours, the rank chart and the losses. Tries and saved runs share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from wordlab.engine.analysis.compare import has_same_loss
from wordlab.engine.analysis.figures import LABELS, SharedTest, shared_tests
from wordlab.engine.analysis.words import known, neighbours
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.phrases import phrase, plural, sentences
from wordlab.engine.storage.recipe import command
from wordlab.engine.storage.trained import Trained
from wordlab.engine.training.placement import describe
from wordlab.engine.workbench import remarks
from wordlab.engine.workbench.canvas import Canvas
from wordlab.engine.workbench.tries import RANK

from ..charts.look import BASELINE_MEANINGS, Pen, compact
from ..charts.training import loss_chart, measure_chart
from ..charts.word_map import WordMap
from ..charts.word_maps import word_maps
from ..controls import inputs
from ..controls.run_picker import Shown, by_test, watched_word
from ..display.figure import draw
from ..display.text import caption, dot, heading, note
from ..language import tr, translated
from ..lessons.glossary import glossed
from ..shell.visit import change
from ..shell.visitor import workspace

_HEADINGS = {
    RANK: phrase("Rank as they learn: lower is better"),
    "content_unseen_median": phrase("Pairs unseen in training: lower is better"),
    "relatedness": phrase("Relatedness by epoch: higher is better"),
    "median": phrase("Rank over all pairs: lower is better"),
    "mrr": phrase("MRR over all pairs: higher is better"),
    "hits": phrase("Hits in the top 10: higher is better"),
}
_TRAINING_HEADINGS = {  # with no held-out text
    **_HEADINGS,
    RANK: phrase("Training rank as they learn: lower is better"),
    "median": phrase("Training rank over all pairs: lower is better"),
}
_NEAR = 5
_GHOST = phrase("A dotted line in a model's colour is a ghost: the same model before your last change.")


@dataclass(frozen=True)
class Ghosts:
    """Earlier results, drawn as dotted lines beside the models of the same name."""

    name: str = ""
    runs: Sequence[Trained] = ()

    def of(self, run: Trained, test: SharedTest) -> Trained | None:
        """Only one that can answer the very questions on show."""
        for ghost in self.runs:
            if ghost.model.name == run.model.name and ghost.id != run.id and ghost.history:
                together = shared_tests([*test.runs, ghost])
                return ghost if [each.corpus.key for each in together] == [test.corpus.key] else None
        return None


def word_box(corpus: Corpus) -> str:
    about = tr("A word's neighbours are the words whose vectors are most like its own.")
    return watched_word(tr("Neighbours of"), [corpus], width=230, help=about)


def panels(runs: Sequence[Shown], ghosts: Ghosts, canvas: Canvas, word: str, measure: str, kind: str = "sum") -> None:
    maps, charts = st.columns([23, 13], gap="small")
    with maps:
        _maps(runs, canvas, word, kind)
    with charts, st.container(gap=None, key="curves"):
        tests = by_test(runs)
        for number, (test, takers) in enumerate(tests, 1):
            name = "rank" if number == 1 else f"rank-{number}"
            _rank(test, takers, ghosts, measure if measure in _HEADINGS else RANK, name, len(tests) > 1)
        _losses(runs, ghosts)


def _maps(runs: Sequence[Shown], canvas: Canvas, typed: str, kind: str) -> None:
    words, problems = known(runs[0].run.corpus, [typed])
    drawn = []
    for each in runs:
        snapshot = each.snapshot(kind=kind)
        found = []
        told = " "
        if words and words[0] in snapshot.corpus.index:
            found = [words[0], *dict(neighbours(snapshot, words[0], _NEAR))]
            told = f"{words[0]} → {', '.join(found[1:])}"
        elif words:
            told = tr("“{word}” is not among its words.", word=words[0])
        shown, frames = canvas.film(snapshot, found)
        points = frames[max(frames)]
        is_flat = each.run.model.dim == 2
        drawn.append(
            WordMap(
                translated(each.label),
                each.pen.colour,
                shown,
                points,
                found if shown else [],
                told,
                (),
                frames,
                is_flat,
            )
        )
    word_maps("bench", drawn, canvas.clusters, 380, False, lambda word: change(word=word), is_compact=True)
    for problem in problems:
        note(problem, "warning")


def _rank(
    test: SharedTest, runs: Sequence[Shown], ghosts: Ghosts, measure: str, name: str, is_one_of_several: bool
) -> None:
    title = _HEADINGS[measure] if test.is_held_out else _TRAINING_HEADINGS[measure]
    heading(tr("{text}. {heading}", text=test.corpus.title, heading=title) if is_one_of_several else title, small=True)
    histories = [(each.pen, test.curve(each.run)) for each in runs]
    earlier = [(each.pen.colour, ghosts.of(each.run, test)) for each in runs]
    dotted = [(Pen(ghosts.name, colour), test.curve(ghost)) for colour, ghost in earlier if ghost]
    why = sentences(*(remarks.why_behind(test, each.label, each.run) for each in runs))
    height = 210 if why else 282
    figure = measure_chart(histories, measure, LABELS[measure], test.basis()["baselines"], height=height, ghosts=dotted)
    about = sentences(standing(runs), why, _GHOST if dotted else "")
    draw(compact(figure, legend=True), name, tools=False, about=about)
    st.html(f'<p class="wl-caption wl-why">{glossed(translated(why))}</p>')


def _losses(runs: Sequence[Shown], ghosts: Ghosts) -> None:
    losses = [each for each in runs if each.run.manifest.legs]
    for first in range(0, len(losses), 2):
        with st.container(horizontal=True, gap="small"):
            for at, each in enumerate(losses[first : first + 2], first + 1):
                with st.container(gap=None):
                    heading(tr("{model}'s loss", model=each.run.model.title), each.pen.colour, small=True)
                    run = each.run
                    earlier = [ghost for ghost in ghosts.runs if ghost.id != run.id and has_same_loss(ghost, run)]
                    ghost = earlier[0].history if earlier else ()
                    figure = loss_chart(each.pen, run.history, run.manifest.legs[-1].last, 140, ghost)
                    draw(compact(figure, left=38), f"loss-{at}", tools=False)


def problems(runs: Sequence[Shown]) -> None:
    for message, has_failed in {each.run.message: bool(each.run.failure) for each in runs}.items():
        if message:
            note(message, "warning" if has_failed else "info")


def standing(runs: Sequence[Shown]) -> str:
    told = [remarks.standing(test, {each.label: each.run for each in takers}) for test, takers in by_test(runs)]
    return sentences(*told)


def commands(runs: Sequence[Shown]) -> None:
    with st.expander(tr("The commands that give the same vectors")):
        st.code("\n".join(command(each.run, workspace().is_teacher) for each in runs), "bash", wrap_lines=True)
        for each in runs:
            caption(tr("{run}: {device}", run=each.label, device=describe(each.run.model)))


def glance(runs: Sequence[Shown], sentence: str) -> None:
    """On a phone the panels are below the controls, so this stays at the foot of the screen."""
    ranks = [
        f"{dot(each.pen.colour)}{escape(translated(each.label))} <b>{rank:,.0f}</b>"
        for test, takers in by_test(runs)[:1]
        for each in takers
        if (rank := test.final(each.run).get(RANK)) is not None
    ]
    line = tr("Rank: {ranks}", ranks=" &ensp; ".join(ranks))
    st.html(f'<div class="wl-glance">{line}<br><small>{escape(translated(sentence))}</small></div>')


def method(runs: Sequence[Shown]) -> None:
    inputs.choose(tr("The upper chart shows"), "measure", {name: LABELS[name] for name in _HEADINGS}, width=260)
    basis = by_test(runs)[0][0].basis()
    how = phrase(
        "Each model is shown a word from held-out text, and puts all words in order by how likely they are to be "
        "within 10 words of it. The rank is the place of the word that really was, and the chart has its median."
    )
    left_out = plural(
        "Content rank leaves out the commonest word.",
        "Content rank leaves out the {n} commonest words.",
        basis["common"],
    )
    if basis["exact"]:
        sample = phrase("It is taken on every word, and the shade is its 95% interval.")
    else:
        sample = phrase(
            "It is taken on a fixed sample of {count:,} words, and the shade is its 95% interval.", count=basis["words"]
        )
    cautions = phrase(
        "Ranking is WordRank's own objective. Each loss has its own unit. The maps show topical words, in clusters "
        "found from the counts alone; their axes mean nothing."
    )
    caption(sentences(how, *BASELINE_MEANINGS.values(), left_out, sample, _GHOST, cautions))
