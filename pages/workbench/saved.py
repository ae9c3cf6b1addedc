"""The workbench while it shows saved runs: starting them, their controls, and a redraw as they train."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle

import streamlit as st

from wordlab.engine.analysis.compare import caveats
from wordlab.engine.analysis.figures import shared_tests
from wordlab.engine.errors import WordlabError
from wordlab.engine.models.formula import Formula
from wordlab.engine.phrases import phrase, sentences
from wordlab.engine.storage.manifest import ACTIVE, RESUMABLE, Status
from wordlab.engine.storage.recipe import asked_model
from wordlab.engine.storage.request import Request
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.trained import Trained
from wordlab.engine.workbench.canvas import canvas_for
from wordlab.engine.workbench.tries import automatic, in_full

from ..controls import actions, inputs
from ..controls.run_picker import credit, select, shown, start, vector_kind
from ..display import tasks
from ..display.progress import run_bar
from ..display.text import caption, friendly
from ..language import recognised, tr
from ..shell.visit import change, visit, write_address
from ..shell.visitor import workspace
from . import panels
from .setup import Setup, fill_setup
from .sliders import show_automatic
from .view import TrainView


def train_in_full(setup: Setup, paused: bool) -> None:
    """A model that is on show with these very settings is not trained again. The runs that give way become ghosts."""
    corpus = setup.corpus()
    _check_formula(setup)
    models = [in_full(model) for model in setup.models.values()]
    ids = [*(visit().shared.run or ()), *visit().saved_before]
    before = [run for run in workspace().runs()[0] if run.id in ids]
    kept = {model: run for model in models for run in before if not paused and _is_of(run, Request(corpus, model))}
    new = [model for model in models if model not in kept]
    if new:
        kept |= dict(zip(new, start(corpus, new, paused), strict=True))
    elif not any(workspace().status(run) in ACTIVE for run in before):
        actions.tell(phrase("These settings are already trained, and this is their run. Change one to train again."))
    runs = [kept[model] for model in models]
    workspace().group(runs)
    if replaced := [run.id for run in before if run not in runs]:
        change(ghosts=tuple(replaced))
    select(runs)


def _check_formula(setup: Setup) -> None:
    """A typed formula is saved only if it trains."""
    if formula := setup.models.get(Formula.name):
        task = workspace().task(partial(workspace().train, request=Request(setup.corpus(), formula)))
        if not task.wait(5 if workspace().in_class else None):  # a shared server may be slow, and this tab must not be
            task.stop()
            raise WordlabError("Your formula is still being tried. Press Train in full again once that has ended.")
        if problem := task.error or (task.result.failure and task.result.message):
            raise WordlabError(
                "Your formula cannot train, so nothing was saved. {problem}", problem=recognised(problem)
            )


def _is_of(run: Run, request: Request) -> bool:
    return run.manifest.request_key() == request.key and workspace().status(run) in (Status.FINISHED, *ACTIVE)


def _pace(runs: Sequence[Run]) -> float | None:
    """Seconds between redraws. A class's server has many pages to draw, so each gets fewer."""
    statuses = {workspace().status(run) for run in runs}
    if Status.TRAINING in statuses:
        return 1.5 if workspace().in_class else 0.8
    return 3 if Status.PAUSED in statuses and workspace().in_class else None


def _has_settings(run: Trained, setup: Setup) -> bool:
    """Whether Train in full would give this run, or the current try does."""
    model = setup.models.get(run.model.name)
    if not model or setup.source is None or setup.needs_download:
        return False
    with suppress(WordlabError):
        keys = [Request(setup.corpus(), each, run.manifest.longer).key for each in (model, in_full(model))]
        return run.manifest.request_key() in keys
    return False


def show_their_text(runs: Sequence[Run], setup: Setup) -> None:
    """If none of the runs is of the text in the controls, the controls take the first one's, and its settings."""
    if isinstance(setup.source, str) and any(run.manifest.corpus_origin == setup.source for run in runs):
        return
    if not isinstance(setup.source, str):
        with suppress(WordlabError):
            if setup.corpus().tokens.fingerprint in [run.manifest.fingerprint for run in runs]:
                return
    alike = [run for run in runs if run.corpus.key == runs[0].corpus.key and run.is_built_in]
    models = {run.model.name: asked_model(run) for run in reversed(alike)} or setup.models
    fill_setup(runs[0].corpus, list(models.values()), runs[0].id)
    visit().setup_seen = visit().shared.setup


def show_runs(runs: Sequence[Run], setup: Setup) -> None:
    show_automatic({run.model.name: automatic(run) for run in runs if run.is_built_in})
    is_set = all(_has_settings(run, setup) for run in runs)
    pace = _pace(runs)
    corpus = min(shared_tests(runs)[0].runs, key=lambda run: run.manifest.vocabulary).corpus
    canvas = tasks.begin("canvas", canvas_for, corpus)
    has_canvas = canvas.wait(0.5)  # in a class it may be queued behind these very runs, whose controls must not wait

    @st.fragment(run_every=pace if has_canvas else 0.8)
    def redraw() -> None:
        view: TrainView = visit().view
        write_address()  # a control in here redraws only this part
        visible = {run.id: run for run in workspace().runs()[0]}
        if _pace(runs) != pace or canvas.wait(0) != has_canvas or any(run.id not in visible for run in runs):
            st.rerun()
        fresh = [visible[run.id] for run in runs]
        ghosts = panels.Ghosts(tr("The run before"), [visible[id] for id in view.ghosts if id in visible])
        with st.container(horizontal=True, vertical_alignment="center", gap="small", key="bench-controls"):
            word = panels.word_box(corpus)
            _controls(fresh)
            kind = vector_kind(label_visibility="collapsed", width=170)
        everything = shown(fresh)
        ready = [each for each in everything if each.run.history]
        credit(everything)
        with st.container():  # a message may come and go in here
            panels.problems(everything)
        with friendly():
            if ready and has_canvas:
                panels.panels(ready, ghosts, tasks.outcome("canvas"), word, view.measure, kind)
        for column, run, each in zip(cycle(st.columns(min(2, len(runs)))), fresh, everything):
            with column:
                run_bar(run, each.pen)
        for why_not in {workspace().rights(run).why_not for run in fresh} - {""}:
            caption(why_not)
        with friendly():
            if ready:
                sliders = "" if is_set else tr("The controls are not at these runs' text and settings.")
                caption(sentences(sliders, panels.standing(ready), *caveats(fresh)))
                panels.method(ready)
                panels.commands(ready)
                panels.glance(ready, "")

    redraw()


def _stop(run: Run) -> None:
    if told := workspace().stop(run):
        actions.tell(told)


def _more_epochs() -> int:
    return inputs.control(
        st.selectbox,
        tr("More epochs"),
        "more_epochs",
        st.session_state.get("more_epochs", 10),
        lambda epochs: st.session_state.update(more_epochs=epochs),
        **inputs.offering({epochs: tr("+{count} epochs", count=epochs) for epochs in (5, 10, 20, 50)}),
        label_visibility="collapsed",
        width=150,
    )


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
            button(phrase("Resume"), "play_arrow", having(Status.PAUSED), workspace().resume)
        else:
            button(phrase("Pause"), "pause", having(Status.TRAINING), workspace().pause)
        button(phrase("Step"), "skip_next", having(*ACTIVE), workspace().step)
        button(phrase("Stop"), "stop", having(*ACTIVE, shared=True), _stop)
    elif unfinished := having(*RESUMABLE, shared=True):
        button(phrase("Resume"), "play_arrow", unfinished, workspace().resume)
    elif finished := [run for run in having(Status.FINISHED) if run.manifest.legs and run.is_built_in]:
        more = _more_epochs()
        button(phrase("Train longer"), "fast_forward", finished, partial(workspace().resume, more_epochs=more))
