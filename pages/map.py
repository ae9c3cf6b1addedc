"""Map: each run's words as points, lined up so that a word is easy to find in all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import streamlit as st
from wordlab.engine.analysis import maps
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.umap_client import UmapSettings
from wordlab.engine.analysis.words import analogy, analogy_terms, known, neighbours
from wordlab.engine.corpus.examples import examples
from wordlab.engine.errors import WordlabError
from wordlab.pages.charts.word_map import Panel, map_figure
from wordlab.pages.widgets import link, tasks
from wordlab.pages.widgets.figure import draw
from wordlab.pages.widgets.forms import settings_form
from wordlab.pages.widgets.run_picker import Shown, epoch_choice, vector_kind, watched_word
from wordlab.pages.widgets.text import caption, friendly, note, word_line
from wordlab.pages.widgets.umap_layouts import umap_fit
from wordlab.pages.widgets.word_maps import word_maps
from wordlab.pages.workbench.on_show import pick_runs

LINK_KEYS = ("projection", "dims", "colour", "points", "which", "only", "arrows", "picked", "umap.*")
FEW_WORDS = 50  # UMAP arranges words by their neighbourhoods, and a shorter list has none to speak of
METHODS = {"umap": "UMAP", "pca": "PCA", "play": "Play training"}
COLOURINGS = {"cluster": "Cluster", "model": "Model", "frequency": "Frequency", "disagreement": "Disagreement"}


@dataclass(frozen=True)
class Marks:
    """What to draw attention to on one map."""

    found: Sequence[str] = ()
    arrows: Sequence[tuple[str, str]] = ()
    note: str = ""

    @property
    def words(self) -> list[str]:
        return [*self.found, *(word for arrow in self.arrows for word in arrow)]


def show() -> None:
    top = st.columns([3.6, 1.4, 2.6, 2.9, 1.3], vertical_alignment="bottom")
    runs = pick_runs("This page draws each model's words as points, side by side.", top[0])
    corpus = runs[0].run.corpus
    with top[1]:
        word = watched_word("Find a word", corpus, is_optional=True, placeholder=examples(corpus, "watch")[0])
    with top[2]:
        typed = link.words("Plot your own list of words", "only", most=300, placeholder="war, peace, tax, money, …")
    with top[3]:
        method = link.switch("Projection", "projection", METHODS, "pca" if 0 < len(typed) < FEW_WORDS else "umap")
    with top[4].popover("Options", width="stretch"):
        dims = link.switch("Dimensions", "dims", {2: "2D", 3: "3D"})
        colouring = link.choose("Colour by", "colour", COLOURINGS)
        with st.container(horizontal=True):
            most = link.choose("Words shown", "points", (200, 500, 1000, 2000), 1000)
            is_topical = link.choose("Which", "which", {"topical": "Topical", "frequent": "Most frequent"}) == "topical"
        example = ", ".join(examples(corpus, "analogy"))
        three = link.words("Analogy a, b, c", "arrows", tidy=analogy_terms, placeholder=example)
        kind, epoch = vector_kind(), epoch_choice(runs)
        settings = UmapSettings.of(settings_form(UmapSettings, "umap."))
    views, dims = [each.view(epoch, kind) for each in runs], 2 if method == "play" else dims
    top_notes, picture, remarks = st.container(), st.container(), st.container()
    with remarks:
        only = known(corpus, typed)[0]
        problems = [problem for view in views for problem in known(view.corpus, typed)[1]]
        marks = [marks_for(view, word, three, problems) for view in views]
        with top_notes:
            for problem in dict.fromkeys(problems):
                note(problem, "warning")
        sheet = maps.sheet(views, min(most, maps.MOST_PLAYED) if method == "play" else most, is_topical, only)
        if method == "play":
            panels = play(runs, views, sheet, marks)
        else:
            sheet, panels = still(runs, views, sheet, marks, dims, None if method == "pca" or three else settings)
        if colouring == "disagreement" and len(views) < 2:
            note("Disagreement needs two runs. Choose a second above.")
    with picture:
        draw_maps(panels, sheet, colouring, dims)
    if three:
        arrows = "The arrows are on PCA, which keeps parallel differences parallel; UMAP does not."
        caption(arrows if dims == 2 and method != "play" else "Arrows are drawn only on a still map in 2D.")


def marks_for(view: Snapshot, word: str, three: Sequence[str], problems: list[str]) -> Marks:
    """An analogy, or else the found word's neighbours. Anything wrong is added to `problems`."""
    try:
        if three and len(three) != 3:
            raise WordlabError("An analogy needs three words: a is to b as c is to what?")
        if three:
            a, b, c = (view.run.words[view.corpus.find(each)] for each in three)
            for answer, _ in analogy(view, a, b, c, 1):
                return Marks([answer], [(a, b), (c, answer)], f"{a} is to {b} as {c} is to {answer}.")
        if word:
            found, near = view.run.words[view.corpus.find(word)], neighbours(view, word, 8)
            told = ", ".join(f"{each} {cosine:.2f}" for each, cosine in near)
            return Marks([found, *dict(near)], note=f"Nearest to {found}, by cosine: {told}.")
    except WordlabError as error:
        problems.append(str(error))
    return Marks()


def still(
    runs: Sequence[Shown],
    views: Sequence[Snapshot],
    sheet: maps.Sheet,
    marks: Sequence[Marks],
    dims: int,
    umap: UmapSettings | None,
) -> tuple[maps.Sheet, list[Panel]]:
    layouts, method = None, "PCA"
    if umap and not all(map(maps.is_flat, views)):
        with friendly():
            if fit := umap_fit(views, sheet, dims, umap, "t-SNE" if dims == 2 else "PCA"):
                views, sheet, layouts, method = fit.views, fit.sheet, fit.layouts, "UMAP"
            elif dims == 2:
                layouts, method = tasks.result_of("t-SNE", "Laying out the words", maps.t_sne, sheet), "t-SNE"
    laid, panels = maps.lay_out(views, sheet, dims, [word for each in marks for word in each.words], layouts), []
    for each, view, own, mark in zip(runs, views, laid, marks, strict=True):
        title = f"{each.label}: {'the vectors themselves' if maps.is_flat(view) else method}"
        title += f", epoch {view.epoch}" if view.run.has_text else ""
        told = mark.note or f"This picture keeps {own.kept:.0%} of each word's true neighbours among those shown."
        panel = Panel(title, each.pen.colour, own.words, own.points, mark.found, told, mark.arrows)
        panels.append(replace(panel, has_origin=maps.is_flat(view)))
    return sheet, panels


def play(runs: Sequence[Shown], views: Sequence[Snapshot], sheet: maps.Sheet, marks: Sequence[Marks]) -> list[Panel]:
    films, panels = tasks.result_of("films", "Laying out each epoch", maps.films, views, sheet), []
    for each, view, film, mark in zip(runs, views, films, marks, strict=True):
        words, frames = maps.with_more_words(view, sheet, film, mark.found)
        title = each.label if len(frames) > 1 else f"{each.label} has no epochs to play"
        panel = Panel(title, each.pen.colour, words, frames[max(frames)], mark.found, mark.note, frames=frames)
        panels.append(replace(panel, has_origin=maps.is_flat(view)))
    caption("Each saved epoch is laid out by t-SNE from the same start, so that words glide.")
    return panels


def draw_maps(panels: Sequence[Panel], sheet: maps.Sheet, colouring: str, dims: int) -> None:
    (clusters, ramp), picked, kept = maps.colouring(sheet, colouring), link.selection("picked"), link.kept()
    if dims == 3:
        draw(map_figure(panels, clusters, bool(ramp)), "map-3d")
        for panel in panels:
            caption(f"{panel.title}. {panel.note}")
        caption("Drag to turn a cloud, and point at a word to read it.")
        return
    word_maps(
        "maps",
        panels,
        clusters,
        440 if len(panels[0].frames) < 2 and not ramp else 410,
        on_click=lambda word: kept.update(word=word),
        ramp=ramp,
        picked=picked,
        on_pick=lambda words: kept.update(picked=words),
    )
    shared = "A colour is the same cluster on every map, found from all the models with equal say. "
    caption(
        f"{shared if colouring == 'cluster' else ''}Click a word or a cluster's name to zoom to it; more labels appear "
        "as you zoom. Maps are turned to line up, and their axes mean nothing."
    )
    if picked:
        word_line(f"Selected ({len(picked):,}):", picked[:40])
        st.button("Clear the selection", on_click=lambda: kept.update(picked=[]))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
