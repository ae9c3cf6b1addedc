"""Device, step, batch and threads: chosen here and nowhere else."""

import math
import shutil
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..corpus.corpus import Corpus
from ..corpus.limits import check_memory
from ..errors import WordlabError
from ..models.base import Model
from ..models.gradient import GradientModel
from ..native import cores
from .fused.step import SHARING

SMALL = 500_000  # pairs; below this one thread is as fast as many, and auto prefers the CPU to a GPU
# Comparisons of a pair with a rival, above which auto uses torch.compile. It showed no gain on the CPU. An H200
# saves 0.5 s in every 1e10, so this repays 15 s of compiling, about twice what was seen with a partly warm cache.
_WORTH_COMPILING = {"cuda": 3e11}
MAX_THREADS = 8  # that auto gives a run


@cache
def best_device() -> str:
    """Importing torch takes seconds, so it is asked only on a machine that shows some sign of a GPU."""
    drivers = any(Path(node).exists() for node in ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg"))
    if drivers or sys.platform == "darwin" or shutil.which("nvidia-smi"):
        return next(filter(is_present, ("cuda", "mps", "cpu")))
    return "cpu"


def is_present(device: str) -> bool:
    if device == "cpu":
        return True
    import torch

    return bool(torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available())


def place(model: Model, corpus: Corpus, sharing: int = 1, max_threads: int = MAX_THREADS) -> Model:
    """The model with nothing left on auto. `sharing` is how many runs will be using the machine."""
    check_memory(memory_needed(model, corpus), f"Training {model.title} on {corpus.name}")
    model = model.resolved(corpus)
    if not isinstance(model, GradientModel):
        return model
    if model.device and not is_present(model.device):
        raise WordlabError(f"torch finds no {model.device} device on this machine. Choose the cpu device, or auto.")
    if model.solver != "sampled" and (model.step == "torch" or model.device not in (None, "cpu")):
        raise WordlabError(
            f"The {model.solver} solver is a CPU kernel. Leave step and device on auto, or use solver=sampled."
        )
    if model.step == "fused" and model.device not in (None, "cpu"):
        raise WordlabError(f"The fused step runs on the CPU only. Choose step=torch for the {model.device} device.")
    if model.step == "fused" and model.fused() is None:
        raise WordlabError(f"{model.title} has no fused step. Choose step=torch, or leave it on auto.")
    device = model.device or _device(model, corpus)
    step = model.step or ("fused" if device == "cpu" and model.fused() else "torch")
    # Two threads even on two shared cores, so that the longer of two runs has both once the other has ended.
    most = 1 if corpus.counts.n_pairs < SMALL else min(max_threads, cores(), max(2, cores() // sharing))
    batch = model.batch or (_batch(model, len(corpus.words), device) if step == "torch" else None)
    work = (model.draws or 0) * (model.epochs or 0) * model.rival_count()
    compiled = (
        step == "torch" and work > _WORTH_COMPILING.get(device, math.inf) if model.compile is None else model.compile
    )
    return replace(model, device=device, step=step, batch=batch, compile=compiled, threads=model.threads or most)


def moved_here(model: Model) -> Model:
    """A saved run's model. If its GPU is not on this machine, where and how it runs go back to auto."""
    if not isinstance(model, GradientModel) or is_present(model.device or "cpu"):
        return model
    return replace(model, device=None, step=None, batch=None, compile=None, threads=None)


def memory_needed(model: Model, corpus: Corpus) -> int:
    """Bytes, roughly. Beside the counts, the two matrices are held as parameters, parts, snapshots and views."""
    return corpus.memory + 10 * 4 * len(corpus.words) * ((model.dim or 100) + 8)


def _device(model: GradientModel, corpus: Corpus) -> str:
    """A small corpus fills only small batches, so a GPU would spend its time waiting for the next."""
    if model.step == "fused" or model.solver != "sampled":
        return "cpu"
    return "cpu" if model.step is None and model.fused() and corpus.counts.n_pairs < SMALL else best_device()


def _batch(model: GradientModel, words: int, device: str) -> int:
    """Few enough groups that most rows are hit once a batch, and no more than a quarter of free memory holds."""
    most = 512 if device == "cpu" else 8192
    if device == "cuda":
        import torch

        pairs, rivals = model.group or 1, min(model.rival_count(), words)
        floats = 2 * (pairs + rivals) * ((model.dim or 1) + 10) + 8 * pairs * rivals
        most = min(most, torch.cuda.mem_get_info()[0] // (4 * 4 * floats))
    groups = min(most, max(64, words // 4))
    return max(1, groups - groups % SHARING)


def describe(model: Model) -> str:
    """Where a placed model runs, in words."""
    if not isinstance(model, GradientModel):
        return "CPU, solved directly"
    how = f"{model.step} step" if model.solver == "sampled" else f"{model.solver} solver"
    if model.device != "cpu":
        return f"{str(model.device).upper()} GPU, {how}; repeats only roughly"
    threads = f"{model.threads} thread{'s' * (model.threads != 1)}"
    races = model.threads != 1 and (model.solver != "sampled" or model.step == "torch")
    return f"CPU, {threads}, {how}{'; repeats only roughly' * races}"
