"""The same app behind a passphrase. `wordlab app --classroom` starts it."""

import streamlit as st
from starlette.middleware import Middleware
from wordlab.engine.service.classroom.room import Classroom
from wordlab.engine.service.runtime import runtime
from wordlab.pages.shell.gate import Gate
from wordlab.pages.shell.visitor import warm_up

classroom = Classroom.from_environment()
runtime.serve_class(classroom)
warm_up()
app = st.App("app.py", middleware=[Middleware(Gate, login=classroom.login)])
