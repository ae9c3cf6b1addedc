"""What can be done with one saved run, and the bin. Every button is bound to the run that it was drawn for."""

import math
from collections.abc import Sequence
from functools import partial

import streamlit as st

from wordlab.engine.phrases import phrase, plural, with_commas
from wordlab.engine.storage.bin import KEPT_DAYS, Deleted
from wordlab.engine.storage.manifest import RESUMABLE
from wordlab.engine.storage.recipe import asked_model
from wordlab.engine.storage.run import Run

from ..controls import actions
from ..controls.run_picker import began, drop_run, select
from ..display.text import caption, friendly, heading, note
from ..language import tr
from ..shell.visit import change
from ..shell.visitor import workspace
from ..workbench.setup import send_to_train


def _called(run: Run) -> str:
    return phrase("{name} ({detail})", name=run.manifest.name, detail=began(run))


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
        button(phrase("Open"), partial(select, [run]), then="train" if run.has_text else "words", type="primary")
        button(phrase("Clone settings"), clone, then="train", disabled=not (run.has_text and run.is_built_in))
        if workspace().status(run) in RESUMABLE and run.has_text:
            button(phrase("Resume"), resume, then="train", disabled=not rights.stop)
        if st.button(tr("Delete…"), key=f"delete-{run.id}", disabled=not rights.delete):
            st.dialog(tr("Delete this run?"))(_confirm_delete)(run)
        if rights.delete_for_everyone and st.button(tr("Remove for everyone…"), key=f"remove-{run.id}"):
            st.dialog(tr("Remove this run for everyone?"))(_confirm_removal)(run)
        if rights.share:
            verb = phrase("Publish to everyone") if workspace().is_teacher else phrase("Share with the class")
            button(
                phrase("Make private") if rights.is_shared else verb,
                partial(workspace().share, run, not rights.is_shared),
            )
    if rights.share:
        caption(tr("Whoever sees a run can read its text too."))
    if rights.why_not:
        caption(rights.why_not)
    if rights.control:
        _rename(run)


def _rename(run: Run) -> None:
    key = f"name-{run.id}-{run.manifest.name}"
    with st.form(f"rename-{run.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(tr("Name"), run.manifest.name, max_chars=80, key=key)
        is_pressed = st.form_submit_button(tr("Rename"))
    if is_pressed:
        with friendly():
            workspace().rename(run, name)
            st.rerun()


def _confirm_delete(run: Run) -> None:
    def delete() -> None:
        workspace().delete(run)
        drop_run(run)
        actions.tell(phrase("{run} is in your bin, on this page, for {days} days.", run=_called(run), days=KEPT_DAYS))

    note(
        phrase(
            "{run}, on {text}, goes to your bin. You can restore it for {days} days.",
            run=_called(run),
            text=run.manifest.corpus_title,
            days=KEPT_DAYS,
        )
    )
    if others := workspace().rights(run).others:
        caption(tr("This only takes you off it. It stays with {others}.", others=others))
    if workspace().rights(run).is_shared_by_me:
        note(
            phrase(
                "You shared this run, so the rest of the class will no longer see it. Restoring it shares it again."
            ),
            "warning",
        )
    actions.button(phrase("Delete it"), delete, [run.id], type="primary")


def _confirm_removal(run: Run) -> None:
    def remove() -> None:
        workspace().delete_for_everyone(run)
        drop_run(run)
        actions.tell(
            phrase("{run} is removed for everyone. Restoring it from your bin gives it back to all.", run=_called(run))
        )

    told = phrase(
        "{run} will be taken from {others}. Only you can restore it, for {days} days.",
        run=_called(run),
        others=workspace().rights(run).others,
        days=KEPT_DAYS,
    )
    note(told, "warning")
    actions.button(phrase("Remove it for everyone"), remove, [run.id], type="primary")


def the_bin() -> None:
    if not (deleted := workspace().deleted()):
        return
    heading(tr("Bin"))
    for each in deleted:
        with st.container(horizontal=True, vertical_alignment="center"):
            caption(_in_the_bin(each))
            actions.button(phrase("Restore"), partial(_restore, each.run.id), [each.run.id])
    if st.button(tr("Empty the bin…")):
        st.dialog(tr("Empty the bin?"))(_confirm_emptying)(deleted)


def _in_the_bin(deleted: Deleted) -> str:
    run = deleted.run
    return plural(
        "{run}, on {text}: {size}, {n} day left.",
        "{run}, on {text}: {size}, {n} days left.",
        math.ceil(deleted.days_left),
        run=_called(run),
        text=run.manifest.corpus_title,
        size=tr("still kept by others") if deleted.is_in_use else f"{run.disk_bytes() / 1e6:,.1f} MB",
    )


def _restore(id: str) -> None:
    run = workspace().restore(id)
    change(open=run.id)
    actions.tell(phrase("{run} is restored.", run=_called(run)))
    if workspace().rights(run).is_shared:
        actions.tell(phrase("The whole class can see it."))


def _confirm_emptying(deleted: Sequence[Deleted]) -> None:
    ids = [each.run.id for each in deleted]
    runs = with_commas(_called(each.run) for each in deleted)
    note(phrase("You can never restore these: {runs}.", runs=runs), "warning")
    actions.button(phrase("Empty it"), partial(workspace().empty_bin, ids), ids, type="primary")
