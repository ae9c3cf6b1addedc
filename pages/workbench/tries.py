"""The workbench while it shows a try: its epochs as they end, the tries so far, and a setting's whole range."""

import time
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from wordlab.engine.measures.paired import Difference
from wordlab.engine.models.formula import Formula
from wordlab.engine.service.task import Task
from wordlab.engine.settings import spelled
from wordlab.engine.storage.manifest import Status
from wordlab.engine.storage.recipe import command
from wordlab.engine.workbench import effects, tries
from wordlab.engine.workbench.canvas import Canvas, canvas_for
from wordlab.engine.workbench.tries import Try

from ..charts.look import Pen, compact, model_pen
from ..charts.training import range_chart
from ..lessons.glossary import glossed
from ..shell.keys import SETUP_KEYS, is_among
from ..shell.visit import visit
from ..shell.visitor import workspace
from ..widgets import actions, link, tasks
from ..widgets.figure import draw
from ..widgets.progress import until
from ..widgets.run_picker import Shown, credit, watched_word
from ..widgets.text import caption, heading, note
from . import panels
from .current import begin_try, take_results
from .setup import Setup
from .sliders import RangePlace, show_automatic

_MOST_TRIES = 9


@dataclass
class Bench:
    """One tab's tries. Only those that have ended are among them."""

    tries: list[Try] = field(default_factory=list)
    now: Try | None = None
    before: Try | None = None
    pinned: Try | None = None
    canvas: Canvas | None = None  # of `now`

    def ghost_of(self, shown: Try) -> Try | None:
        earlier = [each for each in (self.pinned, self.now, self.before) if each]
        return next((each for each in earlier if not each.has_settings_of(shown)), None)

    def add(self, ended: Try) -> None:
        """A try that is here already keeps its number."""
        known = next((each for each in self.tries if each.has_settings_of(ended)), None)
        if known:
            known.results = ended.results
        else:
            ended.number = 1 + max((each.number for each in self.tries), default=0)
            self.tries.append(known := ended)
        if known is not self.now:
            self.before = self.now
            self.now = known
        spare = [each for each in self.tries if each not in (self.now, self.before, self.pinned)]
        for each in spare:
            each.results = {}  # going back asks for them again
        if len(self.tries) > _MOST_TRIES:
            self.tries.remove(spare[0])


def bench() -> Bench:
    return link.kept().setdefault("bench", Bench())


def advance(setup: Setup, status: DeltaGenerator) -> tuple[Try, list[Task]]:
    """The try, once it has an epoch to show, and the tasks that are still at work on it. Until then, the last try
    stays on the screen."""
    held = bench()
    current, begun = begin_try(setup, status)
    if not (held.now and held.now.has_settings_of(current)):
        visit().stop_tasks("range")
        visit().stop_tasks("seeds")
    canvas = tasks.begin("canvas", canvas_for, current.corpus)

    def has_an_epoch() -> bool:
        return canvas.wait(0) and all(task.wait(0) or _epoch(task) >= 1 for task in begun.values())

    tasks.wait_for([canvas, *begun.values()], "Training", status, has_an_epoch)
    working = [task for task in begun.values() if not task.wait(0)]
    take_results(current, begun)
    held.canvas = tasks.outcome("canvas")
    if not working:
        held.add(current)
    show_automatic({name: tries.automatic(run) for name, run in current.results.items()})
    return current, working


def follow(working: list[Task], status: DeltaGenerator) -> None:
    """Redraws the page when the training has ended, or has more epochs to show. A redraw takes time from it."""
    due = time.monotonic() + (3 if workspace().in_class else 1)
    drawn = [_epoch(task) for task in working]
    tasks.wait_for(working, "Training", status, lambda: time.monotonic() > due and drawn != list(map(_epoch, working)))
    st.rerun()


def _epoch(task: Task) -> int:
    return task.training.epoch if task.training else -1


def show_try(current: Try, has_ended: bool, strip: DeltaGenerator) -> None:
    """`strip` is the place for the tries so far."""
    held = bench()
    runs = []
    for name, run in current.results.items():
        label = f"{run.model.title} ({run.failure})" if run.failure else run.model.title
        runs.append(Shown(run, Pen(label, model_pen(name).colour)))
    for refusal in dict.fromkeys(current.refusals.values()):
        note(refusal, "warning")
    if not runs or not held.canvas:
        return
    credit(runs)
    ghost = held.ghost_of(current)
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="bench-controls"):
        word = watched_word("Neighbours of", current.corpus, width=230)
        caption("Each dot is a word. Words that are used alike lie close together.")
    above = st.container() if Formula.name in current.models else None  # its editor pushes the maps' foot out of view
    ghosts = panels.Ghosts(f"Try {ghost.number}", list(ghost.results.values())) if ghost else panels.Ghosts()
    panels.panels(runs, ghosts, held.canvas, word)
    said = above or st.container()
    with st.container():  # whatever waits for further seeds comes and goes in here, and so moves nothing else
        sentence = _sentence(current, ghost, runs) if has_ended else "Training…"
    with said:
        st.html(f'<p class="wl-changed" role="status">{glossed(sentence)}</p>')
        panels.problems(runs)
    with strip:
        _strip(held, current, ghost if has_ended else None)
    panels.method(runs)
    caption(f"This try is the real training of all {len(current.corpus.words):,} words in the vocabulary.")
    with st.expander("The commands that give the same vectors"):
        st.code("\n".join(command(each.run, workspace().is_teacher) for each in runs), "bash", wrap_lines=True)
    panels.glance(runs, sentence)


def _sentence(current: Try, ghost: Try | None, runs: list[Shown]) -> str:
    if not ghost:
        return f"{panels.standing(runs)} Move a slider, and see what it does."
    gaps: dict[str, Difference] = {}
    pairs = effects.retrained(ghost, current)
    if pairs and (not workspace().is_crowded or link.kept().get("seeds_for") == (ghost, bench().now)):
        task = tasks.begin("seeds", effects.gaps_over_seeds, workspace(), pairs)
        if not task.wait(0):
            until(lambda: task.wait(0), lambda: None, 0.5)
        gaps = task.result or {}
    told = [f"Against try {ghost.number}."] if ghost is bench().pinned else []
    told.append(effects.what_changed(ghost, current, gaps))
    if Formula.name in current.models:
        told.append(panels.standing(runs))
    return " ".join(told)


def _strip(held: Bench, current: Try, ghost: Try | None) -> None:
    def go_back(to: Try) -> None:
        for key in [key for key in (*link.kept(), *visit().address) if is_among(key, SETUP_KEYS)]:
            link.forget(key)
        link.kept().update(to.controls)

    def pin() -> None:
        held.pinned = None if held.pinned is held.now else held.now

    def save() -> None:
        names = " and ".join(run.manifest.name for run in workspace().save(results))
        actions.tell(f"Saved {names}, with these very vectors. They are on the Runs page.")

    results = list(current.results.values())
    can_save = not current.refusals and all(run.status is Status.FINISHED for run in results)
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="tries"):
        st.html("<b>Tries</b>", width="content")
        for each in held.tries:
            st.button(
                str(each.number),
                key=f"try-{each.number}",
                on_click=go_back,
                args=(each,),
                help=_summary(each),
                type="primary" if each is held.now else "secondary",
                icon=":material/keep:" if each is held.pinned else None,
            )
        label = "Unpin this try" if held.pinned is held.now else "Pin this try"
        st.button(label, on_click=pin, type="tertiary", help="Later tries are compared with a pinned one")
        on = [run.id for run in results]
        actions.button("Save", save, on, type="tertiary", icon=":material/save:", disabled=not can_save)
        if ghost and workspace().is_crowded and "seeds" not in visit().tasks:
            asked = {"seeds_for": (ghost, held.now)}
            st.button("Is that more than luck?", on_click=link.kept().update, args=(asked,), type="tertiary")


def _summary(each: Try) -> str:
    """It is read as Markdown, so it leaves out whatever was typed."""
    changed = [
        f"{settings.specs()[name].short_label} {spelled(value, 3)}"
        for settings in (each.corpus.options, *each.models.values())
        for name, value in settings.changes().items()
        if settings.specs()[name].allowed != "text" and value != tries.EFFORT
    ]
    return f"Go back to: {', '.join(dict.fromkeys(changed)) or 'the defaults'}"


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
        heading(f"Content rank by {asked.spec.label.lower()}", small=True)
        chart = st.container()
        found = tasks.meanwhile("range", "Training", tries.whole_range, workspace(), corpus, chosen, setting, values)
        with chart:
            curves = [(model_pen(name), ranks) for name, ranks in (found or {}).items()]
            draw(compact(range_chart(curves, values, now)), "range", tools=False)
