"""Studies that share a chart, live: their progress, what they show, and each one's trials."""

from collections.abc import Mapping, Sequence
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from wordlab.engine.corpus.catalogue import text_title
from wordlab.engine.models import model_class
from wordlab.engine.phrases import phrase, plural, sentences
from wordlab.engine.settings import spelled
from wordlab.engine.tuning import background, grids
from wordlab.engine.tuning.judge import GOALS, RANKED
from wordlab.engine.tuning.plan import PREVIEWS, Plan, searchable
from wordlab.engine.tuning.report import FAILED_TO_TRAIN, Report, Trial, importances, report
from wordlab.engine.tuning.studies import Studies, corpus_of

from ..charts import tuning as charts
from ..charts.look import Pen, pens
from ..controls import actions, inputs
from ..controls.run_picker import select, start
from ..display.figure import draw
from ..display.progress import in_queue
from ..display.tables import table
from ..display.text import bar, caption, friendly, heading, lead, note
from ..language import recognised, tr, translated
from ..shell.visit import visit
from ..shell.visitor import workspace
from ..workbench.setup import send_to_train

_TRIAL_STATES = {
    "complete": phrase("complete"),
    "pruned": phrase("pruned"),
    "diverged": phrase("diverged"),
    "collapsed": phrase("collapsed"),
    "running": phrase("running"),
    "stopped": phrase("stopped"),
    "failed": phrase("failed"),
}


def studies_view(studies: Studies, numbers: Mapping[str, int]) -> None:
    """`numbers` holds each study's name, and its place on the page."""

    def look() -> tuple[list[Report], list[bool]]:
        """The studies, and whether each is being worked on, here or elsewhere."""
        is_here = {name: background.is_running(studies, name) for name in numbers}  # first, or a last trial is missed
        with studies.guarded():
            reports = [report(studies.load(name)) for name in numbers]
        return reports, [is_here[found.name] or found.has_running_trial for found in reports]

    _, was_active = look()

    when_idle = 5 if studies.is_shared else None

    @st.fragment(run_every=2 if any(was_active) else when_idle)
    def redraw() -> None:
        with friendly(), studies.guarded():
            reports, is_active = look()
            if is_active != was_active:
                st.rerun()
            drawn = list(zip(_pens(reports), reports, strict=True))
            for column, (pen, found) in zip(st.columns(len(drawn), gap="medium"), drawn, strict=True):
                with column:
                    _progress(studies, pen, found)
            if reports[0].plan.preview:
                note(PREVIEWS)
            if any(found.trials for found in reports):
                (_grids if reports[0].plan.seeds else _searches)(drawn, numbers[reports[0].name])
            for pen, found in drawn:
                if found.trials:
                    _details(studies, pen, found, numbers[found.name])

    redraw()


def _pens(reports: Sequence[Report]) -> list[Pen]:
    """Two studies of one model are told apart by their names."""
    models = [found.plan.model for found in reports]
    titles = [
        model_class(model).title if models.count(model) == 1 else found.name
        for model, found in zip(models, reports, strict=True)
    ]
    return pens(models, titles)


def _grids(drawn: charts.Drawn, at: int) -> None:
    plan = drawn[0][1].plan
    ((name, values),) = plan.space.items()
    title = tr("{name} ({detail})", name=searchable(plan.model)[name].label, detail=name)
    figures = {f"values-{at}": charts.value_chart(drawn, title)}
    remarks = [
        _which_is_better(plan),
        tr("Bars run from the worst seed to the best, and leave out the luck of the questions."),
    ]
    told = sentences(*(_named(drawn, pen, grids.best_value(found)) for pen, found in drawn))
    if len(drawn) == 2 and (leads := grids.leads(drawn[0][1], drawn[1][1])):
        both = [pen for pen, _ in drawn]
        figures[f"lead-{at}"] = charts.lead_chart(both, leads, values, title)
        finding = grids.who_leads([pen.label for pen in both], name, leads)
        lead(finding)
        is_whole = all(trial.resampled for _, found in drawn for trial in found.trials if trial.value is not None)
        if is_whole:
            allowed = tr(
                "The lead's 95% intervals allow for the luck of seeds and questions, "
                "and for how many values were tried."
            )
        else:
            allowed = tr(
                "The lead's 95% intervals allow only for the luck of seeds, and for how many values were tried."
            )
        remarks += [allowed, told]
    else:
        finding = told
        lead(finding)
    if plan.goal in RANKED:
        remarks.append(tr("The typical rank is a geometric mean, where Train shows a median."))
    about = translated(sentences(*remarks))
    _name_for_pins(plan, title)
    _side_by_side(figures, translated(sentences(finding, about)))
    caption(about)


def _searches(drawn: charts.Drawn, at: int) -> None:
    for pen, found in drawn:
        if found.best:
            note(_named(drawn, pen, found.winner(found.best)))
    about = translated(sentences(tr("Each dot is a trial."), _which_is_better(drawn[0][1].plan)))
    _name_for_pins(drawn[0][1].plan, tr("Trial"))
    draw(charts.progress_chart(drawn), f"trials-{at}", about=about)
    caption(about)


def _which_is_better(plan: Plan) -> str:
    return tr("Lower is better.") if plan.sign > 0 else tr("Higher is better.")


def _named(drawn: charts.Drawn, pen: Pen, told: str) -> str:
    return phrase("{label}: {value}", label=pen.label, value=told) if told and len(drawn) > 1 else told


def _details(studies: Studies, pen: Pen, found: Report, at: int) -> None:
    heading(tr("{study}’s trials", study=pen.label), pen.colour)
    if found.plan.seeds:
        draw(charts.overlaid_curves(found), f"curves-{at}")
    elif shares := importances(studies.load(found.name)):
        importance = charts.importance_chart(shares, found.plan.model)
        _side_by_side({f"parallel-{at}": charts.parallel_chart(found), f"importance-{at}": importance})
    else:
        draw(charts.parallel_chart(found), f"parallel-{at}")
        caption(tr("Importances appear after five complete trials."))
    _trial_actions(found)
    _trials(found, at)


def _name_for_pins(plan: Plan, across: str) -> None:
    text = text_title(plan.origin, plan.corpus)
    visit().drawing.heading = tr(
        "{goal} against {setting}, on {text}", goal=GOALS[plan.goal], setting=across, text=text
    )


def _side_by_side(figures: Mapping[str, go.Figure], about: str = "") -> None:
    for column, (name, figure) in zip(st.columns(len(figures), gap="medium"), figures.items(), strict=True):
        with column:
            draw(figure, name, about=about)


def _progress(studies: Studies, pen: Pen, found: Report) -> None:
    plan = found.plan
    task = background.task_of(studies, found.name)
    running = background.is_running(studies, found.name)
    unfinished = found.spent < 1 or (not plan.seeds and found.best is not None and not found.verdict)
    if task and task.place:
        state = in_queue(task.place)
    elif running:
        state = tr("running")
    elif found.has_running_trial:
        state = tr("a trial is running elsewhere")
    else:
        state = tr("stopped") if unfinished else tr("finished")
    with st.container(horizontal=True, vertical_alignment="center"):
        done = plural("{n} trial", "{n} trials", found.judged)
        if plan.preview:
            done = plural("{n} preview", "{n} previews", found.judged)
        detail = tr("{state} · {trials} · {minutes:.1f} min", state=state, trials=done, minutes=found.minutes)
        label = tr("{model} on {text}", model=pen.label, text=text_title(plan.corpus, plan.corpus))
        bar(found.spent, label, detail, pen.colour)
        on = [studies, found.name]
        if running and task:
            actions.button(phrase("Stop"), task.stop, on)
        elif unfinished and not plan.preview:
            actions.button(phrase("Resume"), partial(background.resume, studies, workspace(), found.name), on)
        if not running:
            with st.popover(tr("Delete…"), key=f"delete-{found.name}"):
                caption(tr("Its {n} trials cannot be restored. Runs that were opened from it stay.", n=found.judged))
                delete = partial(background.delete, studies, workspace(), found.name)
                actions.button(phrase("Delete this study for good"), delete, on)
    if task and task.error:
        note(task.error, "warning")


def _trial_actions(found: Report) -> None:
    """Until a trial is chosen, they follow the best."""
    usable = {trial.number: trial for trial in found.trials if trial.state in ("complete", "pruned", *FAILED_TO_TRAIN)}
    if not usable:
        return
    best = found.best.number if found.best else None
    titles = {number: tr("Trial {number}", number=number) for number in usable}
    if best in usable and found.plan.seeds:
        titles[best] = tr("Trial {number} (the best mean)", number=best)
    elif best in usable:
        titles[best] = tr("Trial {number} (the best)", number=best)

    sent_before = st.session_state.setdefault("sent", {})
    chosen = st.session_state.setdefault("trials", {})  # by study

    def send(trial: Trial, as_run: bool) -> None:
        corpus, model = found.plan.apply(corpus_of(found.plan), trial.settings)
        sent = sent_before.setdefault((corpus.tokens.fingerprint, corpus.options), {})
        sent[model.name] = model  # so that two studies' winners meet on the workbench
        send_to_train(corpus, [model] if as_run else list(sent.values()))
        if as_run:
            select(start(corpus, [model]))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = next(each for each in (chosen.get(found.name), best, *usable) if each in usable)
        take = partial(chosen.__setitem__, found.name)
        offer = inputs.offering(titles)
        inputs.control(st.selectbox, tr("Trial"), f"trial.{found.name}", number, take, **offer, width=240)
        trial = usable[number]
        actions.button(phrase("Open as a run"), partial(send, trial, True), [found.name, trial.number], "train")
        actions.button(
            phrase("Send settings to Train"), partial(send, trial, False), [found.name, trial.number], "train"
        )


def _trials(found: Report, at: int) -> None:
    plan = found.plan
    names = [*plan.space, "seed"] if plan.seeds else list(plan.space)
    rows = [
        [
            t.number,
            _TRIAL_STATES.get(t.state) or recognised(t.state),
            "" if t.value is None else f"{t.value:.2f}",
            *(spelled(t.settings.get(name, ""), 3) for name in names),
            f"{t.seconds:.1f}",
        ]
        for t in found.trials[::-1]
    ]
    table(f"trials {at}", [tr("Trial"), tr("State"), GOALS[plan.goal], *names, tr("Seconds")], rows)
