import streamlit as st

from engine.lessons.robustness import MODELS, Experiment, experiment

from ..charts.look import axis, chart, model_pen, spread_line
from ..shell.visitor import workspace
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.progress import in_queue, until
from ..widgets.text import bar, caption, note

TITLE = "GloVe against WordRank"
TEXT = r"""
The WordRank paper claims that ranking holds up better than fitting counts when text is **scarce** or **noisy**. Here
that claim is put to a test, and the charts show whatever comes out.

To make text scarce, keep a random share of the documents. To make it noisy, mix in the counts $N$ of the same words
in random order:

$$
\tilde X=(1-w)\,X+w\,N
$$

Both models get the same counts and the same number of draws, at their default settings. The score is one that
neither trains on. Bars run from the worst seed to the best.
"""
QUESTION = "Where the bars overlap, which model is better?"
ANSWER = (
    "This experiment cannot say: another seed could swap them. Even a clear gap holds only for this text, this score "
    "and these settings. Try the other text."
)
TEXTS = {"analogies": "Synthetic analogies: seconds", "sotu": "State of the Union: minutes"}


def show() -> None:
    with st.container(horizontal=True):
        name = link.choose("Text", "text", TEXTS)
        seeds = link.switch("Seeds", "seeds", (2, 3, 5), 3)
    running = experiment(name, seeds)
    if name == "sotu" and workspace().is_teacher and not running.task.wait(0) and st.button("Stop"):
        running.task.stop()
        experiment.cache_clear()
        link.kept()["text"] = "analogies"
        st.rerun()
    if running.task.wait(0.5):
        results(running)
    else:
        until(lambda: running.task.wait(0), lambda: results(running), 1)


def results(running: Experiment) -> None:
    task = running.task
    if task.error:
        experiment.cache_clear()
        note(task.error, "warning")
    elif not task.wait(0):
        bar(task.progress, "Training", in_queue(task.place) if task.place else f"{task.progress:.0%} done")
    score = axis("Analogies, % right" if running.questions.sections else f"{running.questions.name} × 100")
    axes = {
        "share": axis("Share of the text kept", True, tickformat=".0%", dtick="D2"),
        "noise": axis("Share of noise, w", tickformat=".0%"),
    }
    for column, (kind, x) in zip(st.columns(2, gap="medium"), axes.items(), strict=True):
        with column:
            traces = [spread_line(model_pen(model), running.curve(kind, model)) for model in MODELS]
            draw(chart(traces, x, score, 360), "lesson" if kind == "share" else "noise")
    if task.wait(0) and not task.error:
        leads = running.leads()
        caption(
            f"Over all seeds, WordRank is ahead at {leads['wordrank']} of the 8 levels, "
            f"and GloVe at {leads['glove']}. At {leads['neither']}, they overlap or tie."
        )
