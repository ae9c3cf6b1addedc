"""Text that stays text. Streamlit reads Markdown, images included, in nearly every label, so anything that may
hold a user's words is shown through these. They mark glossary terms, except within “quotes”, where such words go."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase

from ..language import recognised, tr, translated
from ..lessons.glossary import glossed
from ..shell.visit import visit

OUT_OF_MEMORY = phrase("Out of memory. Lower the vocabulary cap or the window, or use a part of the text.")


def dot(colour: str) -> str:
    return f'<i class="wl-dot" style="background:{colour}"></i>' if colour else ""


def heading(text: str, colour: str = "", small: bool = False) -> None:
    text = translated(text)
    visit().drawing.heading = text
    st.html(f'<h3 class="wl-heading{" wl-small" if small else ""}">{dot(colour)}{glossed(text)}</h3>')


def caption(text: str) -> None:
    st.html(f'<p class="wl-caption">{glossed(translated(text))}</p>')


def lead(text: str) -> None:
    """The point of a view, in a sentence or two."""
    st.html(f'<p class="wl-verdict">{glossed(translated(text))}</p>')


def markdown(text: str) -> None:
    """Our own prose, and never a user's words."""
    st.markdown(glossed(translated(text), is_markdown=True), unsafe_allow_html=True)


def note(text: str, kind: str = "info") -> None:
    text = recognised(text)
    st.html(f'<div class="wl-note wl-{kind}" role="{"status" if kind == "info" else "alert"}">{escape(text)}</div>')


def word_line(label: str, words: Iterable[str], colour: str = "") -> None:
    chips = " ".join(f"<span>{escape(word)}</span>" for word in words)
    st.html(f'<p class="wl-words">{dot(colour)}<b>{escape(translated(label))}</b> {chips}</p>')


def guesses(label: str, order: Sequence[str], rank: int, colour: str) -> None:
    """The start of a model's ordering, with the right answer marked in its place."""
    chips = [f"<span>{escape(word)}</span>" for word in order[: min(rank, 4)]]
    if rank > 4:
        chips.append(tr("… {count:,} more …", count=rank - 4))
    place = tr("rank {rank:,}", rank=rank)
    chips.append(f"<span><mark>{escape(order[rank])}</mark></span> → <b>{place}</b>")
    st.html(f'<p class="wl-words">{dot(colour)}<b>{escape(translated(label))}</b> {" ".join(chips)}</p>')


def bar(share: float, label: str, detail: str = "", colour: str = "#56b4e9") -> None:
    filled = f'<div style="width:{100 * share:.1f}%;background:{colour}"></div>'
    st.html(
        f'<div class="wl-progress"><b>{escape(translated(label))}</b> '
        f'<span class="wl-caption">{escape(translated(detail))}</span>'
        f'<div class="wl-bar" role="progressbar" aria-valuenow="{100 * share:.0f}">{filled}</div></div>'
    )


def thin_bar(share: float, text: str) -> None:
    filled = f'<div style="width:{100 * share:.0f}%;background:#56b4e9"></div>'
    st.html(f'<div class="wl-waiting" role="status"><div class="wl-bar">{filled}</div>{escape(translated(text))}</div>')


@contextmanager
def friendly() -> Iterator[None]:
    """Shows our own errors in place of the block, and lets the rest of the page go on."""
    try:
        yield
    except WordlabError as error:
        note(str(error), "warning")
    except MemoryError:
        note(OUT_OF_MEMORY, "error")
