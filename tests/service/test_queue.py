"""The fair queue."""

from wordlab.engine.service.queue import FairQueue


def test_everyones_first_job_goes_before_anyones_second():
    line = FairQueue(1)
    tickets = [line.join(owner) for owner in "aaabbc"]
    assert [line.place(ticket) for ticket in tickets] == [0, 3, 5, 1, 4, 2]
    served = ""
    while tickets:
        (running,) = [ticket for ticket in tickets if ticket.admitted]
        served += running.owner
        tickets.remove(running)
        line.leave(running)
    assert served == "abcaba"


def test_a_turn_that_was_never_taken_costs_nothing_and_one_worker_holds_one_slot():
    line = FairQueue(2)
    first, second, training = line.join("a", "umap"), line.join("b", "umap"), line.join("c")
    assert (first.admitted, second.admitted, training.admitted) == (True, False, True)
    for _ in range(6):
        line.leave(line.join("d"))
    later = [line.join("e") for _ in range(3)]
    assert line.place(line.join("d")) < line.place(later[1])
