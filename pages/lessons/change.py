import streamlit as st
from wordlab.engine.analysis.drift import headline, of_content_words
from wordlab.engine.analysis.ratios import top_company
from wordlab.engine.lessons.eras import ERAS, eras

from ..charts.bias import drift_chart
from ..widgets import link, tasks
from ..widgets.figure import draw
from ..widgets.passages import show_passages
from ..widgets.text import caption, word_line

TITLE = "Words change over time"
TEXT = r"""
Train one model on the addresses up to 1900, and another on those from 1946. Their axes have nothing in common, so
first **turn** one onto the other, as closely as their shared frequent words allow. What is left is a word's drift:

$$
\text{drift}(w)=1-\cos\bigl(R\,u_w^{\text{early}},\ u_w^{\text{modern}}\bigr)
$$

Rare words drift by chance. To see how far, pool both texts, deal them into two **random** halves, and do it all
again. A word has changed only if it drifts further than words of its frequency do there.

On Compare, the Change view does this for any two texts.
"""
QUESTION = "Does a high drift prove that a word changed its meaning?"
ANSWER = (
    "No. It shows that the word keeps other company, which a change of topic does too. And one word in a hundred "
    "passes the line by chance. Read the passages before you believe it."
)


def show() -> None:
    found = tasks.result_of("lesson", "Training on both eras, and on two random halves", eras)
    caption(headline(found.drifts, "the early addresses", "the modern ones"))
    drifts = of_content_words(found.drifts, found.sides[0].corpus)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        draw(drift_chart(drifts[:12]), "lesson")
    with right:
        word = link.choose("Word", "moved", [each.word for each in drifts[:100]])
        for era, side, near in zip(ERAS.values(), found.sides, found.neighbours(word, 5), strict=True):
            word_line(era, near)
            show_passages(side.corpus, word, top_company(side.corpus, word), 1)
