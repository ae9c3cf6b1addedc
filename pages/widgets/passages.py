"""The text behind a count."""

from html import escape

import streamlit as st

from engine.analysis.ratios import Passage, passages
from engine.corpus.corpus import Corpus

from .text import caption


def show_passages(corpus: Corpus, word: str, context: str, most: int = 8) -> None:
    found, total = passages(corpus, word, context, most)
    window = f"within {corpus.options.window} words of “{word}”"
    if not found:
        caption(f"“{context}” never occurs {window}.")
        return
    caption(f"“{context}” occurs {total:,}× {window}. The closest meetings, as tokens:")
    st.html("".join(_line(each, corpus.options.weighting == "harmonic") for each in found))
    if any(each.dropped for each in found):
        caption("Struck-out words are too rare for the vocabulary. They are removed before distances are counted.")


def _line(passage: Passage, is_harmonic: bool) -> str:
    tokens = [escape(token) for token in passage.tokens]
    for tag, places in (("mark", (passage.word, passage.context)), ("s", passage.dropped)):
        for at in places:
            tokens[at] = f"<{tag}>{tokens[at]}</{tag}>"
    added = f"1/{passage.distance}" if is_harmonic and passage.distance > 1 else "1"
    return f'<p class="wl-passage">… {" ".join(tokens)} … <small>({passage.distance} apart: adds {added})</small></p>'
