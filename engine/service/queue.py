"""One queue for all heavy work. On a personal machine it has room for everything; a shared server gives it a size.

The slots are shared by time. Whoever has used least lately goes first, and running work offers its slot five times a
second. Giving way only delays the work, so it cannot change a result.
"""

import math
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

SLICE = 0.2  # seconds that work may keep its slot before it offers it to others
HALF_LIFE = 60.0  # seconds in which half of someone's past use is forgiven
EXTRA_HANDICAP = 20.0  # seconds of use that are counted against work which nobody asked for


@dataclass(eq=False)
class Ticket:
    """One job's or task's standing in the queue. It may join and leave many times."""

    owner: str
    needs: str = ""  # something of which there is only one, such as the UMAP worker
    memory: int = 0  # bytes that it holds from its first admission, even while it gives way
    title: str = ""  # for the teacher, so it holds nothing that its owner typed
    stop: Callable[[str], None] = lambda _: None  # takes the reason, which its owner will read
    is_extra: bool = False  # nobody asked for it, so it goes late, and is not held against its owner's other work
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    created: float = field(default_factory=time.monotonic)
    used: float = 0.0  # seconds in a slot
    admitted: bool = False
    admitted_at: float = 0.0
    has_begun: bool = False

    @property
    def account(self) -> tuple[str, bool]:
        return self.owner, self.is_extra


class FairQueue:
    def __init__(
        self,
        slots: float = math.inf,
        memory: float = math.inf,
        patience: float = math.inf,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`memory` is for all work that has begun. Work that has not offered its slot for `patience` seconds, as in
        one long call to a library, is overdue: others then start beside it."""
        self.slots = slots
        self._memory = memory
        self._patience = patience
        self._clock = clock
        self._changed = threading.Condition()
        self._tickets: list[Ticket] = []  # those that run, and then the rest in the order of service
        self._recent_use: dict[tuple[str, bool], float] = {}  # seconds, by account
        self._charged_at = clock()

    def join(self, ticket: Ticket) -> Ticket:
        with self._changed:
            self._tickets.append(ticket)
            self._admit()
            return ticket

    def leave(self, ticket: Ticket) -> None:
        with self._changed:
            self._charge()
            ticket.admitted = False
            if ticket in self._tickets:
                self._tickets.remove(ticket)
            self._admit()

    def wait(self, ticket: Ticket, give_up: Callable[[], bool] = lambda: False) -> bool:
        """Whether the ticket may work now. Running work calls this often, and that is where it gives way."""
        with self._changed:
            if ticket.admitted and self._clock() - ticket.admitted_at >= SLICE:
                self._charge()
                ticket.admitted = False
                self._admit()
            while not ticket.admitted and not give_up():
                self._changed.wait(SLICE)
                if self._clock() - self._charged_at >= SLICE:  # something may have become overdue
                    self._admit()
            return ticket.admitted

    def place(self, ticket: Ticket) -> int:
        """1 for the next to start; 0 if it is not waiting."""
        with self._changed:
            waiting = [each for each in self._tickets if not each.admitted]
            return waiting.index(ticket) + 1 if ticket in waiting else 0

    def tickets(self) -> list[Ticket]:
        with self._changed:
            self._charge()
            return list(self._tickets)

    def _charge(self) -> None:
        now = self._clock()
        passed = now - self._charged_at
        self._charged_at = now
        fading = 0.5 ** (passed / HALF_LIFE)
        self._recent_use = {account: used * fading for account, used in self._recent_use.items() if used > 1e-3}
        for ticket in self._tickets:
            if ticket.admitted:
                ticket.used += passed
                self._recent_use[ticket.account] = self._recent_use.get(ticket.account, 0.0) + passed

    def _order(self, ticket: Ticket) -> tuple[bool, float, float]:
        """Among one owner's work, the youngest goes first, so that a slider does not wait for their own long run."""
        handicap = EXTRA_HANDICAP if ticket.is_extra else 0.0
        return not ticket.admitted, self._recent_use.get(ticket.account, 0.0) + handicap, ticket.used

    def _admit(self) -> None:
        self._charge()
        self._tickets.sort(key=self._order)
        running = [ticket for ticket in self._tickets if ticket.admitted]
        for ticket in self._tickets[len(running) :]:
            if self._has_slot(ticket, running) and self._has_memory(ticket):
                ticket.admitted = ticket.has_begun = True
                ticket.admitted_at = self._clock()
                running.append(ticket)
                self._changed.notify_all()

    def _has_slot(self, ticket: Ticket, running: list[Ticket]) -> bool:
        if ticket.needs and any(each.needs == ticket.needs for each in running):
            return False
        if len(running) < self.slots:
            return True
        overdue = [each.owner for each in running if self._clock() - each.admitted_at > self._patience]
        is_room = len(running) - len(overdue) < self.slots and len(running) <= 2 * self.slots
        return is_room and ticket.owner not in overdue

    def _has_memory(self, ticket: Ticket) -> bool:
        """New work must leave as much free as it takes, so that large jobs never shut out small ones. Extra work
        begins one piece a slot."""
        if ticket.has_begun or not ticket.memory:
            return True
        if ticket.is_extra and sum(each.is_extra and each.has_begun for each in self._tickets) >= self.slots:
            return False
        held = sum(each.memory for each in self._tickets if each.has_begun)
        return not held or held + 2 * ticket.memory <= self._memory
