"""How this process shares out its machine."""

import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import WordlabError
from ..training.placement import MAX_THREADS
from .queue import FairQueue


class OutOfTime(WordlabError):
    pass


def lower_priority(niceness: int) -> None:
    """Of this thread and its children. Only Linux keeps a priority for each thread."""
    if niceness and sys.platform == "linux":
        os.nice(niceness)


@dataclass(frozen=True)
class Machine:
    queue: FairQueue = field(default_factory=FairQueue)
    max_threads: int = MAX_THREADS  # that auto gives one training
    niceness: int = 0  # of runs' threads; the app raises it, so that pages go first
    task_niceness: int = 0  # of tasks' threads; only a shared server raises it, since someone waits for each
    seconds_for: Callable[[str], float] = lambda _: math.inf  # that one piece of this owner's work may use

    def check_time(self, owner: str, used: float) -> None:
        if used > (limit := self.seconds_for(owner)):
            raise OutOfTime(
                "This was stopped after {limit:,.0f} seconds of work, which is the limit on this server. Choose a "
                "lower effort, fewer epochs or dimensions, or a simpler formula.",
                limit=limit,
            )
