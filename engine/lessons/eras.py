"""The early and the modern State of the Union addresses, and the words that moved between them."""

from dataclasses import dataclass

from ..analysis.drift import Drift, drift
from ..analysis.snapshot import Snapshot
from ..models import make_model
from ..phrases import phrase
from ..service.task import Task
from ..service.training import train
from ..storage.request import Request
from .ladder import WORK
from .samples import text

ERAS = {"sotu-early": phrase("To 1900"), "sotu-modern": phrase("From 1946")}


@dataclass(frozen=True, eq=False)
class Eras:
    sides: list[Snapshot]
    drifts: list[Drift]


def eras(task: Task) -> Eras:
    model = make_model("wordrank", **WORK)
    sides = [Snapshot.of(train(task, Request(text(name), model, watched=False), on_disk=True)) for name in ERAS]
    return Eras(sides, drift(task, sides[0], sides[1]))
