"""The settings of how a model is trained, and where. Models inherit them, so that their own files hold only the
mathematics. One that is None is on auto: training/presets.py and training/placement.py fill those in."""

from dataclasses import dataclass
from typing import Any

from .phrases import phrase
from .settings import Settings, setting

PRESETS = ("quick", "standard", "thorough")
_SAMPLED = ("solver", "sampled")
_TWO_STAGE = ("solver", "two-stage")


def _solver(published: str = "", about: str = "") -> Any:
    about = about or phrase("sampled draws pairs by weight; reference is plain torch, for a small vocabulary.")
    choices = tuple(filter(None, ("sampled", published, "reference")))
    return setting("sampled", "Solver", about, choices=choices, rare=True)


@dataclass(frozen=True, kw_only=True)
class SolverSettings(Settings):
    preset: str = setting("standard", "Preset", "How much work to do, scaled to the corpus.", choices=PRESETS)
    rate: float = setting(
        None,
        "Learning rate",
        "How far the vectors move at each correction, at first. On auto, Wordlab chooses it for the text.",
        symbol="η",
        kind=float,
        low=1e-9,
        high=1e9,
        search=(0.005, 0.3),
        stops=(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 3.0, 10.0),
    )
    decay: float = setting(
        None,
        "Weight decay",
        "Shrinks the vectors of each drawn pair; 0 is off.",
        symbol="λ",
        kind=float,
        low=0,
        high=10,
        search=(0.0003, 0.1),
    )
    epochs: int = setting(
        None, "Epochs", "The work is cut into this many measured parts.", kind=int, low=1, high=10_000, rare=True
    )
    draws: int = setting(
        None,
        "Draws an epoch",
        "Pairs drawn in one epoch; auto follows the preset.",
        kind=int,
        low=1,
        high=10**11,
        rare=True,
    )
    solver: str = _solver()
    group: int = setting(
        None,
        "Group size",
        "Pairs of one word that share a step.",
        kind=int,
        low=1,
        high=256,
        search=(4, 64),
        rare=True,
        when=_SAMPLED,
    )
    max_slope: float = setting(
        None,
        "Slope bound",
        "No score's slope counts for more than this; 0 is off.",
        kind=float,
        low=0,
        high=1e9,
        rare=True,
    )
    step: str = setting(
        None,
        "Kind of step",
        "fused is a compiled CPU kernel; torch runs on any device, by autograd.",
        choices=("fused", "torch"),
        rare=True,
        when=_SAMPLED,
    )
    batch: int = setting(
        None, "Batch", "Groups in one torch step.", kind=int, low=1, high=2**17, rare=True, when=("step", "torch")
    )
    compile: bool = setting(
        None,
        "torch.compile",
        "Compile the loss first; auto does for a long GPU run.",
        kind=bool,
        rare=True,
        when=("step", "torch"),
    )
    device: str = setting(
        None,
        "Device",
        "auto takes a GPU if there is one, unless the corpus is small.",
        choices=("cpu", "cuda", "mps"),
        rare=True,
    )
    threads: int = setting(
        None, "Threads", "CPU threads; auto is one for a small corpus.", kind=int, low=1, high=256, rare=True
    )


@dataclass(frozen=True, kw_only=True)
class RivalSettings(Settings):
    rivals: int = setting(
        None,
        "Rivals",
        "Contexts drawn for a group to stand for all the others. At the vocabulary's size or more, all are used.",
        symbol="k",
        kind=int,
        low=1,
        high=4096,
        search=(8, 128),
        rare=True,
        when=_SAMPLED,
    )


@dataclass(frozen=True, kw_only=True)
class GloVeSolverSettings(Settings):
    solver: str = _solver(
        "adagrad",
        phrase(
            "sampled draws pairs by weight; adagrad makes the paper's uniform passes; reference is plain "
            "torch, for a small vocabulary."
        ),
    )


@dataclass(frozen=True, kw_only=True)
class WordRankSolverSettings(Settings):
    bias_rate: float = setting(
        None, "Bias rate", "The bias's share of the learning rate.", kind=float, low=1e-6, high=10, rare=True
    )
    start: float = setting(
        None, "Starting length", "Of each random starting vector.", kind=float, low=1e-6, high=10, rare=True
    )
    solver: str = _solver(
        "two-stage",
        phrase(
            "sampled draws pairs by weight; two-stage is the paper's, with one stored ξ a pair; reference is "
            "plain torch, for a small vocabulary."
        ),
    )
    period: int = setting(
        4, "Period", "Epochs of stage 1 between two stage 2s.", low=1, high=10_000, rare=True, when=_TWO_STAGE
    )
    tolerance: float = setting(
        1e-3,
        "Tolerance",
        "Stop when a period changes J by less than this share; 0 never stops.",
        low=0,
        high=1,
        rare=True,
        when=_TWO_STAGE,
    )
