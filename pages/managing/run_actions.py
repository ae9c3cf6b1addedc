"""What can be done with one saved run, and the bin. Every button is bound to the run that it was drawn for."""

import math
from collections.abc import Sequence
from functools import partial

import streamlit as st

from wordlab.engine.storage.bin import KEPT_DAYS, Deleted
from wordlab.engine.storage.manifest import RESUMABLE
from wordlab.engine.storage.recipe import asked_model
from wordlab.engine.storage.run import Run

from ..controls import actions
from ..controls.run_picker import began, drop_run, select
from ..display.text import caption, friendly, heading, note
from ..shell.visit import change
from ..shell.visitor import workspace
from ..workbench.setup import send_to_train


def _called(run: Run) -> str:
    return f"{run.manifest.name} ({began(run)})"


def run_actions(run: Run) -> None:
    rights = workspace().rights(run)
    button = partial(actions.button, on=[run.id])

    def resume() -> None:
        workspace().resume(run)
        select([run])

    def clone() -> None:
        send_to_train(run.corpus, [asked_model(run)], run.id)

    if run.message:
        note(run.message)
    with st.container(horizontal=True):
        button("Open", partial(select, [run]), then="train" if run.has_text else "words", type="primary")
        button("Clone settings", clone, then="train", disabled=not (run.has_text and run.is_built_in))
        if workspace().status(run) in RESUMABLE and run.has_text:
            button("Resume", resume, then="train", disabled=not rights.stop)
        if st.button("Delete…", key=f"delete-{run.id}", disabled=not rights.delete):
            _confirm_delete(run)
        if rights.delete_for_everyone and st.button("Remove for everyone…", key=f"remove-{run.id}"):
            _confirm_removal(run)
        if rights.share:
            verb = "Publish to everyone" if workspace().is_teacher else "Share with the class"
            button("Make private" if rights.is_shared else verb, partial(workspace().share, run, not rights.is_shared))
    if rights.share:
        caption("Whoever sees a run can read its text too.")
    if rights.why_not:
        caption(rights.why_not)
    if rights.control:
        _rename(run)


def _rename(run: Run) -> None:
    key = f"name-{run.id}-{run.manifest.name}"
    with st.form(f"rename-{run.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", run.manifest.name, max_chars=80, key=key)
        is_pressed = st.form_submit_button("Rename")
    if is_pressed:
        with friendly():
            workspace().rename(run, name)
            st.rerun()


@st.dialog("Delete this run?")
def _confirm_delete(run: Run) -> None:
    def delete() -> None:
        workspace().delete(run)
        drop_run(run)
        actions.tell(f"{_called(run)} is in your bin, on this page, for {KEPT_DAYS} days.")

    note(f"{_called(run)}, on {run.manifest.corpus_title}, goes to your bin. You can restore it for {KEPT_DAYS} days.")
    if others := workspace().rights(run).others:
        caption(f"This only takes you off it. It stays with {others}.")
    if workspace().rights(run).is_shared_by_me:
        note(
            "You shared this run, so the rest of the class will no longer see it. Restoring it shares it again.",
            "warning",
        )
    actions.button("Delete it", delete, [run.id], type="primary")


@st.dialog("Remove this run for everyone?")
def _confirm_removal(run: Run) -> None:
    def remove() -> None:
        workspace().delete_for_everyone(run)
        drop_run(run)
        actions.tell(f"{_called(run)} is removed for everyone. Restoring it from your bin gives it back to all.")

    losers = workspace().rights(run).others
    note(f"{_called(run)} will be taken from {losers}. Only you can restore it, for {KEPT_DAYS} days.", "warning")
    actions.button("Remove it for everyone", remove, [run.id], type="primary")


def the_bin() -> None:
    if not (deleted := workspace().deleted()):
        return
    heading("Bin")
    for each in deleted:
        with st.container(horizontal=True, vertical_alignment="center"):
            size = "still kept by others" if each.is_in_use else f"{each.run.disk_bytes() / 1e6:,.1f} MB"
            days = math.ceil(each.days_left)
            left = "1 day" if days == 1 else f"{days} days"
            caption(f"{_called(each.run)}, on {each.run.manifest.corpus_title}: {size}, {left} left.")
            actions.button("Restore", partial(_restore, each.run.id), [each.run.id])
    if st.button("Empty the bin…"):
        _confirm_emptying(deleted)


def _restore(id: str) -> None:
    run = workspace().restore(id)
    change(open=run.id)
    actions.tell(f"{_called(run)} is restored.")
    if workspace().rights(run).is_shared:
        actions.tell("The whole class can see it.")


@st.dialog("Empty the bin?")
def _confirm_emptying(deleted: Sequence[Deleted]) -> None:
    ids = [each.run.id for each in deleted]
    note(f"You can never restore these: {', '.join(_called(each.run) for each in deleted)}.", "warning")
    actions.button("Empty it", partial(workspace().empty_bin, ids), ids, type="primary")
