"""Choosing runs. The choice follows the visitor from page to page, and a link carries how to train them again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.analysis.view import View
from engine.corpus.corpus import load_corpus
from engine.errors import WordlabError
from engine.settings import spelled
from engine.storage.manifest import ACTIVE, Status
from engine.storage.recipe import Recipe
from engine.storage.run import Run

from ..charts.look import Pen, pens
from ..shell.routes import page
from ..shell.visitor import workspace
from . import link
from .progress import follow
from .text import caption, friendly, note

MOST = 8


@dataclass(frozen=True, eq=False)
class Shown:
    run: Run
    pen: Pen

    @property
    def label(self) -> str:
        return self.pen.label

    def view(self, epoch: int | None = None, kind: str = "sum") -> View:
        return View.of(self.run, epoch, kind)


def _changes(run: Run) -> dict[str, str]:
    values = {**run.manifest.options.changes(), **run.manifest.asked} if run.has_text else {}
    return {
        "corpus": run.manifest.corpus_name,
        **{name: f"{name} {spelled(value, 3)}" for name, value in values.items()},
    }


def run_titles(runs: Sequence[Run]) -> dict[str, str]:
    """For a list to choose from. The end of the id keeps them distinct."""
    return {
        run.id: " · ".join(
            [run.manifest.name, *list(_changes(run).values())[0 if run.has_text else 1 : 3], f"#{run.id[-4:]}"]
        )
        for run in runs
    }


def shown(runs: Sequence[Run]) -> list[Shown]:
    """Runs of one name are told apart by the settings on which they differ."""
    labels: list[str] = []
    for run in runs:
        namesakes = [_changes(other) for other in runs if other.manifest.name == run.manifest.name]
        apart = [value for name, value in _changes(run).items() if any(o.get(name) != value for o in namesakes)]
        label = f"{run.manifest.name} ({', '.join(apart[:2])})" if apart else run.manifest.name
        labels.append(f"{label} #{run.id[-4:]}" if label in labels else label)
    return [Shown(*each) for each in zip(runs, pens([run.model.name for run in runs], labels), strict=True)]


def select(runs: Sequence[Run]) -> None:
    link.kept().update(run=[run.id for run in runs], missing=[])


def current_runs(visible: Sequence[Run]) -> list[Run]:
    """The visitor's choice, or the link's, or else the runs that were last started together."""
    by_id = {run.id: run for run in visible}
    if "run" not in link.kept() and (link.opened("run") or link.opened("recipe")):
        _open_link(by_id)
    ids = link.kept().get("run")
    chosen = [by_id[each] for each in ids or () if each in by_id]
    if ids is None or (ids and not chosen):
        chosen = [run for run in visible[::-1] if run.manifest.batch == visible[0].manifest.batch]
    recipes = [str(recipe) if recipe.corpus else "" for recipe in map(Recipe.of, chosen)]
    waiting = link.kept().get("missing", [])
    link.publish("run", [run.id for run in chosen])
    link.publish("recipe", [*recipes, *waiting] if any(recipes) or waiting else [])
    return chosen[:MOST]


def _open_link(by_id: dict[str, Run]) -> None:
    usable = [run for run in by_id.values() if workspace().status(run) in (Status.FINISHED, *ACTIVE)]
    by_recipe = {str(Recipe.of(run)): run.id for run in usable[::-1]}
    asked = list(zip_longest(link.opened("run"), link.opened("recipe"), fillvalue=""))[:MOST]
    found = [run if run in by_id else by_recipe.get(recipe) for run, recipe in asked]
    missing = [recipe for (_, recipe), run in zip(asked, found, strict=True) if run is None]
    link.kept().update(run=[run for run in found if run], missing=missing)


def offer_missing(chosen: Sequence[Run]) -> bool:
    """Whether the link named runs that are not here, in which case it offers to train them."""
    missing = link.kept().get("missing")
    if not missing:
        return False
    if not all(missing):
        note(
            "This link's run is not here, and the link does not say how to train it. Ask its owner to share it.",
            "warning",
        )
    with friendly():
        recipes = [Recipe.parse(text) for text in missing if text]
        if recipes:
            note(f"This link's runs have not been trained here yet: {'; '.join(map(str, recipes))}.")
        if recipes and st.button("Train them", type="primary"):
            runs = list(chosen)
            with st.spinner("Reading and counting the corpus…"):
                for (name, options, longer), same in groupby(recipes, lambda r: (r.corpus, r.options, r.longer)):
                    runs += workspace().start(
                        load_corpus(name, options), [recipe.model for recipe in same], longer=longer
                    )
            select(runs)
            st.rerun()
    return True


def run_list(visible: Sequence[Run], chosen: Sequence[Run]) -> None:
    ids, titles = [run.id for run in chosen], run_titles(visible)
    link.control(
        st.multiselect,
        "Runs",
        "run",
        ids,
        ids,
        False,
        options=list(titles),
        format_func=titles.get,
        max_selections=MOST,
        select_all=False,
    )


def pick_runs(purpose: str, place: DeltaGenerator | None = None) -> list[Shown]:
    """The chosen runs that have vectors. If there are none, says what the page is for and ends it."""
    visible = workspace().runs()[0]
    chosen = current_runs(visible)
    if visible:
        with place or st.container():
            run_list(visible, chosen)
    offered, everything = offer_missing(chosen), shown(chosen)
    follow([(each.run, each.pen) for each in everything])
    ready = []
    for each in everything:
        try:
            if each.run.epoch >= 0 and each.run.corpus and each.view().vectors:
                ready.append(each)
            elif workspace().status(each.run) not in ACTIVE:
                caption(f"{each.label} has no vectors. {each.run.message}")
        except WordlabError as error:
            note(str(error), "warning")
    if not ready:
        if not offered and not any(workspace().status(run) in ACTIVE for run in chosen):
            advice = "Choose a run above." if visible else "There are no runs yet: the first takes a few seconds."
            note(f"{purpose} {advice}")
            st.page_link(page("train"), label="Go to Train", icon=":material/arrow_forward:")
        st.stop()
    return ready


def vector_kind() -> str:
    about = "Every word has a word vector u and a context vector v. Their sum is usually the best."
    return link.choose(
        "Vectors", "vectors", {"sum": "Summed, u + v", "word": "Word, u", "context": "Context, v"}, help=about
    )


def epoch_choice(runs: Sequence[Shown]) -> int | None:
    """None for the latest. Each run shows its snapshot at or before the chosen epoch."""
    epochs = sorted({epoch for each in runs for epoch in each.run.manifest.snapshots})
    if len(epochs) < 2:
        caption("These runs have one snapshot each, so there are no epochs to slide over.")
        return None
    return link.choose("Epoch", "epoch", epochs, epochs[-1], st.select_slider)
