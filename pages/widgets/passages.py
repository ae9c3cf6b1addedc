"""The text behind a count."""

from html import escape

import streamlit as st

from engine.analysis.ratios import passages
from engine.corpus.corpus import Corpus

from .text import caption


def show_passages(corpus: Corpus, word: str, context: str) -> None:
    found, total = passages(corpus, word, context)
    window = f"within {corpus.options.window} words of “{word}”"
    if not found:
        caption(f"“{context}” never occurs {window}.")
        return
    caption(f"“{context}” occurs {total:,}× {window}. The closest meetings, as tokens:")
    lines = []
    for each in found:
        marked = (
            f"<mark>{escape(t)}</mark>" if at in (each.word, each.context) else escape(t)
            for at, t in enumerate(each.tokens)
        )
        lines.append(f'<p class="wl-passage">… {" ".join(marked)} … <small>({each.distance} apart)</small></p>')
    st.html("".join(lines))
