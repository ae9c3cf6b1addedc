"""Choosing a text. The Train, Corpus and Tune pages all show the same choice."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

from wordlab.engine.corpus.catalogue import Entry, catalogue
from wordlab.engine.corpus.corpus import Corpus, load_corpus
from wordlab.engine.corpus.options import READING_OPTIONS, TABLE_OPTIONS, CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.memo import memo
from wordlab.engine.phrases import phrase
from wordlab.engine.reading.columns import table_columns
from wordlab.engine.reading.source import Source
from wordlab.engine.storage.run import Run

from ..display.text import bar, caption, note
from ..language import tr
from ..shell.views import FIRST_CORPUS, SetupView
from ..shell.visit import change, visit
from ..shell.visitor import workspace
from . import drafts, inputs
from .forms import values_in
from .run_picker import run_titles

_OWN = {
    "paste": phrase("Paste a text…"),
    "upload": phrase("Upload files…"),
    "saved": phrase("The text of a saved run…"),
}
_FILES = phrase(
    "Text, HTML, subtitles, PDF, Word, EPUB, CSV, Excel or JSON Lines; plain, or as gz, bz2, xz, zip or tar."
)


@dataclass(frozen=True)
class TableText:
    """One column of a table, and perhaps only some of its rows."""

    table: Source | Path
    column: str
    where: str


Text = str | Path | Source | TableText | Corpus  # a str is a catalogue name


def _offered(entry: Entry) -> str:
    if entry.at_hand:
        return entry.title
    return phrase("{text} ({size} MB download)", text=entry.title, size=entry.megabytes)


def _choices(view: SetupView) -> dict[str, str]:
    choices = {name: _offered(entry) for name, entry in catalogue().items()} | _OWN
    if workspace().is_public:
        closed = ["upload", *(name for name, entry in catalogue().items() if entry.url)]
        choices = {name: title for name, title in choices.items() if name not in closed}
    if view.corpus == "given":
        given = drafts.recall("given", view.draft)
        choices["given"] = given.title if given else phrase("A text that is no longer here")
    if workspace().is_teacher:
        choices["path"] = phrase("A path on this machine…")
    return choices


def text_in(view: SetupView) -> Text | None:
    """None until there is one."""
    if view.corpus not in _choices(view):
        return FIRST_CORPUS
    if view.corpus in catalogue():
        return view.corpus
    if view.corpus == "saved":
        run = _runs_with_text().get(view.text_of)
        return run.corpus if run else None
    draft = drafts.recall(view.corpus, view.draft)
    if isinstance(draft, Source | Path) and (columns := _columns(view, draft)):
        column = view.get("column")
        column = column if column in columns else _usual_column(columns)
        return TableText(draft, column, view.get("where", "").strip()) if column else draft
    return draft


def options_in(view: SetupView) -> CorpusOptions:
    return CorpusOptions.of(values_in(view.without(*TABLE_OPTIONS), CorpusOptions))


def corpus_choice() -> None:
    def switch_draft() -> None:
        change(draft=drafts.last_name(visit().shared.corpus), text_of="")

    inputs.choose(tr("Text"), "corpus", _choices(visit().shared), FIRST_CORPUS, then=switch_draft)


def corpus_input(describe: bool = True) -> None:
    """Draws whatever the chosen kind of text needs next."""
    view = visit().shared
    if view.corpus not in _choices(view):
        return
    draft = drafts.recall(view.corpus, view.draft)
    if view.corpus == "paste":
        pasted = draft.files[0][1].decode() if draft else ""
        inputs.control(st.text_area, tr("Your text"), "pasted", pasted, _take_pasted, height=140)
    elif view.corpus == "path":
        inputs.control(st.text_input, tr("File or folder"), "path", str(draft or ""), _take_path)
    elif view.corpus == "upload":
        if earlier := drafts.uploader(tr("Your files"), "upload", "draft", help=_FILES):
            caption(tr("Using {name}, uploaded earlier. A new upload takes its place.", name=earlier.name))
    elif view.corpus == "saved":
        _saved_text(view)
    elif describe and view.corpus in catalogue():
        caption(catalogue()[view.corpus].about)
    if view.draft and not draft:
        note(tr("This text is no longer on the server. Please bring it again."), "warning")
    if isinstance(draft, Source | Path) and (columns := _columns(view, draft)):
        specs = CorpusOptions.specs()
        column = inputs.choose(tr("Column"), "column", columns, _usual_column(columns), help=specs["column"].help)
        if column:
            example = next((f"{name}=…" for name in columns if name not in ("", column)), None)
            inputs.text(specs["where"].label, "where", placeholder=example, help=specs["where"].help)


def _take_pasted(pasted: str) -> None:
    change(draft=drafts.keep("paste", Source.from_text(pasted) if pasted.strip() else None))


def _take_path(typed: str) -> None:
    path = typed.strip().strip("\"'")
    change(draft=drafts.keep("path", Path(path) if path else None))


def _columns(view: SetupView, given: Source | Path) -> dict[str, str]:
    """A table's columns, with titles. Other text has none, so neither a column nor a test on rows can block it."""
    try:
        samples, is_optional = table_columns(_source_of(given), options_in(view).encoding)
    except (WordlabError, MemoryError):  # loading it will say what is wrong
        return {}
    columns = {name: f"{name}: {cells}" for name, cells in samples.items()}
    return {"": phrase("None: read it as plain text"), **columns} if columns and is_optional else columns


def _usual_column(columns: dict[str, str]) -> str:
    first = next(name for name in columns if name)
    return "" if "" in columns and first.casefold() != "text" else first


def _runs_with_text() -> dict[str, Run]:
    return {run.id: run for run in workspace().runs()[0] if run.has_text}


def _saved_text(view: SetupView) -> None:
    runs = _runs_with_text()

    def show_how_it_was_read() -> None:
        """So that any difference in the form is one that the visitor made."""
        tab = visit()
        changes = runs[tab.shared.text_of].manifest.options.changes()
        reading = {name: changes[name] for name in changes if name in READING_OPTIONS and name not in TABLE_OPTIONS}
        change(settings={**tab.shared.without(*READING_OPTIONS).settings, **reading})

    if runs and not view.text_of:
        change(text_of=next(iter(runs)))
        show_how_it_was_read()
    inputs.pick(tr("Run"), "text_of", run_titles(list(runs.values())), show_how_it_was_read)


def load(source: Text | None, options: CorpusOptions) -> Corpus:
    """A table's column and rows come with `source`, and not from `options`."""
    if source is None:
        raise WordlabError("There is no text yet. Paste or upload one, or choose a corpus from the list.")
    if isinstance(source, Corpus):
        corpus = _saved(source, options.with_values({name: getattr(source.options, name) for name in TABLE_OPTIONS}))
    elif isinstance(source, TableText):
        corpus = _own(_source_of(source.table), replace(options, column=source.column, where=source.where))
    elif isinstance(source, str):
        if not catalogue()[source].at_hand:
            _download(source)
        corpus = _named(source, options)
    else:
        corpus = _own(_source_of(source), options)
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


@memo(600_000_000, lambda corpus: corpus.memory / 3)  # its counts take about a third of what training does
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
            bar(done / size if size else 0, tr("Downloading"), f"{done / 1e6:.1f} MB")

    catalogue()[name].source(show)
    place.empty()


def view_of_text(corpus: Corpus, run_id: str = "") -> SetupView:
    """One that chooses this text. An upload that is still at hand comes first, since it can be read another way."""
    if corpus.origin in catalogue():
        return SetupView(corpus.origin)
    for kind, (name, draft) in visit().drafts.items():
        if kind in _OWN and draft.name == corpus.name:
            with suppress(WordlabError):
                if _own(_source_of(draft), corpus.options).tokens.fingerprint == corpus.tokens.fingerprint:
                    return SetupView(kind, name)
    return SetupView("saved", text_of=run_id) if run_id else SetupView("given", drafts.keep("given", corpus))
