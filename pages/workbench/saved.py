"""The workbench while it shows saved runs: starting them, their controls, and a redraw as they train."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from wordlab.engine.analysis.compare import caveats
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.models.base import Model
from wordlab.engine.storage.manifest import ACTIVE, RESUMABLE, Status
from wordlab.engine.storage.recipe import asked_model
from wordlab.engine.storage.run import Run
from wordlab.engine.workbench import results
from wordlab.engine.workbench.canvas import Canvas, canvas
from wordlab.engine.workbench.tries import has_same_objective

from ..shell.visitor import workspace
from ..widgets import actions, link, tasks
from ..widgets.progress import run_bar
from ..widgets.run_picker import Shown, credit, select, start, vector_kind, watched_word
from ..widgets.text import caption, friendly
from . import panels
from .controls import Setup
from .sliders import show_automatic


def train_in_full(corpus: Corpus, models: Sequence[Model], paused: bool) -> None:
    """A model that is on show with these very settings is not trained again. The runs that give way become ghosts."""
    before = [run for run in workspace().runs()[0] if run.id in link.kept().get("run", [])]
    kept = {model: run for model in models for run in before if not paused and _is_of(run, corpus, model)}
    new = [model for model in models if model not in kept]
    if new:
        kept |= dict(zip(new, start(corpus, new, paused), strict=True))
    elif not any(workspace().status(run) in ACTIVE for run in before):
        actions.tell("These settings are already trained, and this is their run. Change one to train again.")
    runs = [kept[model] for model in models]
    workspace().group(runs)
    if replaced := [run.id for run in before if run not in runs]:
        link.kept()["ghosts"] = replaced
    select(runs)


def _is_of(run: Run, corpus: Corpus, model: Model) -> bool:
    manifest = run.manifest
    is_same = (manifest.fingerprint, manifest.options, manifest.longer) == (
        corpus.tokens.fingerprint,
        corpus.options,
        (),
    )
    return is_same and asked_model(run) == model and workspace().status(run) in (Status.FINISHED, *ACTIVE)


def _pace(runs: Sequence[Shown]) -> float | None:
    """Seconds between redraws. A class's server has many pages to draw, so each gets fewer."""
    statuses = {workspace().status(each.run) for each in runs}
    if Status.TRAINING in statuses:
        return 1.5 if workspace().in_class else 0.8
    return 3 if Status.PAUSED in statuses and workspace().in_class else None


def _automatic(run: Run) -> dict[str, Any]:
    asked = asked_model(run)
    names = [name for name, spec in asked.specs().items() if spec.stops and getattr(asked, name) is None]
    return {name: getattr(run.model, name) for name in names}


def _has_settings(run: Run, setup: Setup) -> bool:
    is_same_model = run.is_built_in and setup.models.get(run.model.name) == asked_model(run)
    return is_same_model and run.manifest.options.window == setup.options["window"]


def show_runs(runs: Sequence[Shown], setup: Setup) -> None:
    show_automatic({each.run.model.name: _automatic(each.run) for each in runs if each.run.is_built_in})
    is_set = all(_has_settings(each.run, setup) for each in runs)
    pace, corpus = _pace(runs), runs[0].run.corpus
    on = tasks.result_of("runs' canvas", "Choosing words for the map", canvas, corpus, workspace().preview_size())

    @st.fragment(run_every=pace)
    def view() -> None:
        visible = {run.id: run for run in workspace().runs()[0]}
        if _pace(runs) != pace or any(each.run.id not in visible for each in runs):
            st.rerun()
        ghosts = [visible[id] for id in link.kept().get("ghosts", []) if id in visible]
        fresh = [Shown(visible[each.run.id], each.pen) for each in runs]
        credit(fresh)
        with friendly():
            _panels(fresh, ghosts, corpus, on, is_set)

    view()


def _panels(runs: Sequence[Shown], ghosts: Sequence[Run], corpus: Corpus, on: Canvas, is_set: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="bench-controls"):
        word = watched_word("Neighbours of", corpus, width=230)
        _controls([each.run for each in runs])
        kind = vector_kind(label_visibility="collapsed", width=170)
    entries = []
    for each in runs:
        run, legs = each.run, each.run.manifest.legs
        earlier = next((g for g in ghosts if g.model.name == run.model.name and not caveats([g, run])), None)
        same_unit = earlier is not None and has_same_objective(earlier.model, run.model)
        ghost = results.of_run(earlier, None) if earlier and earlier is not run else None
        entries.append(
            panels.Entry(each.pen, results.of_run(run, on, kind), legs[-1].last if legs else 0, ghost, same_unit)
        )
    panels.panels(entries, corpus, on, word, "The run before", is_preview=False)
    for column, each in zip(st.columns(min(2, len(runs))) * len(runs), runs, strict=False):
        with column:
            run_bar(each.run, each.pen)
    panels.problems(entries)
    sliders = [] if is_set else ["The sliders are not at these runs' settings."]
    caption(" ".join([*sliders, panels.standing(entries), *caveats([each.run for each in runs])]))
    for why_not in {workspace().rights(each.run).why_not for each in runs} - {""}:
        caption(why_not)
    panels.method(entries)
    panels.glance(entries, "")


def _controls(runs: Sequence[Run]) -> None:
    def button(label: str, icon: str, targets: list[Run], act: Callable[[Run], object]) -> None:
        ids = [run.id for run in runs]
        actions.button(
            label, lambda: [act(run) for run in targets], ids, icon=f":material/{icon}:", disabled=not targets
        )

    def having(*statuses: Status, shared: bool = False) -> list[Run]:
        rights = {run: workspace().rights(run) for run in runs if workspace().status(run) in statuses}
        return [run for run, may in rights.items() if (may.stop if shared else may.control)]

    if any(workspace().status(run) in ACTIVE for run in runs):
        if having(Status.PAUSED) and not having(Status.TRAINING):
            button("Resume", "play_arrow", having(Status.PAUSED), workspace().resume)
        else:
            button("Pause", "pause", having(Status.TRAINING), workspace().pause)
        button("Step", "skip_next", having(*ACTIVE), workspace().step)
        button("Stop", "stop", having(*ACTIVE, shared=True), workspace().stop)
    elif unfinished := having(*RESUMABLE, shared=True):
        button("Resume", "play_arrow", unfinished, workspace().resume)
    elif finished := [run for run in having(Status.FINISHED) if run.manifest.legs and run.is_built_in]:
        choices = {epochs: f"+{epochs} epochs" for epochs in (5, 10, 20, 50)}
        more = link.choose(
            "More epochs", "more_epochs", choices, 10, linked=False, label_visibility="collapsed", width=150
        )
        button("Train longer", "fast_forward", finished, partial(workspace().resume, more_epochs=more))
