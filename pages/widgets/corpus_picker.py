"""Choosing a text. The Train, Corpus and Tune pages all show the same choice."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus, load_corpus
from wordlab.engine.corpus.options import READING_OPTIONS, TABLE_OPTIONS, CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.memo import memo
from wordlab.engine.models.base import Model
from wordlab.engine.reading.columns import table_columns
from wordlab.engine.reading.source import Source

from ..shell.visitor import FIRST_CORPUS, FIRST_MODELS, workspace
from . import link
from .drafts import keep_draft, recall_pasted, recall_upload
from .forms import fill_form
from .run_picker import run_titles
from .text import bar, caption

_OWN = {"paste": "Paste a text…", "upload": "Upload files…", "saved": "The text of a saved run…"}
_FILES = "Text, HTML, subtitles, PDF, Word, EPUB, CSV, Excel or JSON Lines; plain, or as gz, bz2, xz, zip or tar."


@dataclass(frozen=True)
class TableText:
    """One column of a table, and perhaps only some of its rows."""

    table: Source | Path
    column: str
    where: str

    @property
    def key(self) -> tuple[object, ...]:
        return getattr(self.table, "key", self.table), self.column, self.where


Text = str | Path | Source | TableText | Corpus  # a str is a catalogue name


def corpus_choice() -> str:
    choices = {name: entry.title for name, entry in catalogue().items()} | _OWN
    if workspace().is_public:
        closed = ["upload", *(name for name, entry in catalogue().items() if entry.url)]
        choices = {name: title for name, title in choices.items() if name not in closed}
    if given := link.kept().get("given"):
        choices["given"] = given.name
    return link.choose(
        "Text",
        "corpus",
        choices | ({"path": "A path on this machine…"} if workspace().is_teacher else {}),
        FIRST_CORPUS,
    )


def corpus_input(choice: str, describe: bool = True) -> Text | None:
    """Draws whatever the choice needs next. None until there is a text."""
    if choice not in ("paste", "upload"):
        keep_draft(None)
    if choice != "saved":
        link.kept().pop("options_of", None)
    if choice == "paste":
        if "pasted" not in link.kept():
            link.kept()["pasted"] = recall_pasted()
        pasted = link.text("Your text", "pasted", widget=st.text_area, linked=False, height=140)
        keep_draft(source := Source.from_text(pasted) if pasted else None)
        return _with_columns(source) if source else None
    if choice == "upload":
        st.file_uploader("Your files", accept_multiple_files=True, key="uploads", on_change=_keep_uploads, help=_FILES)
        keep_draft(source := link.kept().setdefault("upload", recall_upload()))
        if source and not st.session_state.uploads:
            caption(f"Using {source.name}, uploaded earlier. A new upload takes its place.")
        return _with_columns(source) if source else None
    if choice == "saved":
        return _saved_text()
    if choice == "given":
        given: Corpus = link.kept()["given"]
        return given
    if choice == "path":
        typed = link.text("File or folder", "path", linked=False).strip("\"'")
        return _with_columns(Path(typed)) if typed else None
    if describe:
        caption(catalogue()[choice].about)
    return choice


def _keep_uploads() -> None:
    files = tuple(sorted((file.name, file.getvalue()) for file in st.session_state.uploads))
    largest, _ = max(files, key=lambda file: len(file[1]), default=("", b""))
    name = largest + f" and {len(files) - 1} more" * (len(files) > 1)
    if (before := link.kept().get("upload")) and not set(dict(before.files)) & set(dict(files)):
        link.forget("where")  # the test was for the columns of files that have all gone
    link.kept()["upload"] = Source(name, files) if files else None


def _with_columns(given: Source | Path) -> Text:
    """Offers a table's columns, and a test on its rows. Other text has neither, so neither can block it."""
    encoding = link.value_of("encoding", "", lambda texts: texts[-1]).strip()
    try:
        samples, is_optional = table_columns(_source_of(given), None if encoding in ("", "auto") else encoding)
    except (WordlabError, MemoryError):  # loading it will say what is wrong
        return given
    if not samples:
        return given
    specs = CorpusOptions.specs()
    names = list(samples)
    choices = {name: f"{name}: {cells}" for name, cells in samples.items()}
    if is_optional:
        choices = {"": "None: read it as plain text"} | choices
    with st.container():
        usual = names[0] if names[0].casefold() == "text" else None
        column = link.choose(specs["column"].label, "column", choices, usual, help=specs["column"].help)
        if not column:
            return given
        others = [name for name in names if name != column]
        example = f"{others[0]}=…" if others else None
        where = link.text(specs["where"].label, "where", placeholder=example, help=specs["where"].help)
    return TableText(given, column, where)


def _saved_text() -> Corpus | None:
    """Choosing a run shows how its text was read, so that any difference in the form is one that the visitor made."""
    runs = {run.id: run for run in workspace().runs()[0] if run.has_text}
    if not runs:
        return None
    run = runs[link.choose("Run", "text_of", run_titles(list(runs.values())), linked=False)]
    if link.kept().get("options_of") != run.id:
        link.kept()["options_of"] = run.id
        values = run.manifest.options.values()
        link.kept().update({name: values[name] or "" for name in READING_OPTIONS if name not in TABLE_OPTIONS})
    return run.corpus


def load(source: Text | None, options: CorpusOptions) -> Corpus:
    """A table's column and rows come with `source`, and not from `options`."""
    if source is None:
        raise WordlabError("There is no text yet. Paste or upload one, or choose a corpus from the list.")
    table = source.options if isinstance(source, Corpus) else source if isinstance(source, TableText) else CorpusOptions
    options = options.with_values({name: getattr(table, name) for name in TABLE_OPTIONS})
    if isinstance(source, Corpus):
        corpus = _saved(source, options)
    elif isinstance(source, str):
        if not catalogue()[source].at_hand:
            _download(source)
        corpus = _named(source, options)
    else:
        corpus = _own(_source_of(source.table if isinstance(source, TableText) else source), options)
    workspace().allow(corpus)
    return corpus


def _source_of(given: Source | Path) -> Source:
    return workspace().admit(given) if isinstance(given, Source) else Source.from_path(given)


def _saved(corpus: Corpus, options: CorpusOptions) -> Corpus:
    """A built-in text can be read again in another way. Of any other, only the tokens are left."""
    is_read_anew = any(getattr(options, name) != getattr(corpus.options, name) for name in READING_OPTIONS)
    if is_read_anew and corpus.origin in catalogue() and catalogue()[corpus.origin].at_hand:
        return _named(corpus.origin, options)
    return corpus.as_if_read_with(options)


@memo(4)
def _named(name: str, options: CorpusOptions) -> Corpus:
    return load_corpus(catalogue()[name].source(), options)


@memo(2)
def _own(source: Source, options: CorpusOptions) -> Corpus:
    return load_corpus(source, options)


def _download(name: str) -> None:
    workspace().allow_download()
    place = st.empty()

    def show(done: int, size: int) -> None:
        with place:
            bar(done / size if size else 0, "Downloading", f"{done / 1e6:.1f} MB")

    catalogue()[name].source(show)
    place.empty()


def _still_here(corpus: Corpus) -> str | None:
    """Which of this visit's own texts it was read from, if that is still at hand to be read another way."""
    pasted = link.kept().get("pasted", "").strip()
    for choice, source in (("upload", link.kept().get("upload")), ("paste", pasted and Source.from_text(pasted))):
        if not source or source.name != corpus.name:
            continue
        with suppress(WordlabError):
            if _own(_source_of(source), corpus.options).tokens.fingerprint == corpus.tokens.fingerprint:
                return choice
    return None


def fill_setup(corpus: Corpus, models: Sequence[Model]) -> None:
    """Make the Train page show this corpus and these models."""
    if corpus.origin in catalogue():
        link.kept()["corpus"] = corpus.origin
    elif choice := _still_here(corpus):
        link.kept()["corpus"] = choice
    else:
        link.kept().update(corpus="given", given=corpus)
    fill_form(corpus.options)
    names = [model.name for model in models]
    link.kept().update({name: name in names for name in FIRST_MODELS}, more=[n for n in names if n not in FIRST_MODELS])
    for model in models:
        fill_form(model, f"{model.name}.")
