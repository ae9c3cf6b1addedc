"""What one visitor may see and do. Pages go through a Desk, so that a classroom can put rules in one place."""

from collections.abc import Sequence

from ..corpus.corpus import Corpus
from ..corpus.source import Source
from ..errors import WordlabError
from ..models.base import Model
from .importing import import_file
from .run import Run
from .runner import runner


class Desk:
    """The desk of someone on their own machine, who may do everything."""

    owner = ""
    in_class = False
    limits = ""  # the quotas, in words
    is_teacher = True  # may name paths and storage addresses, and sees all runs

    def runs(self) -> tuple[list[Run], list[str]]:
        return runner.runs()

    def owns(self, run: Run) -> bool:
        """Whether the run may be stopped or deleted from here."""
        return True

    def controls(self, run: Run) -> bool:
        """Whether it may be paused, renamed or trained longer, which would affect anyone who shares it."""
        return True

    def is_shared(self, run: Run) -> bool:
        return False

    def may_share(self, run: Run) -> bool:
        return False

    def share(self, run: Run, shared: bool) -> None:
        raise WordlabError("Runs are shared only in a classroom. Export the run to pass it on.")

    def admit(self, source: Source) -> Source:
        """The upload, if it is within this visitor's limits."""
        return source

    def allow(self, corpus: Corpus, models: Sequence[Model] = ()) -> None:
        """Raise if counting this corpus, or training these models on it, is beyond this visitor's limits."""

    def allow_jobs(self, count: int) -> None:
        """Raise if this visitor may not start so many more jobs."""

    def start(
        self, corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()
    ) -> list[Run]:
        return runner.start(corpus, models, paused, self.owner, longer=longer)

    def carry_on(self, run: Run, more_epochs: int = 0) -> None:
        self._check(self.controls(run))
        runner.carry_on(run, more_epochs, self.owner)

    def stop(self, run: Run) -> None:
        self._check(self.owns(run))
        if job := runner.job(run):
            job.stop()

    def rename(self, run: Run, name: str) -> None:
        self._check(self.controls(run))
        if not (name := " ".join(name.split())) or len(name) > 80:
            raise WordlabError("A run's name must have from 1 to 80 characters.")
        runner.change(run, lambda: run.update(name=name))

    def delete(self, run: Run) -> None:
        self._check(self.owns(run))
        runner.end(run)
        runner.change(run, run.delete)

    def import_file(self, source: Source, keep_partial: bool = False) -> Run:
        return import_file(self.admit(source), keep_partial=keep_partial)

    def _check(self, allowed: bool) -> None:
        if not allowed:
            raise WordlabError("This run is not yours alone. Clone its settings, and change one, to get your own.")
