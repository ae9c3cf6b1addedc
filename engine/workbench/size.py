"""How a training is cut down to a preview: fewer words, fewer dimensions and fewer draws."""

from dataclasses import dataclass, replace

import numpy as np

from ..corpus.corpus import Corpus
from ..corpus.counts import Counts, count, window_weights
from ..corpus.limits import check_memory
from ..corpus.split import Share
from ..memo import memo
from ..models.base import Model
from ..models.gradient import GradientModel
from ..native import cores
from ..service.machine import Machine

MOST_COMMON = 100
DIM = 30  # what auto means in a preview, unless it would mean fewer in full
EPOCHS = 6
REPLACED = ("preset", "epochs", "draws", "step", "batch", "compile", "device", "threads")  # a preview sets its own
_DEAREST = 4  # times the usual cost of a draw; a dearer model gets fewer draws, so that it still ends in seconds


@dataclass(frozen=True)
class Size:
    words: int  # content words
    draws: int  # in all; the same for every model, so that they race on equal terms
    threads: int = 1


def preview_size(machine: Machine) -> Size:
    """About a second's work, with two previews running at once. A class on a small server gets half of that."""
    if machine.queue.slots < 4 or cores() < 2:
        return Size(3000, 4_200_000)
    threads = min(machine.max_threads, cores() // 2)
    if threads >= 4:
        return Size(6000, 24_000_000, 4)
    return Size(5000, 15_000_000, 2) if threads >= 2 else Size(4000, 8_400_000)


def left_out(corpus: Corpus, size: Size) -> int:
    """How many of the commonest words a preview of this corpus leaves untrained. A small vocabulary is taken whole."""
    return MOST_COMMON if len(corpus.words) > size.words + MOST_COMMON else 0


def preview_corpus(corpus: Corpus, size: Size) -> Corpus:
    """The text's commonest words, less the pairs of the very commonest, which would take many of the draws.

    Those words keep their numbers and their places in the text. So a window reaches as far as it does in full, and
    the content measures apply as they are; measures over all pairs mean nothing. To count a preview another way, change
    the options of the full corpus and call this again.
    """
    if not left_out(corpus, size):
        return corpus
    return _content_only(corpus.with_options(max_vocab=size.words + MOST_COMMON))


@memo(4)
def _content_only(corpus: Corpus) -> Corpus:
    """Counted here and not through the cache on disk, which a slider would soon fill."""
    check_memory(corpus.memory, f"Counting {corpus.name}")
    weights = window_weights(corpus.options.window, corpus.options.weighting)
    counts = count(corpus.text(Share.TRAINING), len(corpus.words), weights, min(cores(), 8))
    is_content = counts.contexts >= MOST_COMMON
    is_content[: counts.starts[MOST_COMMON]] = False
    kept = np.flatnonzero(is_content)
    content = Counts(np.searchsorted(kept, counts.starts), counts.contexts[kept], counts.values[kept])
    return replace(corpus, altered_counts=content)


def preview_model(model: Model, corpus: Corpus, size: Size) -> Model:
    """`model` at preview size, for the full `corpus` or its preview. Nothing is counted to find it."""
    dim = model.dim or (DIM if len(corpus.words) >= 1000 else min(16, len(corpus.words)))
    if not isinstance(model, GradientModel):
        return replace(model, dim=dim)
    draws = min(size.draws, max(2_400_000, 20 * len(corpus.words) ** 2))  # a tiny vocabulary is soon learned
    draws = round(draws * min(1, _DEAREST / _cost(model, dim)))
    work = {"preset": "quick", "epochs": EPOCHS, "draws": -(-draws // EPOCHS)}
    where = {"step": None, "batch": None, "compile": None, "device": "cpu", "threads": size.threads}
    return model.with_values({"dim": dim, **work, **where})


def _cost(model: GradientModel, dim: int) -> float:
    """Of one draw, roughly, as a multiple of its cost at the usual settings."""
    rivals = (getattr(model, "rivals", None) or 64) / 64
    groups = 16 / (model.group or 16)
    return (dim + 64) / (DIM + 64) * max(1, rivals) * max(1, groups)
