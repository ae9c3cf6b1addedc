"""How a training is cut down to a preview: fewer words, fewer dimensions and fewer draws."""

from dataclasses import dataclass, replace

import numpy as np

from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..measures.content import MOST_COMMON
from ..memo import memo
from ..models.base import Model
from ..models.gradient import GradientModel
from ..native import cores
from ..service.machine import Machine
from ..training.fused.slopes import fused

DIM = 30  # what auto means in a preview, unless it would mean fewer in full
RIVALS = 32
REPLACED = ("preset", "epochs", "draws", "step", "batch", "compile", "device", "threads")  # a preview sets its own
_DEAREST = 4  # times the usual cost of a draw; a dearer model gets fewer draws, so that it still ends in seconds


@dataclass(frozen=True)
class Size:
    words: int  # content words
    draws: int  # in all; the same for every model, so that they race on equal terms
    threads: int = 1
    overlaps: bool = False  # there is a core to spare for measuring
    epochs: int = 5  # measuring and laying out each one takes about as long as a million draws


TRIAL_SIZE = Size(6000, 12_000_000)  # of a sweep by previews, which must be the same on every machine


def preview_size(machine: Machine) -> Size:
    """About a second's work, with two previews running at once. A class on a small server gets half of that."""
    if machine.queue.slots < 4 or cores() < 2:
        return Size(6000, 6_000_000, epochs=2)
    threads = min(machine.max_threads, cores() // 2)
    if machine.max_threads == 1:
        return Size(6000, 12_000_000)
    if threads >= 4:
        return Size(8000, 36_000_000, 4, True)
    return Size(6000, 20_000_000, 2, True) if threads >= 2 else Size(6000, 12_000_000, 1, True)


def left_out(corpus: Corpus, size: Size) -> int:
    """How many of the commonest words a preview of this corpus leaves untrained. A small vocabulary is taken whole."""
    return MOST_COMMON if len(corpus.words) > size.words + MOST_COMMON else 0


def preview_corpus(corpus: Corpus, size: Size) -> Corpus:
    """The text's commonest words, less the pairs of the very commonest, which would take many of the draws.

    Those words keep their numbers and their places in the text, so the content measures apply as they are; measures
    over all pairs mean nothing. To count a preview another way, change the full corpus's options and call this again.
    """
    if not left_out(corpus, size):
        return corpus
    return _content_only(corpus.with_options(max_vocab=size.words + MOST_COMMON))


@memo(4)
def _content_only(corpus: Corpus) -> Corpus:
    """Counted here and not through the cache on disk, which a slider would soon fill."""
    counts = corpus.count(corpus.text(Share.TRAINING))
    is_content = counts.contexts >= MOST_COMMON
    is_content[: counts.starts[MOST_COMMON]] = False
    return replace(corpus, altered_counts=counts.only(np.flatnonzero(is_content)))


def preview_model(model: Model, corpus: Corpus, size: Size) -> Model:
    """`model` at preview size, for the full `corpus` or its preview. Nothing is counted to find it."""
    dim = model.dim or (DIM if len(corpus.words) >= 1000 else min(16, len(corpus.words)))
    if not isinstance(model, GradientModel):
        return replace(model, dim=dim)
    draws = min(size.draws, max(2_400_000, 20 * len(corpus.words) ** 2))  # a tiny vocabulary is soon learned
    draws = round(draws * min(1, _DEAREST / _cost(model, dim)))
    work = {"preset": "quick", "epochs": size.epochs, "draws": -(-draws // size.epochs)}
    threads = size.threads if fused(model) or not size.overlaps else 2 * size.threads  # autograd ends last by far
    where = {"step": None, "batch": None, "compile": None, "device": "cpu", "threads": threads}
    rivals = {"rivals": model.rival_count() or RIVALS} if model.has_rivals else {}
    return model.with_values({"dim": dim, **work, **where, **rivals})


def _cost(model: GradientModel, dim: int) -> float:
    """Of one draw, roughly, as a multiple of its cost at the usual settings."""
    rivals = (model.rival_count() or RIVALS) / RIVALS
    groups = 16 / (model.group or 16)
    return (dim + 64) / (DIM + 64) * max(1, rivals) * max(1, groups)
