"""How this process shares out its machine."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import WordlabError
from ..training.placement import MAX_THREADS
from .queue import FairQueue


class OutOfTime(WordlabError):
    pass


@dataclass(frozen=True)
class Machine:
    queue: FairQueue = field(default_factory=FairQueue)
    max_threads: int = MAX_THREADS  # that auto gives one training
    niceness: int = 0  # of training threads; the app raises it, so that pages go first
    seconds_for: Callable[[str], float] = lambda _: math.inf  # that one piece of this owner's work may use

    def check_time(self, owner: str, used: float) -> None:
        if used > (limit := self.seconds_for(owner)):
            raise OutOfTime(
                "This was stopped after {limit:,.0f} seconds of work, which is the limit on this server. Choose a "
                "lower effort, fewer epochs or dimensions, or a simpler formula.",
                limit=limit,
            )
