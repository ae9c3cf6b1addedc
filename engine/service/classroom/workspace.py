"""One visitor's workspace in a classroom: whose each run is, and what follows from that."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ...corpus.corpus import Corpus
from ...errors import WordlabError
from ...models.base import Model
from ...models.gradient import GradientModel
from ...phrases import listed, phrase, plural
from ...reading.source import Source
from ...storage import bin
from ...storage.bin import Deleted
from ...storage.importing import IMPORTED
from ...storage.manifest import ACTIVE, Status
from ...storage.request import Request
from ...storage.run import Run
from ...storage.snapshots import expected_bytes
from ...storage.trained import Trained
from ...training.presets import resolve
from ..runtime import Runtime, runtime
from ..workspace import Rights, Workspace
from . import allowance
from .access import Access
from .activity import Activity
from .login import Visitor
from .room import TEACHER, Classroom

VISITORS_A_SLOT = 10  # with more, tries of a crowded server's usual size arrive faster than they end


class ClassWorkspace(Workspace):
    in_class = True

    def __init__(self, visitor: Visitor, classroom: Classroom, runtime: Runtime = runtime) -> None:
        super().__init__(runtime)
        self.is_teacher = visitor.is_teacher
        self.quotas = classroom.quotas
        self._lock = classroom.lock
        self._login = classroom.login
        self.limits = str(self.quotas)
        self.owner = TEACHER if visitor.is_teacher else visitor.id
        self._classroom = classroom

    @property
    def is_packed(self) -> bool:
        return self.is_crowded and self._classroom.n_present() > VISITORS_A_SLOT * self._runtime.machine.queue.slots

    @property
    def name(self) -> str:
        """As the teacher's panel has it."""
        return _name(self.owner)

    @property
    def code(self) -> str:
        """With the class's passphrase, it gives a student their work in any browser. Nobody else has one."""
        return self._login.code_of(self.owner) if self._login and not self.is_teacher else ""

    def activities(self) -> list[Activity]:
        """Everyone's work that is running or waiting, the oldest first."""
        self._require_teacher()
        queue = self._runtime.machine.queue
        now = time.monotonic()
        return [
            Activity(each.id, each.title, _name(each.owner), queue.place(each), now - each.created, each.used)
            for each in sorted(queue.tickets(), key=lambda ticket: ticket.created)
        ]

    def stop_activity(self, id: str) -> None:
        """A run keeps its epochs so far."""
        self._require_teacher()
        for ticket in self._runtime.machine.queue.tickets():
            if ticket.id == id:
                ticket.stop(
                    phrase("The teacher stopped this, to make room on the server. Ask before you start it again.")
                )

    def _require_teacher(self) -> None:
        if not self.is_teacher:
            raise WordlabError("Only the teacher can see or stop other people's work.")

    def runs(self) -> tuple[list[Run], list[str]]:
        """The teacher's list has no student's private runs either."""
        runs, problems = super().runs()
        return [run for run in runs if self._sees(Access.of(run))], problems if self.is_teacher else []

    def _sees(self, access: Access) -> bool:
        return bool(access.sharer) or self.owner in (access.owners or {TEACHER})

    def rights(self, run: Run) -> Rights:
        owners = _owners(run)
        shared_by = Access.of(run).sharer
        others = owners - {self.owner}
        is_owner = self.owner in owners
        oversees = self.is_teacher and (is_owner or bool(shared_by))
        control = oversees or (is_owner and not others and shared_by in ("", self.owner))
        why_not = ""
        if not control and is_owner and not shared_by and TEACHER not in owners:
            why_not = phrase(
                "This run is not yours alone: it also belongs to {owners}. So none of you can pause, rename or "
                "extend it. Clone its settings, and change one, to get your own.",
                owners=_in_words(others),
            )
        elif not control and is_owner:
            why_not = phrase(
                "This run is not yours alone: it also belongs to {owners}. So only the teacher can pause, rename "
                "or extend it. Clone its settings, and change one, to get your own.",
                owners=_in_words(others),
            )
        elif not control:
            why_not = phrase(
                "This run is not yours, so you can look at it but not change it. Clone its settings to train one."
            )
        elif not is_owner:
            why_not = phrase(
                "This run is not yours: it belongs to {owners}, who would lose it if you removed it.",
                owners=_in_words(others),
            )
        return Rights(
            stop=is_owner or oversees,
            control=control,
            delete=is_owner,
            delete_for_everyone=oversees and bool(others),
            share=control or shared_by == self.owner,
            is_shared=bool(shared_by),
            is_shared_by_me=shared_by == self.owner,
            other_owners=len(others),
            others=_in_words(others),
            why_not=why_not,
        )

    def admit(self, source: Source) -> Source:
        limit = self.quotas.upload_mb * 2**20
        if sum(len(data) for _, data in source.files) > limit:
            raise WordlabError(
                "{name} is over this class's limit of {limit} MB. Use a part of it.",
                name=source.name,
                limit=self.quotas.upload_mb,
            )
        return replace(source, most_bytes=limit)

    def allow(self, corpus: Corpus, models: Sequence[Model] = ()) -> None:
        if not self.is_teacher:
            allowance.check_training(self.quotas, corpus, models)

    def allow_jobs(self, count: int) -> None:
        if count and not self.is_teacher:
            busy = sum(self.status(run) in ACTIVE for run in self._own_runs())
            allowance.check_jobs(self.quotas, busy + self._runtime.long_tasks(self.owner), count)

    def disk_bytes(self) -> int:
        """A run that is still training counts at the size that it will reach, and a joint one in equal parts. One
        in the bin counts once nobody else has it."""
        used = sum(each.run.disk_bytes() for each in self.deleted() if not each.is_in_use)
        for run in self._own_runs():
            used += (_final_bytes(run) if self.status(run) in ACTIVE else run.disk_bytes()) // max(1, len(_owners(run)))
        return used

    def start(
        self, corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()
    ) -> list[Run]:
        """Someone else's identical training is joined, not repeated. Stepping needs a run of one's own."""
        if not self.is_teacher:
            allowance.check_training(self.quotas, corpus, models, sum(longer))
        for model in models:
            self.place(model, corpus)  # before the lock, since counting and waking a GPU may take seconds
        with self._lock:
            existing = [] if paused else self._runtime.runs()[0]
            requests = [Request(corpus, model, tuple(longer)) for model in models]
            joined = [next((run for run in existing if self._can_join(run, each)), None) for each in requests]
            new = [model for model, run in zip(models, joined, strict=True) if run is None]
            if new:
                self.allow_jobs(len(new))
                self._allow_disk(sum(expected_bytes(corpus, model, sum(longer)) for model in new))
            started = super().start(corpus, new, paused, longer)
            for run in started:
                Access(frozenset({self.owner})).save(run)
            for run in filter(None, joined):
                self._join(run)
            for each in self.deleted():
                if each.is_in_use and self.owner in _owners(each.run):
                    bin.forget(each)  # theirs again
            return [run or started.pop(0) for run in joined]

    def _join(self, run: Run) -> None:
        """Only Restore shares a run again. Asking for the same training does not."""
        access = Access.of(run)
        shared_by = access.sharer if access.shared_by == self.owner else access.shared_by
        Access(_owners(run) | {self.owner}, shared_by).save(run)

    def stop(self, run: Run) -> str:
        """A student who stops a joint run only leaves it."""
        with self._lock:
            if self.status(run) not in ACTIVE or self.is_teacher or not self.rights(run).other_owners:
                return super().stop(run)
            self.delete(run)
        return phrase(
            "You have left this run of {model}. Someone else asked for the same training, so it goes on for "
            "them. To get it back, restore it from your bin on the Runs page.",
            model=run.model.title,
        )

    def share(self, run: Run, shared: bool) -> None:
        with self._lock:
            self._require(run, "share")
            owners = Access.of(run).owners
            (Access(owners | {self.owner}, self.owner) if shared else Access(owners)).save(run)

    def admit_run(self, run: Run) -> None:
        if run.has_text and not self.is_teacher:
            allowance.check_model_memory(
                self.quotas, run.corpus, run.model, phrase("Opening {name}", name=run.manifest.name)
            )
        self._allow_disk(run.disk_bytes())
        Access(frozenset({self.owner})).save(run)

    def delete(self, run: Run) -> None:
        """Takes this visitor off the run, and nobody else."""
        while True:
            with self._lock:
                self._require(run, "delete")
                if others := _owners(run) - {self.owner}:
                    bin.record(run, self.owner)
                    replace(Access.of(run), owners=others).save(run)
                    return
                if self._has_stopped(run):
                    self._move_to_bin(run, for_everyone=False)
                    return
            self._runtime.end(run)

    def delete_for_everyone(self, run: Run) -> None:
        """Into the teacher's bin. Restoring it gives it back to all of its owners."""
        while True:
            with self._lock:
                self._require(run, "delete_for_everyone")
                if self._has_stopped(run):
                    self._move_to_bin(run, for_everyone=True)
                    return
            self._runtime.end(run)

    def deleted(self) -> list[Deleted]:
        with self._lock:
            return [each for each in bin.contents() if (each.by or TEACHER) == self.owner]

    def restore(self, id: str) -> Run:
        with self._lock:
            deleted = self._in_bin(id)
            access = Access.of(deleted.run)
            owners = _owners(deleted.run)
            if deleted.is_in_use:
                replace(access, owners=owners | {self.owner}).save(deleted.run)
            elif not deleted.for_everyone and owners != {self.owner}:  # its last owner has deleted it too
                replace(access, owners=frozenset({self.owner})).save(deleted.run)
            return bin.restore(deleted)

    def empty_bin(self, ids: Sequence[str]) -> None:
        with self._lock:
            for each in self.deleted():
                if each.run.id in ids:
                    bin.forget(each)

    def _save(self, result: Trained, batch: str) -> Run:
        self._allow_disk(expected_bytes(result.corpus, result.model))
        return Run.save(result, batch, admit=Access(frozenset({self.owner})).save)

    def _has_stopped(self, run: Run) -> bool:
        """If not, it is told to stop, and so can no longer be joined. The wait is left to outside the lock."""
        if job := self._runtime.job(run):
            job.stop()
        return self._runtime.wait(run, 0)

    def _start_again(self, run: Run, more_epochs: int) -> None:
        """Any owner may resume a run, which only brings it to where all of them asked for."""
        if self.is_teacher or not isinstance(run.model, GradientModel) or not run.manifest.legs:
            return super()._start_again(run, more_epochs)
        allowance.check_work(
            self.quotas, resolve(run.model, run.corpus), more_epochs or max(1, run.manifest.legs[-1].last - run.epoch)
        )
        more_bytes = max(0, _final_bytes(run, more_epochs) - run.disk_bytes())
        with self._lock:
            self._require(run, "control" if more_epochs else "stop")
            self.allow_jobs(1)
            self._allow_disk(more_bytes)
            self._runtime.resume(run, more_epochs, self.owner, threads=1)  # it may come from a larger machine

    def _own_runs(self) -> list[Run]:
        return [run for run in self._runtime.runs()[0] if self.owner in _owners(run)]

    def _bytes_to_come(self) -> int:
        """What everyone's unfinished runs have yet to write."""
        active = [run for run in self._runtime.runs()[0] if self.status(run) in ACTIVE]
        return sum(max(0, _final_bytes(run) - run.disk_bytes()) for run in active)

    def _allow_disk(self, more: int) -> None:
        if not self.is_teacher:
            allowance.check_disk(self.quotas, self.disk_bytes(), more)

    def _can_join(self, run: Run, request: Request) -> bool:
        """Joining must reveal nothing new, so a renamed run is not joined; and an imported one is never trusted."""
        job = self._runtime.job(run)
        return (
            run.manifest.request_key() == request.key
            and run.manifest.name == request.model.title
            and not run.id.startswith(IMPORTED)
            and (job.will_finish if job else run.status in (Status.TRAINING, Status.FINISHED))
        )


def _owners(run: Run) -> frozenset[str]:
    """A run that was made outside class is the teacher's, and one that has just been deleted is nobody's."""
    if not (run.folder / "run.json").exists():
        return frozenset()
    return Access.of(run).owners or frozenset({TEACHER})


def _name(owner: str) -> str:
    if owner == TEACHER:
        return phrase("The teacher")
    return phrase("Student {code}", code=owner[:5].upper()) if owner else phrase("The server")


def _in_words(owners: frozenset[str]) -> str:
    students = len(owners - {TEACHER})
    parts = [phrase("the teacher")] if TEACHER in owners else []
    if students:
        parts.append(plural("{n} student", "{n} students", students))
    return listed(parts)


def _final_bytes(run: Run, more_epochs: int = 0) -> int:
    return expected_bytes(run.corpus, run.model, sum(run.manifest.longer) + more_epochs)
