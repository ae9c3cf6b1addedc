"""Which epochs a training has, and the learning rate in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

LONGER_RATE = 0.5  # of the first leg's: a full restart would throw away much of what was learned


@dataclass(frozen=True)
class Epoch:
    number: int  # from 1
    first_rate: float
    last_rate: float
    is_last: bool = False  # of its leg

    def rate(self, done: float) -> float:
        return self.first_rate + (self.last_rate - self.first_rate) * done


@dataclass(frozen=True)
class Leg:
    """Epochs first … last, over which the rate falls from `rate` to zero. Training longer adds a leg."""

    first: int
    last: int
    rate: float

    def epoch(self, number: int) -> Epoch:
        fall = self.rate / (self.last - self.first + 1)
        return Epoch(number, fall * (self.last - number + 1), fall * (self.last - number), number == self.last)


def extended(legs: tuple[Leg, ...], done: int, epochs: int) -> tuple[Leg, ...]:
    return *legs, Leg(done + 1, done + epochs, legs[0].rate * LONGER_RATE)


def epochs_after(done: int, legs: Sequence[Leg]) -> Iterator[Epoch]:
    """Where two legs overlap, because the first converged early, the later one holds."""
    for number in range(done + 1, legs[-1].last + 1):
        yield next(leg for leg in reversed(legs) if leg.first <= number).epoch(number)
