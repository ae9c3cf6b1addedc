"""The workbench while it previews: asking for the previews, the tries so far, and a setting's whole range."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.models.base import Model
from wordlab.engine.models.formula import Formula
from wordlab.engine.native import is_cached
from wordlab.engine.settings import spelled
from wordlab.engine.storage.pins import Source
from wordlab.engine.workbench import tries
from wordlab.engine.workbench.canvas import Canvas, canvas
from wordlab.engine.workbench.results import preview
from wordlab.engine.workbench.size import preview_model
from wordlab.engine.workbench.tries import Try

from ..charts.look import compact, model_pen
from ..charts.training import range_chart
from ..shell.keys import SETUP_KEYS, is_among
from ..shell.visit import visit
from ..shell.visitor import warm_up, workspace
from ..widgets import link, tasks
from ..widgets.figure import draw
from ..widgets.progress import until
from ..widgets.run_picker import watched_word
from ..widgets.text import caption, heading
from . import panels
from .sliders import RangePlace, show_automatic

_MOST_TRIES = 9
_DRAWING = 1.5  # seconds that the browser has the cores to itself, before seed noise is measured


@dataclass
class Bench:
    """One tab's tries."""

    tries: list[Try] = field(default_factory=list)
    now: Try | None = None
    before: Try | None = None
    pinned: Try | None = None
    canvas: Canvas | None = None  # of `now`
    automatic: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def ghost(self) -> Try | None:
        return self.pinned if self.pinned and self.pinned is not self.now else self.before

    def show(self, shown: Try) -> None:
        if shown is not self.now:
            self.before, self.now = self.now, shown
        if shown not in self.tries:
            self.tries.append(shown)
        if len(self.tries) > _MOST_TRIES:
            self.tries.remove(next(each for each in self.tries if each not in (self.pinned, self.before)))


def bench() -> Bench:
    return link.kept().setdefault("bench", Bench())


def make_try(corpus: Corpus, models: dict[str, Model], status: DeltaGenerator) -> None:
    """Waits for the previews that it lacks. Meanwhile, the last try stays on the screen."""
    size, held = workspace().preview_size(), bench()
    if held.now and held.now.has_settings(corpus, models):
        visit().stop_tasks("preview")
        show_automatic(held.automatic)
        return
    visit().stop_tasks("range")
    small = [preview_model(model, corpus, size) for model in models.values()]
    workspace().allow_previews(corpus, small)
    if not is_cached("step._steps"):  # the warm-up is compiling it, on another core
        tasks.wait_for([warm_up()], "Getting ready", status)
    begun = {name: tasks.begin(f"preview {name}", preview, corpus, model, size) for name, model in models.items()}
    tasks.wait_for([tasks.begin("canvas", canvas, corpus, size), *begun.values()], "Previewing", status)
    results, on = {name: tasks.outcome(f"preview {name}") for name in models}, tasks.outcome("canvas")
    controls = {key: value for key, value in link.kept().items() if is_among(key, SETUP_KEYS)}
    new = Try(1 + max((each.number for each in held.tries), default=0), corpus, models, results, controls)
    held.canvas = on
    held.show(next((each for each in held.tries if each.has_settings(corpus, models)), new))
    held.automatic = {name: tries.automatic(model, on.test, size) for name, model in models.items()}
    show_automatic(held.automatic)


def show_try(top: DeltaGenerator) -> None:
    held = bench()
    if not (now := held.now) or not held.canvas:
        return
    ghost, entries = held.ghost, []
    is_comparable = ghost is not None and ghost.shares_test(now)
    for name, result in now.results.items():
        earlier = ghost.results.get(name) if ghost and is_comparable else None
        same_counts = ghost is not None and ghost.corpus.key == now.corpus.key
        if earlier and same_counts and earlier.model == result.model:
            earlier = None
        same_unit = earlier is not None and same_counts and tries.has_same_objective(earlier.model, result.model)
        epochs = result.model.values().get("epochs") or 0
        entries.append(panels.Entry(model_pen(name), result, epochs, earlier, same_unit))
    visit().on_show = [Source.of_preview(now.corpus, model) for model in now.models.values()]
    with top:
        word = watched_word("Neighbours of", now.corpus, width=230)
        caption(_about(now, held.canvas))
    above = st.container() if Formula.name in now.models else None  # its editor pushes the maps' foot out of view
    panels.panels(entries, now.corpus, held.canvas, word, f"Try {ghost.number}" if ghost else "", is_preview=True)
    sentence = _sentence(now, ghost, held.canvas) or f"{panels.standing(entries)} Move a slider, and see what it does."
    (above or st).html(f'<p class="wl-changed" role="status">{escape(sentence)}</p>')
    _strip(held)
    with above or st.container():
        panels.problems(entries)
    panels.method(entries)
    caption(
        "A preview is a real but short training, and is not saved. On a large text it ranks among fewer words than a "
        "full run. It is always ranked on pairs within 10 words, so that windows can be compared. It cannot judge the "
        "vocabulary or the amount of work, nor GloVe's count cap, weight power, learning rate or weight decay. Seed "
        "noise comes from four seeds of each model's defaults."
    )
    panels.glance(entries, sentence)


def _about(now: Try, on: Canvas) -> str:
    untrained = max(result.untrained for result in now.results.values())
    if not untrained:
        return f"Preview, on all {len(on.test.words):,} words."
    kept, every = len(on.test.words) - untrained, len(now.corpus.words)
    return f"Preview, on {kept:,} of {every:,} words: the commonest after the top {untrained}."


def _sentence(now: Try, ghost: Try | None, on: Canvas) -> str:
    """Seed noise is measured from the first try on, so that it is there by the second."""
    noise = tasks.begin("noise", tries.seed_noise, on.test, list(now.models), workspace().preview_size(), _DRAWING)
    if not ghost:
        return ""
    has_ended = noise.wait(0.05)
    sentence = tries.what_changed(ghost, now, noise.result or {})
    if not has_ended:
        until(lambda: noise.wait(0), lambda: None, 0.5)
    return f"Against try {ghost.number}. {sentence}" if ghost is bench().pinned else sentence


def _strip(held: Bench) -> None:
    def go_back(to: Try) -> None:
        for key in [key for key in (*link.kept(), *visit().address) if is_among(key, SETUP_KEYS)]:
            link.forget(key)
        link.kept().update(to.controls)

    def pin() -> None:
        held.pinned = None if held.pinned is held.now else held.now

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


def _summary(each: Try) -> str:
    """It is read as Markdown, so it leaves out whatever was typed."""
    changed = [
        f"{settings.specs()[name].short_label} {spelled(value, 3)}"
        for settings in (each.corpus.options, *each.models.values())
        for name, value in settings.changes().items()
        if settings.specs()[name].allowed != "text"
    ]
    return f"Go back to: {', '.join(dict.fromkeys(changed)) or 'the defaults'}"


def show_range(asked: RangePlace, corpus: Corpus, models: dict[str, Model]) -> None:
    setting, values = asked.setting, list(asked.spec.stops)
    chosen = [model for name, model in models.items() if name in asked.models and model.has_contexts]
    if not chosen:
        return
    if setting in corpus.options.specs():
        now, corpus = getattr(corpus.options, setting), corpus.with_options(**{setting: values[0]})
    else:
        now = getattr(chosen[0], setting) or bench().automatic.get(chosen[0].name, {}).get(setting, 0)
        chosen = [model.with_values({setting: model.specs()[setting].default}) for model in chosen]
    with asked.place:
        heading(f"Content rank by {asked.spec.label.lower()}", small=True)
        chart, size = st.container(), workspace().preview_size()
        found = tasks.meanwhile("range", "Previewing", tries.whole_range, corpus, chosen, setting, values, size)
        with chart:
            curves = [(model_pen(name), ranks) for name, ranks in (found or {}).items()]
            draw(compact(range_chart(curves, values, now)), "range", tools=False)
            if unjudged := [model.title for model in chosen if not tries.is_judged(model.name, setting)]:
                caption(f"For {' and '.join(unjudged)}, full runs may order these values otherwise.")
