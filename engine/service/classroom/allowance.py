"""Holding a student's request against the quotas. Each check raises an error that names the limit."""

from collections.abc import Sequence

from ...corpus.corpus import Corpus
from ...errors import WordlabError
from ...memory import check_memory
from ...models.base import Model
from ...models.gradient import GradientModel
from ...phrases import phrase
from ...training.fused.slopes import fused
from ...training.placement import memory_needed
from ...training.presets import resolve
from .quotas import Quotas

_TORCH_EFFORT = 10  # a draw by autograd takes about this many times as long
_USUAL_ROWS = 30  # a typed formula's time grows with its rows, and the one for WordRank has about this many


def check_training(quotas: Quotas, corpus: Corpus, models: Sequence[Model], longer: int = 0) -> None:
    check_memory(corpus.memory, phrase("Counting {name}", name=corpus.name), quotas.memory_mb * 1e6)
    for model in models:
        check_model_memory(quotas, corpus, model, phrase("Training {model}", model=model.title))
        if isinstance(model, GradientModel):
            if model.threads not in (None, 1):
                raise WordlabError("On a shared server each job has one thread. Leave Threads on auto.")
            resolved = resolve(model, corpus)
            check_work(quotas, resolved, resolved.epochs + longer)


def check_model_memory(quotas: Quotas, corpus: Corpus, model: Model, what: str) -> None:
    check_memory(memory_needed(model, corpus), what, quotas.memory_mb * 1e6)


def check_work(quotas: Quotas, model: GradientModel, epochs: int) -> None:
    """Of a model with nothing left on auto."""
    effort = max(0.3, model.dim / 100) * max(1, model.rival_count() / model.group / 4)
    twin = fused(model)
    if model.step == "torch" or not twin:
        effort *= _TORCH_EFFORT
    else:
        effort *= max(1, twin.scratch_rows / _USUAL_ROWS)
    if (work := model.draws * epochs * effort / 1e6) > quotas.draws_m:
        raise WordlabError(
            "{model} would take the work of {work:,.0f} million draws, and the limit here is {limit:,}. Choose "
            "a quicker preset, or fewer draws, epochs or dimensions.",
            model=model.title,
            work=work,
            limit=quotas.draws_m,
        )


def check_jobs(quotas: Quotas, busy: int, more: int) -> None:
    if more > quotas.jobs:
        raise WordlabError(
            "This would start {more} trainings at once, and the limit is {limit}. Switch a model off, and "
            "train them one after the other.",
            more=more,
            limit=quotas.jobs,
        )
    if busy + more > quotas.jobs:
        raise WordlabError(
            "This would make {jobs} of your trainings and sweeps at once, and the limit is {limit}. Wait for "
            "one to end, or stop one.",
            jobs=busy + more,
            limit=quotas.jobs,
        )


def check_disk(quotas: Quotas, used: int, more: int) -> None:
    if used + more > quotas.disk_mb * 1e6:
        raise WordlabError(
            "Your runs take {used:,.0f} MB, this would add about {more:,.0f} MB, and the limit is {limit:,} "
            "MB. Delete some on the Runs page, and empty the bin there.",
            used=used / 1000000.0,
            more=more / 1000000.0,
            limit=quotas.disk_mb,
        )
