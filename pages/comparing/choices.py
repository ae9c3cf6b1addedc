"""What the views of Compare choose between: two of the runs, and the test sets."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import compare, verdict
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import Questions, read_questions, standard_questions
from wordlab.engine.memo import memo
from wordlab.engine.phrases import phrase, sentences
from wordlab.engine.reading.source import Source

from ..controls import drafts, inputs
from ..controls.run_picker import Shown
from ..display.text import caption, friendly, note
from ..language import tr
from ..shell.visit import visit
from ..shell.visitor import workspace


def two_of(runs: Sequence[Shown], second: int = 1) -> tuple[int, int]:
    if len(runs) < 2:
        raise WordlabError("This view needs two runs. Choose a second above.")
    if len(runs) == 2:
        return 0, 1
    labels = dict(enumerate(each.label for each in runs))
    with st.container(horizontal=True):
        return inputs.choose(tr("This run"), "a", labels), inputs.choose(tr("Against"), "b", labels, second)


def all_test_sets() -> list[Questions]:
    sets: list[Questions] = []
    with friendly():
        sets += standard_questions().values()
    return sets + _own()[0]


def covered_sets(sets: Sequence[Questions], snapshots: Sequence[Snapshot]) -> list[Questions]:
    """Those of which the runs can answer any question. It says why the others are left out."""
    covered = [questions for questions in sets if compare.scores(snapshots, questions)[0].covered]
    if left_out := [questions.name for questions in sets if questions not in covered]:
        caption(verdict.why_left_out(left_out))
    return covered


def own_test_sets() -> None:
    if workspace().is_public:
        return
    with st.expander(tr("Score on your own pairs or analogies")):
        about = tr(
            "Two words and a rating on each line, or the four words of an analogy, or a test set as it is published."
        )
        drafts.uploader(about, "questions", "questions")
        sets, problems = _own()
        for problem in problems:
            note(problem, "warning")
        for questions in sets:
            size = phrase("{name}: {n:,} questions.", name=questions.name, n=len(questions.words))
            caption(sentences(size, questions.note))


def _own() -> tuple[list[Questions], list[str]]:
    """The visitor's own test sets, and what is wrong with any that cannot be read."""
    name = visit().view.questions
    uploaded = drafts.recall("questions", name)
    if name and not uploaded:
        return [], [phrase("Your test sets are no longer on the server. Please upload them again.")]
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
