"""The same app behind a passphrase. `wordlab app --classroom` starts it."""

import streamlit as st
from starlette.middleware import Middleware

from engine.service.classroom.room import Classroom
from engine.service.runtime import runtime
from pages.shell.gate import Gate

classroom = Classroom.from_environment()
runtime.serve_class(classroom)
app = st.App("app.py", middleware=[Middleware(Gate, login=classroom.login)])
