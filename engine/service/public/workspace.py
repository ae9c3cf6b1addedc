"""A public visitor's workspace: a student's, with nothing shared, nothing uploaded and nothing kept for long."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...corpus.corpus import Corpus
from ...errors import WordlabError
from ...models.base import Model
from ...phrases import phrase
from ...reading.source import PASTED, Source
from ...storage.pins import Pin, Pins
from ...storage.request import Request
from ...storage.run import Run
from ..classroom.login import Visitor
from ..classroom.workspace import ClassWorkspace
from ..task import Task
from ..workspace import Rights
from .demo import Demo
from .limits import LONGEST_PASTE

_WITH_TORCH_MB = 1640  # the demo's own needs, and torch's


class PublicWorkspace(ClassWorkspace):
    is_public = True

    def __init__(self, visitor: Visitor, demo: Demo) -> None:
        super().__init__(visitor, demo.room, demo.runtime)
        self._demo = demo
        self.keep_minutes = demo.limits.keep_minutes
        self.limits = phrase(
            "In this demo you may paste up to {limit:,} characters, and keep {disk_mb:,} MB of runs. One "
            "training may use {memory_mb:,} MB of memory and {time_s:,} seconds.",
            limit=LONGEST_PASTE,
            disk_mb=self.quotas.disk_mb,
            memory_mb=self.quotas.memory_mb,
            time_s=self.quotas.time_s,
        )

    @property
    def pins(self) -> Pins:
        return _CappedPins(self.owner, self._demo)

    def rights(self, run: Run) -> Rights:
        return replace(super().rights(run), share=False)

    def admit(self, source: Source) -> Source:
        """Only a short pasted text."""
        if source.name != PASTED:
            raise WordlabError("This demo takes no files. Choose a built-in text, or paste a short one.")
        if sum(len(data.decode("utf-8", "replace")) for _, data in source.files) > LONGEST_PASTE:
            raise WordlabError(
                "This demo takes a text of up to {limit:,} characters. Paste a part of yours.", limit=LONGEST_PASTE
            )
        self._demo.pasted.add(self.owner)
        return super().admit(source)

    def allow(self, corpus: Corpus, models: Sequence[Model] = ()) -> None:
        super().allow(corpus, models)
        if models:
            self._demo.allow_training()

    def has_room_for(self, model_mb: int) -> bool:
        return self._demo.limits.total_memory_mb >= _WITH_TORCH_MB + 4 * model_mb  # opening it makes copies

    def allow_download(self) -> None:
        raise WordlabError("This demo downloads nothing. Choose a built-in text, or paste a short one.")

    def task(self, work: Callable[[Task], object], is_long: bool = False) -> Task:
        if is_long:
            raise WordlabError("This demo runs no sweeps. Try one setting's whole range on the Train page instead.")
        return super().task(work)

    def start(
        self, corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()
    ) -> list[Run]:
        self._demo.allow_training()
        return super().start(corpus, models, paused, longer)

    def _allow_disk(self, more: int) -> None:
        super()._allow_disk(more)
        self._demo.allow_disk(more + self._bytes_to_come())

    def _can_join(self, run: Run, request: Request) -> bool:
        """A joint run would show that someone else had asked for it."""
        return self.rights(run).delete and super()._can_join(run, request)


class _CappedPins(Pins):
    def __init__(self, owner: str, demo: Demo) -> None:
        super().__init__(owner)
        self._demo = demo

    def add(self, pin: Pin) -> None:
        self._demo.allow_disk(0)
        super().add(pin)
