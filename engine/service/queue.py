"""One queue for all heavy work. On a personal machine it has room for everything; a classroom gives it a size."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Ticket:
    owner: str
    round: int
    needs: str = ""  # something of which there is only one, such as the UMAP worker
    admitted: bool = False


class FairQueue:
    """Everyone's first job goes before anyone's second, so a visitor with many cannot crowd out the rest."""

    def __init__(self, slots: float = math.inf) -> None:
        self.slots = slots
        self._changed = threading.Condition()
        self._tickets: list[Ticket] = []  # in the order of service
        self._round = 0
        self._last_round: dict[str, int] = {}

    def join(self, owner: str, needs: str = "") -> Ticket:
        with self._changed:
            self._last_round[owner] = turn = max(self._round, self._last_round.get(owner, -1) + 1)
            self._tickets.append(ticket := Ticket(owner, turn, needs))
            self._admit()
            return ticket

    def leave(self, ticket: Ticket) -> None:
        with self._changed:
            if ticket in self._tickets:
                self._tickets.remove(ticket)
                if not ticket.admitted:  # a turn that was never taken is given back
                    self._last_round[ticket.owner] -= 1
                    for later in self._tickets:
                        later.round -= later.owner == ticket.owner and later.round > ticket.round
            if not self._tickets:
                self._last_round.clear()
            self._admit()

    def wait(self, ticket: Ticket, give_up: Callable[[], bool] = lambda: False) -> bool:
        """Whether the ticket's turn came."""
        with self._changed:
            while not ticket.admitted and not give_up():
                self._changed.wait(0.2)
            return ticket.admitted

    @contextmanager
    def held(self, ticket: Ticket, give_up: Callable[[], bool] = lambda: False) -> Iterator[bool]:
        try:
            yield self.wait(ticket, give_up)
        finally:
            self.leave(ticket)

    def place(self, ticket: Ticket | None) -> int:
        """1 for the next to start; 0 if it is not waiting."""
        with self._changed:
            waiting = [each for each in self._tickets if not each.admitted]
            return waiting.index(ticket) + 1 if ticket in waiting else 0

    def _admit(self) -> None:
        self._tickets.sort(key=lambda ticket: (not ticket.admitted, ticket.round))
        running: list[str] = []
        for ticket in self._tickets:
            if len(running) < self.slots and not (ticket.needs and ticket.needs in running):
                ticket.admitted, self._round = True, max(self._round, ticket.round)
                running.append(ticket.needs)
        self._changed.notify_all()
