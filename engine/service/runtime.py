"""All that one process shares among its visitors: the queue, the jobs and tasks, and the classroom if there is one.

They belong to the process, not to a browser tab, and so outlive any page.
"""

import atexit
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from .. import memo
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..models.code import code_digest
from ..models.gradient import GradientModel
from ..native import cores
from ..phrases import phrase
from ..storage.manifest import ACTIVE, Status
from ..storage.run import Run, runs_folder
from ..storage.staging import remove_abandoned
from ..storage.store import saved_folders, unlisted_folders
from ..training.loop import legs_of
from ..training.placement import place
from ..training.presets import resolve
from ..training.schedule import extended
from .classroom.room import Classroom
from .job import Job
from .machine import Machine
from .queue import FairQueue
from .task import Task

if TYPE_CHECKING:
    from .public.demo import Demo

T = TypeVar("T")
_PATIENCE = 1.5  # seconds that others wait for work which cannot give way


class Runtime:
    def __init__(self, machine: Machine | None = None) -> None:
        self.machine = machine or Machine()
        self.classroom: Classroom | None = None
        self.demo: Demo | None = None
        self._lock = threading.RLock()
        self._jobs: dict[Path, Job] = {}
        self._long_tasks: WeakSet[Task] = WeakSet()
        self._opened: dict[Path, tuple[object, Run]] = {}  # with the identity of the run.json that was read

    def serve_pages(self) -> None:
        """From now on, training gives way to pages."""
        self.machine = replace(self.machine, niceness=5)

    def share(self, classroom: Classroom, work_bytes: float, cache_bytes: float) -> None:
        """From now on, each job has one thread, and shares the classroom's slots by time."""
        self.classroom = classroom
        queue = FairQueue(classroom.quotas.slots or max(2, cores() - 1), work_bytes, _PATIENCE)
        self.machine = replace(
            self.machine, queue=queue, max_threads=1, task_niceness=10, seconds_for=classroom.seconds_for
        )
        memo.limit_memory(cache_bytes)

    def place(self, model: Model, corpus: Corpus) -> Model:
        return place(model, corpus, max_threads=self.machine.max_threads)

    def task(self, work: Callable[[Task], object], owner: str = "", is_long: bool = False) -> Task:
        """A long task counts against its owner's quota of jobs."""
        task = Task(self.machine, work, owner)
        if is_long:
            with self._lock:
                self._long_tasks.add(task)
        return task

    def call(self, work: Callable[..., T], *arguments: Any) -> T:
        """work(task, *arguments), for a script, which waits for it. Ctrl-C stops it."""
        task = self.task(lambda each: work(each, *arguments))
        try:
            while not task.wait(0.2):
                pass
        finally:
            task.stop()
        if task.error:
            raise WordlabError(task.error)
        return task.result

    def long_tasks(self, owner: str) -> int:
        with self._lock:
            return sum(task.owner == owner and not task.wait(0) for task in self._long_tasks)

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
        placed = [self.place(model, corpus) for model in models]  # a bad request leaves no run behind
        with self._lock:
            batch = uuid.uuid4().hex
            sharing = len(models) + self.training()
            runs = [
                Run.create(corpus, model, batch, folder, legs_of(planned, longer))
                for model, planned in zip(models, placed, strict=True)
            ]
            for run in runs:
                with run.locked() as lock:
                    run.update(status=Status.TRAINING, model=resolve(run.model, corpus))
                    self._jobs[run.folder] = Job(self.machine, run, lock, owner, sharing, paused)
            return runs

    def resume(self, run: Run, more_epochs: int = 0, owner: str = "", **settings: Any) -> Job:
        """Finish a run that ended early, or train a finished one for `more_epochs`. `settings` replace its own."""
        if more_epochs:
            more_epochs = GradientModel.specs()["epochs"].parse(phrase("The number of epochs to add"), more_epochs)
        if self.job(run):
            raise WordlabError("The run {id} is still being trained. Wait for that to end, or stop it.", id=run.id)
        with run.locked() as lock:
            _check_resumable(run, more_epochs)
            legs = extended(run.manifest.legs, run.epoch, more_epochs) if more_epochs else run.manifest.legs
            with self._lock:
                model = replace(run.model, **settings)
                run.update(status=Status.TRAINING, message="", legs=legs, model=model, code=code_digest(model))
                self._jobs[run.folder] = job = Job(self.machine, run, lock, owner)
            return job

    def update(self, run: Run, **changes: Any) -> None:
        """Change a run's manifest as it is now, however long ago `run` was opened."""
        job = self._jobs.get(run.folder)
        if job and job.run.update_while_training(**changes):
            return
        with run.locked():
            run.update(**changes)

    def wait(self, run: Run, timeout: float | None = None) -> bool:
        """Whether this process has nothing more to do for the run."""
        job = self._jobs.get(run.folder)
        return job is None or job.wait(timeout)

    def end(self, run: Run) -> None:
        """Stop the run's job, if it has one, and wait until it has let go of the folder."""
        if job := self._jobs.get(run.folder):
            job.stop()
            if not job.wait(10):
                raise WordlabError("The run {id} is still stopping. Try again in a moment.", id=run.id)

    def job(self, run: Run) -> Job | None:
        """The job that is training or holding this run, if this process has one."""
        job = self._jobs.get(run.folder)
        return job if job and job.status in ACTIVE else None

    def status(self, run: Run) -> Status:
        job = self._jobs.get(run.folder)
        return job.status if job else run.status

    def training(self) -> int:
        return sum(job.status is Status.TRAINING for job in list(self._jobs.values()))

    def runs(self) -> tuple[list[Run], list[str]]:
        """Every saved run, newest first, and a message for each that would not open."""
        remove_abandoned(runs_folder())
        runs = []
        problems = [
            phrase(
                "The folder {folder} holds part of a run, with no run.json. Restore that file from a copy, or delete "
                "it.",
                folder=folder,
            )
            for folder in unlisted_folders()
        ]
        with self._lock:
            for folder in saved_folders():
                try:
                    runs.append(self._current(folder.resolve()))
                except FileNotFoundError:  # deleted a moment ago
                    continue
                except WordlabError as error:
                    problems.append(str(error))
        return sorted(runs, key=lambda run: run.manifest.created, reverse=True), problems

    def _current(self, folder: Path) -> Run:
        """One object a run, so that whoever still holds it from an earlier listing sees it change."""
        if job := self._jobs.get(folder):
            if not job.wait(0):
                return job.run
            del self._jobs[folder]
        stat = (folder / "run.json").stat()
        written = stat.st_mtime_ns, stat.st_ino, stat.st_size
        known, run = self._opened.get(folder, (None, None))
        if job:
            run = job.run
            if run.status is Status.FAILED:  # a full disk may have kept that out of run.json
                known = written
        if run is None:
            run = Run.open(folder)
        elif known != written or run.status in (Status.TRAINING, Status.INTERRUPTED):
            run.reload()
        self._opened[folder] = written, run
        return run

    def shut_down(self) -> None:
        """Leave native code before the interpreter goes, but never hold up Ctrl-C for long."""
        jobs = list(self._jobs.values())
        deadline = time.monotonic() + 1
        for job in jobs:
            job.stop()
        for job in jobs:
            job.wait(max(0.0, deadline - time.monotonic()))


def _check_resumable(run: Run, more_epochs: int) -> None:
    if run.status in (Status.DIVERGED, Status.COLLAPSED):
        raise WordlabError("This run cannot go on. {message}", message=run.message)
    if not run.has_text or (run.status is Status.FINISHED and not run.manifest.legs):
        raise WordlabError("{model} is solved in one go, so it cannot be trained longer.", model=run.model.title)
    run.check_trainable()
    if run.status is Status.FINISHED and not more_epochs:
        raise WordlabError("The run {id} is finished. Say how many epochs to add.", id=run.id)
    if run.status is not Status.FINISHED and more_epochs:
        raise WordlabError("The run {id} has not finished. Let it finish before adding epochs.", id=run.id)


runtime = Runtime()
atexit.register(runtime.shut_down)
