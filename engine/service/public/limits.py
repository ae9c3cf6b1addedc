"""How much the public demo may use in all, and each visitor's part of that."""

import json
import os
from dataclasses import dataclass

from ...settings import Settings, setting
from ..classroom.quotas import QUOTAS_VARIABLE, Quotas

PUBLIC_VARIABLE = "WORDLAB_PUBLIC"
VISITOR_QUOTAS = {"upload_mb": 1, "jobs": 2, "memory_mb": 250, "disk_mb": 100, "time_s": 120}
LONGEST_PASTE = 100_000  # characters


@dataclass(frozen=True, kw_only=True)
class PublicLimits(Settings):
    visitors: int = setting(10, "Visitors", "People who may use the demo at once.", low=1, high=10**4)
    keep_minutes: int = setting(
        60, "Kept for", "Minutes after a visitor's last action at which their work is deleted.", low=1, high=10**5
    )
    total_memory_mb: int = setting(1000, "Total memory", "Megabytes for the whole server.", low=500, high=10**6)
    total_disk_mb: int = setting(2000, "Total disk", "Megabytes for all visitors' work.", low=1, high=10**7)


def is_public() -> bool:
    return os.environ.get(PUBLIC_VARIABLE, "").strip().lower() in ("1", "true", "yes", "on")


def limits_from_environment() -> tuple[Quotas, PublicLimits]:
    values = json.loads(os.environ.get(QUOTAS_VARIABLE, "{}"))
    totals = {name: values.pop(name) for name in PublicLimits.specs() if name in values}
    return Quotas.of(VISITOR_QUOTAS | values), PublicLimits.of(totals)
