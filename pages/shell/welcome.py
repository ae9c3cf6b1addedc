"""What visitors to a shared server find above the page: a QR code, a personal code, or the demo's rules."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.service.classroom.workspace import ClassWorkspace
from wordlab.engine.service.public.workspace import PublicWorkspace

from ..display.text import caption, note
from ..language import language, tr
from .gate import NEWCOMER
from .invite import invite_button
from .sign_in import LANGUAGE_KEY
from .visit import visit
from .visitor import workspace

_have_noted_code: set[str] = set()  # students, so that a reload does not show it again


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
    kept = tr(
        "This is a public demo. No other visitor sees your work, and it is deleted "
        "{minutes:,} min after your last action.",
        minutes=visitor.keep_minutes,
    )
    if not st.session_state.get("was_welcomed"):
        st.session_state.was_welcomed = True
        st.toast(kept, duration="long")
    with corner, st.popover(tr("Demo"), icon=":material/info:", type="tertiary"):
        caption(kept)
        caption(tr("To keep something, download it from the Report page or the Runs page."))
        caption(visitor.limits)


def _personal_code(student: ClassWorkspace, corner: DeltaGenerator) -> None:
    with corner, st.popover(tr("Your code"), icon=":material/key:", type="tertiary"):
        st.code(student.code, None)
        caption(
            tr(
                "With the class's passphrase, this code brings back your runs and your report in any browser. "
                "Keep it to yourself: whoever has it can change your work."
            )
        )
        caption(
            tr(
                "Your teacher sees you as “{name}”, and sees what kind of work you run, but not your texts.",
                name=student.name,
            )
        )
        address = f"/enter?{LANGUAGE_KEY}={language()}" if visit().asked_language else "/enter"
        label = tr("Enter another code, or sign out")
        st.html(f'<a href="{address}" target="_self">{label}</a>')
    with st.container():  # even if empty, or its going would shift every element
        if NEWCOMER in st.context.cookies and student.owner not in _have_noted_code:
            with st.container(horizontal=True, vertical_alignment="center"):
                note(
                    tr(
                        "Your personal code is {code}. Write it down: you need it to find your work on another "
                        "device, or after this browser's cookies are cleared.",
                        code=student.code,
                    )
                )
                st.button(tr("I have written it down"), on_click=_have_noted_code.add, args=(student.owner,))
