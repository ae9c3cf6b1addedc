"""A class, as the process that serves it knows it."""

import json
import math
import os
import threading
import time
from dataclasses import dataclass, field

from .login import Login, passphrases
from .quotas import QUOTAS_VARIABLE, Quotas

TEACHER = "teacher"  # as an owner, whichever browser the teacher uses
PRESENT = 300  # seconds after their last redraw for which someone counts as being here


@dataclass(frozen=True)
class Classroom:
    login: Login | None  # the public demo has none
    quotas: Quotas
    # Held while a run's owners change, so that thirty clicks at once still find each other's run. Never held through
    # slow work, since everyone waits for it.
    lock: threading.RLock = field(default_factory=threading.RLock)
    last_seen: dict[str, float] = field(default_factory=dict)  # by owner

    def n_present(self) -> int:
        return sum(time.monotonic() - when < PRESENT for when in list(self.last_seen.values()))

    def seconds_for(self, owner: str) -> float:
        """The server's own work, which has no owner, and the teacher's have no limit."""
        return math.inf if owner in ("", TEACHER) else self.quotas.time_s

    @classmethod
    def from_environment(cls) -> "Classroom":
        return cls(Login(*passphrases()), Quotas.of(json.loads(os.environ.get(QUOTAS_VARIABLE, "{}"))))
