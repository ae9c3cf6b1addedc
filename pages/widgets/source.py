"""A model's definition, read from the file that trains it."""

import inspect

import streamlit as st

from engine.models import model_class


def show_source(name: str) -> None:
    model = model_class(name)
    parts = [
        getattr(model, method)
        for method in ("weights", "targets", "loss", "transform", "matrix", "fit")
        if hasattr(model, method)
    ]
    with st.expander(f"{model.title} in code"):
        st.code("\n".join(inspect.cleandoc(f"\n{inspect.getsource(part)}") + "\n" for part in parts), wrap_lines=True)
