"""Runs: everything that has been trained or imported, and what can be done with each."""

import time
from collections.abc import Sequence

import streamlit as st

from engine.corpus.cache import MAX_BYTES, cache_bytes
from engine.corpus.source import Source
from engine.settings import spelled
from engine.storage.export import exported
from engine.storage.manifest import RESUMABLE
from engine.storage.recipe import asked_model, command, differences, settings_of
from engine.storage.run import Run
from pages.shell.routes import go, page
from pages.shell.visitor import workspace
from pages.widgets import link
from pages.widgets.corpus_picker import fill_setup
from pages.widgets.run_picker import run_titles, select, vector_kind
from pages.widgets.tables import Cell, file_name, table
from pages.widgets.text import caption, friendly, heading, note

LINK_KEYS = ("open", "against")
FORMATS = {
    "word2vec": ("word2vec, text", ".txt"),
    "word2vec-binary": ("word2vec, binary", ".bin"),
    "glove": ("GloVe, text", ".txt"),
    "projector": ("Embedding Projector", ".zip"),
    "run": ("The whole run, with its text", ".wordlab.zip"),
}


def show() -> None:
    runs, problems = workspace().runs()
    for problem in problems:
        note(problem, "warning")
    if runs:
        left, right = st.columns([3, 2], gap="large")
        with left:
            listing(runs)
        with right:
            by_id = {run.id: run for run in runs}
            if (run := by_id.get(link.pick("Run", "open", run_titles(runs)))) is None:
                link.forget("open")
                st.rerun()
            with friendly():
                actions(run)
            with friendly():
                export(run)
        with left, friendly():
            details(run, [other for other in runs if other is not run])
    else:
        note("Every run is saved here as it trains. There are none yet: train one, or import vectors below.")
        st.page_link(page("train"), label="Go to Train", icon=":material/arrow_forward:")
    with right if runs else st.container(), friendly():
        importer()


def listing(runs: Sequence[Run]) -> None:
    sizes, rows = [run.disk_bytes() for run in runs], []
    for run, size in zip(runs, sizes, strict=True):
        when = time.strftime("%d %b %H:%M", time.localtime(run.manifest.created))
        state = Cell(workspace().status(run), "shared" * workspace().rights(run).is_shared)
        rows.append(
            [Cell(run.manifest.name, f"#{run.id[-4:]}"), run.manifest.corpus_name, state, when, f"{size / 1e6:,.1f}"]
        )
    heading("Saved runs")
    table("runs", ["Name", "Corpus", "State", "Started", "MB"], rows)
    cache = f" Cached counts take {cache_bytes() / 1e6:,.0f} MB, and the oldest go at {MAX_BYTES / 1e6:,.0f} MB."
    caption(f"These runs take {sum(sizes) / 1e6:,.0f} MB.{cache * workspace().is_teacher} {workspace().limits}")


def actions(run: Run) -> None:
    if run.message:
        note(run.message)
    with st.container(horizontal=True):
        if st.button("Open", type="primary"):
            select([run])
            go("train" if run.has_text else "words")
        if st.button("Clone settings", disabled=not run.has_text):
            fill_setup(run.corpus, [asked_model(run)])
            go("train")
        if (
            workspace().status(run) in RESUMABLE
            and run.has_text
            and st.button("Resume", disabled=not workspace().rights(run).stop)
        ):
            workspace().resume(run)
            select([run])
            go("train")
        if st.button("Delete…", disabled=not workspace().rights(run).stop):
            confirm_delete(run)
    if workspace().rights(run).share:
        shared, verb = (
            workspace().rights(run).is_shared,
            "Publish to everyone" if workspace().is_teacher else "Share with the class",
        )
        if st.button("Make private" if shared else verb):
            workspace().share(run, not shared)
            st.rerun()
        caption("Whoever sees a run can read its text too.")
    if not workspace().rights(run).control:
        return
    with st.form(f"rename-{run.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", run.manifest.name, max_chars=80)
        renamed = st.form_submit_button("Rename")
    if renamed:
        workspace().rename(run, name)
        st.rerun()


@st.dialog("Delete this run?")
def confirm_delete(run: Run) -> None:
    note(f"{run.manifest.name}, on {run.manifest.corpus_name}, will be gone for good.", "warning")
    if not workspace().rights(run).control:
        caption("Others who asked for the same training keep it.")
    if st.button("Delete it", type="primary"):
        with friendly():
            workspace().delete(run)
            st.rerun()


def export(run: Run) -> None:
    heading("Export")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form = link.choose("Format", "format", {name: title for name, (title, _) in FORMATS.items()}, linked=False)
        kind = vector_kind() if form != "run" and run.model.has_contexts else "sum"
    run.snapshot_at()  # a run with no vectors says so now, and not after the click
    name = file_name(f"{run.manifest.name}-{run.manifest.corpus_name}") + FORMATS[form][1]
    st.download_button(
        "Download", lambda: exported(run, form, kind), name, on_click="ignore", icon=":material/download:"
    )


def details(run: Run, others: Sequence[Run]) -> None:
    heading("To make this run again")
    st.code(command(run, workspace().is_teacher), "bash", wrap_lines=True)
    by_id = {other.id: other for other in others}
    other = by_id.get(
        link.choose("Show what differs from", "against", {"": "Nothing: show all its settings", **run_titles(others)})
    )
    if other is None:
        table("settings", ["Setting", run.manifest.name], [(name, spelled(v)) for name, v in settings_of(run).items()])
    elif found := differences(run, other):
        table(
            "differences",
            ["Setting", run.manifest.name, other.manifest.name],
            [(name, *pair) for name, pair in found.items()],
        )
    else:
        caption("These two have the same corpus and settings.")


def importer() -> None:
    heading("Import")
    file = st.file_uploader("word2vec or GloVe vectors, or an exported run")
    partial = st.checkbox("If the file is cut off, keep its whole vectors")
    if st.button("Import", disabled=file is None) and file:
        with st.spinner("Reading…"):
            run = workspace().import_file(Source(file.name, ((file.name, file.getvalue()),)), partial)
        link.kept()["open"] = run.id
        st.rerun()


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
