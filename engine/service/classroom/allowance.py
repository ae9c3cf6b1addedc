"""Holding a student's request against the quotas. Each check raises an error that names the limit."""

from collections.abc import Sequence

from ...corpus.corpus import Corpus
from ...errors import WordlabError
from ...memory import check_memory
from ...models.base import Model
from ...models.gradient import GradientModel
from ...training.fused.slopes import fused
from ...training.placement import memory_needed
from ...training.presets import resolve
from .quotas import Quotas

_TORCH_EFFORT = 10  # a draw by autograd takes about this many times as long
_USUAL_ROWS = 30  # a typed formula's time grows with its rows, and the one for WordRank has about this many


def check_training(quotas: Quotas, corpus: Corpus, models: Sequence[Model], longer: int = 0) -> None:
    check_memory(corpus.memory, f"Counting {corpus.name}", quotas.memory_mb * 1e6)
    for model in models:
        check_model_memory(quotas, corpus, model, f"Training {model.title}")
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
            f"{model.title} would take the work of {work:,.0f} million draws, and the limit here is "
            f"{quotas.draws_m:,}. Choose a quicker preset, or fewer draws, epochs or dimensions."
        )


def check_jobs(quotas: Quotas, busy: int, more: int) -> None:
    if more > quotas.jobs:
        raise WordlabError(
            f"This would start {more} trainings at once, and the limit is {quotas.jobs}. "
            "Switch a model off, and train them one after the other."
        )
    if busy + more > quotas.jobs:
        raise WordlabError(
            f"This would make {busy + more} of your trainings and sweeps at once, and the limit is {quotas.jobs}. "
            "Wait for one to end, or stop one."
        )


def check_disk(quotas: Quotas, used: int, more: int) -> None:
    if used + more > quotas.disk_mb * 1e6:
        raise WordlabError(
            f"Your runs take {used / 1e6:,.0f} MB, this would add about {more / 1e6:,.0f} MB, and the limit is "
            f"{quotas.disk_mb:,} MB. Delete some on the Runs page, and empty the bin there."
        )
