"""A class, as the process that serves it knows it."""

import json
import os
import threading
from dataclasses import dataclass, field

from .login import Login, passphrases
from .quotas import QUOTAS_VARIABLE, Quotas


@dataclass(frozen=True)
class Classroom:
    login: Login
    quotas: Quotas
    # Held while a run's owners change, so that thirty clicks at once still find each other's run. Never held through
    # slow work, since everyone waits for it.
    lock: threading.RLock = field(default_factory=threading.RLock)

    @classmethod
    def from_environment(cls) -> "Classroom":
        return cls(Login(*passphrases()), Quotas.of(json.loads(os.environ.get(QUOTAS_VARIABLE, "{}"))))
