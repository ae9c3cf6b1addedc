"""Adding a transformer's input table to a visitor's runs."""

from pathlib import Path

from ..errors import WordlabError
from ..phrases import phrase
from ..service.task import Task
from ..service.workspace import Workspace
from ..storage.importing import import_file
from ..storage.run import Run
from . import hub


def import_transformer(task: Task, workspace: Workspace, typed: str) -> Run:
    """A model that the visitor has from the hub already is not imported again."""
    workspace.allow_download()
    if typed not in hub.MEGABYTES and not workspace.is_teacher:
        raise WordlabError("Only the teacher may name a model. Use MiniLM, or ask them to share the run.")
    name = hub.full_name(typed)
    for run in workspace.runs()[0]:
        if run.manifest.corpus_origin == hub.PREFIX + name and not Path(name).is_dir():
            return run
    hub.download(name, task.on_bytes)
    with task.turn(title=phrase("A transformer")):
        return import_file(hub.PREFIX + name, admit=workspace.admit_run)
