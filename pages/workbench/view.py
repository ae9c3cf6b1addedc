"""The Train page's view. The tries so far are in it, so they outlast a reload and cost the server nothing."""

from dataclasses import dataclass, replace
from typing import Self

from wordlab.engine.workbench.tries import RANK

from ..shell.views import CameraView, SetupView, VectorsView

_MOST_TRIES = 9


@dataclass(frozen=True)
class TrainView(VectorsView, CameraView):
    showing: str = ""  # in a link: "runs" for saved runs, and anything else for the try
    paused: bool = False
    measure: str = RANK
    range: str = ""  # the key of the slider whose whole range is drawn
    ghosts: tuple[str, ...] = ()  # the ids of the saved runs that gave way to those on show
    tries: tuple[str, ...] = ()  # each that has ended: its number, a colon, and its setup as a query
    last: int = 0  # the number of the one that ended last
    before: int = 0  # of the one before that
    pinned: int = 0  # of the one that later tries are compared with

    @property
    def setups(self) -> dict[int, SetupView]:
        """Each try's, by its number."""
        entries = [entry.partition(":") for entry in self.tries[:_MOST_TRIES]]
        return {int(number[:6]): SetupView.from_query(query) for number, _, query in entries if number.isdecimal()}

    def ghost_of(self, setup: SetupView) -> int | None:
        """The number of the try that this one is compared with."""
        setups = self.setups
        return next((each for each in (self.pinned, self.last, self.before) if setups.get(each, setup) != setup), None)

    def with_try_ended(self) -> Self:
        """A try that is here already keeps its number."""
        setups = self.setups
        number = next((number for number, setup in setups.items() if setup == self.setup), max(setups, default=0) + 1)
        if number == self.last:
            return self
        setups[number] = self.setup
        if len(setups) > _MOST_TRIES:
            del setups[min(setups.keys() - {number, self.last, self.pinned})]
        tries = tuple(f"{number}:{setup.query()}" for number, setup in setups.items())
        return replace(self, tries=tries, last=number, before=self.last)
