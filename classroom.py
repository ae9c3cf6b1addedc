"""The same app behind a passphrase. `wordlab app --classroom` starts it."""

import streamlit as st
from starlette.middleware import Middleware

from engine.classroom.desk import Classroom
from pages.shell.gate import Gate

app = st.App("app.py", middleware=[Middleware(Gate, roll=Classroom.open().roll)])
