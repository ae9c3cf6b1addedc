"""Runs that differ only in their seed."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import WordlabError
from ..models.base import Model
from ..service.task import Task
from ..service.workspace import Workspace
from ..storage.recipe import asked_model
from ..storage.request import Request
from ..storage.trained import Trained


def seeds_of(run: Trained, others: Sequence[Trained]) -> list[Trained]:
    """The run, and then one of `others` for each further seed of its very request."""
    if not run.has_text:
        return [run]
    key = run.manifest.request_key(seed=0)
    by_seed = {other.model.seed: other for other in others if other.manifest.request_key(seed=0) == key}
    return [run, *(other for seed, other in sorted(by_seed.items()) if seed != run.model.seed)]


def reseeded(seeds: Sequence[Trained], count: int) -> list[Model]:
    """Their model, with so many seeds that none of them has."""
    first = seeds[0]
    first.check_trainable()
    if first.has_other_code:
        raise WordlabError(
            "{model}'s code has changed since this run was trained. Train it again first.", model=first.model.title
        )
    model = asked_model(first)
    if Request(first.corpus, model, first.manifest.longer).key != first.manifest.request_key():
        model = first.manifest.settled_model  # auto has come to mean other values since it was trained
    taken = {run.model.seed for run in seeds}
    free = [seed for seed in range(len(taken) + count) if seed not in taken]
    return [replace(model, seed=seed) for seed in free[:count]]


def more_seeds(task: Task, workspace: Workspace, run: Trained, seeds: Sequence[int]) -> list[Trained]:
    """The same request from these other seeds, in memory."""
    (model,) = reseeded([run], 1)
    requests = [Request(run.corpus, replace(model, seed=seed), run.manifest.longer, watched=False) for seed in seeds]
    return [workspace.train(task, request) for request in requests]
