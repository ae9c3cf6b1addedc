"""Map: each run's words as points, lined up so that a word is easy to find in all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from wordlab.engine.analysis import maps
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.umap_client import UmapSettings
from wordlab.engine.analysis.words import analogy, analogy_terms, known, neighbours
from wordlab.engine.corpus.examples import examples
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.pages.charts.word_map import WordMap, described, map_figure
from wordlab.pages.charts.word_maps import word_maps
from wordlab.pages.controls import inputs
from wordlab.pages.controls.forms import settings_form, values_in
from wordlab.pages.controls.run_picker import Shown, epoch_choice, vector_kind, watched_word
from wordlab.pages.display import tasks
from wordlab.pages.display.figure import draw
from wordlab.pages.display.text import caption, friendly, note, word_line
from wordlab.pages.language import tr
from wordlab.pages.mapping.umap_layouts import umap_fit
from wordlab.pages.shell.views import CameraView, VectorsView, family
from wordlab.pages.shell.visit import change, visit
from wordlab.pages.workbench.on_show import pick_runs

FEW_WORDS = 50  # UMAP arranges words by their neighbourhoods, and a shorter list has none to speak of
METHODS = {"umap": "UMAP", "pca": "PCA", "play": phrase("Play training")}
COLOURINGS = {
    "cluster": phrase("Cluster"),
    "model": phrase("Model"),
    "frequency": phrase("Frequency"),
    "disagreement": phrase("Disagreement"),
}


@dataclass(frozen=True)
class Highlights:
    """What to draw attention to on one map."""

    found: Sequence[str] = ()
    arrows: Sequence[tuple[str, str]] = ()
    note: str = ""

    @property
    def words(self) -> list[str]:
        return [*self.found, *(word for arrow in self.arrows for word in arrow)]


@dataclass(frozen=True)
class MapView(VectorsView, CameraView):
    projection: str | None = None
    dims: int = 2
    colour: str = "cluster"
    points: int = 1000
    which: str = "topical"
    only: str = ""
    arrows: str = ""
    picked: tuple[str, ...] = ()
    umap: Mapping[str, Any] = family({f"umap.{name}": spec for name, spec in UmapSettings.specs().items()})


def show(view: MapView) -> None:
    top = st.columns([3.6, 1.4, 2.6, 2.9, 1.3], vertical_alignment="bottom")
    runs = pick_runs(tr("This page draws each model's words as points, side by side."), top[0])
    corpus = runs[0].run.corpus
    with top[1]:
        word = watched_word(tr("Find a word"), [each.run.corpus for each in runs], is_optional=True)
    with top[2]:
        some = ", ".join([*examples(corpus, "pair"), "…"])
        label = tr("Plot your own list of words")
        typed = inputs.words(label, "only", most=300, placeholder=some, then=lambda: change(word=""))
    with top[3]:
        method = inputs.switch(tr("Projection"), "projection", METHODS, "pca" if 0 < len(typed) < FEW_WORDS else "umap")
    with top[4].popover(tr("Options"), width="stretch"):
        dims = inputs.switch(tr("Dimensions"), "dims", {2: tr("2D"), 3: tr("3D")})
        colouring = inputs.choose(tr("Colour by"), "colour", COLOURINGS)
        with st.container(horizontal=True):
            most = inputs.choose(tr("Words shown"), "points", (200, 500, 1000, 2000))
            which = inputs.choose(tr("Which"), "which", {"topical": tr("Topical"), "frequent": tr("Most frequent")})
        if typed:  # these two do not apply to a list
            del visit().drawing.choices[tr("Words shown")], visit().drawing.choices[tr("Which")]
        example = ", ".join(examples(corpus, "analogy"))
        three = inputs.words(tr("Analogy a, b, c"), "arrows", tidy=analogy_terms, placeholder=example)
        kind = vector_kind()
        epoch = None if method == "play" else epoch_choice(runs, view.epoch)  # the player has a slider of its own
        settings_form(UmapSettings, "umap.")
    settings = UmapSettings.of(values_in(view, UmapSettings, "umap."))
    snapshots = [each.snapshot(epoch, kind) for each in runs]
    if method == "play":
        dims = 2
        most = min(most, maps.MOST_PLAYED)
    top_notes = st.container()
    picture = st.container()
    remarks = st.container()
    with remarks:
        only = known(corpus, typed)[0]
        problems = [problem for snapshot in snapshots for problem in known(snapshot.corpus, typed)[1]]
        marks = [marks_for(snapshot, word, three, problems) for snapshot in snapshots]
        with top_notes:
            for problem in dict.fromkeys(problems):
                note(problem, "warning")
        sheet = maps.sheet(snapshots, most, which == "topical", only)
        if method == "play":
            panels = play(runs, snapshots, sheet, marks)
        else:
            sheet, panels = still(runs, snapshots, sheet, marks, dims, None if method == "pca" or three else settings)
        if colouring == "disagreement" and len(snapshots) < 2:
            note(tr("Disagreement needs two runs. Choose a second above."))
    with picture:
        draw_maps([replace(panel, picked=view.picked) for panel in panels], sheet, colouring, dims)
    if three and dims == 2 and method != "play":
        caption(tr("The arrows are on PCA, which keeps parallel differences parallel; UMAP does not."))
    elif three:
        caption(tr("Arrows are drawn only on a still map in 2D."))


def marks_for(snapshot: Snapshot, word: str, three: Sequence[str], problems: list[str]) -> Highlights:
    """An analogy, or else the found word's neighbours. Anything wrong is added to `problems`."""
    try:
        if three and len(three) != 3:
            raise WordlabError("An analogy needs three words: a is to b as c is to what?")
        if three:
            a, b, c = (snapshot.run.words[snapshot.corpus.find(each)] for each in three)
            for answer, _ in analogy(snapshot, a, b, c, 1):
                told = tr("{a} is to {b} as {c} is to {answer}.", a=a, b=b, c=c, answer=answer)
                return Highlights([answer], [(a, b), (c, answer)], told)
        if word:
            found = snapshot.run.words[snapshot.corpus.find(word)]
            near = neighbours(snapshot, word, 8)
            cosines = with_commas(f"{each} {cosine:.2f}" for each, cosine in near)
            told = tr("Nearest to {word}, by cosine: {words}.", word=found, words=cosines)
            return Highlights([found, *dict(near)], note=told)
    except WordlabError as error:
        problems.append(str(error))
    return Highlights()


def still(
    runs: Sequence[Shown],
    snapshots: Sequence[Snapshot],
    sheet: maps.Sheet,
    marks: Sequence[Highlights],
    dims: int,
    umap: UmapSettings | None,
) -> tuple[maps.Sheet, list[WordMap]]:
    layouts = None
    method = "PCA"
    if umap and not all(map(maps.is_flat, snapshots)):
        with friendly():
            if fit := umap_fit(snapshots, sheet, dims, umap, "t-SNE" if dims == 2 else "PCA"):
                snapshots = fit.snapshots
                sheet = fit.sheet
                layouts = fit.layouts
                method = "UMAP"
            elif dims == 2:
                layouts = tasks.result_of("t-SNE", tr("Laying out the words"), maps.t_sne, sheet)
                method = "t-SNE"
    panels = []
    laid = maps.lay_out(snapshots, sheet, dims, [word for each in marks for word in each.words], layouts)
    for each, snapshot, own, mark in zip(runs, snapshots, laid, marks, strict=True):
        if maps.is_flat(snapshot):
            title = tr("{model}: the vectors themselves", model=each.label)
        else:
            title = tr("{model}: {method}", model=each.label, method=method)
        if snapshot.run.has_text:
            title = tr("{title}, epoch {epoch}", title=title, epoch=snapshot.epoch)
        told = mark.note or tr(
            "This picture keeps {share:.0%} of each word's true neighbours among those shown.", share=own.kept
        )
        panel = WordMap(title, each.pen.colour, own.words, own.points, mark.found, told, mark.arrows)
        panels.append(replace(panel, has_origin=maps.is_flat(snapshot)))
    return sheet, panels


def play(
    runs: Sequence[Shown], snapshots: Sequence[Snapshot], sheet: maps.Sheet, marks: Sequence[Highlights]
) -> list[WordMap]:
    panels = []
    films = tasks.result_of("films", tr("Laying out each epoch"), maps.films, snapshots, sheet)
    for each, snapshot, film, mark in zip(runs, snapshots, films, marks, strict=True):
        words, frames = maps.with_more_words(snapshot, sheet, film, mark.found)
        title = each.label if len(frames) > 1 else tr("{model} has no epochs to play", model=each.label)
        panel = WordMap(title, each.pen.colour, words, frames[max(frames)], mark.found, mark.note, frames=frames)
        panels.append(replace(panel, has_origin=maps.is_flat(snapshot)))
    caption(tr("Each saved epoch is laid out by t-SNE from the same start, so that words glide."))
    return panels


def draw_maps(panels: Sequence[WordMap], sheet: maps.Sheet, colouring: str, dims: int) -> None:
    clusters, ramp = maps.colouring(sheet, colouring)
    picked = panels[0].picked
    if dims == 3:
        visit().drawing.heading = tr("Maps in 3D")
        about = "\n".join(map(described, panels))
        draw(map_figure(panels, clusters, bool(ramp)), "map-3d", about=about)
        for panel in panels:
            caption(described(panel))
        caption(tr("Drag to turn a cloud, and point at a word to read it."))
        return
    word_maps(
        "maps",
        panels,
        clusters,
        440 if len(panels[0].frames) < 2 and not ramp else 410,
        on_click=lambda word: change(word=word),
        ramp=ramp,
        on_pick=lambda words: change(picked=tuple(words)),
    )
    shared = phrase("A colour is the same cluster on every map. All the models count equally in finding the clusters.")
    has_clusters = colouring == "cluster" and clusters and len(clusters.names) > 1
    advice = phrase(
        "Click a word to zoom to it; more labels appear as you zoom. Maps are turned to line up, and their axes mean "
        "nothing."
    )
    caption(sentences(shared, phrase("Click a cluster's name to zoom to it."), advice) if has_clusters else advice)
    if picked:
        word_line(tr("Selected ({count:,}):", count=len(picked)), picked[:40])
        st.button(tr("Clear the selection"), on_click=lambda: change(picked=()))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
