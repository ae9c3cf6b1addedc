"""One study, live: its progress, charts and trials."""

from functools import partial

import streamlit as st
from wordlab.engine.models import model_class
from wordlab.engine.settings import spelled
from wordlab.engine.tuning import background
from wordlab.engine.tuning.judge import GOALS, RANKED
from wordlab.engine.tuning.plan import PREVIEWS
from wordlab.engine.tuning.report import Report, Trial, importances, report
from wordlab.engine.tuning.studies import Studies, corpus_of

from ..charts import tuning as charts
from ..charts.look import model_pen
from ..shell.visitor import workspace
from ..workbench.setup import send_to_train
from . import actions, link
from .figure import draw
from .progress import in_queue
from .run_picker import select, start
from .tables import table
from .text import bar, caption, friendly, lead, note


def study_view(studies: Studies, name: str, at: int, follow: bool) -> None:
    """With `follow`, keeps looking even when this process is idle, since other machines may be at work."""
    running = background.is_running(studies, name)

    @st.fragment(run_every=2 if running else 5 if follow else None)
    def view() -> None:
        if running != background.is_running(studies, name):
            st.rerun()
        with friendly(), studies.guarded():
            study = studies.load(name)
            found = report(study)
            _progress(studies, found, running)
            if not found.trials:
                return
            columns = st.columns(2 if found.plan.seeds else 3)
            if found.plan.seeds:
                figures = {"curves": charts.overlaid_curves(found), "values": charts.value_chart(found)}
            else:
                figures = {"trials": charts.progress_chart(found), "parallel": charts.parallel_chart(found)}
                if shares := importances(study):
                    figures["importance"] = charts.importance_chart(shares, found.plan.model)
                else:
                    columns[2].caption("Importances appear after five complete trials.")
            for column, (kind, figure) in zip(columns, figures.items(), strict=False):
                with column:
                    draw(figure, f"{kind}-{at}")
            _trial_actions(found)
            _trials(found, at)

    view()


def _progress(studies: Studies, found: Report, running: bool) -> None:
    plan, task = found.plan, background.task_of(studies, found.name)
    unfinished = found.spent < 1 or (not plan.seeds and found.best is not None and not found.verdict)
    elsewhere = any(trial.state == "running" for trial in found.trials)
    state = (
        in_queue(task.place)
        if task and task.place
        else "running"
        if running
        else "a trial is running elsewhere, or its worker died"
        if elsewhere
        else "stopped"
        if unfinished
        else "finished"
    )
    left, right = st.columns([3, 1], vertical_alignment="center")
    with left:
        better = "lower" if plan.sign > 0 else "higher"
        trials = "previews" if plan.preview else "trials"
        detail = f"{state} · {found.judged} {trials} · {found.minutes:.1f} min · {better} is better"
        bar(found.spent, f"{model_class(plan.model).title} on {plan.corpus}", detail, model_pen(plan.model).colour)
    with right.container(horizontal=True, horizontal_alignment="right"):
        on = [studies, found.name]
        if running and task:
            actions.button("Stop", task.stop, on)
        elif unfinished and not plan.preview:
            actions.button("Resume", partial(background.resume, studies, workspace(), found.name), on)
        if not running:
            with st.popover("Delete…", key=f"delete-{found.name}"):
                caption(f"Its {found.judged} trials cannot be restored. Runs that were opened from it stay.")
                delete = partial(background.delete, studies, workspace(), found.name)
                actions.button("Delete this study for good", delete, on)
    if plan.preview:
        note(PREVIEWS)
    if task and task.error:
        note(task.error, "warning")
    if plan.seeds:
        typical = " The typical rank is a geometric mean, where Train shows a median." * (plan.goal in RANKED)
        lead(found.grid_summary())
        caption(f"Each value is trained from {plan.seeds} seeds. Bars run from the worst seed to the best.{typical}")
    elif found.best:
        note(" ".join(found.summary().splitlines()[1:]))


def _trial_actions(found: Report) -> None:
    """Until a trial is chosen, they follow the best."""
    usable = {trial.number: trial for trial in found.trials if trial.state in ("complete", "pruned", "diverged")}
    if not usable:
        return
    best = found.best.number if found.best else None
    praise = "the best mean" if found.plan.seeds else "the best"
    titles = {number: f"Trial {number} ({praise})" if number == best else f"Trial {number}" for number in usable}

    def send(trial: Trial, as_run: bool) -> None:
        corpus, model = found.plan.apply(corpus_of(found.plan), trial.settings)
        sent = link.kept().setdefault("sent", {}).setdefault((corpus.tokens.fingerprint, corpus.options), {})
        sent[model.name] = model  # so that two studies' winners meet on the workbench
        send_to_train(corpus, [model] if as_run else list(sent.values()))
        if as_run:
            select(start(corpus, [model]))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        trial = usable[link.choose("Trial", f"trial.{found.name}", titles, best, linked=False, width=240)]
        actions.button("Open as a run", partial(send, trial, True), [found.name, trial.number], "train")
        actions.button("Send settings to Train", partial(send, trial, False), [found.name, trial.number], "train")


def _trials(found: Report, at: int) -> None:
    plan = found.plan
    names = [*plan.space, *["seed"] * bool(plan.seeds)]
    rows = [
        [
            t.number,
            t.state,
            "" if t.value is None else f"{t.value:.2f}",
            *(spelled(t.settings.get(name, ""), 3) for name in names),
            f"{t.seconds:.1f}",
        ]
        for t in found.trials[::-1]
    ]
    table(f"trials {at}", ["Trial", "State", GOALS[plan.goal], *names, "Seconds"], rows)
