"""Map: each run's words as points, lined up so that a word is easy to find in all of them."""

import uuid
from collections.abc import Sequence
from functools import partial

import streamlit as st

from engine.analysis import maps
from engine.analysis.umap_client import Request, UmapSettings, projector
from engine.analysis.view import View
from engine.analysis.words import analogy, neighbours
from engine.arrays import Array
from engine.corpus.examples import examples
from engine.errors import WordlabError
from engine.storage.manifest import Status
from pages.charts.maps import Marks, film_chart, map_chart, shared_ranges
from pages.shell.visitor import workspace
from pages.widgets import link
from pages.widgets.figure import draw
from pages.widgets.forms import settings_form
from pages.widgets.progress import in_queue, until
from pages.widgets.run_picker import Shown, epoch_choice, pick_runs, vector_kind, watched_word
from pages.widgets.text import caption, friendly, heading, note, word_line

LINK_KEYS = ("projection", "dims", "colour", "points", "arrows", "picked", "umap.*")
METHODS = {"umap": "UMAP", "pca": "PCA", "play": "Play training"}
COLOURINGS = {"model": "Model", "frequency": "Frequency", "cluster": "Cluster", "disagreement": "Disagreement"}


def show() -> None:
    top = st.columns([4.4, 1.6, 2.9, 1.3], vertical_alignment="bottom")
    runs = pick_runs("This page draws each model's words as points, side by side.", top[0])
    with top[1]:
        word = watched_word("Find a word", runs[0].run.corpus)
    with top[2]:
        method = link.switch("Projection", "projection", METHODS)
    with top[3].popover("Options", width="stretch"):
        dims = link.switch("Dimensions", "dims", {2: "2D", 3: "3D"})
        colouring = link.choose("Colour by", "colour", COLOURINGS)
        most = link.choose("Words shown, most frequent first", "points", (200, 500, 1000, 2000), 500)
        arrows = link.words(
            "Analogy a, b, c: arrows on PCA", "arrows", placeholder=", ".join(examples(runs[0].run.corpus, "analogy"))
        )
        kind, epoch = vector_kind(), epoch_choice(runs)
        settings = UmapSettings.of(settings_form(UmapSettings, "umap."))
    views, umaps = [each.view(epoch, kind) for each in runs], None
    if method == "umap" and not arrows:
        with friendly():
            views, umaps = umap_points(runs, views, most, dims, settings)
    near = [[(word, 1.0)] for _ in views]
    with friendly():
        near = [[(v.run.words[v.corpus.find(word)], 1.0), *neighbours(v, word, 8)] if word else [] for v in views]
    if method == "play":
        play(runs, views, min(most, 500), near)
    else:
        still(runs, views, most, dims, umaps, near, colouring, arrows)


def umap_points(
    runs: Sequence[Shown], views: list[View], most: int, dims: int, settings: UmapSettings
) -> tuple[list[View], list[Array] | None]:
    """UMAP's points if it has answered. While runs train, each fit is left to finish, and the last stays up."""
    asker = st.session_state.setdefault("asker", uuid.uuid4().hex)
    about = ([(view.run.id, view.kind) for view in views], most, dims, settings)
    earlier = st.session_state.get("umap", {})
    live = any(workspace().status(each.run) is Status.TRAINING for each in runs) and earlier.get("about") == about
    if live and not all(request.has_ended for request in earlier["requests"]):
        asked, requests = earlier["views"], earlier["requests"]
    else:
        asked, requests = views, projector.ask(maps.sheet(views, most).units, dims, settings, asker, workspace().owner)
    ready = earlier.get("ready") if live else None
    for fitted, answers in ([(earlier["views"], earlier["requests"])] if live else []) + [(asked, requests)]:
        if all(request.points is not None for request in answers):
            ready = fitted, [request.points for request in answers]
    st.session_state.umap = {"about": about, "views": asked, "requests": requests, "ready": ready}
    if problem := next((request.error for request in requests if request.error), ""):
        raise WordlabError(problem)
    if not all(request.points is not None for request in requests):
        until(lambda: all(request.has_ended for request in requests), partial(waiting, requests, bool(ready)))
    return ready or (views, None)


def waiting(requests: Sequence[Request], has_older: bool) -> None:
    place = min((request.place for request in requests if not request.has_ended), default=0)
    doing = (
        "is starting, which takes a minute or two the first time"
        if not projector.warm_up().wait(0)
        else f"is {in_queue(place)}"
        if place
        else "is working"
    )
    caption(f"UMAP {doing}. Meanwhile, this is {'an earlier epoch' if has_older else 'PCA'}.")


def still(
    runs: Sequence[Shown],
    views: Sequence[View],
    most: int,
    dims: int,
    umaps: list[Array] | None,
    near: Sequence[Sequence[tuple[str, float]]],
    colouring: str,
    typed: Sequence[str],
) -> None:
    sheet, arrows = maps.sheet(views, most), [list[tuple[str, str]]() for _ in views]
    if typed:
        with friendly():
            if len(typed) != 3:
                raise WordlabError("An analogy needs three words: a is to b as c is to what?")
            for view, pairs in zip(views, arrows, strict=True):
                a, b, c = (view.run.words[view.corpus.find(word)] for word in typed)
                pairs += [(a, b), *((c, answer) for answer, _ in analogy(view, a, b, c, 1))]
            caption("Arrows are drawn on PCA, which keeps parallel differences parallel. UMAP does not.")
    extra = [word for found in near for word, _ in found] + [
        word for pairs in arrows for pair in pairs for word in pair
    ]
    laid, method = maps.lay_out(views, sheet, dims, extra, umaps), "UMAP" if umaps else "PCA"
    colours, scale = maps.colouring(sheet, colouring)
    if colouring == "disagreement" and len(views) < 2:
        note("Disagreement needs two runs. Choose a second above.")
    ranges, picked = shared_ranges([each.points for each in laid]), link.selection("picked")
    columns = st.columns(min(2, len(runs))) * len(runs)
    for at, (each, kept) in enumerate(zip(runs, maps.faithfulness(sheet, dims, umaps), strict=True)):
        with columns[at]:
            heading(f"{each.label}: {method}, epoch {views[at].epoch}", each.pen.colour)
            marks = Marks([word for word, _ in near[at]], picked, arrows[at], colours, scale)
            name = f"map-{at + 1}"
            picking = (
                {"on_select": partial(pick, name, laid[at].words), "selection_mode": ("box", "lasso")}
                if dims == 2
                else {}
            )
            draw(map_chart(each.pen, laid[at], marks, method, ranges), name, **picking)
            cosines(near[at])
            caption(
                f"This picture keeps {kept:.0%} of each word's 10 true neighbours among the {len(sheet.words):,} shown."
            )
    if picked:
        word_line(f"Selected ({len(picked):,}):", picked[:40])
        st.button("Clear the selection", on_click=lambda: link.kept().update(picked=[]))
    how = "Drag over points on one map to see them on the others." if dims == 2 else "Drag to turn; point at a word."
    caption(
        f"{how} Maps are turned to line up; their axes mean nothing. "
        "Cosines come from the full vectors. A rarer word is placed after the fit, beside its nearest."
    )


def pick(chart: str, words: Sequence[str]) -> None:
    places = sorted(
        {point["customdata"] for point in st.session_state[chart].selection.points if "customdata" in point}
    )
    link.kept()["picked"] = [words[at] for at in places if at < len(words)]


def cosines(near: Sequence[tuple[str, float]]) -> None:
    if near[1:]:
        word_line(f"Nearest to {near[0][0]}:", [f"{word} {cosine:.2f}" for word, cosine in near[1:]])


def play(runs: Sequence[Shown], views: Sequence[View], most: int, near: Sequence[Sequence[tuple[str, float]]]) -> None:
    sheet = maps.sheet(views, most)
    for at, (column, each) in enumerate(zip(st.columns(min(2, len(runs))) * len(runs), runs, strict=False)):
        found = [word for word, _ in near[at] if word in views[at].corpus.index]
        words = list(dict.fromkeys([*sheet.words, *found]))
        epochs, frames = maps.film(views[at], words, views[0], sheet)
        with column:
            heading(each.label if len(epochs) > 1 else f"{each.label} has no epochs to play", each.pen.colour)
            draw(film_chart(each.pen, words, epochs, frames, found), f"film-{at + 1}")
            cosines(near[at])
    caption("Every saved epoch is drawn on the last one's PCA axes, after turning it to match, so that words glide.")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
