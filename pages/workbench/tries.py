"""The workbench while it shows a try: its epochs as they end, the tries so far, and a setting's whole range."""

import time
from dataclasses import replace
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.analysis.listing import STATUS_TITLES
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.paired import Difference
from wordlab.engine.models.formula import Formula
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.engine.service.task import Task
from wordlab.engine.storage.manifest import Status
from wordlab.engine.value_titles import value_title
from wordlab.engine.workbench import effects, tries
from wordlab.engine.workbench.canvas import canvas_for
from wordlab.engine.workbench.tries import Try

from ..charts.look import Pen, compact, model_pen
from ..charts.training import range_chart
from ..controls import actions
from ..controls.run_picker import Shown, credit
from ..display import tasks
from ..display.figure import draw
from ..display.progress import until
from ..display.text import caption, heading, note
from ..language import tr, translated
from ..lessons.glossary import glossed
from ..shell.views import SetupView, link_keys
from ..shell.visit import change, visit
from ..shell.visitor import workspace
from . import panels
from .current import begin_try, take_results
from .setup import Setup, read_setup
from .sliders import RangePlace, show_automatic
from .view import TrainView


def advance(view: TrainView, setup: Setup, status: DeltaGenerator) -> tuple[Try, list[Task]]:
    """The try, once it has an epoch to show, and the tasks that are still at work on it. Until then, the last try
    stays on the screen."""
    current, begun = begin_try(setup, status)
    if view.setups.get(view.last) != view.setup:
        visit().stop_tasks("range")
        visit().stop_tasks("seeds")
    canvas = tasks.begin("canvas", canvas_for, current.corpus)

    shows_epochs = not workspace().is_packed  # there, a redraw for each would take longer than the training

    def has_an_epoch() -> bool:
        return shows_epochs and canvas.wait(0) and all(task.wait(0) or _epoch(task) >= 1 for task in begun.values())

    tasks.wait_for([canvas, *begun.values()], tr("Training"), status, has_an_epoch)
    working = [task for task in begun.values() if not task.wait(0)]
    take_results(current, begun)
    if not working:
        with visit().acting():
            visit().show(visit().view.with_try_ended())
        _at_hand()[view.setup.query()] = current
    show_automatic({name: tries.automatic(run) for name, run in current.results.items()})
    return current, working


def _at_hand() -> LRUCache[str, Try]:
    """This tab's last few tries, by their setups."""
    return st.session_state.setdefault("tries_at_hand", LRUCache(3))


def earlier_try(view: TrainView, number: int | None) -> Try | None:
    """After a reload it comes from the server's cache of trainings, or else is trained again."""
    if number not in view.setups:
        return None
    key = view.setups[number].query()
    if key not in _at_hand():
        setup = read_setup(view.setups[number])
        if setup.needs_download:
            return None
        try:
            asked = workspace(), setup.corpus(), list(setup.models.values())
            _at_hand()[key] = tasks.result_of("earlier", tr("Training the try before"), tries.finished, *asked)
        except WordlabError:  # its text has gone, or it never trained
            return None
    return replace(_at_hand()[key], number=number)


def follow(working: list[Task], status: DeltaGenerator) -> None:
    """Redraws the page when the training has ended, or has more epochs to show. A redraw takes time from it."""
    due = time.monotonic() + (3 if workspace().in_class else 1)
    drawn = [_epoch(task) for task in working]
    tasks.wait_for(
        working, tr("Training"), status, lambda: time.monotonic() > due and drawn != list(map(_epoch, working))
    )
    st.rerun()


def _epoch(task: Task) -> int:
    return task.training.epoch if task.training else -1


def show_try(view: TrainView, current: Try, has_ended: bool, strip: DeltaGenerator) -> None:
    """`strip` is the place for the tries so far."""
    runs = []
    for name, run in current.results.items():
        label = run.model.title
        if run.failure:
            label = tr("{model} ({failure})", model=label, failure=STATUS_TITLES[run.status])
        runs.append(Shown(run, Pen(label, model_pen(name).colour)))
    for refusal in dict.fromkeys(current.refusals.values()):
        note(refusal, "warning")
    if not runs:
        return
    credit(runs)
    canvas = tasks.result_of("canvas", tr("Laying out the words"), canvas_for, current.corpus)
    with st.container():  # a progress bar may come and go in here
        ghost = earlier_try(view, view.ghost_of(view.setups.get(view.last, view.setup) if has_ended else view.setup))
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="bench-controls"):
        word = panels.word_box(current.corpus)
        caption(tr("Each dot is a word. Words that are used alike lie close together."))
    above = st.container() if Formula.name in current.models else None  # its editor pushes the maps' foot out of view
    ghosts = (
        panels.Ghosts(tr("Try {number}", number=ghost.number), list(ghost.results.values()))
        if ghost
        else panels.Ghosts()
    )
    panels.panels(runs, ghosts, canvas, word, view.measure)
    said = above or st.container()
    with st.container():  # whatever waits for further seeds comes and goes in here, and so moves nothing else
        sentence = _sentence(view, current, ghost, runs) if has_ended else tr("Training…")
    with said:
        st.html(f'<p class="wl-changed" role="status">{glossed(translated(sentence))}</p>')
        panels.problems(runs)
    with strip:
        _strip(view, current, ghost if has_ended else None)
    panels.method(runs)
    caption(
        tr("This try is the real training of all {count:,} words in the vocabulary.", count=len(current.corpus.words))
    )
    panels.commands(runs)
    panels.glance(runs, sentence)


def _sentence(view: TrainView, current: Try, ghost: Try | None, runs: list[Shown]) -> str:
    if not ghost:
        return sentences(panels.standing(runs), phrase("Move a slider, and see what it does."))
    gaps: dict[str, Difference] = {}
    pairs = effects.retrained(ghost, current)
    if pairs and (not workspace().is_crowded or st.session_state.get("seeds_for") == (ghost.number, view.last)):
        task = tasks.begin("seeds", effects.gaps_over_seeds, workspace(), pairs)
        if not task.wait(0):
            until(lambda: task.wait(0), lambda: None, 0.5)
        gaps = task.result or {}
    told = [phrase("Against try {number}.", number=ghost.number)] if ghost.number == view.pinned else []
    told.append(effects.what_changed(ghost, current, gaps))
    if Formula.name in current.models:
        told.append(panels.standing(runs))
    return sentences(*told)


def _strip(view: TrainView, current: Try, ghost: Try | None) -> None:
    def save() -> None:
        names = with_commas(run.manifest.name for run in workspace().save(list(results.values())))
        actions.tell(phrase("These very vectors are now saved, on the Runs page: {names}.", names=names))

    results = WeakValueDictionary(current.results)  # Streamlit keeps each try's `save` until the tab closes
    can_save = not current.refusals and all(run.status is Status.FINISHED for run in results.values())
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="tries"):
        about = tr("A try is one training, with the settings as they then stood. Press a number to go back to it.")
        st.markdown("**" + tr("Tries") + "**", help=about, width="content")
        for number, setup in view.setups.items():
            st.button(
                str(number),
                key=f"try-{number}",
                on_click=change,
                kwargs=vars(setup),
                help=_summary(setup),
                type="primary" if number == view.last else "secondary",
                icon=":material/keep:" if number == view.pinned else None,
            )
        is_pinned = 0 < view.pinned == view.last
        st.button(
            tr("Unpin this try") if is_pinned else tr("Pin this try"),
            on_click=change,
            kwargs={"pinned": 0 if is_pinned else view.last},
            type="tertiary",
            help=tr("Later tries are compared with a pinned one"),
        )
        on = [run.id for run in results.values()]
        actions.button(phrase("Save"), save, on, type="tertiary", icon=":material/save:", disabled=not can_save)
        if ghost and workspace().is_crowded and "seeds" not in visit().tasks:
            asked = {"seeds_for": (ghost.number, view.last)}
            st.button(tr("Is that more than luck?"), on_click=st.session_state.update, args=(asked,), type="tertiary")


def _summary(setup: SetupView) -> str:
    """It is read as Markdown, so it leaves out whatever was typed."""
    specs = {key: link_keys(SetupView)[key].spec for key in setup.settings}
    changed = [
        f"{translated(spec.short_label)} {translated(value_title(setup.get(key), 3))}"
        for key, spec in specs.items()
        if spec.kind is not str or spec.choices
    ]
    if not changed:
        return tr("Go back to this try")
    return tr("Go back to this try: {settings}", settings=with_commas(changed))


def show_range(asked: RangePlace, current: Try) -> None:
    setting = asked.setting
    values = list(asked.spec.stops)
    corpus = current.corpus
    chosen = [model for name, model in current.models.items() if name in asked.models and model.has_contexts]
    if not chosen:
        return
    if setting in corpus.options.specs():  # the work must not start afresh when this very slider moves
        now = getattr(corpus.options, setting)
        corpus = corpus.with_options(**{setting: values[0]})
    else:
        trained = current.results.get(chosen[0].name)
        now = getattr(trained.model if trained else chosen[0], setting)
        chosen = [model.with_values({setting: model.specs()[setting].default}) for model in chosen]
    with asked.place:
        heading(tr("Content rank by {setting}", setting=translated(asked.spec.label).lower()), small=True)
        chart = st.container()
        found = tasks.meanwhile(
            "range", tr("Training"), tries.whole_range, workspace(), corpus, chosen, setting, values
        )
        with chart:
            curves = [(model_pen(name), ranks) for name, ranks in (found or {}).items()]
            draw(compact(range_chart(curves, values, now)), "range", tools=False)
