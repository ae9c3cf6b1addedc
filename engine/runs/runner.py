"""The process's runs and jobs. They belong to this module, not to a browser tab, and so outlive any page."""

import threading
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..models.gradient import GradientModel
from ..training.placement import place
from .job import Job
from .manifest import Leg, Status, extended
from .run import Run
from .store import saved_folders

ACTIVE = (Status.TRAINING, Status.PAUSED)
RESUMABLE = (Status.STOPPED, Status.INTERRUPTED, Status.FAILED)


class Runner:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._jobs: dict[Path, Job] = {}
        self._opened: dict[Path, tuple[int, Run]] = {}  # with the time at which its run.json was written

    def start(
        self,
        corpus: Corpus,
        models: Sequence[Model],
        paused: bool = False,
        owner: str = "",
        folder: Path | None = None,
        longer: Sequence[int] = (),
    ) -> list[Run]:
        """Train these models at once, each in its own thread. `longer` repeats a run that was trained longer."""
        plans = [_legs(place(model, corpus), longer) for model in models]  # a request that cannot work leaves no run
        with self._lock:
            batch, sharing = uuid.uuid4().hex, len(models) + self.training()
            runs = [Run.create(corpus, model, batch, folder, legs) for model, legs in zip(models, plans, strict=True)]
            self._jobs.update({run.folder: Job(run, sharing=sharing, paused=paused, owner=owner) for run in runs})
            return runs

    def carry_on(self, run: Run, more_epochs: int = 0, owner: str = "") -> Job:
        """Resume a run that ended early, or train a finished one for `more_epochs`."""
        with self._lock:
            if (earlier := self._jobs.get(run.folder)) and earlier.status not in ACTIVE:
                earlier.wait(1)
            status = self.status(run)
            if status in ACTIVE:
                raise WordlabError(f"The run {run.id} is still being trained. Wait for that to end, or stop it.")
            if status is Status.DIVERGED:
                raise WordlabError(f"This run cannot go on. {run.manifest.message}")
            if not run.has_text or (status is Status.FINISHED and not run.manifest.legs):
                raise WordlabError(f"{run.model.title} is solved in one go, so it cannot be trained longer.")
            if (status is Status.FINISHED) != (more_epochs > 0):
                advice = "Say how many epochs to add." if more_epochs < 1 else "Let it finish before adding epochs."
                raise WordlabError(f"The run {run.id} is {status}. {advice}")
            self._jobs[run.folder] = job = Job(run, more_epochs, owner=owner)
            return job

    def wait(self, run: Run, timeout: float | None = None) -> bool:
        """Whether this process has nothing more to do for the run."""
        job = self._jobs.get(run.folder)
        return job is None or job.wait(timeout)

    def end(self, run: Run) -> None:
        """Stop the run's job, if it has one, and wait until it has let go of the folder."""
        if job := self._jobs.get(run.folder):
            job.stop()
            if not job.wait(10):
                raise WordlabError(f"The run {run.id} is still stopping. Try again in a moment.")

    def change(self, run: Run, act: Callable[[], None]) -> None:
        """Write to a run's folder, unless another process is training it."""
        if self.wait(run, 0) and run.is_locked():
            raise WordlabError(f"Another program is training the run {run.id}. Wait for that to end, or stop it there.")
        try:
            act()
        except OSError as error:
            raise WordlabError(f"Cannot write to the run {run.id}: {error.strerror}. Check the disk.") from None

    def job(self, run: Run) -> Job | None:
        """The job that is training or holding this run, if this process has one."""
        job = self._jobs.get(run.folder)
        return job if job and job.status in ACTIVE else None

    def status(self, run: Run) -> Status:
        job = self._jobs.get(run.folder)
        return job.status if job else run.manifest.status

    def runs(self) -> tuple[list[Run], list[str]]:
        """Every saved run, newest first, and a message for each that would not open."""
        runs, problems = [], []
        with self._lock:
            for folder in saved_folders():
                try:
                    runs.append(self._current(folder.resolve()))
                except WordlabError as error:
                    problems.append(str(error))
                except FileNotFoundError:  # deleted a moment ago
                    continue
        return sorted(runs, key=lambda run: run.manifest.created, reverse=True), problems

    def _current(self, folder: Path) -> Run:
        if job := self._jobs.get(folder):
            if not job.wait(0):
                return job.run
            del self._jobs[folder]
        written, known = (folder / "run.json").stat().st_mtime_ns, self._opened.get(folder)
        if job and job.run.manifest.status is Status.FAILED:  # a full disk may have kept that out of run.json
            known = written, job.run
        elif not known or known[0] != written or known[1].manifest.status is Status.TRAINING:
            known = written, Run.open(folder)
        self._opened[folder] = known
        return known[1]

    def training(self) -> int:
        return sum(job.status is Status.TRAINING for job in list(self._jobs.values()))


def _legs(model: Model, longer: Sequence[int]) -> tuple[Leg, ...]:
    if not isinstance(model, GradientModel):
        return ()
    legs: tuple[Leg, ...] = (Leg(1, model.epochs or 1, model.rate or 0.0),)
    for epochs in longer:
        legs = extended(legs, legs[-1].last, epochs)
    return legs


runner = Runner()
