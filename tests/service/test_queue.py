"""The queue's rules, on a clock that the test moves."""

from collections import Counter

import pytest

from wordlab.engine.service.queue import SLICE, FairQueue, Ticket


class Line(FairQueue):
    def __init__(self, *arguments, **options):
        self.now = 0.0
        super().__init__(*arguments, **options, clock=lambda: self.now)

    def work(self, seconds):
        """Whatever runs offers its slot after each slice."""
        for _ in range(round(seconds / SLICE)):
            self.now += SLICE * 1.001
            for ticket in [each for each in self.tickets() if each.admitted]:
                self.wait(ticket, lambda: True)


def test_time_is_shared_by_owner_and_not_by_job():
    line = Line(1)
    tickets = [line.join(Ticket(owner)) for owner in "aaabbc"]
    line.work(60)
    used = Counter()
    for ticket in tickets:
        used[ticket.owner] += ticket.used
    assert list(used.values()) == pytest.approx([20, 20, 20], abs=0.5)


@pytest.mark.parametrize("owner", ["newcomer", "a"])
def test_short_work_goes_ahead_of_long_work_even_its_owners(owner):
    line = Line(1)
    long = line.join(Ticket("a"))
    line.work(30)
    short = line.join(Ticket(owner))
    assert line.place(short) == 1
    line.work(3)
    assert short.used == pytest.approx(3 - SLICE, abs=0.01) and line.place(long) == 1


def test_extra_work_goes_last_and_is_not_held_against_its_owner():
    line = Line(1)
    extra = line.join(Ticket("a", is_extra=True))
    line.work(10)
    other = line.join(Ticket("b"))
    line.work(2)
    asked = line.join(Ticket("a"))
    line.work(1)
    assert asked.admitted and (line.place(other), line.place(extra)) == (1, 2)


def test_others_start_beside_work_that_cannot_give_way_but_not_without_limit():
    line = Line(1, patience=1.5)
    line.join(Ticket("a"))
    line.now = 2
    assert [line.join(Ticket(owner)).admitted for owner in "abc"] == [False, True, False]
    for _ in range(3):
        line.now += 2
        line.join(Ticket(f"at {line.now}"))
    assert sum(ticket.admitted for ticket in line.tickets()) == 3


def test_work_that_has_begun_stays_within_the_memory_and_leaves_room_for_small_work():
    line = Line(1, memory=1000)
    large = [line.join(Ticket(owner, memory=300)) for owner in "abcd"]
    line.work(5)
    small = line.join(Ticket("e", memory=50))
    line.work(1)
    assert [ticket.has_begun for ticket in (*large, small)] == [True, True, False, False, True]
    line.leave(large[0])
    line.work(1)
    assert large[2].used > 0


def test_one_worker_holds_one_slot():
    line = Line(2)
    tickets = [line.join(each) for each in (Ticket("a", "umap"), Ticket("b", "umap"), Ticket("c"))]
    assert [ticket.admitted for ticket in tickets] == [True, False, True]
