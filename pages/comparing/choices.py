"""What the views of Compare choose between: two of the runs, and the test sets."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import Questions, read_questions, standard_questions
from wordlab.engine.memo import memo
from wordlab.engine.reading.source import Source

from ..controls import drafts, inputs
from ..controls.run_picker import Shown
from ..display.text import caption, friendly, note
from ..shell.visit import visit
from ..shell.visitor import workspace


def two_of(runs: Sequence[Shown], second: int = 1) -> tuple[int, int]:
    if len(runs) < 2:
        raise WordlabError("This view needs two runs. Choose a second above.")
    if len(runs) == 2:
        return 0, 1
    labels = dict(enumerate(each.label for each in runs))
    with st.container(horizontal=True):
        return inputs.choose("This run", "a", labels), inputs.choose("Against", "b", labels, second)


def all_test_sets() -> list[Questions]:
    sets: list[Questions] = []
    with friendly():
        sets += standard_questions().values()
    return sets + _own()[0]


def own_test_sets() -> None:
    if workspace().is_public:
        return
    with st.expander("Score on your own pairs or analogies"):
        about = (
            "Two words and a rating on each line, or the four words of an analogy, or a test set as it is published."
        )
        drafts.uploader(about, "questions", "questions")
        sets, problems = _own()
        for problem in problems:
            note(problem, "warning")
        for questions in sets:
            caption(f"{questions.name}: {len(questions.words):,} questions. {questions.note}")


def _own() -> tuple[list[Questions], list[str]]:
    """The visitor's own test sets, and what is wrong with any that cannot be read."""
    name = visit().view.questions
    uploaded = drafts.recall("questions", name)
    if name and not uploaded:
        return [], ["Your test sets are no longer on the server. Please upload them again."]
    sets: list[Questions] = []
    problems = []
    for file in uploaded.files if uploaded else ():
        try:
            sets += _read(workspace().admit(Source(file[0], (file,))))
        except WordlabError as error:
            problems.append(str(error))
    return sets, problems


@memo(16)
def _read(source: Source) -> list[Questions]:
    return list(read_questions(source))
