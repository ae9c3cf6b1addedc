"""The text behind a count."""

from collections.abc import Sequence
from html import escape

import streamlit as st
from wordlab.engine.analysis.ratios import Passage, passages
from wordlab.engine.corpus.corpus import Corpus

from ..shell.visit import visit
from .pins import pin_button
from .text import caption


def show_passages(corpus: Corpus, word: str, context: str, most: int = 8) -> list[list[str]]:
    """Gives them as rows, for `pin_passages`."""
    found, total = passages(corpus, word, context, most)
    window = f"within {corpus.options.window} words of “{word}”"
    if not found:
        caption(f"“{context}” never occurs {window}.")
        return []
    caption(f"“{context}” occurs {total:,}× {window}. These are the passages where they stand closest:")
    st.html("".join(_line(each, corpus.options.weighting == "harmonic") for each in found))
    if any(each.dropped for each in found):
        caption("Struck-out words are too rare for the vocabulary. They are removed before distances are counted.")
    pair = f"{word} with {context}: {total:,}× in {corpus.name}"
    return [[pair, f"… {' '.join(each.tokens)} …", str(each.distance)] for each in found]


def pin_passages(title: str, rows: Sequence[Sequence[str]], about: str = "") -> None:
    if rows:
        visit().heading = title
        pin_button("passages", rows=[["Words", "Passage", "Apart"], *rows], about=about)


def _line(passage: Passage, is_harmonic: bool) -> str:
    tokens = [escape(token) for token in passage.tokens]
    for tag, places in (("mark", (passage.word, passage.context)), ("s", passage.dropped)):
        for at in places:
            tokens[at] = f"<{tag}>{tokens[at]}</{tag}>"
    added = f"1/{passage.distance}" if is_harmonic and passage.distance > 1 else "1"
    return f'<p class="wl-passage">… {" ".join(tokens)} … <small>({passage.distance} apart: adds {added})</small></p>'
