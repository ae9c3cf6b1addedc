"""The text behind a count."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis.ratios import Passage, passages
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.storage.pins import Cell

from ..charts.document import marked_up
from ..language import tr
from ..shell.visit import visit
from .pins import pin_button
from .text import caption


def show_passages(corpus: Corpus, word: str, context: str, most: int = 8) -> list[list[object]]:
    """Gives them as rows, for `pin_passages`."""
    found, total = passages(corpus, word, context, most)
    parts = {"text": corpus.title, "word": word, "context": context, "window": corpus.options.window, "total": total}
    if not found:
        caption(tr("In {text}, “{context}” never occurs within {window} words of “{word}”.", **parts))
        return []
    caption(
        tr("In {text}, “{context}” occurs {total:,}× within {window} words of “{word}”. Here it is closest:", **parts)
    )
    cells = [_cell(each, corpus.options.weighting == "harmonic") for each in found]
    st.html("".join(f'<p class="wl-passage">{marked_up(cell)}</p>' for cell in cells))
    if any(each.dropped for each in found):
        caption(tr("Struck-out words are too rare for the vocabulary. They are removed before distances are counted."))
    pair = Cell(tr("{word} with {context}", **parts), tr("{total:,}× in {text}", **parts))
    return [[pair, cell] for cell in cells]


def pin_passages(title: str, rows: Sequence[Sequence[object]], about: str = "") -> None:
    if rows:
        visit().drawing.heading = title
        pin_button("passages", rows=[[tr("Words"), tr("Passage")], *rows], about=about)


def _cell(passage: Passage, is_harmonic: bool) -> Cell:
    added = f"1/{passage.distance}" if is_harmonic and passage.distance > 1 else "1"
    return Cell(
        " ".join(["…", *passage.tokens, "…"]),
        tr("({distance} apart: adds {added})", distance=passage.distance, added=added),
        marked=[1 + int(passage.word), 1 + int(passage.context)],
        struck=[1 + int(at) for at in passage.dropped],
    )
