"""A model's definition and the plainest solver, read from the files that train them."""

import inspect

import streamlit as st

from wordlab.engine.files import ROOT
from wordlab.engine.models import model_class
from wordlab.engine.models.gradient import GradientModel

from ..language import tr
from .text import caption


def show_source(name: str) -> None:
    model = model_class(name)
    parts = [
        getattr(model, method)
        for method in ("pairs", "weights", "targets", "loss", "transform", "matrix", "fit")
        if getattr(model, method, None) not in (None, getattr(GradientModel, method, None))
    ]
    with st.expander(tr("For programmers: {model} in code", model=model.title)):
        st.code("\n".join(inspect.cleandoc(f"\n{inspect.getsource(part)}") + "\n" for part in parts), wrap_lines=True)
    with st.expander(tr("For programmers: the whole training loop")):
        caption(
            tr("It trains any model on a small vocabulary: choose the reference solver, under More settings on Train.")
        )
        st.code((ROOT / "engine" / "training" / "reference.py").read_text(encoding="utf-8"), wrap_lines=True)
