"""Choosing a text. The Train, Corpus and Tune pages all show the same choice."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from engine.corpus.catalogue import catalogue
from engine.corpus.corpus import Corpus, load_corpus
from engine.corpus.options import READING_OPTIONS, CorpusOptions
from engine.corpus.source import Source
from engine.errors import WordlabError
from engine.memo import memo
from engine.models.base import Model

from ..shell.visitor import FIRST_CORPUS, FIRST_MODELS, workspace
from . import link
from .forms import fill_form
from .run_picker import run_titles
from .text import bar, caption

_OWN = {"paste": "Paste a text…", "upload": "Upload files…", "saved": "The text of a saved run…"}


def corpus_choice() -> str:
    choices = {name: entry.title for name, entry in catalogue().items()} | _OWN
    if given := link.kept().get("given"):
        choices["given"] = given.name
    return link.choose(
        "Corpus",
        "corpus",
        choices | ({"path": "A path on this machine…"} if workspace().is_teacher else {}),
        FIRST_CORPUS,
    )


def corpus_input(choice: str, describe: bool = True) -> str | Path | Source | Corpus | None:
    """Draws whatever the choice needs next. None until there is a text."""
    if choice == "paste":
        pasted = link.text("Your text", "pasted", widget=st.text_area, linked=False, height=140)
        return Source.from_text(pasted) if pasted else None
    if choice == "upload":
        about = "Text, Markdown, CSV, TSV or JSON Lines; plain, or as gz, bz2 or zip."
        st.file_uploader("Your files", accept_multiple_files=True, key="uploads", on_change=_keep_uploads, help=about)
        if (source := link.kept().get("upload")) and not st.session_state.uploads:
            caption(f"Using {source.name}, uploaded earlier.")
        return source
    if choice == "saved":
        runs = {run.id: run for run in workspace().runs()[0] if run.has_text}
        return (
            runs[link.choose("Run", "text_of", run_titles(list(runs.values())), linked=False)].corpus if runs else None
        )
    if choice == "given":
        return link.kept()["given"]
    if choice == "path":
        typed = link.text("File or folder", "path", linked=False).strip("\"'")
        return Path(typed).expanduser() if typed else None
    if describe:
        caption(catalogue()[choice].about)
    return choice


def _keep_uploads() -> None:
    files = tuple(sorted((file.name, file.getvalue()) for file in st.session_state.uploads))
    name = files[0][0] + f" and {len(files) - 1} more" * (len(files) > 1) if files else ""
    link.kept()["upload"] = Source(name, files) if files else None


def load(source: str | Path | Source | Corpus | None, options: CorpusOptions) -> Corpus:
    if source is None:
        raise WordlabError("There is no text yet. Paste or upload one, or choose a corpus from the list.")
    if isinstance(source, Corpus):
        counting = {name: value for name, value in options.values().items() if name not in READING_OPTIONS}
        corpus = source.with_options(**counting)
    elif isinstance(source, str):
        if not catalogue()[source].at_hand:
            _download(source)
        corpus = _named(source, options)
    else:
        corpus = _own(workspace().admit(source) if isinstance(source, Source) else Source.from_path(source), options)
    workspace().allow(corpus)
    return corpus


@memo(4)
def _named(name: str, options: CorpusOptions) -> Corpus:
    return load_corpus(catalogue()[name].source(), options)


@memo(2)
def _own(source: Source, options: CorpusOptions) -> Corpus:
    return load_corpus(source, options)


def _download(name: str) -> None:
    place = st.empty()

    def show(done: int, size: int) -> None:
        with place:
            bar(done / size if size else 0, "Downloading", f"{done / 1e6:.1f} MB")

    catalogue()[name].source(show)
    place.empty()


def fill_setup(corpus: Corpus, models: Sequence[Model]) -> None:
    """Make the Train page show this corpus and these models."""
    if corpus.origin in catalogue():
        link.kept()["corpus"] = corpus.origin
    else:
        link.kept().update(corpus="given", given=corpus)
    fill_form(corpus.options)
    names = [model.name for model in models]
    link.kept().update({name: name in names for name in FIRST_MODELS}, more=[n for n in names if n not in FIRST_MODELS])
    for model in models:
        fill_form(model, f"{model.name}.")
