import streamlit as st
from wordlab.engine.analysis import bias
from wordlab.engine.lessons.ladder import CORPUS, RUNGS, climb
from wordlab.engine.lessons.samples import text

from ..charts.bias import lean_chart
from ..charts.look import model_pen
from ..widgets import link, tasks
from ..widgets.bias import CAUTION
from ..widgets.figure import draw
from ..widgets.tables import table
from ..widgets.text import caption

TITLE = "Bias comes from the text"
TEXT = r"""
Vectors keep whatever goes together in their text, stereotypes included. Take two lists, $A$ and $B$, such as words
for men and words for women. A word's **lean** is how much nearer it is to one:

$$
s(w)=\operatorname*{mean}_{a\in A}\cos(w,a)-\operatorname*{mean}_{b\in B}\cos(w,b)
$$

**WEAT** asks whether a list $X$ leans to $A$ more than a list $Y$ does. Its effect is the gap between their mean
leans, in standard deviations. Its $p$ is how often a random split of the same words gives as large a gap.

On the Words page, the Bias view takes your own lists, and traces any word to its passages.
"""
QUESTION = "GloVe and WordRank work quite differently. Why do they agree on the first lists?"
ANSWER = (
    "The bias is in the counts that both learn from: beside the words for women, the words of home take a larger "
    "share than beside those for men. Another model or seed changes the effect's size, but not its direction."
)
ENDS = (RUNGS[0], RUNGS[-1])


def show() -> None:
    starter = link.choose("Our starting lists", "lists", list(bias.STARTERS))
    x, y, a, b = (words.split() for words in bias.STARTERS[starter])
    corpus, rows, leanings = text(CORPUS), [], []
    figure = st.container()
    if not (trained := tasks.meanwhile("lesson", "Training three seeds of each model", climb, ENDS)):
        return
    for rung, seeds in trained.items():
        found = [bias.weat(corpus, each.embedding, x, y, a, b) for each in seeds]
        rows.append(
            [
                rung.title,
                ", ".join(f"{each.effect:.2f}" for each in found),
                ", ".join(f"{each.p:.2g}" for each in found),
            ]
        )
        leanings.append((model_pen(rung.model), bias.leanings(corpus, seeds[0].embedding, x + y, a, b)))
    with figure:
        draw(lean_chart(leanings, x, a[0], b[0]), "lesson")
    table("weat", ["", "Effect, for each seed", "p"], rows)
    caption(f"A: {', '.join(a)}. B: {', '.join(b)}. The text is the State of the Union. {CAUTION}")
