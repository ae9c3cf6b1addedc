"""The sweeps that this process is working on. Like runs, they belong to no browser tab."""

import math
import threading
from functools import lru_cache

import optuna

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..service.task import Task
from ..service.workspace import Workspace
from .plan import Plan
from .report import report
from .studies import Studies, corpus_of, plan_of
from .sweep import Sweep

_tasks: dict[tuple[Studies, str], Task] = {}
_lock = threading.RLock()


@lru_cache(8)
def studies_at(address: str | None) -> Studies:
    return Studies(address)


def visible(studies: Studies, workspace: Workspace) -> dict[str, Plan]:
    """The teacher also has the studies that were started from the command line."""
    with studies.guarded():
        plans = studies.plans()
    mine = (workspace.owner, "") if workspace.is_teacher else (workspace.owner,)
    return {name: plan for name, plan in plans.items() if not workspace.in_class or plan.owner in mine}


def task_of(studies: Studies, name: str) -> Task | None:
    return _tasks.get((studies, name))


def is_running(studies: Studies, name: str) -> bool:
    task = task_of(studies, name)
    return task is not None and not task.wait(0)


def start(
    studies: Studies, workspace: Workspace, corpus: Corpus, plans: list[Plan], budget: dict[str, float]
) -> list[str]:
    """One study a plan, each with the same budget on top of what it has spent. A grid's budget is its size."""
    for plan in plans:
        for name, values in plan.space.items():
            for value in values:
                tried_corpus, model = plan.apply(corpus, {name: value})
                workspace.allow(tried_corpus, [model])
    _ = corpus.counts, corpus.held_out  # before the lock, since it may take seconds
    with _lock, studies.guarded():
        workspace.allow_jobs(sum(not is_running(studies, plan.name) for plan in plans))
        for plan in plans:
            if is_running(studies, plan.name):  # a second press
                continue
            study = studies.open(plan.name, plan, corpus)
            found = report(study)
            spent = {"trials": found.judged, "minutes": found.minutes}
            grid = {"trials": plan.seeds * sum(map(len, plan.space.values()))}
            study.set_user_attr(
                "budget", grid if plan.seeds else {kind: spent[kind] + more for kind, more in budget.items()}
            )
            resume(studies, workspace, plan.name, corpus)
        return [plan.name for plan in plans]


def resume(studies: Studies, workspace: Workspace, name: str, corpus: Corpus | None = None) -> None:
    """Work on the study until its budget is spent."""

    def work(task: Task) -> None:
        with studies.guarded():
            study = studies.load(name)
            optuna.storages.fail_stale_trials(study)
            text = corpus or corpus_of(plan_of(study))
            found = report(study)
            minutes = found.budget["minutes"] - found.minutes if "minutes" in found.budget else None
            trials = found.budget.get("trials", math.inf if found.budget else 0) - found.judged
            Sweep(study, text, task=task, allow=workspace.allow).run(trials, minutes)

    with _lock:
        if name not in visible(studies, workspace):
            raise WordlabError("That study is not yours, or has been deleted. Start a new one.")
        if not is_running(studies, name):
            workspace.allow_jobs(1)
            _tasks[studies, name] = workspace.task(work, is_long=True)


def delete(studies: Studies, workspace: Workspace, name: str) -> None:
    with _lock, studies.guarded():
        if name in visible(studies, workspace):
            if task := _tasks.pop((studies, name), None):
                task.stop()
                task.wait(10)
            studies.delete(name)
