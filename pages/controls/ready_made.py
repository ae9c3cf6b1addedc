"""Better vectors in one click: a transformer's table, or a training on Wikipedia. Only a press downloads anything."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import load_corpus
from wordlab.engine.models import make_model
from wordlab.engine.phrases import phrase
from wordlab.engine.service.task import Task
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.run import Run
from wordlab.engine.transformer import hub
from wordlab.engine.transformer.adding import import_transformer

from ..display import tasks
from ..display.text import friendly
from ..language import tr, translated
from ..shell.visit import visit
from ..shell.visitor import workspace
from . import actions
from .run_picker import add_run

T = TypeVar("T")
WIKIPEDIA = "text8"
_ABOUT = {
    hub.MINILM: phrase(
        "The word vectors inside a small transformer, which has read billions of words. A {size} MB download, once.",
        size=hub.MEGABYTES[hub.MINILM],
    ),
    hub.MULTILINGUAL: phrase(
        "The vectors of Chinese words inside a transformer that knows many languages. A {size} MB download, once.",
        size=hub.MEGABYTES[hub.MULTILINGUAL],
    ),
}
_WIKIPEDIA = phrase("WordRank, on 17 million words. A 31 MB download, once, and a few minutes of training.")


def once_pressed(label: str, doing: str, work: Callable[..., T], *arguments: Any, **options: Any) -> T | None:
    """A button that starts work(task, *arguments), and a bar while that goes on. Gives its result, once.
    `label` is a phrase, whose English names the task in every language."""
    if workspace().is_public:  # each of these downloads something
        return None
    options = {name: translated(each) for name, each in options.items()}
    if st.button(translated(label), key=f"once-{label}", **options):
        tasks.begin(label, work, *arguments)
    if label not in visit().tasks:
        return None
    tasks.wait_for([visit().tasks[label][1]], doing)
    result: T = tasks.outcome(label)
    visit().tasks.pop(label)
    return result


def offer_transformer(label: str = "", name: str = hub.MINILM) -> Run | None:
    """Gives the run once it has arrived, and stands beside those on show. The caller then redraws the page."""
    with friendly():
        label = label or phrase("Add {model}", model=hub.title(name))
        doing = phrase("Fetching the model")
        run = once_pressed(label, doing, import_transformer, workspace(), name, help=_ABOUT.get(name))
        if run:
            add_run(run)
            told = tr(
                "{name} now stands beside your runs on Words, Map and Compare: {words:,} words of {dim:,} dimensions.",
                name=run.manifest.name,
                words=run.manifest.vocabulary,
                dim=run.model.dim,
            )
            actions.tell(told)
        return run
    return None


def offer_wikipedia() -> Run | None:
    with friendly():
        label = phrase("Train on Wikipedia")
        run = once_pressed(label, phrase("Fetching the text"), _train, workspace(), help=_WIKIPEDIA)
        if run:
            add_run(run)
        return run
    return None


def _train(task: Task, visitor: Workspace) -> Run:
    for run in visitor.runs()[0]:
        if run.manifest.corpus_origin == WIKIPEDIA and visitor.status(run) in (Status.FINISHED, *ACTIVE):
            return run
    visitor.allow_download()
    source = catalogue()[WIKIPEDIA].source(task.on_bytes)
    with task.turn():
        corpus = load_corpus(source)
        visitor.allow(corpus)
        return visitor.start(corpus, [make_model("wordrank")])[0]
