"""The current try, for any page. Its trainings go on across a change of page, and a change of settings ends them."""

from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.errors import WordlabError
from wordlab.engine.models.base import Model
from wordlab.engine.native import is_cached
from wordlab.engine.service.task import Task
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.request import Request
from wordlab.engine.storage.trained import Trained
from wordlab.engine.workbench.tries import Try

from ..display import tasks
from ..display.text import note
from ..language import tr
from ..shell.views import TRY
from ..shell.visit import visit
from ..shell.visitor import warm_up, workspace
from .setup import Setup, read_setup, start_within_limits


def begin_try(setup: Setup, place: DeltaGenerator | None = None) -> tuple[Try, dict[str, Task]]:
    """The try, with no results yet, and each model's task. `place` is for a progress bar."""
    corpus = setup.corpus()
    start_within_limits(corpus)
    if not is_cached("step._steps"):  # the warm-up is compiling it, on another core
        tasks.wait_for([warm_up()], tr("Getting ready"), place)
    for name in [name for name in visit().tasks if name.startswith(TRY) and name.split()[-1] not in setup.models]:
        visit().tasks.pop(name)[1].stop()
    begun = {
        name: tasks.begin(f"{TRY} {name}", _train, workspace(), corpus, corpus.name, corpus.options, model)
        for name, model in setup.models.items()
    }
    return Try(corpus, setup.models), begun


def _train(task: Task, workspace: Workspace, corpus: Corpus, _name: str, _options: object, model: Model) -> Trained:
    """The text's name and options are among the arguments so that a change to either makes a new task."""
    return workspace.train(task, Request(corpus, model))


def take_results(current: Try, begun: dict[str, Task]) -> None:
    """As far as they have come."""
    for name, task in begun.items():
        if task.error:
            current.refusals[name] = task.error
        elif task.training and task.training.history:
            current.results[name] = task.training


def finished_try() -> list[Trained]:
    """For a page that has no controls for it."""
    setup = read_setup(visit().shared)
    if setup.source is None:
        raise WordlabError("The current try has no text. Choose or bring one on the Train page.")
    if setup.needs_download:
        raise WordlabError("This text has not been downloaded yet. Press Download on the Train page.")
    current, begun = begin_try(setup)
    tasks.wait_for(list(begun.values()), tr("Training"))
    take_results(current, begun)
    for problem in (*setup.problems.values(), *current.refusals.values()):
        note(problem, "warning")
    return list(current.results.values())
