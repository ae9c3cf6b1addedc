"""Runs: everything that has been trained or imported, and what can be done with each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from wordlab.engine.analysis.figures import SharedTest, shared_tests
from wordlab.engine.analysis.listing import STATUS_TITLES, changed_settings
from wordlab.engine.corpus.cache import MAX_BYTES, cache_bytes
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.engine.settings import spelled
from wordlab.engine.storage.export import exported
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.engine.storage.pins import Cell
from wordlab.engine.storage.recipe import command, differences, settings_of
from wordlab.engine.storage.run import Run
from wordlab.pages.controls import inputs
from wordlab.pages.controls.row_clicks import row_clicks
from wordlab.pages.controls.run_picker import began, offer_first_runs, run_titles, vector_kind
from wordlab.pages.display.tables import file_name, table
from wordlab.pages.display.text import caption, friendly, heading, note
from wordlab.pages.language import tr
from wordlab.pages.managing.importer import importer
from wordlab.pages.managing.run_actions import run_actions, the_bin
from wordlab.pages.shell.views import View
from wordlab.pages.shell.visit import change
from wordlab.pages.shell.visitor import workspace

FORMATS = {
    "word2vec": (phrase("word2vec, text"), ".txt"),
    "word2vec-binary": (phrase("word2vec, binary"), ".bin"),
    "glove": (phrase("GloVe, text"), ".txt"),
    "projector": ("Embedding Projector", ".zip"),
    "run": (phrase("The whole run, with its text"), ".wordlab.zip"),
}


@dataclass(frozen=True)
class RunsView(View):
    open: str = ""  # the id of the run that the buttons act on
    against: str = ""
    vectors: str = "sum"


def show(view: RunsView) -> None:
    runs, problems = workspace().runs()
    for problem in problems:
        note(problem, "warning")
    left, right = st.columns([7, 4], gap="large")
    with right:
        by_id = {run.id: run for run in runs}
        if view.open not in by_id:
            change(open=next(iter(by_id), ""))
        run = by_id.get(inputs.pick(tr("Run"), "open", run_titles(runs))) if runs else None
        if run:
            run_actions(run)
            with friendly():
                export(run)
        if not workspace().is_public:
            with friendly():
                heading(tr("Import"))
                importer(workspace())
    with left:
        if runs:
            is_live = any(workspace().status(each) in ACTIVE for each in runs)
            st.fragment(listing, run_every=3 if is_live else None)(run.id if run else "")
            row_clicks(lambda id: change(open=id))
        else:
            note(phrase("Every run is saved here as it trains. There are none yet."))
            offer_first_runs()
        the_bin()
        if run:
            with st.expander(tr("Its command and settings"), expanded=bool(view.against)), friendly():
                details(run, [other for other in runs if other is not run])


def listing(chosen: str) -> None:
    """A table for each test, so that no column mixes figures that cannot be compared."""
    runs = workspace().runs()[0]
    tests = shared_tests([run for run in runs if is_readable(run)])
    for number, test in enumerate(tests, 1):
        heading(tr("Saved runs on {text}", text=test.title))
        takers = [run for run in runs if run in test.runs]
        runs_table("runs" if number == 1 else f"runs {number}", takers, test, chosen)
    if others := [run for run in runs if not any(run in test.runs for test in tests)]:
        heading(tr("Saved runs with no text to rank"))
        runs_table("other runs" if tests else "runs", others, None, chosen)
    told = [
        tr("A lower rank and a higher relatedness are better. The runs in one table answer the same questions."),
        tr("Your runs and your bin take {size:,.0f} MB.", size=workspace().disk_bytes() / 1e6),
    ]
    if workspace().is_teacher:
        told.append(
            tr(
                "Cached counts take {size:,.0f} MB, and the oldest go at {most:,.0f} MB.",
                size=cache_bytes() / 1e6,
                most=MAX_BYTES / 1e6,
            )
        )
    caption(sentences(*told, workspace().limits))


def is_readable(run: Run) -> bool:
    """A damaged run says so when it is opened."""
    with suppress(WordlabError):
        return run.has_text and bool(run.corpus.words)
    return False


def runs_table(name: str, runs: Sequence[Run], test: SharedTest | None, chosen: str) -> None:
    """With no held-out text there are no figures, and so no columns for them."""
    if test and not test.is_held_out:
        test = None
    rows = [
        [
            Cell(run.manifest.name, began(run), "#56b4e933" if run.id == chosen else ""),
            Cell(run.manifest.corpus_title, with_commas(changed_settings(run).values())),
            *(figures_of(run, test) if test else ()),
            state_of(run),
            f"{run.disk_bytes() / 1e6:,.1f}",
        ]
        for run in runs
    ]
    measures = [tr("Content rank"), tr("Relatedness")] if test else []
    header = [tr("Name"), tr("Text, and settings changed"), *measures, tr("State"), "MB"]
    table(name, header, rows, ids=[run.id for run in runs])


def figures_of(run: Run, test: SharedTest) -> list[str]:
    record = {}
    with suppress(WordlabError):
        record = test.final(run)
    return [
        f"{record['content_median']:,.0f}" if "content_median" in record else "–",
        f"{record['relatedness']:.1%}" if "relatedness" in record else "–",
    ]


def state_of(run: Run) -> Cell:
    rights = workspace().rights(run)
    marks = [tr("shared")] if rights.is_shared else []
    if rights.delete and rights.others:
        marks.append(tr("joint with {others}", others=rights.others))
    return Cell(STATUS_TITLES[workspace().status(run)], with_commas(marks))


def export(run: Run) -> None:
    heading(tr("Export"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form = st.session_state.get("format", "word2vec")
        offer = inputs.offering({name: title for name, (title, _) in FORMATS.items()})
        inputs.control(
            st.selectbox, tr("Format"), "format", form, partial(st.session_state.__setitem__, "format"), **offer
        )
        kind = vector_kind() if form != "run" and run.model.has_contexts else "sum"
    run.snapshot_at()  # a run with no vectors says so now, and not after the click
    st.download_button(
        tr("Download"),
        lambda: exported(run, form, kind),
        file_name(f"{run.manifest.name}-{run.manifest.corpus_name}") + FORMATS[form][1],
        key=f"download-{run.id}",
        on_click="ignore",
        icon=":material/download:",
    )


def details(run: Run, others: Sequence[Run]) -> None:
    heading(tr("To make this run again"))
    st.code(command(run, workspace().is_teacher), "bash", wrap_lines=True)
    by_id = {other.id: other for other in others}
    titles = {"": tr("Nothing: show all its settings"), **run_titles(others)}
    other = by_id.get(inputs.choose(tr("Show what differs from"), "against", titles))
    header = [tr("Setting"), run.manifest.name]
    if other is None:
        table("settings", header, [(name, spelled(value)) for name, value in settings_of(run).items()])
    elif found := differences(run, other):
        table("differences", [*header, other.manifest.name], [(name, *pair) for name, pair in found.items()])
    else:
        caption(tr("These two have the same corpus and settings."))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
