"""Wordlab's entry point: `streamlit run app.py`, or `wordlab`."""

from wordlab.pages.shell.router import route

route()
