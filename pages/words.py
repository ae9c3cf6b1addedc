"""Words: neighbours, analogies and arithmetic, for every chosen run side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from wordlab.engine.analysis import words as geometry
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import sentences
from wordlab.pages.charts.axes import axes_chart
from wordlab.pages.controls import inputs
from wordlab.pages.controls.run_picker import Shown, example_words, vector_kind, watched_word
from wordlab.pages.display.figure import draw
from wordlab.pages.display.text import caption, friendly, heading, note
from wordlab.pages.language import tr
from wordlab.pages.probing.analogy import analogy
from wordlab.pages.probing.answers import word_lists
from wordlab.pages.probing.bias import bias_part
from wordlab.pages.probing.closeness import two_words
from wordlab.pages.shell.views import TYPED, VectorsView, family
from wordlab.pages.workbench.on_show import pick_runs


@dataclass(frozen=True)
class WordsView(VectorsView):
    view: str = "near"
    most: int = 10
    analogy: str | None = None
    expected: str = ""
    pair: str | None = None
    why: str | None = None  # the context whose passages are shown; empty for the two words together
    sum: str | None = None
    x: str | None = None
    y: str | None = None
    plot: str | None = None
    starter: str | None = None
    lists: Mapping[str, str] = family({f"bias.{name}": TYPED for name in "abxy"})
    trace: str | None = None


def show(view: WordsView) -> None:
    left, middle, right = st.columns([5, 2.2, 1.8], vertical_alignment="bottom")
    runs = pick_runs(tr("This page asks each model for neighbours and analogies, and looks for bias."), left)
    with middle:
        part = inputs.switch(tr("View"), "view", {"near": tr("Neighbours"), "bias": tr("Bias")})
    with right:
        kind = vector_kind()
    snapshots = [each.snapshot(kind=kind) for each in runs]
    if part == "bias":
        bias_part(runs, snapshots, is_typed=bool(view.lists))
    else:
        neighbourhoods(runs, snapshots)


def neighbourhoods(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    left, right = st.columns(2, gap="large") if len(runs) <= 3 else (st.container(), st.container())
    with left:
        boxes = st.columns([3, 1])
        with boxes[0]:
            word = watched_word(tr("Neighbours of"), [each.run.corpus for each in runs])
        with boxes[1]:
            most = inputs.choose(tr("How many"), "most", (5, 10, 20, 50))
        title = tr("Neighbours of {word}", word=word)
        word_lists(title, "neighbours", runs, snapshots, lambda snapshot: geometry.neighbours(snapshot, word, most))
        caption(tr("A word's neighbours have the highest cosine with it. The small figures are those cosines."))
    with right:
        analogy(runs, snapshots)
    with friendly():
        two_words(runs, snapshots, word)
    heading(tr("Add and subtract words"))
    with st.columns(2 if len(runs) <= 3 else 1, gap="large")[0]:
        usual = " + ".join(example_words(runs, "pair"))
        typed = inputs.text(tr("Arithmetic"), "sum", usual, help=tr("Such as king − man + 0.5 * woman"))
        word_lists(typed, "arithmetic", runs, snapshots, lambda snapshot: added_up(snapshot, typed))
    with friendly():
        named_axes(runs, snapshots)


def added_up(snapshot: Snapshot, typed: str) -> list[tuple[str, float]]:
    terms, problems = geometry.known_terms(snapshot.corpus, geometry.parse_sum(typed, snapshot.corpus.index))
    if not terms:
        raise WordlabError(sentences(*problems))
    for problem in problems:
        note(tr("Left out of {model}'s sum: {problem}", model=snapshot.run.manifest.name, problem=problem), "warning")
    return geometry.arithmetic(snapshot, terms, 5)


def named_axes(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    heading(tr("Words on axes that you name"))
    pair = example_words(runs, "pair")
    usual = [found for word in pair for found in geometry.shared_neighbours(snapshots, word, 4)]
    first_and_third = example_words(runs, "analogy")[::2]
    about = tr("A comma parts the two ends, and each may be a list: he him man, she her woman")
    columns = st.columns([1, 1, 2])
    with columns[0]:
        across = inputs.text(tr("Across: from, to"), "x", ", ".join(pair), help=about)
    with columns[1]:
        up = inputs.text(tr("Up: from, to"), "y", ", ".join(first_and_third), help=about)
    with columns[2]:
        typed = inputs.words(tr("Words to place"), "plot", usual)
    if not across or not up:
        note(tr("Name both axes, each by two words with a comma between them."))
        return
    axes = [geometry.parse_axis(each) for each in (across, up)]
    for at, (column, each) in enumerate(zip(st.columns(min(2, len(runs))) * len(runs), runs, strict=False)):
        with column, friendly():
            heading(each.label, each.pen.colour)
            corpus = snapshots[at].corpus
            (words, *ends), problems = geometry.all_known(corpus, [typed, *axes[0], *axes[1]])
            for problem in problems:
                note(problem, "warning")
            if not words or not all(ends):
                raise WordlabError("Give some words to place, and a word of this text for each end of both axes.")
            points = geometry.on_axes(snapshots[at], words, [(ends[0], ends[1]), (ends[2], ends[3])])
            names = [(" ".join(low), " ".join(high)) for low, high in (ends[:2], ends[2:])]
            draw(axes_chart(each.pen, words, points, names), f"axes-{at + 1}")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
