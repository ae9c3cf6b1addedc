"""Wordlab's entry point: `streamlit run app.py`, or `wordlab`."""

from pages.shell.router import route

route()
