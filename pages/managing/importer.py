"""Bringing in published vectors, or an exported run."""

from contextlib import suppress

import streamlit as st

from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences
from wordlab.engine.reading.source import Source
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.importing import vector_members
from wordlab.engine.storage.vector_files import USUAL_WORDS
from wordlab.engine.transformer import hub

from ..controls import actions
from ..controls.ready_made import offer_transformer
from ..display.text import heading
from ..language import recognised, tr, translated
from ..shell.visit import change

_FILES = phrase(
    "word2vec, GloVe or fastText (.vec) vectors, or a CSV of them; plain or in an archive. Or an exported run."
)
_MODELS = phrase("Its name on huggingface.co, such as gpt2 (a 550 MB download), or a folder on this machine.")
_WORDS = phrase("Published files list the most frequent words first, and the rest is not read. 0 takes all.")


def importer(workspace: Workspace) -> None:
    """After an import, the new run is the open one, and the page is told what came in."""
    file = st.file_uploader(tr("Vectors, or an exported run"), help=translated(_FILES), key="import-file")
    source = Source(file.name, ((file.name, file.getvalue()),)) if file else None
    members = _members(workspace, source, file.file_id) if file and source else []
    member = st.selectbox(tr("File in the archive"), members, key="import-member") if len(members) > 1 else None
    most = int(CorpusOptions.specs()["max_vocab"].high)
    max_vocab = st.number_input(
        tr("Words to take"), 0, most, USUAL_WORDS, 10_000, help=translated(_WORDS), key="import-words"
    )
    keep_partial = st.checkbox(tr("If the file is cut off, keep its whole vectors"), key="import-partial")

    def bring_in() -> None:
        if source:
            run = workspace.import_file(source, keep_partial, max_vocab, member)
            change(open=run.id)
            told = phrase(
                "Imported {run}: {words:,} words of {dim:,} dimensions.",
                run=run.manifest.name,
                words=run.manifest.vocabulary,
                dim=run.model.dim,
            )
            actions.tell(sentences(told, recognised(run.message)))

    actions.submit(phrase("Import"), bring_in, phrase("Reading…"), disabled=source is None)
    _ready_made(workspace)


def _ready_made(workspace: Workspace) -> None:
    heading(tr("Ready-made vectors, from a transformer"), small=True)
    run = offer_transformer()
    run = offer_transformer(name=hub.MULTILINGUAL) or run
    if workspace.is_teacher:
        name = st.text_input(tr("Or another model"), placeholder="gpt2", help=translated(_MODELS), key="import-model")
        run = offer_transformer(phrase("Add this model"), name) or run
    if run:
        change(open=run.id)
        st.rerun()


def _members(workspace: Workspace, source: Source, upload: str) -> list[str]:
    """Listed once for each upload."""
    listed, members = st.session_state.get("members", ("", []))
    if listed != upload:
        members = []
        with suppress(WordlabError):  # pressing Import will say what is wrong
            members = vector_members(workspace.admit(source))
        st.session_state.members = upload, members
    return list(members)
