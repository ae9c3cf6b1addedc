from html import escape

import streamlit as st
from wordlab.engine.lessons.counting import slide

from ..charts.corpus import count_map
from ..widgets import link
from ..widgets.figure import draw

TITLE = "From text to counts"
TEXT = r"""
Neither GloVe nor WordRank reads sentences. Both see one table, $X$.

Put a window around each token in turn. The token in the middle is the **word** $i$, and every other token in the
window is a **context** $j$. A context $d$ tokens away adds $1/d$:

$$
X_{ij}=\sum_{\text{meetings of } i \text{ and } j}\frac{1}{d}
$$

Move the window along, and watch one row grow at a time. With uniform weights, every meeting adds 1.
"""
QUESTION = "Halfway along, $X$ is lopsided. Why is it symmetric at the end?"
ANSWER = "Every meeting is counted twice, at the same distance: once when the window is on each of the two tokens."


def show() -> None:
    sentence = link.text("Your sentence", "sentence", "the cat sat on the mat and the dog sat too")
    left, middle, right = st.columns([3, 2, 2], gap="medium")
    with middle:
        window = link.slide("Window", "reach", 1, 5, 2)
    with right:
        weighting = link.choose("Weights", "counting", ("harmonic", "uniform"))
    found = slide(sentence, window, weighting)
    with left:
        at = link.slide("The window is on token", "at", 1, len(found.tokens), min(5, len(found.tokens)))
    shown = [
        f"<mark>{escape(token)}</mark>"
        if place == at - 1
        else f"<span>{escape(token)} <small>+{added:.2g}</small></span>"
        if added
        else escape(token)
        for place, (token, added) in enumerate(zip(found.tokens, found.added[at - 1], strict=True))
    ]
    st.html(f'<p class="wl-words wl-passage">{" ".join(shown)}</p>')
    about = f"“{sentence}”, up to token {at}, with a window of {window} and {weighting} weights."
    counts = count_map(found.words, found.counts(at), numbers=True, height=150 + 22 * len(found.words))
    draw(counts, "lesson", about=about)
