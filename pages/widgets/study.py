"""One study, live: its progress, charts and trials."""

import streamlit as st

from engine.models import model_class
from engine.settings import spelled
from engine.tuning import background
from engine.tuning.judge import GOALS
from engine.tuning.report import Report, importances, report
from engine.tuning.studies import Studies, corpus_of

from ..charts import tuning as charts
from ..charts.look import model_pen
from ..shell.routes import go
from ..shell.visitor import workspace
from . import link
from .corpus_picker import fill_setup
from .figure import draw
from .progress import in_queue
from .run_picker import select
from .tables import table
from .text import bar, caption, friendly, note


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
            _progress(studies, found, running, at)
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
            _trials(found, at)

    view()


def _progress(studies: Studies, found: Report, running: bool, at: int) -> None:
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
        better = "lower" if plan.goal == "rank" else "higher"
        detail = f"{state} · {found.judged} trials · {found.minutes:.1f} min · {better} is better"
        bar(found.spent, f"{model_class(plan.model).title} on {plan.corpus}", detail, model_pen(plan.model).colour)
    with right.container(horizontal=True, horizontal_alignment="right"):
        if running and task:
            st.button("Stop", key=f"stop-{at}", on_click=task.stop)
        elif unfinished and st.button("Resume", key=f"resume-{at}"):
            background.resume(studies, workspace(), found.name)
            st.rerun()
        if not running:
            with st.popover("Delete…"):
                if st.button("Delete this study for good", key=f"delete-{at}"):
                    background.delete(studies, workspace(), found.name)
                    st.rerun()
    if task and task.error:
        note(task.error, "warning")
    if plan.seeds:
        caption(f"Each value is trained from {plan.seeds} seeds. Bars run from the worst seed to the best.")
    elif found.best:
        note(" ".join(found.summary().splitlines()[1:]))


def _trials(found: Report, at: int) -> None:
    plan, usable = (
        found.plan,
        {trial.number: trial for trial in found.trials if trial.state in ("complete", "pruned", "diverged")},
    )
    if usable:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            titles = {n: f"Trial {n}{' (the best)' * (t is found.best)}" for n, t in usable.items()}
            trial = usable[
                link.choose("Trial", f"trial{at}", titles, found.best and found.best.number, linked=False, width=240)
            ]
            as_run, to_train = (
                st.button("Open as a run", key=f"open-{at}"),
                st.button("Send settings to Train", key=f"send-{at}"),
            )
        if as_run or to_train:
            corpus, model = plan.apply(corpus_of(plan), trial.settings)
            fill_setup(corpus, [model])
            if as_run:
                select(workspace().start(corpus, [model]))
            go("train")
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
