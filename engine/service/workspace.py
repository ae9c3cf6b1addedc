"""What one visitor may see and do. Pages reach runs and jobs only through a workspace, so a classroom can put its
rules in one place. An action takes the run itself, and checks afresh that the visitor may still do it."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..phrases import phrase
from ..reading.source import Source
from ..storage import bin
from ..storage.bin import Deleted
from ..storage.importing import import_file
from ..storage.manifest import Status
from ..storage.pins import Pins
from ..storage.request import Request
from ..storage.run import Run
from ..storage.trained import Trained
from .runtime import Runtime, runtime
from .task import Task
from .training import count_in_turn, train


@dataclass(frozen=True)
class Rights:
    """A visitor's standing with one run. The defaults are those of someone on their own machine."""

    stop: bool = True  # and resume
    control: bool = True  # pause, step, rename and train longer, which affect everyone who has the run
    delete: bool = True  # which only takes them off it, if it has other owners
    delete_for_everyone: bool = False
    share: bool = False
    is_shared: bool = False  # the whole class sees it
    is_shared_by_me: bool = False  # so deleting it takes it from the class too
    other_owners: int = 0
    others: str = ""  # who they are, such as "the teacher and 2 students"
    why_not: str = ""  # why some of these are missing, in a sentence


@dataclass(frozen=True)
class Progress:
    share: float  # of the work that is done
    doing: str  # empty during plain training
    place: int  # in the queue: 1 if it is next, and 0 if it is not waiting
    seconds_left: float | None


class Workspace:
    """That of someone on their own machine, who may do everything."""

    owner = ""
    in_class = False  # or in the public demo, which has a classroom's rules
    is_public = False
    limits = ""  # the quotas, in words
    is_teacher = True  # may name paths and storage addresses

    def __init__(self, runtime: Runtime = runtime) -> None:
        self._runtime = runtime

    def runs(self) -> tuple[list[Run], list[str]]:
        """Newest first, and a message for each run that would not open."""
        return self._runtime.runs()

    def run(self, id: str) -> Run:
        for run in self.runs()[0]:
            if run.id == id:
                return run
        raise WordlabError(
            "The run #{id} is no longer here: it was deleted, or made private. Choose another.", id=id[-4:]
        )

    def rights(self, run: Run) -> Rights:
        return Rights()

    def status(self, run: Trained) -> Status:
        return self._runtime.status(run) if isinstance(run, Run) else run.status

    def progress(self, run: Run) -> Progress | None:
        """None unless this process is training or holding the run."""
        job = self._runtime.job(run)
        return Progress(job.progress, job.doing, job.place, job.seconds_left) if job else None

    def place(self, model: Model, corpus: Corpus) -> Model:
        """The model as it would train here, with nothing left on auto."""
        return self._runtime.place(model, corpus)

    @property
    def key(self) -> str:
        """In a memo, or among a task's arguments."""
        return self.owner

    @property
    def pins(self) -> Pins:
        return Pins("" if self.is_teacher else self.owner)

    @property
    def is_crowded(self) -> bool:
        """Whether many visitors share few cores."""
        return self._runtime.machine.queue.slots < 4

    @property
    def is_packed(self) -> bool:
        """Whether a crowded server has so many visitors just now that their tries must be smaller still."""
        return False

    def train(self, task: Task, request: Request) -> Trained:
        """In memory, within this visitor's limits. It leaves half of a large machine to the model beside it."""
        self.allow(request.corpus)
        count_in_turn(task, request.corpus)
        self.allow(request.corpus, [request.model])
        return train(task, request, sharing=2)

    def save(self, results: Sequence[Trained]) -> list[Run]:
        """Keep these very vectors. One that this visitor has saved already is not saved again."""
        for result in results:
            if result.status is not Status.FINISHED:
                raise WordlabError(
                    "{name} has not trained to its end, so it cannot be saved.", name=result.manifest.name
                )
        batch = uuid.uuid4().hex
        return [self._saved_before(result) or self._save(result, batch) for result in results]

    def task(self, work: Callable[[Task], object], is_long: bool = False) -> Task:
        """Start heavy work that is not a run. A long task counts against the visitor's quota of jobs."""
        return self._runtime.task(work, self.owner, is_long)

    def admit(self, source: Source) -> Source:
        """The upload, if it is within this visitor's limits."""
        return source

    def allow(self, corpus: Corpus, models: Sequence[Model] = ()) -> None:
        """Raise if counting this corpus, or training these models on it, is beyond this visitor's limits."""

    def has_room_for(self, model_mb: int) -> bool:
        """Whether a transformer of that size may be opened."""
        return True

    def allow_download(self) -> None:
        """Raise if this visitor may not make the server fetch a text or a model."""

    def allow_jobs(self, count: int) -> None:
        """Raise if this visitor may not start so many more jobs."""

    def start(
        self, corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()
    ) -> list[Run]:
        return self._runtime.start(corpus, models, paused, self.owner, longer=longer)

    def pause(self, run: Run) -> None:
        self._require(run, "control")
        if job := self._runtime.job(run):
            job.pause()

    def step(self, run: Run) -> None:
        self._require(run, "control")
        if job := self._runtime.job(run):
            job.step()

    def stop(self, run: Run) -> str:
        """Gives what the visitor should be told, if the run did not simply stop."""
        self._require(run, "stop")
        if job := self._runtime.job(run):
            job.stop()
        return ""

    def resume(self, run: Run, more_epochs: int = 0) -> None:
        """Go on with a run that is paused or ended early, or train a finished one for `more_epochs`."""
        job = self._runtime.job(run)
        self._require(run, "control" if more_epochs or job else "stop")
        if job and not more_epochs:
            job.resume()
        else:
            self._start_again(run, more_epochs)

    def rename(self, run: Run, name: str) -> None:
        self._require(run, "control")
        if not (name := " ".join(name.split())) or len(name) > 80:
            raise WordlabError("A run's name must have from 1 to 80 characters.")
        self._runtime.update(run, name=name)

    def group(self, runs: Sequence[Run]) -> None:
        """Count these as started together with the newest of them, where that is this visitor's to say."""
        batch = max(runs, key=lambda run: run.manifest.created).manifest.batch
        for run in runs:
            if run.manifest.batch != batch and self.rights(run).control:
                self._runtime.update(run, batch=batch)

    def share(self, run: Run, shared: bool) -> None:
        raise WordlabError("Runs are shared only in a classroom. Export the run to pass it on.")

    def import_file(
        self, source: Source, keep_partial: bool = False, max_vocab: int = 0, member: str | None = None
    ) -> Run:
        source = self.admit(source)
        return import_file(source, None, keep_partial, max_vocab=max_vocab, member=member, admit=self.admit_run)

    def admit_run(self, run: Run) -> None:
        """Raise if an imported run is beyond this visitor's limits."""

    def delete(self, run: Run) -> None:
        """Stop the run, and put it in the bin."""
        self._runtime.end(run)
        self._move_to_bin(run, for_everyone=True)

    def delete_for_everyone(self, run: Run) -> None:
        self.delete(run)

    def deleted(self) -> list[Deleted]:
        """What is in this visitor's bin, the latest first."""
        latest = {each.run.id: each for each in bin.contents()[::-1] if not each.is_in_use}
        return sorted(latest.values(), key=lambda each: each.when, reverse=True)

    def restore(self, id: str) -> Run:
        return bin.restore(self._in_bin(id))

    def empty_bin(self, ids: Sequence[str]) -> None:
        """Only the runs named, so that nothing goes which was deleted after the bin was last shown."""
        for each in bin.contents():
            if each.run.id in ids and not each.is_in_use:
                bin.forget(each)

    def disk_bytes(self) -> int:
        """What this visitor's runs take, those in the bin included."""
        return sum(run.disk_bytes() for run in [*self.runs()[0], *(each.run for each in self.deleted())])

    def _saved_before(self, result: Trained) -> Run | None:
        own = [run for run in self.runs()[0] if run.status is Status.FINISHED and self.rights(run).delete]
        return next((run for run in own if (run.manifest.request_key(), run.model) == (result.id, result.model)), None)

    def _save(self, result: Trained, batch: str) -> Run:
        return Run.save(result, batch)

    def _start_again(self, run: Run, more_epochs: int) -> None:
        self._runtime.resume(run, more_epochs, self.owner)

    def _move_to_bin(self, run: Run, for_everyone: bool) -> None:
        with run.locked():  # so no other program is training it
            bin.record(run, self.owner, for_everyone)
        bin.move_in(run)

    def _in_bin(self, id: str) -> Deleted:
        for each in self.deleted():
            if each.run.id == id:
                return each
        raise WordlabError("The run #{id} is no longer in your bin. It was restored, or removed for good.", id=id[-4:])

    def _require(self, run: Run, right: str) -> None:
        rights = self.rights(run)
        if not getattr(rights, right):
            why_not = rights.why_not or phrase("This run is not yours to change.")
            raise WordlabError(why_not)
