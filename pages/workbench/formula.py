"""The editor for a typed objective."""

import streamlit as st

from wordlab.engine.models.formula import STARTERS, Formula
from wordlab.engine.models.formula_parser import FUNCTIONS, FormulaError
from wordlab.engine.phrases import phrase

from ..controls import inputs
from ..display.text import caption, heading, note
from ..language import tr
from ..shell.visit import change, visit

_NAMES = phrase(
    "s is the pair's score; x, xi, xj and n are its count, its row's and column's totals, and the sum of all counts. "
    "rivals(E) sums E over all other contexts, each with the score r. "
    "Functions: {functions}.",
    functions=", ".join(name for name in FUNCTIONS if name != "rivals"),
)
# On a phone the editor opens below the controls.
_INTO_VIEW = """<script>document.querySelector(".st-key-formula").scrollIntoView({ block: "nearest" })</script>"""


def _show(is_on: bool) -> None:
    others = tuple(name for name in visit().shared.more if name != Formula.name)
    change(more=(*others, Formula.name) if is_on else others)


def _start_from(starter: dict[str, str]) -> None:
    change(settings={**visit().shared.settings, **{f"formula.{name}": text for name, text in starter.items()}})


def formula_button() -> None:
    st.button(tr("Your own objective"), on_click=_show, args=(True,))


def formula_editor() -> None:
    with st.container(border=True, key="formula"):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            heading(tr("Your objective, of the score s and count x. Start from"), small=True)
            for title, starter in STARTERS.items():
                st.button(tr("{model}'s", model=title), on_click=_start_from, args=(starter,))
            st.button(tr("Close"), on_click=_show, args=(False,), type="tertiary", icon=":material/close:")
        values = {}
        for name, column in zip(("loss", "weight"), st.columns([3, 2]), strict=True):
            with column:
                spec = Formula.specs()[name]
                values[name] = inputs.text(spec.label, f"formula.{name}", spec.default, help=_NAMES)
        try:
            st.latex(Formula.of(values).latex())
        except FormulaError as error:
            note(error.told, "warning")
            st.code(error.pointer, None)
            caption(_NAMES)
        st.html(_INTO_VIEW, unsafe_allow_javascript=True)
