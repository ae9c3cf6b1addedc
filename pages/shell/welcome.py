"""What visitors to a shared server find above the page: a QR code, a personal code, or the demo's rules."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.service.classroom.workspace import ClassWorkspace
from wordlab.engine.service.public.workspace import PublicWorkspace

from ..display.text import caption, note
from .gate import NEWCOMER
from .invite import invite_button
from .visitor import workspace


def welcome(corner: DeltaGenerator) -> None:
    visitor = workspace()
    if isinstance(visitor, PublicWorkspace):
        _demo_rules(visitor, corner)
    elif isinstance(visitor, ClassWorkspace) and visitor.is_teacher:
        with corner:
            invite_button()
    elif isinstance(visitor, ClassWorkspace) and visitor.code:
        _personal_code(visitor, corner)


def _demo_rules(visitor: PublicWorkspace, corner: DeltaGenerator) -> None:
    kept = (
        "This is a public demo. No other visitor sees your work, and it is deleted "
        f"{visitor.keep_minutes:,} min after your last action."
    )
    if not st.session_state.get("was_welcomed"):
        st.session_state.was_welcomed = True
        st.toast(kept, duration="long")
    with corner, st.popover("Demo", icon=":material/info:", type="tertiary"):
        caption(kept)
        caption("To keep something, download it from the Report page or the Runs page.")
        caption(visitor.limits)


def _personal_code(student: ClassWorkspace, corner: DeltaGenerator) -> None:
    with corner, st.popover("Your code", icon=":material/key:", type="tertiary"):
        st.code(student.code, None)
        caption(
            "With the class's passphrase, this code brings back your runs and your report in any browser. "
            "Keep it to yourself: whoever has it can change your work."
        )
        caption(f"Your teacher sees you as “{student.name}”, and sees what kind of work you run, but not your texts.")
        st.html('<a href="/enter" target="_self">Enter another code, or sign out</a>')
    with st.container():  # even if empty, or its going would shift every element
        if NEWCOMER in st.context.cookies and not st.session_state.get("has_noted_code"):
            with st.container(horizontal=True, vertical_alignment="center"):
                note(
                    f"Your personal code is {student.code}. Write it down: you need it to find your work on another "
                    "device, or after this browser's cookies are cleared."
                )
                st.button("I have written it down", on_click=st.session_state.update, kwargs={"has_noted_code": True})
