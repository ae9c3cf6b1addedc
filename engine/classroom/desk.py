"""One visitor's desk in a classroom."""

import json
import os
import threading
from collections.abc import Sequence
from dataclasses import replace

from ..corpus.corpus import Corpus
from ..corpus.limits import check_memory
from ..corpus.source import Source
from ..errors import WordlabError
from ..models.base import Model
from ..models.gradient import GradientModel
from ..native import cores
from ..runs.archive import IMPORTED
from ..runs.desk import Desk
from ..runs.manifest import Status
from ..runs.queue import queue
from ..runs.recipe import asked_model
from ..runs.run import Run, expected_bytes
from ..runs.runner import ACTIVE, runner
from ..runs.task import long_tasks
from ..training import placement
from .access import Access
from .quotas import QUOTAS_VARIABLE, Quotas
from .roll import Roll, Visitor, passphrases

TEACHER = "teacher"  # as an owner, whichever browser the teacher uses
_changing = threading.RLock()  # so that thirty clicks at once still find each other's run


class Classroom:
    current: "Classroom | None" = None  # set once, by the process that serves a class

    def __init__(self, roll: Roll, quotas: Quotas) -> None:
        self.roll, self.quotas = roll, quotas

    @classmethod
    def open(cls) -> "Classroom":
        cls.current = room = cls(Roll(*passphrases()), Quotas.of(json.loads(os.environ.get(QUOTAS_VARIABLE, "{}"))))
        queue.slots, placement.most_threads = room.quotas.slots or max(1, cores() - 1), 1
        return room


class ClassDesk(Desk):
    in_class = True

    def __init__(self, visitor: Visitor, quotas: Quotas) -> None:
        self.is_teacher, self.quotas = visitor.is_teacher, quotas
        self.limits = str(quotas)
        self.owner = TEACHER if visitor.is_teacher else visitor.id

    def runs(self) -> tuple[list[Run], list[str]]:
        """The teacher's list has no student's private runs either, only those that no student owns."""
        runs, problems = runner.runs()
        return [run for run in runs if self._sees(Access.of(run))], problems if self.is_teacher else []

    def _sees(self, access: Access) -> bool:
        return bool(access.shared_by) or self.owner in access.owners or (self.is_teacher and not access.owners)

    def owns(self, run: Run) -> bool:
        access = Access.of(run)
        return self.owner in access.owners or (self.is_teacher and self._sees(access))

    def controls(self, run: Run) -> bool:
        access = Access.of(run)
        return self.owns(run) and (self.is_teacher or {*access.owners, access.shared_by or self.owner} == {self.owner})

    def is_shared(self, run: Run) -> bool:
        return bool(Access.of(run).shared_by)

    def may_share(self, run: Run) -> bool:
        return self.controls(run) or Access.of(run).shared_by == self.owner

    def share(self, run: Run, shared: bool) -> None:
        with _changing:
            self._check(self.may_share(run))
            owners = Access.of(run).owners
            (Access(owners | {self.owner}, self.owner) if shared else Access(owners)).save(run)

    def admit(self, source: Source) -> Source:
        limit = self.quotas.upload_mb * 2**20
        if sum(len(data) for _, data in source.files) > limit:
            raise WordlabError(
                f"{source.name} is over this class's limit of {self.quotas.upload_mb} MB. Use a part of it."
            )
        return replace(source, most_bytes=limit)

    def allow(self, corpus: Corpus, models: Sequence[Model] = ()) -> None:
        if self.is_teacher:
            return
        limit = self.quotas.memory_mb * 1e6
        check_memory(corpus.memory, f"Counting {corpus.name}", limit)
        for model in models:
            check_memory(placement.memory_needed(model, corpus), f"Training {model.title}", limit)
            if (getattr(model, "threads", None) or 1) > 1:
                raise WordlabError("In a class each job has one thread. Leave Threads on auto.")
            self._allow_work(model.resolved(corpus))

    def _allow_work(self, model: Model, epochs: int = 0) -> None:
        if self.is_teacher or not isinstance(model, GradientModel):
            return
        effort = max(0.3, (model.dim or 1) / 100) * max(1, model.rival_count() / (model.group or 1) / 4)
        if (work := (model.draws or 0) * (epochs or model.epochs or 0) * effort / 1e6) > self.quotas.draws_m:
            raise WordlabError(
                f"{model.title} would take the work of {work:,.0f} million draws, and this class's limit is "
                f"{self.quotas.draws_m:,}. Choose a quicker preset, or fewer draws, epochs or dimensions."
            )

    def allow_jobs(self, count: int) -> None:
        busy = sum(runner.status(run) in ACTIVE for run in self._own_runs()) + long_tasks(self.owner)
        if count and not self.is_teacher and busy + count > self.quotas.jobs:
            raise WordlabError(
                f"You have {busy} jobs queued or running, this would add {count}, and the limit is {self.quotas.jobs}. "
                "Wait for one to end, stop one, or start fewer."
            )

    def _own_runs(self) -> list[Run]:
        return [run for run in runner.runs()[0] if self.owner in Access.of(run).owners]

    def _allow_disk(self, more: int) -> None:
        """A run that is still training counts at the size that it will reach, and a shared one in equal parts."""
        used = 0.0
        for run in self._own_runs():
            size = _final_bytes(run) if runner.status(run) in ACTIVE else run.disk_bytes()
            used += size / max(1, len(Access.of(run).owners))
        if not self.is_teacher and used + more > self.quotas.disk_mb * 1e6:
            raise WordlabError(
                f"Your runs take {used / 1e6:,.0f} MB, this would add about {more / 1e6:,.0f} MB, and the limit is "
                f"{self.quotas.disk_mb:,} MB. Delete some on the Runs page."
            )

    def start(
        self, corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()
    ) -> list[Run]:
        """Someone else's identical training is joined, not repeated. Stepping needs a run of one's own."""
        self.allow(corpus, models)
        for model in (model.resolved(corpus) for model in models if longer):
            self._allow_work(model, sum(longer) + getattr(model, "epochs", 0))
        _ = corpus.counts  # outside the lock, since it may take seconds
        with _changing:
            existing = [] if paused else runner.runs()[0]
            same = [next((run for run in existing if _is_same(run, corpus, model, longer)), None) for model in models]
            new = [model for model, run in zip(models, same, strict=True) if run is None]
            if new:
                self.allow_jobs(len(new))
                self._allow_disk(sum(expected_bytes(corpus, model, sum(longer)) for model in new))
            started = iter(super().start(corpus, new, paused, longer))
            runs = []
            for joined in same:
                run = joined or next(started)
                access = Access.of(run)
                owners = access.owners or ({TEACHER} if joined else set())
                Access(frozenset({*owners, self.owner}), access.shared_by).save(run)
                runs.append(run)
            return runs

    def carry_on(self, run: Run, more_epochs: int = 0) -> None:
        """Any owner may resume a run, which only brings it to where all of them asked for."""
        with _changing:
            self._check(self.controls(run) if more_epochs else self.owns(run))
            self.allow_jobs(1)
            if run.manifest.legs and runner.status(run) not in ACTIVE:
                self._allow_work(run.model, more_epochs or max(1, run.manifest.legs[-1].last - run.epoch))
                self._allow_disk(max(0, _final_bytes(run, more_epochs) - run.disk_bytes()))
                if isinstance(model := run.model, GradientModel) and not self.is_teacher:
                    runner.change(run, lambda: run.update(model=replace(model, threads=1)))  # it may be imported
            runner.carry_on(run, more_epochs, self.owner)

    def stop(self, run: Run) -> None:
        with _changing:
            if not self._leave(run):
                super().stop(run)

    def delete(self, run: Run) -> None:
        with _changing:
            if not self._leave(run):
                super().delete(run)

    def _leave(self, run: Run) -> bool:
        """Step out of a run that others asked for too. False if nobody else did, and for the teacher."""
        self._check(self.owns(run))
        access = Access.of(run)
        if self.is_teacher or not (others := access.owners - {self.owner}):
            return False
        Access(others, "" if access.shared_by == self.owner else access.shared_by).save(run)
        return True

    def import_file(self, source: Source, keep_partial: bool = False) -> Run:
        with _changing:
            run = super().import_file(source, keep_partial)
            try:
                if run.has_text and not self.is_teacher:
                    needed = placement.memory_needed(run.model, run.corpus)
                    check_memory(needed, f"Opening {source.name}", self.quotas.memory_mb * 1e6)
                self._allow_disk(run.disk_bytes())
            except WordlabError:
                run.delete()
                raise
            Access(frozenset({self.owner})).save(run)
            return run


def _final_bytes(run: Run, more_epochs: int = 0) -> int:
    return expected_bytes(run.corpus, run.model, sum(run.manifest.longer) + more_epochs)


def _is_same(run: Run, corpus: Corpus, model: Model, longer: Sequence[int]) -> bool:
    """Joining must reveal nothing new, so the names must match too; and an imported run is never taken on trust."""
    manifest = run.manifest
    data = (manifest.fingerprint, manifest.options, manifest.corpus_name) == (
        corpus.tokens.fingerprint,
        corpus.options,
        corpus.name,
    )
    untouched = manifest.name == model.title and manifest.longer == tuple(longer) and not run.id.startswith(IMPORTED)
    job = runner.job(run)
    will_finish = runner.status(run) in (Status.TRAINING, Status.FINISHED) and not (job and job.is_stepping)
    return data and untouched and will_finish and asked_model(run) == model
