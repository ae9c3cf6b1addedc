"""What the views of Compare choose between: two of the runs, and the test sets."""

from collections.abc import Sequence

import streamlit as st
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import Questions, read_questions, standard_questions
from wordlab.engine.reading.source import Source

from ..shell.visitor import workspace
from ..widgets import link
from ..widgets.run_picker import Shown
from ..widgets.text import caption, friendly, note


def two_of(runs: Sequence[Shown], second: int = 1) -> tuple[int, int]:
    if len(runs) < 2:
        raise WordlabError("This view needs two runs. Choose a second above.")
    if len(runs) == 2:
        return 0, 1
    labels = dict(enumerate(each.label for each in runs))
    with st.container(horizontal=True):
        return link.choose("This run", "a", labels), link.choose("Against", "b", labels, second)


def all_test_sets() -> list[Questions]:
    sets: list[Questions] = []
    with friendly():
        sets += standard_questions().values()
    return sets + link.kept().get("questions", [])


def own_test_sets() -> None:
    if workspace().is_public:
        return
    with st.expander("Score on your own pairs or analogies"):
        about = (
            "Two words and a rating on each line, or the four words of an analogy, or a test set as it is published."
        )
        st.file_uploader(about, accept_multiple_files=True, key="own_questions", on_change=_keep_questions)
        for problem in link.kept().get("questions_problems", []):
            note(problem, "warning")
        for questions in link.kept().get("questions", []):
            caption(f"{questions.name}: {len(questions.words):,} questions. {questions.note}")


def _keep_questions() -> None:
    sets, problems = [], []
    for file in st.session_state.own_questions:
        try:
            sets += read_questions(workspace().admit(Source(file.name, ((file.name, file.getvalue()),))))
        except WordlabError as error:
            problems.append(str(error))
    link.kept().update(questions=sets, questions_problems=problems)
