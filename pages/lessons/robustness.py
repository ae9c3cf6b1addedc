import streamlit as st
from wordlab.engine.lessons.robustness import MODELS, NOISE, SHARES, experiment, leads

from ..charts.look import axis, chart, model_pen, spread_line
from ..widgets import link, tasks
from ..widgets.figure import draw
from ..widgets.text import caption

TITLE = "GloVe against WordRank"
TEXT = r"""
The WordRank paper claims that ranking holds up better than fitting counts when text is **scarce** or **noisy**. Here
that claim is put to a test, and the charts show whatever comes out.

To make text scarce, keep a random share of the documents. To make it noisy, mix in the counts $N$ of the same words
in random order:

$$
\tilde X=(1-w)\,X+w\,N
$$

Both models get the same counts and the same number of draws. On real text the score is **relatedness**: how often a
word's vector is nearer to a word that stood beside it in held-out text than to a decoy. Chance is 50%. Bars run from
the worst seed to the best.
"""
QUESTION = "WordRank leads on the real text. Does its lead grow as the text gets scarce or noisy?"
ANSWER = (
    "With scarce text, yes: its lead is wider on a tenth of the text than on all of it. With this noise, no: the lead "
    "shrinks, and both models end near chance. So half of the claim holds here, on this text and this score."
)
TEXTS = {"sotu": "State of the Union", "analogies": "Synthetic analogies: 100 words"}


def show() -> None:
    with st.container(horizontal=True):
        name = link.choose("Text", "text", TEXTS)
        seeds = link.switch("Seeds", "seeds", (2, 3, 5), 3)
    columns = st.columns(2, gap="medium")
    if not (curves := tasks.meanwhile("lesson", "Training", experiment, name, seeds)):
        return
    score = axis("Relatedness, %" if name == "sotu" else "Analogies, % right")
    axes = {
        "share": axis("Share of the text kept", True, tickformat=".0%", tickvals=SHARES[name]),
        "noise": axis("Share of noise, w", tickformat=".0%"),
    }
    for column, (kind, x) in zip(columns, axes.items(), strict=True):
        with column:
            traces = [spread_line(model_pen(model), dict(sorted(curves[kind, model].items()))) for model in MODELS]
            draw(chart(traces, x, score, 360), "lesson" if kind == "share" else "noise")
    if len(curves["noise", MODELS[-1]].get(NOISE[-1], ())) == seeds:
        ahead = leads(curves)
        caption(
            f"Over all seeds, WordRank is ahead at {ahead['wordrank']} of the {sum(ahead.values())} levels, "
            f"and GloVe at {ahead['glove']} of them. Elsewhere they overlap or tie."
        )
