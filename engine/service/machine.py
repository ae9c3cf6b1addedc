"""How this process shares out its machine."""

from dataclasses import dataclass, field

from ..training.placement import MAX_THREADS
from .queue import FairQueue


@dataclass(frozen=True)
class Machine:
    queue: FairQueue = field(default_factory=FairQueue)
    max_threads: int = MAX_THREADS  # that auto gives one training
    niceness: int = 0  # of training threads; the app raises it, so that pages go first
