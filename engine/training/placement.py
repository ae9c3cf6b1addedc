"""Device, step, batch and threads: chosen here and nowhere else."""

import math
from typing import TypeVar

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..memory import check_memory
from ..models.base import Model
from ..models.gradient import GradientModel
from ..native import cores
from ..phrases import phrase, plural, sentences, with_commas
from . import devices
from .fused.slopes import fused
from .fused.step import SHARING
from .presets import resolve
from .twins import mirrored

M = TypeVar("M", bound=Model)
SMALL = 500_000  # pairs; below this one thread is as fast as many, and auto prefers the CPU to a GPU
# Comparisons of a pair with a rival, above which auto uses torch.compile. It showed no gain on the CPU. An H200
# saves 0.5 s in every 1e10, so this repays 15 s of compiling, about twice what was seen with a partly warm cache.
_WORTH_COMPILING = {"cuda": 3e11}
MAX_THREADS = 8  # that auto gives a run
REFERENCE_WORDS = {True: 300, False: 3000}  # the most that the reference solver takes, with rivals and without
PLACED = ("device", "step", "batch", "compile", "threads")


def place(model: M, corpus: Corpus, sharing: int = 1, max_threads: int = MAX_THREADS) -> M:
    """The model with nothing left on auto. `sharing` is how many runs will be using the machine."""
    what = phrase("Training {model} on {corpus}", model=model.title, corpus=corpus.name)
    check_memory(memory_needed(model, corpus), what)
    model = resolve(model, corpus)
    if not isinstance(model, GradientModel):
        return model
    _check(model, corpus)
    device = model.device or _device(model, corpus)
    step = model.step or ("fused" if device == "cpu" and fused(model) and model.solver != "reference" else "torch")
    # Two threads even on two shared cores, so that the longer of two runs has both once the other has ended.
    most = 1 if corpus.counts.n_pairs < SMALL else min(max_threads, cores(), max(2, cores() // sharing))
    work = model.draws * model.epochs * model.rival_count()
    automatic = {
        "device": device,
        "step": step,
        "batch": _batch(model, len(corpus.words), device),
        "compile": step == "torch" and work > _WORTH_COMPILING.get(device, math.inf),
        "threads": most,
    }
    return model.with_values({name: value for name, value in automatic.items() if getattr(model, name) is None})


def _check(model: GradientModel, corpus: Corpus) -> None:
    if model.device and (fault := devices.fault(model.device)):
        cure = phrase("Choose the cpu device, or auto.")
        raise WordlabError(sentences(fault, cure))
    on_cpu = model.device in (None, "cpu")
    is_published = model.solver not in ("sampled", "reference")
    if (model.solver != "sampled" and not on_cpu) or (is_published and model.step == "torch"):
        raise WordlabError(
            "The {solver} solver runs on the CPU, in its own way. Leave the step and the device on auto, or "
            "choose the sampled solver.",
            solver=model.solver,
        )
    if is_published and not mirrored(model):
        raise WordlabError(
            "The {solver} solver has its paper's loss built in, and {model}'s is another. Choose the sampled "
            "or the reference solver.",
            solver=model.solver,
            model=model.title,
        )
    if model.solver == "reference" and len(corpus.words) > (most := REFERENCE_WORDS[model.has_rivals]):
        raise WordlabError(
            "The reference solver samples nothing, so it takes at most {most:,} words for {model}, and there "
            "are {words:,}. Lower the vocabulary cap, or choose the sampled solver.",
            most=most,
            model=model.title,
            words=len(corpus.words),
        )
    if model.step == "fused" and not on_cpu:
        raise WordlabError(
            "The fused step runs on the CPU only. Choose the torch step for the {device} device.", device=model.device
        )
    if model.step == "fused" and not fused(model):
        raise WordlabError(
            "{model}'s loss has no fused step. Choose the torch step, or leave it on auto.", model=model.title
        )


def moved_here(model: Model) -> Model:
    """A saved run's model. If its GPU or its twin is not here, where and how it runs go back to auto."""
    if not isinstance(model, GradientModel):
        return model
    if devices.is_present(model.device or "cpu") and (model.step != "fused" or fused(model)):
        return model
    return model.with_values(dict.fromkeys(PLACED))


def memory_needed(model: Model, corpus: Corpus) -> int:
    """Bytes, roughly. Beside the counts, the two matrices are held as parameters, parts, snapshots and views."""
    # Nothing is counted to find this, so the model may be on auto.
    words = len(corpus.words)
    dim = model.dim or 100
    needed = corpus.memory + 10 * 4 * words * (dim + 8)
    if not isinstance(model, GradientModel):
        return needed
    if type(model).pairs is not GradientModel.pairs:
        needed += 2 * corpus.memory
    if model.solver == "reference":
        return needed + 40 * min(words, REFERENCE_WORDS[model.has_rivals]) ** (3 if model.has_rivals else 2)
    if model.device in (None, "cpu") and (model.step == "torch" or not fused(model)):
        rivals = min(model.rival_count() or 64, words) if model.has_rivals else 0
        needed += (model.batch or 512) * _group_bytes(model.group or 32, rivals, dim)
    return needed


def _group_bytes(pairs: int, rivals: int, dim: int) -> int:
    """What one group takes in the torch step."""
    return 4 * (2 * (pairs + rivals) * (dim + 10) + 8 * pairs * rivals)


def _wants_gpu(model: GradientModel, corpus: Corpus) -> bool:
    """A small corpus fills only small batches, so a GPU would spend its time waiting for the next."""
    if model.step == "fused" or model.solver != "sampled":
        return False
    return not (model.step is None and fused(model) and corpus.counts.n_pairs < SMALL)


def _device(model: GradientModel, corpus: Corpus) -> str:
    """Never MPS, which has not been tested, and is reported to abort the process when two threads use it."""
    return "cuda" if _wants_gpu(model, corpus) and devices.trusts_cuda() else "cpu"


def fallback_note(model: Model, corpus: Corpus) -> str:
    """For a model that is not yet placed here: a few sentences if auto passes over a GPU that is there."""
    model = moved_here(model)
    if not isinstance(model, GradientModel) or model.device or not _wants_gpu(model, corpus):
        return ""
    fault = devices.unusable_card()
    return sentences(phrase("This run used the CPU, and not the GPU."), fault) if fault else ""


def _batch(model: GradientModel, words: int, device: str) -> int:
    """Few enough groups that most rows are hit once a batch, and no more than a quarter of free memory holds."""
    most = 512 if device == "cpu" else 8192
    if device == "cuda":
        import torch

        each = _group_bytes(model.group, min(model.rival_count(), words), model.dim)
        most = min(most, torch.cuda.mem_get_info()[0] // (4 * each))
    groups = min(most, max(64, words // 4))
    return max(1, groups - groups % SHARING)


def describe(model: Model) -> str:
    """Where a placed model ran, in words. Empty if it is not placed yet."""
    settings = model.values()  # the class of a user's own model may not be here
    if "solver" not in settings:
        return phrase("CPU, solved directly")
    solver, step, device, threads = (settings[name] for name in ("solver", "step", "device", "threads"))
    if threads is None:
        return ""
    is_usual = solver == "sampled" and step == "fused"
    facts = [plural("CPU, {n} thread", "CPU, {n} threads", threads) if device == "cpu" else f"{device.upper()} GPU"]
    if solver != "sampled":
        facts.append(phrase("{solver} solver", solver=solver))
    elif not is_usual:
        facts.append(phrase("{step} step", step=step))
    where = with_commas(facts)
    if device == "cpu" and (threads == 1 or is_usual):
        return where
    return phrase("{where}; repeats only roughly", where=where)
