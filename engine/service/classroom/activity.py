"""What the teacher may know of the work on the server: its kind, its owner and its time, and nothing of its text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Activity:
    id: str
    title: str
    who: str
    place: int  # in the queue: 1 if it is next, and 0 while it runs
    seconds: float  # since it was asked for
    used: float  # seconds of those in which it ran
