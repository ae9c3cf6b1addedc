"""Wordlab's entry point: `streamlit run app.py`, or `wordlab`."""

import streamlit as st

if __name__ == "__main__":  # at every redraw
    from wordlab.pages.shell.router import route

    route()
else:  # once, when Streamlit imports this file to start its server
    from wordlab.pages.shell import boot

    app = st.App("app.py", middleware=boot.start(), lifespan=boot.lifespan)
