"""How much of a classroom's server one student may use."""

from dataclasses import dataclass

from ...phrases import phrase
from ...settings import Settings, setting

QUOTAS_VARIABLE = "WORDLAB_QUOTAS"  # how `wordlab app` hands them to the server, as JSON


@dataclass(frozen=True, kw_only=True)
class Quotas(Settings):
    upload_mb: int = setting(20, "Upload", "Megabytes in one upload or paste, unpacked.", low=1, high=2000)
    jobs: int = setting(3, "Jobs", "Trainings and sweeps that one student may have queued or running.", low=1, high=100)
    memory_mb: int = setting(1000, "Memory", "Megabytes that one training may need, as estimated.", low=1, high=10**6)
    disk_mb: int = setting(1000, "Disk", "Megabytes of saved runs for one student.", low=1, high=10**7)
    draws_m: int = setting(
        500, "Work", "Millions of draws in one training, counted at 100 dimensions.", low=1, high=10**7
    )
    time_s: int = setting(
        300, "Time", "Seconds of work after which one training is stopped. Waiting does not count.", low=1, high=10**7
    )
    slots: int | None = setting(
        None,
        "Slots",
        "Jobs that run at once; auto is the cores less one, but two or more.",
        kind=int,
        low=1,
        high=1000,
    )

    def __str__(self) -> str:
        return phrase(
            "Each student may upload {upload_mb:,} MB at a time, have {jobs} jobs queued or running, and keep "
            "{disk_mb:,} MB of runs. One training may use {memory_mb:,} MB of memory, {draws_m:,} million "
            "draws and {time_s:,} seconds of work.",
            upload_mb=self.upload_mb,
            jobs=self.jobs,
            disk_mb=self.disk_mb,
            memory_mb=self.memory_mb,
            draws_m=self.draws_m,
            time_s=self.time_s,
        )
